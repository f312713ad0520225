"""Statements of the two papers that no single function owns, and the evidence for their misprints."""

import math
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binom

import cavitas as cv
from cavitas import hamming, ising, plots
from tests.hamming.brute import distances
from tests.oracles import state_law

PETERSEN = cv.as_graph(nx.petersen_graph())
FIGURE_TREE = ising.RegularTree(10, 0.32)


# The Ising paper


@pytest.mark.parametrize(("degree", "beta"), [(3, 1.2), (10, 0.32), (4, -0.7)])
def test_f_at_zero_magnetization(degree, beta):
    expected = math.log(2) + degree / 2 * math.log((1 + math.exp(beta)) / 2)
    assert ising.RegularTree(degree, beta).free_energy(0) == pytest.approx(expected)


def test_figure_1_has_its_maxima_and_spinodals():
    eta, f = plots.plot_tree(FIGURE_TREE).axes[0].lines[0].get_data()
    inflections = eta[1:-2][np.diff(np.sign(np.diff(f, 2))) != 0]
    assert abs(eta[f.argmax()]) == pytest.approx(FIGURE_TREE.eta_star, abs=0.002)
    assert inflections == pytest.approx([-FIGURE_TREE.eta_spinodal, FIGURE_TREE.eta_spinodal], abs=0.003)


@pytest.mark.parametrize("field", [0, 0.05, 0.1, 0.15, 0.2])
def test_figure_2_is_stationary_at_the_fixed_points(field):
    eta = np.linspace(-1, 1, 4001)
    turns = np.diff(np.sign(np.diff(FIGURE_TREE.free_energy(eta) + field * eta)))
    points = FIGURE_TREE.fixed_points(field)
    assert [point.eta for point in points] == pytest.approx(eta[1:-1][turns != 0], abs=0.001)
    assert [point.stable for point in points] == (turns[turns != 0] < 0).tolist()


def test_samples_between_the_spinodals_look_like_the_tree():
    graph = cv.random_regular(1000, 3, rng=1)
    assert ising.RegularTree(3, 1.2).eta_spinodal > 0.2
    samples = ising.sample(graph, 1.2, dynamics="kawasaki", eta=0.2, order="sequential", rng=1)
    right, wrong = (ising.neighbourhoods(graph, samples, beta, depth=2) for beta in (1.2, 1.1))
    assert right.upper.value < 0.02 < 0.04 < wrong.lower.value


def test_two_samples_of_a_planted_graph_decorrelate_as_it_grows():
    def distance(n):
        graph, spins = ising.planted(n, 3, 1.2, 0.2, rng=1)
        options = {"dynamics": "kawasaki", "order": "sequential", "replicas": 256, "sweeps": 300, "rng": 1}
        return ising.edge_overlap(graph, ising.sample(graph, 1.2, start=spins, **options), 1.2).distance.value

    assert distance(200) / distance(3200) == pytest.approx(4, rel=0.25)


def test_the_edge_overlap_counts_the_vertices_that_are_plus_twice():
    spins = np.random.default_rng(1).choice([-1, 1], (2, 10))
    block = ising.edge_overlap(PETERSEN, spins).matrix.value[:2, :2]
    count = (spins > 0).all(axis=0).sum()
    assert 10 * block.sum() == pytest.approx(count)
    assert 5 * (block.sum() + block[0, 0]) < count - 0.5  # as printed


def test_a_plus_parent_multiplies_the_odds_by_e_to_the_beta():
    beta, alone = 0.7, 0.4
    fields = [50, math.log(alone / (1 - alone)) / 2]
    chance = ising.marginals(nx.path_graph(2), beta, field=fields).probabilities[1]
    assert chance == pytest.approx(math.exp(beta) * alone / (1 + math.expm1(beta) * alone))
    assert chance == pytest.approx(0.573, abs=5e-4)


