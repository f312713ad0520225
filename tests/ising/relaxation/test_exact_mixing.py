import math

import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cavitas as cv
from cavitas import ising
from tests.ising.relaxation.matrices import dense_gap, precise_gap, transition_matrix
from tests.support import gaussian, multigraphs, reference_cases

CHAINS = ["glauber", "plus", "hybrid", "kawasaki"]
mp = mpmath.MPContext()
mp.dps = 200


@reference_cases("ising", "petersen_gaps")
def test_the_gaps_of_the_petersen_graph(case):
    result = ising.mixing(nx.petersen_graph(), case["beta"], curves=False)
    names = "glauber", "glauber_even", "glauber_plus", "hybrid_plus", "kawasaki_k5", "projection"
    found = [*result.gaps.values(), result.projection_gap]
    np.testing.assert_allclose(found, [float(case[name]) for name in names], rtol=1e-10)
    gap = ising.spectral_gap(nx.petersen_graph(), case["beta"], dynamics="kawasaki", eta=0.4)
    assert gap == pytest.approx(float(case["kawasaki_k7"]), rel=1e-10)


@settings(max_examples=25)
@given(multigraphs(most=5), st.floats(-1, 1), st.floats(-0.5, 0.5))
def test_gaps_match_dense_matrices_and_obey_both_bounds(graph, beta, field):
    assume(graph.n > 1)
    result = ising.mixing(graph, beta, field=field, curves=False)
    for name in CHAINS:
        expected = dense_gap(*transition_matrix(graph, beta, name, field, result.k)[1:])
        assert result.gaps[name] == pytest.approx(expected, rel=1e-6, abs=1e-14)
    for i, gap in result.restriction_gaps.items():
        expected = dense_gap(*transition_matrix(graph, beta, "hybrid", field, keep=[i, i + 1])[1:])
        assert gap == pytest.approx(expected, rel=1e-6, abs=1e-14)
    assert len(result.bounds) == 1 + (graph.n >= 4)
    assert all(0 < bound.value <= result.gaps[bound.dynamics] for bound in result.bounds)


def test_the_bounds_are_the_papers_formulas():
    result = ising.mixing(nx.petersen_graph(), 1.2, dynamics=["plus", "hybrid"], curves=False)
    comparison, decomposition = (bound.value for bound in result.bounds)
    assert comparison == pytest.approx(result.gaps["hybrid"] / (30 * math.exp(3.6)))
    assert decomposition == pytest.approx(result.projection_gap * min(result.restriction_gaps.values()) / 4)
    assert [bound.source for bound in result.bounds] == ["Proposition 4.3", "Lemma 4.5"]


@pytest.mark.parametrize(
    ("weight", "beta", "field", "flip_cost"), [(1, -1, 0, 3), (-2, 0.5, 0, 3), (1, 0.5, -2, 5.5)]
)
def test_beyond_the_papers_model_proposition_4_3_is_marked_as_extended(weight, beta, field, flip_cost):
    graph = cv.Graph(10, list(nx.petersen_graph().edges), [weight] * 15)
    result = ising.mixing(graph, beta, field=field, dynamics=["plus", "hybrid"], curves=False)
    bound, hybrid = result.bounds[0], result.gaps["hybrid"]
    assert bound.source == "Proposition 4.3, extended"
    assert bound.value == pytest.approx(hybrid / (30 * math.exp(flip_cost)))
    assert bound.value < result.gaps["plus"]
    if beta < 0:
        assert hybrid / (30 * math.exp(3 * beta)) > result.gaps["plus"]  # the formula as printed


@pytest.mark.parametrize("dynamics", CHAINS)
def test_exponentially_small_gaps_keep_their_digits(dynamics):
    graph = cv.Graph(5, [(0, 1), (1, 2), (3, 4), (0, 2), (2, 3)], [1, 1.25, 2, 0.5, -0.25])
    fields = np.array([0.5, 0, -1, 0.25, 0])
    expected = precise_gap(mp, *transition_matrix(graph, 64, dynamics, fields, 3, mp.exp)[1:])
    assert expected < 1e-10
    gap = ising.spectral_gap(graph, 64, dynamics=dynamics, field=fields)
    assert gap == pytest.approx(float(expected), rel=1e-10, abs=0)


def test_a_cold_complete_graph_matches_its_lumped_chain():
    n, beta = 14, 4
    matrix = np.full((n + 1, n + 1), mp.mpf(0))
    for k in range(n):
        matrix[k, k + 1] = mp.mpf(n - k) / n / (1 + mp.exp(beta * (n - 1 - 2 * k)))
        matrix[n - k, n - k - 1] = matrix[k, k + 1]
    np.fill_diagonal(matrix, 1 - matrix.sum(axis=1))
    law = [math.comb(n, k) * mp.exp(-beta * k * (n - k)) for k in range(n + 1)]
    gap = ising.spectral_gap(nx.complete_graph(n), beta)
    assert gap < 1e-80
    assert gap == pytest.approx(float(precise_gap(mp, law, matrix)), rel=1e-10, abs=0)


