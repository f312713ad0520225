import time

import networkx as nx
import numpy as np
import pytest
from scipy.special import gammaln, logsumexp

import cavitas as cv
from cavitas import ising
from cavitas.ising.landscapes.sampled import driver, survey
from tests.oracles import transfer
from tests.support import gaussian, signed


def cubic(n, seed=1):
    return nx.random_regular_graph(3, n, seed)


def sampled(graph, beta, **options):
    return ising.landscape(graph, beta, method="sampled", **{"rng": 1, **options})


def assert_right(result, exact, tol=0.01):
    assert result.method == "sampled"
    assert result.stderr.max() <= tol
    assert (np.abs(result.log_z - exact) <= 4.5 * result.stderr + 1e-9).all()


CASES = {
    "one vertex": (nx.empty_graph(1), 1.0, 0.0),
    "one edge": (nx.path_graph(2), 1.0, 0.3),
    "no edges": (nx.empty_graph(30), 2.0, 0.0),
    "infinite temperature": (cubic(40), 0.0, 0.0),
    "odd size in a field": (nx.cycle_graph(41), 1.0, -0.4),
    "multigraph": (cv.configuration_model(30, 4, rng=1), 0.7, 0.0),
    "a field at each vertex": (cubic(40), 1.0, np.sin(np.arange(40))),
    "cold cubic": (cubic(44), 3.0, 0.0),
    "cold antiferromagnet": (cubic(40), -3.0, 0.0),
    "frozen": (cubic(16), 40.0, 0.0),
    "frozen antiferromagnet": (cubic(16), -1000.0, 0.0),
    "cold torus": (nx.grid_2d_graph(8, 8, periodic=True), 2.0, 0.0),
    "frustrated signs": (signed(nx.grid_2d_graph(6, 6, periodic=True)), 3.0, 0.0),
    "frustrated reals": (gaussian(cubic(30)), 3.0, 0.0),
    "two cold components": (nx.disjoint_union(cubic(24), cubic(30)), 3.0, 0.0),
    "a clique apart": (
        nx.disjoint_union_all([nx.complete_graph(9), nx.path_graph(40), nx.empty_graph(5)]),
        3.0,
        0.0,
    ),
    "star": (nx.star_graph(40), 2.0, 0.0),
    "grid of k": (nx.grid_2d_graph(4, 150, periodic=True), 0.6, 0.0),
    "grid of k, both ends known": (nx.cycle_graph(400), 0.5, 0.3 * np.sin(np.arange(400))),
}


@pytest.mark.parametrize("name", CASES)
def test_defaults_give_the_exact_values(name):
    graph, beta, field = CASES[name]
    assert_right(sampled(graph, beta, field=field), transfer(cv.as_graph(graph), beta, field))