def test_the_ratio_identity_needs_k_plus_one_and_no_loops():
    graph, beta = cv.Graph(5, [(0, 0), (0, 1), (0, 1), (1, 2), (2, 3), (3, 4), (4, 2)]), 1.2
    spins, law = state_law(graph, beta)
    with_loops = np.zeros((5, 5))
    np.add.at(with_loops, tuple(graph.edges.T), 1)
    with_loops += with_loops.T

    def ratios(adjacency):
        raised = ((spins < 0) * np.exp(beta * spins @ adjacency)).sum(axis=1)
        plus = (spins > 0).sum(axis=1)
        return [np.average(raised, weights=law * (plus == k)) / (k + 1) for k in range(5)]

    exact = np.exp(np.diff(ising.landscape(graph, beta).log_z))
    np.testing.assert_allclose(ratios(with_loops * (1 - np.eye(5))), exact)
    assert not np.allclose(ratios(with_loops), exact, rtol=0.1)


@pytest.mark.parametrize("eta", [0.1, 0.5, 0.9])
def test_f_of_equation_32_is_a_mean_on_the_tree_and_the_limit_of_the_ratio(eta):
    plus, n = np.arange(11), 100_000
    law = binom.pmf(plus, 10, FIGURE_TREE.broadcast_matrix(eta)[0, 1])
    log_ratio = math.log((1 - eta) / (1 + eta) * law @ np.exp(0.32 * (2 * plus - 10)))
    assert FIGURE_TREE.log_ratio(eta) == pytest.approx(log_ratio)
    assert 2 * FIGURE_TREE.free_energy_slope(eta) == pytest.approx(log_ratio)
    k = round(n * (1 + eta) / 2)
    assert np.diff(FIGURE_TREE.annealed_log_z(n, [k, k + 1]))[0] == pytest.approx(log_ratio, abs=1e-3)


def test_f_of_equation_32_peaks_at_the_spinodal_and_crosses_one_at_eta_star():
    eta = np.linspace(0, 1, 401)
    ratio = np.exp(FIGURE_TREE.log_ratio(eta))
    assert (ratio[0], ratio[-1]) == (1, 0)
    assert ((ratio > 1) == (eta < FIGURE_TREE.eta_star))[1:].all()
    assert ((np.diff(ratio) > 0) == (eta[1:] < FIGURE_TREE.eta_spinodal)).all()
    slope = 8 - 10 * math.exp(-0.32)
    assert math.expm1(FIGURE_TREE.log_ratio(1e-6)) == pytest.approx(1e-6 * slope, rel=1e-4)
    chain = ising.projection_chain(FIGURE_TREE, 10_000)
    assert chain.drift.value[0] == pytest.approx(slope * chain.eta[0] / 4, rel=1e-4)


def test_the_drift_of_a_random_graph_nears_that_of_the_tree():
    def miss(n, beta):
        landscape = ising.landscape(cv.random_regular(n, 3, rng=1), 1.3, method="exact")
        chains = ising.projection_chain(landscape), ising.projection_chain(ising.RegularTree(3, beta), n)
        return np.abs(chains[0].drift.value - chains[1].drift.value).mean()

    assert miss(80, 1.3) < miss(20, 1.3) / 2
    assert miss(80, 1.3) < miss(80, 1.0) / 2


def test_a_symmetric_start_relaxes_by_the_even_gap_and_not_twice_as_fast():
    gap, plus_gap = (ising.spectral_gap(PETERSEN, 1.2, dynamics=name) for name in ("even", "plus"))
    assert gap >= plus_gap / 2
    curve, law = ising.total_variation(PETERSEN, 1.2, sweeps=30), state_law(PETERSEN, 1.2)[1]
    norm = math.sqrt((1 / (1024**2 * law)).sum() - 1)  # of the uniform start, in L2
    assert (2 * curve.distance <= norm * (1 - gap) ** curve.steps).all()
    assert 2 * curve.distance[-1] > 100 * norm * math.exp(-2 * gap * curve.steps[-1])  # as printed


def test_theorem_1_7_reaches_two_phases_from_degree_66():
    reached = [d for d in range(3, 200) if ising.RegularTree(d, 0).beta_uniqueness < 0.25 / math.sqrt(d - 1)]
    assert reached == list(range(66, 200))


