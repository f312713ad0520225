"""The steps that claim to be exact, against brute force."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import cavitas as cv
from cavitas import ising
from cavitas.ising.cuts import exact
from cavitas.ising.cuts.maximum.reduction import reduced
from cavitas.ising.cuts.problem import problem_of, without_scale
from tests.ising.cuts.checking import best_cuts, counted_clock, torus, weight_between
from tests.support import gaussian, multigraphs, signed


@given(multigraphs(11))
def test_small_graphs_are_solved_exactly(graph):
    largest, least = ising.max_cut(graph), ising.min_bisection(graph)
    assert (largest.cut, least.cut) == pytest.approx(best_cuts(graph), abs=1e-12)
    assert largest.optimal and least.optimal and abs(least.spins.sum()) <= 1


@given(multigraphs(12))
def test_reduction_keeps_the_optimum(graph):
    reduction = reduced(problem_of(graph, -1))
    sides = reduction.restore(exact.tiny_optimum(reduction.core), np.random.default_rng(0))
    assert weight_between(graph, sides) == pytest.approx(best_cuts(graph)[0], abs=1e-12)


@given(multigraphs(12).filter(lambda graph: graph.n > 1))
def test_elimination_finds_the_optimum(graph):
    found = []
    for problem in problem_of(graph, -1), problem_of(graph, 1, np.ones(graph.n)):
        tree = exact._affordable_tree(problem, 1e9)
        found.append(exact._eliminated(problem, tree, counted_clock(), np.inf))
    assert weight_between(graph, np.array(found)) == pytest.approx(best_cuts(graph), abs=1e-12)
    assert found[1].sum() == graph.n // 2


@pytest.mark.parametrize("weighted", [cv.as_graph, signed])
def test_optima_past_enumeration_match_the_cold_partition_function(weighted):
    graph, beta = weighted(cv.random_regular(60, 3, rng=2)), 100.0  # 2^60 states add less than 0.5 * beta
    largest, least = ising.max_cut(graph), ising.min_bisection(graph)
    total = graph.weights.sum()
    assert largest.cut == np.floor(
        ising.log_partition(graph, -beta, method="exact").value / beta + total + 0.1
    )
    assert least.cut == np.ceil(total - ising.landscape(graph, beta, method="exact").log_z[30] / beta - 0.1)
    assert largest.optimal and least.optimal


def test_dense_graphs_are_enumerated():
    graph = nx.complete_graph(25)
    assert [(cut.cut, cut.optimal) for cut in (ising.max_cut(graph), ising.min_bisection(graph))] == [
        (156, True)
    ] * 2


@pytest.mark.parametrize(
    ("graph", "cut"),
    [
        (nx.cycle_graph(10_001), 10_000),
        (nx.complete_bipartite_graph(40, 50), 2000),
        (nx.wheel_graph(3001), 4500),
        (nx.complete_multipartite_graph(1, 1, 2000), 4000),
        (torus(60, 80), 9600),
    ],
)
def test_large_graphs_that_reduce_or_are_bipartite_are_optimal(graph, cut):
    result = ising.max_cut(graph)
    assert (result.cut, result.optimal) == (cut, True)


def test_components_that_fill_a_side_are_found():
    sizes = [101, 97, 89, 83, 79, 73, 71, 67, 61, 59]
    result = ising.min_bisection(nx.disjoint_union_all(map(nx.cycle_graph, sizes * 2 + [3, 3])))
    assert (result.cut, result.optimal, result.sizes) == (0, True, (783, 783))


def test_tiny_weights_count_beside_huge_ones():
    graph = gaussian(nx.path_graph(40))
    weights = graph.weights * 10.0 ** np.linspace(-60, 60, 39)
    spins = ising.max_cut(cv.Graph(40, graph.edges, weights)).spins
    assert ((spins[:-1] != spins[1:]) == (weights > 0)).all()


@pytest.mark.parametrize(("find", "sign"), [(ising.max_cut, 1), (ising.min_bisection, -1)])
def test_an_optimum_that_rounding_hides_is_not_claimed(find, sign):
    def solved(edges, weights):
        return find(cv.Graph(7, edges, sign * np.array(weights)))

    triangle_and_pair = [[0, 1], [0, 2], [1, 2], [3, 4]]
    assert not solved(triangle_and_pair, [1e18, -3e18, -3e18, 1]).optimal
    assert not solved([[0, 1], [2, 3]], [-1e200, 1e-200]).optimal
    for weights in [1e12, -3e12, -3e12, 1], [-1e18, -3e18, -3e18, 1]:  # smaller; all satisfied
        result = solved(triangle_and_pair, weights)
        assert (result.cut, result.optimal) == (sign, True)


def test_the_recount_survives_weights_that_cancel():
    assert ising.min_bisection(cv.Graph(2, [[0, 1]] * 3, [1e18, 1, -1e18])).cut == 1


@pytest.mark.parametrize("scale", [1, 0.1, 1e-30, np.pi, 7e40])
@pytest.mark.parametrize("integers", [[6, -10, 15, 0, 977], [10**9, -1, 0], [10**12, 3, -7]])
def test_multiples_of_integers_become_those_integers(scale, integers):
    assert without_scale(2.0 * scale * np.array(integers)).tolist() == integers
