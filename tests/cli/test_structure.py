import csv
from pathlib import Path

import mpmath
import numpy as np
import pytest

import cavitas as cv
from cavitas import ising


def column(path, name):
    return [float(row[name]) for row in csv.DictReader(Path(path).read_text().splitlines())]


def test_mixing_is_exact_on_a_small_graph(cavitas):
    command = "ising mixing --nodes 8 --degree 3 --beta 1.2 --seed 1"
    expected, result = ising.mixing(cv.random_regular(8, 3, rng=1), 1.2), cavitas(f"{command} --json").json()
    assert result["gaps"] == expected.gaps
    assert result["distance"][: len(expected.curves[0].steps)] == expected.curves[0].distance.tolist()
    out = cavitas(f"{command} --dynamics hybrid --gaps-only --out gaps.csv --plot gaps.svg").out
    assert f"Lemma 4.5: the gap of hybrid is at least {expected.bounds[1].value:.7g}" in out
    assert column("gaps.csv", "gap") == [expected.gaps["hybrid"]]
    assert Path("gaps.svg").exists()


def test_mixing_projects_a_large_graph_beside_f(cavitas):
    result = cavitas("ising mixing --nodes 30 --degree 3 --beta 1.5 --seed 1 --json").json()
    chain = ising.projection_chain(ising.landscape(cv.random_regular(30, 3, rng=1), 1.5), phases="both")
    assert result["log_gap_both"] == {"value": chain.log_gap.value, "stderr": 0, "method": "exact"}
    predicted = cavitas("ising mixing --nodes 30 --degree 3 --beta 1.5 --method tree --json").json()
    assert result["predicted_drift"] == predicted["drift"]
    assert predicted["log_gap_both"]["stderr"] is None
    wide = ising.projection_chain(ising.RegularTree(10, 0.32), 10_000, phases="both").gap
    assert (
        mpmath.nstr(wide, 3) in cavitas("ising mixing --nodes 1e4 --degree 10 --beta 0.32 --method tree").out
    )


def test_phase_ordering_leaves_an_unseen_escape_empty(cavitas):
    command = "ising phase-ordering --nodes 12 200 --degree 4 --beta 0.9 --sweeps 300 --seed 1"
    result = cavitas(f"{command} --json").json()
    small = ising.phase_ordering(cv.random_regular(12, 4, rng=1), 0.9, sweeps=300, rng=1)
    assert result["escape"] == [small.escape.median.value, None]
    assert "only 0% by 300" in cavitas(command).out


def test_planted_writes_the_graph_and_its_spins(cavitas):
    command = "ising planted --nodes 50 --degree 4 --beta 1 --eta 0.2 --seed 1 --graph-out g.txt --out s.csv"
    result, (graph, spins) = (
        cavitas(f"{command} --nishimori 2 --json").json(),
        ising.planted(50, 4, 1, 0.2, rng=1),
    )
    assert column("s.csv", "spins") == spins.tolist()
    assert column("s.csv", "labels") == list(graph.labels)
    assert cv.read_graph("g.txt").edges.tolist() == graph.edges.tolist()
    assert result["cut"] == np.sum(spins[graph.edges[:, 0]] != spins[graph.edges[:, 1]])
    assert 0 < result["nishimori"]["p_value"] <= 1


def test_local_structure_is_that_of_the_tree_below_reconstruction(cavitas):
    result = cavitas(
        "ising local --nodes 300 --degree 3 --beta 0.8 --eta 0.2 --depth 2 --seed 1 --json"
    ).json()
    assert (result["k"], result["depth"]) == (180, [1, 2])
    assert max(result["upper"]) < 0.03
    assert result["edge_overlap"]["distance"]["value"] < 0.06


def test_reconstruction_follows_one_beta_or_finds_thresholds(cavitas):
    result = cavitas("ising reconstruction --degree 3 --beta 2 --eta 0.1 --depth 5 --seed 1 --json").json()
    assert result["distance"] == ising.reconstruction(3, 2, 0.1, depth=5, rng=1).distance.value.tolist()
    assert result["solvable"] is True
    assert cavitas("ising reconstruction --degree 10 --eta 0 --json").json()["upper"] == [
        pytest.approx(np.log(2))
    ]


def test_the_corollaries_of_a_file(cavitas):
    cv.write_graph(graph := cv.erdos_renyi(12, 7, rng=1), "g.txt")
    rate = cavitas("ising rate-function g.txt --beta 0.5 --json").json()
    np.testing.assert_allclose(rate["rate"], ising.rate_function(graph, 0.5).rate.value)
    sums = cavitas("ising zdeborova-boettcher g.txt --beta 0.5 1 --json").json()
    assert sums["total"] == [ising.zdeborova_boettcher(graph, beta).total.value for beta in (0.5, 1)]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("mixing --nodes 100 --degree 3 --beta 1 --dynamics plus", "up to 22 vertices"),
        ("mixing --nodes 100 --degree 3 --beta 1 --method tree --sweeps 3", "for --method exact"),
        ("mixing --beta 1 --method tree", "needs --nodes and --degree"),
        ("phase-ordering --beta 1", "give either"),
        ("phase-ordering --nodes 20 --degree 3 --beta 0.5", "no magnetized phase"),
        ("planted --nodes 10 --degree 3 --beta 1 --graph-out a.csv --out a.csv", "of its own"),
        ("local --nodes 20 --degree 2 --beta 1", "degree 3 or more"),
        ("reconstruction --degree 3 --beta 1 --eta 0 0.5", "one --eta"),
        ("zdeborova-boettcher --nodes 10 --degree 3 --beta 1 -1", "none of them negative"),
    ],
)
def test_bad_input_gets_one_line(cavitas, command, message):
    outcome = cavitas(f"ising {command}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert not list(Path().iterdir())
