from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import chisquare

import cavitas as cv
from cavitas import ising
from cavitas.ising.local import reconstructing
from cavitas.parallel import gather
from tests.oracles import all_states, log_weights
from tests.support import multigraphs


def tree_law(degree, beta, eta, depth):
    """The Ising model on the ball, with the missing branches as fields on its leaves."""
    graph, tree = ising.broadcast(degree, beta, eta, depth)[0], ising.RegularTree(degree, beta)
    fields = tree.field(eta) + (degree - graph.degrees) * tree.edge_field(eta)
    states = all_states(graph.n)
    return graph, states, softmax(log_weights(graph, beta, fields, states))


def pattern(graph, spins, v, depth, parent=None):
    below = (pattern(graph, spins, u, depth - 1, v) for u in graph[v] if u != parent and depth)
    return spins[v], tuple(sorted(below))


def pattern_law(degree, beta, eta, depth):
    ball, states, law = tree_law(degree, beta, eta, depth)
    ball, result = nx.Graph(ball.edges.tolist()), Counter()
    for state, chance in zip(states.tolist(), law, strict=True):
        result[pattern(ball, state, 0, depth)] += chance
    return result


def test_broadcasting_samples_the_ising_measure_of_the_tree():
    graph, spins = ising.broadcast(3, 0.5, 0.2, 2, replicas=200_000, rng=1)
    assert graph.degrees.tolist() == [3] * 4 + [1] * 6
    seen = np.bincount((spins > 0) @ 2 ** np.arange(10), minlength=1024)
    assert chisquare(seen, len(spins) * tree_law(3, 0.5, 0.2, 2)[2]).pvalue > 1e-3
    assert chisquare(seen, len(spins) * tree_law(3, 0.55, 0.2, 2)[2]).pvalue < 1e-6


@settings(max_examples=15)
@given(st.sampled_from([(3, 1), (3, 2), (6, 1)]), st.floats(-2, 2), st.floats(-0.9, 0.9), st.integers(0, 99))
def test_the_distance_matches_a_count_of_canonical_forms(shape, beta, eta, seed):
    degree, depth = shape
    graph = cv.random_regular(60, degree, rng=seed)
    spins = np.random.default_rng(seed).choice([-1, 1], (3, 60))
    other, law = nx.Graph(graph.edges.tolist()), pattern_law(degree, beta, eta, depth)
    size = 1 + degree + (depth - 1) * degree * (degree - 1)
    roots = [v for v in other if len(nx.ego_graph(other, v, depth)) == size]
    seen = Counter(pattern(other, row, v, depth) for row in spins.tolist() for v in roots)
    result = ising.neighbourhoods(graph, spins, beta, depth=depth, eta=eta)
    assert result.tree_like == len(roots) / 60
    assert result.upper.value == pytest.approx(sum(abs(seen[p] / seen.total() - law[p]) for p in law) / 2)
    np.testing.assert_allclose(np.sort(result.predicted), sorted(law[p] for p in seen))


def test_both_ways_of_counting_stars_agree_at_the_largest_degree(monkeypatch):
    graph = cv.random_regular(130, 127, rng=1)
    spins = np.where(np.random.default_rng(1).random((300, 130)) < np.linspace(0, 1, 300)[:, None], 1, -1)
    packed = ising.neighbourhoods(graph, spins, 0.01, eta=0.1)
    monkeypatch.setattr("cavitas.ising.local.stars.MAX_DEGREE", 0)
    general = ising.neighbourhoods(graph, spins, 0.01, eta=0.1)
    assert packed.observed.tolist() == general.observed.tolist()
    np.testing.assert_allclose(np.sort(packed.predicted), np.sort(general.predicted))
    assert packed.lower.value == pytest.approx(general.lower.value)


def test_a_planted_state_looks_like_the_tree_to_depth_three():
    graph, spins = ising.planted(200_000, 3, 1.4, 0.3, rng=1)
    right, wrong = (ising.neighbourhoods(graph, spins, beta, depth=3) for beta in (1.4, 1.0))
    assert (right.eta, right.lower) == (0.3, None)
    assert str(right.upper).endswith("± ? (sampled)")
    assert right.upper.value < 0.06 < 0.25 < wrong.upper.value
    assert 0.98 < right.predicted.sum() < 1


