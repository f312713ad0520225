import dataclasses
import xml.etree.ElementTree as ET

import networkx as nx
import pytest

import cavitas as cv
from cavitas import hamming, ising, plots, study
from cavitas.display import Displayed

CUBIC = cv.random_regular(12, 3, rng=1)


def samples():
    return ising.sample(nx.petersen_graph(), 0.5, dynamics="kawasaki", eta=0, sweeps=40, rng=1)


RESULTS = [
    lambda: ising.compare(CUBIC, 0.5),
    lambda: ising.landscape(CUBIC, 0.5, method="sampled", tol=0.1, rng=1).sampling,
    lambda: ising.marginals(CUBIC, 0.5, field=0.1),
    lambda: ising.belief_propagation(CUBIC, 0.5),
    lambda: ising.belief_propagation(CUBIC, 0.5).stability,
    lambda: ising.RegularTree(3, 2),
    lambda: ising.RegularTree(3, 2).fixed_points(0)[0],
    samples,
    lambda: samples().energy,
    lambda: ising.neighbourhoods(nx.petersen_graph(), samples(), 0.5),
    lambda: ising.edge_overlap(nx.petersen_graph(), samples(), 0.5),
    lambda: ising.mixing(nx.cycle_graph(4), 0.5),
    lambda: ising.projection_chain(ising.RegularTree(3, 2), 100),
    lambda: ising.phase_ordering(CUBIC, 2, sweeps=20, rng=1),
    lambda: ising.rate_function(CUBIC, 0.5),
    lambda: ising.zdeborova_boettcher(CUBIC, 0.5),
    lambda: ising.planted_cut(100, 3, 1, 0),
    lambda: ising.nishimori(12, 3, 0.5, 0, graphs=2, rng=1),
    lambda: ising.reconstruction(3, 1, 0, depth=2, rng=1),
    lambda: ising.max_cut(CUBIC),
    lambda: ising.cut_conjecture([3], [8], graphs=2, rng=1),
    lambda: ising.one_step_cuts(3),
    lambda: hamming.compare_entropies(5, 3),
    lambda: hamming.entropy_curve(3000, 330, method="bethe"),
    lambda: hamming.bounds(20_000, 2200),
    lambda: hamming.clusters(8, 3),
    lambda: hamming.asymptotic_rates([0.1, 0.2]),
    lambda: hamming.find_code(7, 3, rng=1),
    lambda: hamming.Code([[0, 0], [1, 1]]),
    lambda: hamming.check_code([[0, 0], [1, 1]]),
    lambda: hamming.chain_bp(4, 2, 3),
    lambda: hamming.loopy_bp(5, 3, 3, start="uniform"),
    lambda: hamming.symmetric_coefficients(4, 2, 4)[-1],
    lambda: hamming.frozen_deviations(4, 2, 4)[-1],
]


def rows(result):
    """Parsing proves that every tag is closed, and all text escaped."""
    return [[cell.text for cell in row] for row in ET.fromstring(result._repr_html_()).iter("tr")]


@pytest.mark.parametrize("compute", RESULTS)
def test_a_result_is_a_short_and_well_formed_table(compute):
    result = compute()
    assert rows(result)
    assert len(result._repr_html_()) < 30_000
    assert not type(result).__doc__.startswith(f"{type(result).__name__}(")  # a dataclass's stand-in


def test_every_public_result_is_displayed():
    public = [getattr(module, name) for module in (ising, hamming, study) for name in module.__all__]
    plain = {each for each in public if dataclasses.is_dataclass(each) and not issubclass(each, Displayed)}
    assert plain == {hamming.Space, hamming.Certificate, study.Failure}


def test_values_show_their_earned_digits_and_their_standing():
    result = ising.landscape(cv.random_regular(20, 3, rng=1), 0.5, method="sampled", rng=1)
    middle = str(cv.Estimate(result.log_z[10], result.stderr[10], "sampled")).removesuffix(" (sampled)")
    assert ["method", "sampled"] in rows(result) and ["10", "10", "0", middle] in rows(result)
    assert "11 of 21 rows" in result._repr_html_()
    assert "prediction" in ising.belief_propagation(CUBIC, 0.5)._repr_html_()


def test_labels_stay_text():
    result = ising.marginals(nx.Graph([("<script> & b", (0, 1))]), 0.5, field=0.1)
    assert [row[1] for row in rows(result)[-2:]] == ["<script> & b", "(0, 1)"]


def test_a_long_fraction_is_rounded():
    step = hamming.symmetric_coefficients(4, 2, 12)[-1]
    shown = next(row[1] for row in rows(step) if row[0] == "loss")
    assert float(shown.removeprefix("about ")) == pytest.approx(float(step.loss), rel=1e-9, abs=0)


def test_a_study_is_shown_with_its_means(tmp_path):
    plan = study.Study("hamming.bounds", tmp_path / "r.csv", parameters={"length": 7, "distance": 3})
    assert any("16" in row for row in rows(study.run(plan, workers=1)))


def test_a_plot_shows_itself_without_pyplot():
    assert plots.plot_tree(ising.RegularTree(3, 2))._repr_png_().startswith(b"\x89PNG")
