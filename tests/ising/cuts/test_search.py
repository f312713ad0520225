"""The heuristic searches: what they guarantee, and how good they are."""

import logging

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import cavitas as cv
from cavitas import ising
from cavitas.ising.cuts import solver
from cavitas.ising.cuts.annealing.population import Population
from cavitas.ising.cuts.annealing.temperatures import Schedule, scales_of
from cavitas.ising.cuts.bisection.search import search_bisection
from cavitas.ising.cuts.bisection.starts import first_bisection
from cavitas.ising.cuts.greedy import balanced, breadth_first
from cavitas.ising.cuts.maximum.search import free_schedule, search_maximum
from cavitas.ising.cuts.problem import problem_of
from cavitas.study.jobs import JOBS
from tests.ising.cuts.checking import best_cuts, counted_clock, ctrl_c, torus, weight_between
from tests.support import gaussian, multigraphs, public_data, signed

BOTH = pytest.mark.parametrize("find", [ising.max_cut, ising.min_bisection])


@pytest.fixture
def no_exact_answers(monkeypatch):
    monkeypatch.setattr(solver, "optimal_sides", lambda *_: None)


@settings(max_examples=30)
@given(multigraphs(12).filter(lambda graph: len(problem_of(graph, 1).weights)))
def test_the_searches_reach_the_optima_of_small_graphs(graph):
    rng, free = np.random.default_rng(0), problem_of(graph, -1)
    even = problem_of(graph, 1, np.ones(graph.n))
    largest = search_maximum(free, np.zeros(graph.n, bool), rng, counted_clock(0.005))
    walk = breadth_first(even)
    least = search_bisection(even, first_bisection(even, walk), walk.components, rng, counted_clock(0.03))
    assert weight_between(graph, np.array([largest, least])) == pytest.approx(best_cuts(graph), abs=1e-6)
    assert abs(2 * least.sum() - graph.n) <= 1


@BOTH
@pytest.mark.parametrize(
    "graph", [cv.random_regular(70, 3, rng=1), gaussian(torus(6, 12)), signed(torus(5, 13))]
)
def test_the_searches_match_exact_answers(find, graph, request):
    truth = find(graph)
    request.getfixturevalue("no_exact_answers")
    found = find(graph, rng=1)
    assert truth.optimal and not found.optimal
    assert found.cut == pytest.approx(truth.cut)


def test_fusion_solves_a_long_spin_glass_that_annealing_alone_does_not(request):
    graph = gaussian(torus(6, 400))
    truth = ising.max_cut(graph)
    request.getfixturevalue("no_exact_answers")
    assert truth.optimal and ising.max_cut(graph, rng=1).cut == pytest.approx(truth.cut, rel=2e-5)
    problem = problem_of(graph, -1)
    population = Population(problem, np.random.default_rng(1), counted_clock())
    annealed = population.anneal(free_schedule(problem), 0.1, selects=False)
    assert weight_between(graph, annealed) < (1 - 2e-4) * truth.cut


def test_cubic_graphs_come_near_the_predicted_limits():
    graph, limit = cv.random_regular(4000, 3, rng=1), ising.one_step_cuts(3)
    assert ising.max_cut(graph, rng=1).cut / 6000 == pytest.approx(limit.max_cut, abs=0.003)
    assert ising.min_bisection(graph, rng=1).cut / 6000 == pytest.approx(limit.min_bisection, abs=0.003)


def test_a_mesh_is_cut_straight_across():
    assert ising.min_bisection(torus(40, 100), rng=1).cut == 80


def test_weights_steer_a_bisection():
    graph = torus(40, 100)
    rows = graph.edges // 100
    is_seam = (rows[:, 0] != rows[:, 1]) & (rows[:, 0] % 20 == 0)
    result = ising.min_bisection(cv.Graph(graph.n, graph.edges, np.where(is_seam, 0.25, 1)), rng=1)
    assert result.cut == 50


def test_components_on_very_different_scales_are_both_annealed():
    part = cv.random_regular(200, 5, rng=1)
    both = cv.Graph(400, np.vstack([part.edges, part.edges + 200]), np.repeat([1, 1e-6], 500))
    halves = ising.max_cut(both, rng=1).spins.reshape(2, 200)
    assert weight_between(part, halves).tolist() == [ising.max_cut(part, rng=2).cut] * 2


def with_penalties(graph):
    return cv.Graph(graph.n, graph.edges, np.resize([1e9, 1, -1, 1, -1, -1e9, 1], len(graph.edges)))


@BOTH
@pytest.mark.parametrize("weighted", [cv.as_graph, signed, gaussian, with_penalties])
def test_neither_scale_nor_threads_change_the_sides(find, weighted):
    graph = weighted(cv.random_regular(301, 6, rng=1))
    result = find(graph, rng=3, threads=1)
    scaled = find(cv.Graph(graph.n, graph.edges, 3.7e-9 * graph.weights), rng=3, threads=3)
    assert (scaled.spins == result.spins).all()
    assert result.cut == pytest.approx(weight_between(graph, result.spins), rel=1e-14)