def test_the_bracket_holds_the_distance_where_noise_inflates_the_plain_estimate():
    graph = cv.random_regular(200, 3, rng=1)
    spins = np.random.default_rng(1).choice([-1, 1], (32, 200))
    free, coupled = pattern_law(3, 0, 0, 2), pattern_law(3, 0.4, 0, 2)
    for beta, truth in (0, 0), (0.4, sum(abs(free[p] - coupled[p]) for p in free) / 2):
        result = ising.neighbourhoods(graph, spins, beta, depth=2, eta=0)
        assert (
            result.lower.value - 3 * result.lower.stderr
            < truth
            < result.upper.value + 3 * result.upper.stderr
        )
        assert abs(result.lower.value - truth) < 0.03
    deep = ising.neighbourhoods(graph, spins, 0, depth=3, eta=0)
    assert deep.upper.value > 0.5
    assert abs(deep.lower.value) < 3 * deep.lower.stderr


@given(multigraphs().filter(lambda graph: len(graph.edges)), st.integers(0, 99))
def test_the_edge_overlap_matches_its_definition(graph, seed):
    spins = np.random.default_rng(seed).choice([-1, 1], (4, graph.n))
    types, expected = [(1, 1), (1, -1), (-1, 1), (-1, -1)], np.zeros((2, 4, 4))
    for pair, (first, second) in enumerate(spins.reshape(2, 2, -1)):
        for u, v in [*graph.edges, *graph.edges[:, ::-1]]:
            expected[pair, types.index((first[u], first[v])), types.index((second[u], second[v]))] += 1
    expected /= 2 * len(graph.edges)
    result = ising.edge_overlap(graph, spins)
    np.testing.assert_allclose(result.matrix.value, expected.mean(axis=0))
    assert result.product.sum() == pytest.approx(1)
    assert result.distance.value == pytest.approx(
        np.linalg.norm(expected - result.product, axis=(1, 2)).mean()
    )
    assert result.spread.value == pytest.approx(np.linalg.norm(expected[0] - expected[1]) / np.sqrt(2))


def test_on_unlike_edges_only_the_spread_tests_replica_symmetry():
    graph, rng = cv.erdos_renyi(10_000, 3, rng=1), np.random.default_rng(1)
    independent = np.where(rng.random((65, graph.n)) < rng.random(graph.n), 1, -1)
    one_state = ising.edge_overlap(graph, independent)
    two_states = ising.edge_overlap(graph, independent * rng.choice([-1, 1], (65, 1)))
    assert one_state.spread.value < 2 / np.sqrt(graph.n) < one_state.distance.value / 3
    assert two_states.spread.value > 5 * one_state.spread.value


def test_the_product_law_is_that_of_an_edge_of_the_tree():
    graph, spins = ising.planted(100_000, 4, 0.8, -0.4, rng=1)
    result = ising.edge_overlap(graph, [spins, spins], 0.8)
    np.testing.assert_allclose(result.matrix.value.diagonal(), result.product.sum(axis=0), atol=0.003)
    assert result.distance.value > 0.3


@pytest.mark.parametrize(("beta", "eta"), [(1.5, 0.6), (-1.0, 0.3)])
def test_population_dynamics_matches_enumeration_at_small_depths(beta, eta):
    def enumerated(beta, depth):
        graph, states, law = tree_law(3, beta, eta, depth)
        leaves, plus = (states[:, graph.degrees == 1] > 0) @ 2 ** np.arange(3 * depth), states[:, 0] > 0
        return np.abs(np.bincount(leaves, law * np.where(plus, 1 / (1 + eta), -1 / (1 - eta)))).sum()

    result = ising.reconstruction(3, beta, eta, depth=2, rng=1).distance
    for depth in 1, 2:
        assert abs(result.value[depth] - enumerated(beta, depth)) < 4 * result.stderr[depth]
        assert abs(result.value[depth] - enumerated(1.05 * beta, depth)) > 6 * result.stderr[depth]


def test_evidence_dies_at_the_kesten_stigum_rate_although_the_fixed_point_is_unstable():
    below = ising.reconstruction(3, 1.5, 0.1, population=4096, rng=1)
    assert below.solvable is False
    rate = (below.distance.value[100] / below.distance.value[50]) ** (2 / 50)
    assert rate == pytest.approx(below.kesten_stigum, rel=0.005)
    above = ising.reconstruction(3, 1.9, population=4096, rng=1, threads=2)
    assert above.solvable is True
    assert above.distance.value[-1] > 0.4
    again = ising.reconstruction(3, 1.9, population=4096, rng=1, threads=1)
    assert (again.distance.value == above.distance.value).all()