@pytest.mark.parametrize("ends", [100, 10_000])
def test_one_more_plus_end_moves_the_cut_by_a_bounded_step(ends):
    """At degree 1 every vertex is one edge end. The coupling is that of equal quantiles."""
    levels = np.linspace(1e-9, 1 - 1e-9, 10_001)
    laws = (ising.planted_cut(ends, 1, 0.8, k=7 * ends // 10 + more) for more in (0, 1))
    before, after = (law.cut[np.searchsorted(law.probability.cumsum(), levels)] for law in laws)
    assert np.abs(after - before).max() == 1


# The Hamming paper


def test_node_and_edge_sums_have_the_corrected_asymptotic_forms():
    n, spheres, chain = 40, 2000, hamming.NaiveChain(40, 10)
    ends = math.log(chain.space.free_volume / 2**n * chain.normalization(spheres))
    nodes = ends + math.fsum(map(chain.node_term, range(2, spheres)))
    edges = math.fsum(map(chain.edge_term, range(1, spheres)))
    assert nodes - edges == pytest.approx(chain.entropy(spheres))
    prefactors = -n * math.log(2) * spheres * (spheres + 1) / 2
    packed = spheres * chain.space.ball_volume / 2**n / n
    assert 2 * math.log(2) - (nodes - prefactors) / (n * spheres) == pytest.approx(packed, rel=0.01)
    assert math.log(2) - (edges - prefactors) / (n * spheres) == pytest.approx(packed / 2, rel=0.01)


def test_equations_92_and_94_are_the_naive_terms_and_the_triple_overlap_enters_once():
    n, d, i = 4, 2, 3
    space, chain, allowed = hamming.Space(n, d), hamming.NaiveChain(n, d), range(d, n + 1)
    volume, free, overlap = space.ball_volume, space.free_volume, space.pair_overlaps
    node = printed = 0
    for sides in product(allowed, repeat=3):
        if count := math.comb(n, sides[0]) * space.omega(*sides[1:], sides[0]):
            node += count * sum(space.y_count(*to, *sides) for to in product(allowed, repeat=3)) / free
            lost = 2 * volume - sum(overlap[side] for side in sides) + 2 * space.triple_overlap(*sides)
            printed += count * (1 - lost / free)
    edge = sum(
        math.comb(n, apart) * (sum(space.omega(*to, apart) for to in product(allowed, repeat=2)) / free) ** 2
        for apart in allowed
    )
    scale = 2 ** (n * (i + 1))
    assert scale * np.exp([chain.node_term(i), chain.edge_term(i)]) == pytest.approx([node, edge])
    assert (node, printed) == pytest.approx((31.091, 28.909), abs=5e-4)


def third_sphere(n, d, second):
    """The update (27) as [third, first, second], from the message of the second as [first, second]."""
    clear = distances(n) >= d
    update = second * clear[:, :, None] * clear[:, None, :]
    return update / update.sum()


def test_the_symmetric_fit_is_the_law_of_the_distances_and_not_the_liquid():
    apart = distances(5)
    update, free = third_sphere(5, 2, apart >= 2), (apart[0] >= 2).sum()
    fitted, ratios = hamming.symmetric_coefficients(5, 2, 3)[0].c, []
    for a, b in product(range(2, 6), repeat=2):
        chance = np.einsum("sx,sy,sxy->", apart == a, apart == b, update)
        assert float(fitted.get((min(a, b), max(a, b)), 0)) == pytest.approx(chance)
        ratios.append(chance * free**2 / (math.comb(5, a) * math.comb(5, b)))
    assert (min(ratios), max(ratios)) == pytest.approx((0, 1.25), abs=0.005)


@pytest.mark.parametrize(("terms", "homogeneous"), [(1, True), (2, True), (2, False)])
def test_fitted_mixtures_are_stationary(terms, homogeneous):
    """Tilting p, c or g either way raises the loss, as summed over every point."""
    clear, rng = distances(4) >= 2, np.random.default_rng(1)
    update = third_sphere(4, 2, clear if homogeneous else clear * np.eye(16)[0])
    step = hamming.mixtures(4, 2, 3, terms=terms, homogeneous=homogeneous, rng=1)[0]
    fitted = {"p": step.p, "c": step.c, "g": step.g}

    def loss(p, c, g):
        return ((np.einsum("s,a,asx,asy->sxy", p, c, g[:, 0], g[:, 1]) - update) ** 2).sum()

    for name in ["g"] + ["c"] * (terms > 1) + ["p"] * (not homogeneous):
        direction = rng.normal(size=fitted[name].shape)
        for size in 1e-3, -1e-3:
            tilted = fitted[name] * np.exp(size * direction)
            assert loss(**fitted | {name: tilted / tilted.sum(axis=-1, keepdims=True)}) > loss(**fitted)