def test_many_wells_of_nearly_equal_depth():
    """Disjoint edges relax independently, and the strongest is the slowest."""
    weights = 1 + 1e-4 * np.arange(7)
    graph = cv.Graph(14, np.arange(14).reshape(7, 2), weights)
    assert ising.spectral_gap(graph, 30) == pytest.approx(
        2 / (1 + math.exp(30 * weights[-1])) / 14, rel=1e-8, abs=0
    )


def distances_by_stepping(law, matrix, start, steps):
    found = [np.abs(start - law).sum() / 2]
    for _ in range(int(steps[-1])):
        start = start @ matrix
        found.append(np.abs(start - law).sum() / 2)
    return np.array(found)[steps.astype(int)]


@pytest.mark.parametrize("dynamics", CHAINS)
@pytest.mark.parametrize(("dense_states", "beta"), [(1024, 0.7), (0, 0.7), (0, 6)])
def test_curves_match_stepping_by_the_dense_matrix(dynamics, dense_states, beta, monkeypatch):
    monkeypatch.setattr("cavitas.ising.relaxation.exact.evolution._DENSE_STATES", dense_states)
    graph, spins = gaussian(cv.random_regular(6, 3, rng=1)), (1, -1, 1, 1, -1, 1)
    states, law, matrix = transition_matrix(graph, beta, dynamics, 0.1, 4)
    options = {"dynamics": dynamics, "field": 0.1, "k": 4 if dynamics == "kawasaki" else None}
    for start, initial in ("uniform", np.ones(len(law))), (spins, np.eye(len(law))[states.index(spins)]):
        curve = ising.total_variation(graph, beta, start=start, sweeps=150, **options)
        assert 150 <= curve.sweeps[-1] < 190
        expected = distances_by_stepping(law, matrix, initial / initial.sum(), curve.steps)
        np.testing.assert_allclose(curve.distance, expected, atol=1e-9)


def test_a_cold_chain_orders_quickly_but_leaves_all_plus_after_its_relaxation_time():
    result = ising.mixing(nx.complete_graph(6), 8, dynamics=["glauber", "even"])
    uniform, plus, even, _ = result.curves
    np.testing.assert_allclose(uniform.distance, even.distance, atol=1e-12)
    assert uniform.mixing_time()[1] < 100
    late = plus.steps > 1000
    np.testing.assert_allclose(
        plus.distance[late], np.exp(-result.gaps["glauber"] * plus.steps[late]) / 2, rtol=1e-9
    )
    fewest, most = plus.mixing_time()
    assert 1e28 < fewest < math.log(2) / result.gaps["glauber"] < most
    assert plus.mixing_time(1e-9)[1] == math.inf


def test_a_long_curve_of_many_states_ends_at_the_limit_on_work(monkeypatch):
    monkeypatch.setattr("cavitas.ising.relaxation.exact.evolution._PRODUCTS", (100, 100))
    curve = ising.total_variation(nx.complete_graph(11), 2, start="plus")
    assert curve.distance[-1] == pytest.approx(0.5, abs=1e-6)
    assert curve.mixing_time() == (curve.steps[-1] + 1, math.inf)


@pytest.mark.parametrize(
    ("graph", "beta", "options", "message"),
    [
        (nx.path_graph(23), 1, {}, "up to 22 vertices"),
        (nx.path_graph(4), 1000, {}, "span"),
        (nx.path_graph(4), 1, {"dynamics": "metropolis"}, "dynamics must be one of"),
        (nx.path_graph(4), 1, {"dynamics": "even", "field": 0.1}, "no even sector"),
        (nx.path_graph(4), 1, {"eta": 0}, "only kawasaki"),
        (nx.path_graph(4), 1, {"dynamics": "kawasaki", "start": "plus"}, "cannot start with 4 plus"),
        (nx.path_graph(4), 1, {"start": [1, 0, 1, 1]}, "each \\+1 or -1"),
        (nx.path_graph(11), 1, {"sweeps": 1e30}, "limit of work"),
    ],
)
def test_bad_requests_are_named(graph, beta, options, message):
    with pytest.raises(cv.CavitasError, match=message):
        ising.total_variation(graph, beta, **options)


def test_one_state_has_no_gap():
    with pytest.raises(cv.InputError, match="only one state"):
        ising.spectral_gap(nx.path_graph(4), 1, dynamics="kawasaki", k=0)


def test_mixing_takes_any_sequence_of_names_and_nothing_else():
    result = ising.mixing(nx.path_graph(3), 1, dynamics=np.array(["plus", "even", "plus"]), curves=False)
    assert list(result.gaps) == ["plus", "even"]
    for bad in 5, [["plus"]]:
        with pytest.raises(cv.InputError, match="dynamics must be one of"):
            ising.mixing(nx.path_graph(3), 1, dynamics=bad)