def test_no_single_move_improves_a_maximum_cut():
    graph = gaussian(cv.erdos_renyi(3000, 5, rng=1))
    spins = ising.max_cut(graph, seconds=0.02, rng=1).spins
    gains = graph.weights * spins[graph.edges].prod(axis=1)
    assert np.bincount(graph.edges.ravel(), gains.repeat(2)).max() < 1e-12


@pytest.mark.parametrize("seconds", [1e-9, 0.05])
@pytest.mark.parametrize(
    "graph",
    [nx.star_graph(3000), nx.barbell_graph(60, 5), signed(torus(51, 51)), cv.erdos_renyi(5001, 2, rng=1)],
)
def test_a_bisection_is_balanced_however_short_the_time(graph, seconds):
    result = ising.min_bisection(graph, seconds=seconds, rng=1, threads=2)
    assert abs(result.spins.sum()) <= 1
    assert result.cut == weight_between(cv.as_graph(graph), result.spins)


def test_balancing_moves_the_cheapest_vertices():
    problem = problem_of(cv.as_graph(nx.path_graph(10)), 1, np.ones(10))
    assert balanced(problem, np.arange(10) < 7).tolist() == [True] * 5 + [False] * 5


def test_an_anneal_ends_on_time_and_knows_its_costs():
    problem, clock = problem_of(gaussian(torus(40, 40)), 1), counted_clock()
    population, scales = Population(problem, np.random.default_rng(0), clock), scales_of(problem)
    best = population.anneal(Schedule(scales.glass, scales), 0.02)
    costs = [problem.cost(population.lanes >> lane & 1 == 1) for lane in range(16)]
    assert clock.now() == pytest.approx(0.02, rel=0.05)
    assert population.costs == pytest.approx(costs, rel=1e-4)
    assert problem.cost(best) <= min(costs) + 1e-3


@pytest.mark.parametrize("degree", [3, 10])
def test_temperatures_are_the_thresholds_of_the_regular_tree(degree):
    scales = scales_of(problem_of(cv.random_regular(100, degree, rng=1), 1))
    tree = ising.RegularTree(degree, 1.0)
    assert (1 / scales.glass, 1 / scales.order) == pytest.approx(
        (tree.beta_reconstruction, tree.beta_uniqueness), rel=0.01
    )


@BOTH
def test_ctrl_c_returns_the_best_so_far(find, caplog):
    graph = cv.random_regular(2000, 6, rng=1)
    thorough = find(graph, rng=1)
    with caplog.at_level(logging.WARNING), ctrl_c(after=1e-4):
        result = find(graph, seconds=2000, rng=1, threads=2)
    assert result.interrupted and "Ctrl-C" in caplog.text and "Ctrl-C" in repr(result)
    assert result.cut == weight_between(graph, result.spins) == pytest.approx(thorough.cut, rel=0.1)


@BOTH
def test_a_study_keeps_no_interrupted_cut(find):
    with ctrl_c(), pytest.raises(KeyboardInterrupt):
        JOBS[f"ising.{find.__name__}"].run(cv.random_regular(200, 6, rng=1), {"seconds": 2000}, 1, 1)


def test_sides_carry_the_labels():
    result = ising.min_bisection(nx.Graph([("a", "b"), ("b", 3), (3, ("c", 1))]))
    assert result.sides == (["a", "b"], [3, ("c", 1)])


@BOTH
@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        ([[0, 1]], {}, "expected a Graph"),
        (nx.path_graph(3), {"seconds": 0}, "seconds must be positive"),
        (nx.path_graph(3), {"seconds": np.inf}, "seconds must be finite"),
        (nx.path_graph(3), {"rng": -1}, "seed"),
        (cv.Graph(2, [[0, 1]], [1e300]), {}, "weights must be below"),
        (cv.Graph(10**7 + 1, []), {}, "past the limit"),
    ],
)
def test_bad_requests_are_refused(find, graph, options, message):
    with pytest.raises(cv.CavitasError, match=message):
        find(graph, **options)


@pytest.mark.parametrize(
    ("find", "name", "best_known"),
    [
        (ising.max_cut, "gset/G11.txt", 564),
        (ising.max_cut, "gset/G43.txt", 6660),
        (ising.min_bisection, "walshaw/3elt.graph", 90),
        (ising.min_bisection, "walshaw/add32.graph", 11),
    ],
)
def test_best_known_cuts_of_public_graphs(find, name, best_known):
    assert find(cv.read_graph(public_data(name)), rng=1).cut == best_known