@pytest.mark.parametrize(
    ("graph", "beta", "tempered"),
    [(cubic(40), 0.6, False), (cubic(40), 1.6, False), (cubic(12), 6.0, True)],
    ids=["hot", "cold", "tempered"],
)
def test_two_stderr_cover_the_truth_as_often_as_they_should(graph, beta, tempered):
    results = [sampled(graph, beta, rng=seed, tol=0.02) for seed in range(40 if tempered else 100)]
    exact, warmer = (transfer(cv.as_graph(graph), value) for value in (beta, 0.997 * beta))
    inner = slice(2, len(graph) // 2 + 1)

    def coverage(truth):
        return np.mean([(np.abs(result.log_z - truth) <= 2 * result.stderr)[inner] for result in results])

    assert (results[0].sampling.temperatures > 1) == tempered
    assert 0.92 <= coverage(exact) <= 0.98
    assert coverage(warmer) < 0.5


def test_derived_quantities_carry_honest_errors():
    graph = nx.disjoint_union(cubic(22), cubic(26))
    exact, scores = transfer(cv.as_graph(graph), 1.0), []
    tilted = exact + 0.02 * np.arange(-48, 49, 2)
    for seed in range(60):
        result = sampled(graph, 1.0, rng=seed)
        difference, total, rate = result.difference(20, 17), result.log_partition(0.02), result.rate()
        scores.append(
            [
                (difference.value - (exact[20] - exact[17])) / difference.stderr,
                (total.value - logsumexp(tilted)) / total.stderr,
                (rate.value[24] - (logsumexp(exact) - exact[24]) / 48) / rate.stderr[24],
            ]
        )
    np.testing.assert_allclose(np.sqrt(np.mean(np.square(scores), axis=0)), 1, atol=0.27)
    np.testing.assert_allclose(result.replicates.mean(axis=0), result.log_z)
    assert result.difference(17, 31).stderr < 1e-12  # mirror images


def test_a_kink_between_nodes_refines_the_grid():
    n, special = 700, 251
    fields = np.where(np.arange(n) < special, 4.0, 0.0)
    result = sampled(
        cv.Graph(n, [(v, v + 1) for v in range(n - 1)], np.full(n - 1, 1e-14)), 1.0, field=fields, tol=0.05
    )

    def log_binomial(a, b):
        return gammaln(a + 1) - gammaln(b + 1) - gammaln(a - b + 1)

    inside, k = np.arange(special + 1), np.arange(n + 1)[:, None]
    terms = (
        log_binomial(special, inside) + log_binomial(n - special, k - inside) + 4.0 * (2 * inside - special)
    )
    assert_right(result, logsumexp(terms, axis=1), tol=0.05)
    gaps = np.diff(result.sampling.k)
    assert gaps[np.searchsorted(result.sampling.k, special)] < gaps.max() / 2


def test_the_main_job_meets_the_annealed_sum_of_simple_graphs():
    n, degree, beta = 1000, 10, 0.32
    result = ising.landscape(cv.random_regular(n, degree, rng=1), beta, rng=1)
    tree = ising.RegularTree(degree, beta)
    # Leaving out loops and double edges removes the first two terms of the series over cycles.
    x = (degree - 1) * tree.second_eigenvalue(result.eta)
    simple = tree.annealed_log_z(n, result.k) - x / 2 - x**2 / 4
    assert result.stderr.max() <= 0.01
    assert np.abs(result.log_z - simple).max() < 0.25


def test_a_seed_fixes_the_result_whatever_the_threads():
    for beta in 1.0, 5.0:
        one, three, other = (
            sampled(cubic(14), beta, threads=t, rng=seed) for t, seed in [(1, 7), (3, 7), (1, 8)]
        )
        assert (one.replicates == three.replicates).all()
        assert (one.log_z != other.log_z).any()


def test_an_unreachable_tolerance_raises_with_the_partial_result():
    graph = nx.disjoint_union(cubic(300), cubic(10))
    with pytest.raises(cv.NotConverged, match="tol would take about") as caught:
        sampled(graph, 0.5, tol=1e-8)
    assert caught.value.partial.log_z.shape == (311,)
    assert caught.value.partial.log_z[0] == pytest.approx(0.5 * 465)


def test_a_glass_raises_within_its_time():
    sampled(cubic(10), 1.0)
    began = time.perf_counter()
    with pytest.raises(cv.NotConverged, match="did not converge"):
        sampled(cubic(600), 4.0, seconds=2)
    assert time.perf_counter() - began < 20  # far below the default effort


def test_a_wrong_estimator_fails_the_closure_check(monkeypatch):
    honest = survey.routes.along_k
    monkeypatch.setattr(survey.routes, "along_k", lambda grid, terms: 1.01 * honest(grid, terms))
    monkeypatch.setattr(driver, "_MAX_TEMPERED_VERTICES", 0)
    with pytest.raises(cv.NotConverged, match="routes to log Z disagree"):
        sampled(cubic(40), 0.8)


def test_a_hub_that_hardly_ever_flips_leaves_an_error_in_differences():
    graph = nx.star_graph(99)
    result, exact = sampled(graph, 2.0), transfer(cv.as_graph(graph), 2.0)
    for k in range(2, 50):
        step = result.difference(k + 1, k)
        assert abs(step.value - (exact[k + 1] - exact[k])) < 4.5 * step.stderr