def evolved_distance(beta, eta, depth, bins=150):
    """Deterministic density evolution at degree 3, with leaves of nearly equal likelihood ratio merged."""
    matrix, laws = ising.RegularTree(3, beta).broadcast_matrix(eta), np.eye(2)
    for _ in range(depth):
        branch = matrix.T @ laws
        ratios = np.log(branch[0] / branch[1])
        kinds = ((ratios - ratios.min()) / np.ptp(ratios) * bins).astype(int)
        branch = np.array([np.bincount(kinds, law) for law in branch])
        branch = branch[:, branch.min(axis=0) > 1e-100] / branch.sum(axis=1, keepdims=True)
        laws = np.array([np.outer(law, law).ravel() for law in branch])
    return np.abs(np.einsum("i,j", laws[0], branch[0]) - np.einsum("i,j", laws[1], branch[1])).sum() / 2


@pytest.mark.parametrize(("beta", "depth"), [(3.44, 60), (3.44, 170), (3.5, 100)])
def test_near_a_sudden_threshold_the_population_follows_density_evolution(beta, depth):
    """It lies at 3.467. Just below, rows that stray from Bayes' rule can settle at a distance of 0.65."""
    distance = ising.reconstruction(3, beta, 0.99, depth=depth, rng=1).distance
    assert distance.value[-1] == pytest.approx(evolved_distance(beta, 0.99, depth), abs=0.025)


def test_the_kesten_stigum_line_is_the_threshold_only_at_small_magnetization(monkeypatch):
    monkeypatch.setattr(reconstructing, "_SEARCH_SIZE", 2**13)
    result = ising.reconstruction_threshold(3, [0, 0.2, 0.97], rng=1)
    assert result.lower[0] == result.upper[0] == pytest.approx(2 * np.arctanh(0.5**0.5))
    assert result.lower[1] <= result.upper[1] == result.kesten_stigum[1]
    assert result.beta_reconstruction < result.lower[2] < result.upper[2] < 0.98 * result.kesten_stigum[2]


def test_the_bisection_finds_the_one_threshold_that_is_known(monkeypatch):
    """At eta = 0 the proved range is a point, so here the search gets a wide one instead."""
    monkeypatch.setattr(reconstructing, "_SEARCH_SIZE", 2**13)
    search = reconstructing._bracket(3, 0.0, 1.2, 2.6, np.random.default_rng(1))
    lower, upper = gather("bisecting", [search], 1)[0]
    assert 1.68 < lower < 2 * np.arctanh(0.5**0.5) < upper < 1.9


@pytest.mark.parametrize("compare", [ising.neighbourhoods, ising.edge_overlap])
def test_samples_with_the_vertices_in_another_order_are_refused(compare):
    graph, reordered = nx.petersen_graph(), nx.empty_graph([3, 1, 4, 0, 5, 9, 2, 6, 8, 7])
    reordered.add_edges_from(graph.edges)
    samples = ising.sample(graph, 1.0, dynamics="kawasaki", k=5, sweeps=2, rng=1)
    compare(graph, samples, 1.0)
    with pytest.raises(cv.InputError, match="another order"):
        compare(reordered, samples, 1.0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ising.broadcast(10, 1, 0, 12), "limit"),
        (lambda: ising.neighbourhoods(nx.path_graph(4), [1] * 4, 1), "regular graph"),
        (lambda: ising.neighbourhoods(nx.complete_graph(4), [1, 0, 1, 1], 1), r"only \+1 and -1"),
        (lambda: ising.neighbourhoods(nx.complete_graph(4), [1, 1], 1), "shape"),
        (lambda: ising.neighbourhoods(nx.complete_graph(4), [1] * 4, 1), "strictly between"),
        (lambda: ising.neighbourhoods(nx.complete_graph(4), [1, 1, 1, -1], 1, depth=2), "no vertex"),
        (lambda: ising.edge_overlap(nx.complete_graph(4), [[1] * 4, [1, 1, 1, -1]], 1), "give the eta"),
        (lambda: ising.edge_overlap(nx.complete_graph(4), [1] * 4), "two replicas"),
        (lambda: ising.reconstruction(3, 1, 1.0), "eta must be between"),
        (lambda: ising.reconstruction(10_000, 0.01, depth=10**6), "limit"),
        (lambda: ising.reconstruction_threshold(10_000, 0.9), "limit"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(cv.CavitasError, match=message):
        call()
