import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

import cavitas as cv
from cavitas import ising
from cavitas.ising.exact import planning
from cavitas.ising.exact.elimination import eliminate
from cavitas.ising.exact.enumeration import enumerate_states
from cavitas.ising.exact.goals import LIMITS, Goal
from cavitas.ising.magnetization import log_binomial
from cavitas.ising.model import build_model
from tests.oracles import brute_force, state_law, transfer
from tests.support import gaussian, multigraphs


@given(
    multigraphs().filter(lambda g: g.n > 1), st.floats(-3, 3) | st.sampled_from([-1e4, 1e4]), st.floats(-2, 2)
)
def test_both_engines_match_brute_force(graph, beta, size):
    fields = size * np.sin(np.arange(graph.n))
    model, log_z = build_model(graph, beta, fields, centred=False), brute_force(graph, beta, fields)
    spins, law = state_law(graph, beta, fields)
    expected = log_z - model.ceiling, [logsumexp(log_z) - model.ceiling], law @ spins
    for goal, truth in zip((Goal.LANDSCAPE, Goal.LOG_PARTITION, Goal.MARGINALS), expected, strict=True):
        plan = planning.find_plan(model, goal, LIMITS["exact"])
        np.testing.assert_allclose(eliminate(plan, model.fields, 1), truth, rtol=1e-12, atol=1e-9)
        np.testing.assert_allclose(enumerate_states(model, goal, 1), truth, rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize(("beta", "size"), [(0.6, 0), (-1.5, 0.4), (300, 0), (-1e6, 1e5)])
def test_sliced_plans_match_the_transfer_oracle_on_any_threads(monkeypatch, beta, size):
    monkeypatch.setattr(planning, "_CACHE", 1e3)
    monkeypatch.setattr(planning, "_FRESH_WORK", 100)
    graph, fields = gaussian(cv.random_regular(76, 3, rng=1)), size * np.sin(np.arange(76))
    assert planning.find_plan(build_model(graph, beta, fields), Goal.LANDSCAPE, LIMITS["exact"]).slices > 2
    expected, result = transfer(graph, beta, fields), ising.landscape(graph, beta, field=fields, threads=1)
    assert result.method == "exact"
    np.testing.assert_allclose(result.log_z, expected, rtol=1e-12)
    assert (ising.landscape(graph, beta, field=fields, threads=3).log_z == result.log_z).all()
    assert ising.log_partition(graph, beta, field=fields).value == pytest.approx(
        logsumexp(expected), rel=1e-12
    )


def test_annealing_makes_a_plan_much_cheaper(monkeypatch):
    model = build_model(cv.random_regular(140, 3, rng=11), 0.6, 0.1, centred=False)
    annealed = planning.find_plan(model, Goal.LOG_PARTITION, LIMITS["auto"])
    monkeypatch.setattr(planning._Search, "anneal", lambda _: None)
    assert planning.find_plan(model, Goal.LOG_PARTITION, LIMITS["auto"]).cost.work > 3 * annealed.cost.work


def test_long_chains_and_big_forests():
    n, rng = 50_000, np.random.default_rng(0)
    for parents in np.arange(n - 1), rng.integers(np.arange(1, n)), np.zeros(n - 1, int):
        graph = gaussian(cv.Graph(n + 5, rng.permutation(n)[np.column_stack([parents, np.arange(1, n)])]))
        result = ising.log_partition(graph, 3.0)
        assert (result.method, result.stderr) == ("exact", 0)
        assert result.value == pytest.approx(
            6 * np.log(2) + np.logaddexp(0, 3 * graph.weights).sum(), rel=1e-13
        )
    free = ising.landscape(cv.Graph(3000, []), 1.0)
    np.testing.assert_allclose(free.log_z, log_binomial(3000, free.k), atol=1e-9)


def test_a_dense_component_beside_a_sparse_one():
    graph = cv.as_graph(nx.disjoint_union(nx.path_graph(40), nx.complete_graph(24)))
    k = np.arange(25)
    clique = log_binomial(24, k) + 0.1 * (276 - k * (24 - k)) + 0.05 * (2 * k - 24)
    path = logsumexp(transfer(cv.as_graph(nx.path_graph(40)), 0.1, 0.05))
    assert ising.log_partition(graph, 0.1, field=0.05).value == pytest.approx(logsumexp(clique) + path)
    assert ising.landscape(graph, 0.1).log_partition(0.05).value == pytest.approx(logsumexp(clique) + path)
    mean_spin = np.exp(clique - logsumexp(clique)) @ (k / 12 - 1)
    np.testing.assert_allclose(ising.marginals(graph, 0.1, field=0.05).value[40:], mean_spin)


def test_huge_terms_do_not_swamp_small_ones():
    assert ising.log_partition(nx.grid_2d_graph(6, 6), -1e50).value == pytest.approx(np.log(2))
    clamped = ising.marginals(nx.path_graph("abc"), 0.8, field={"a": 1e100, "c": 1e100, "b": 0.1})
    assert clamped.by_label()["b"].value == pytest.approx(np.tanh(0.9))
    frustrated = ising.marginals(nx.cycle_graph(3), -1e9, field=0.2)
    np.testing.assert_allclose(frustrated.value, np.tanh(0.2) / 3)
    with pytest.raises(cv.InputError, match="rounding would decide"):
        ising.marginals(nx.cycle_graph(3), -1e50, field=0.2)


@pytest.mark.parametrize("function", [ising.landscape, ising.log_partition, ising.marginals])
@pytest.mark.parametrize("n", [500, 5000])
def test_an_unaffordable_sum_is_refused(function, n):
    with pytest.raises(cv.TooLarge, match="use the method 'sampled'"):
        function(cv.random_regular(n, 3, rng=1), 0.5, field=0.1, method="exact")
