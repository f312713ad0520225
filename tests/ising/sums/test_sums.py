from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy.special import logsumexp

import cavitas as cv
from cavitas import ising
from cavitas.ising.exact.goals import LIMITS, Cost
from cavitas.ising.requests import checked_effort
from cavitas.ising.sums import chains
from tests.oracles import transfer

CUBIC = cv.random_regular(100, 3, rng=1)
NOISE = np.random.default_rng(1).normal(size=100)


def z_scores(sampled, graph, beta, field):
    return (sampled.value - ising.marginals(graph, beta, field=field, method="exact").value) / sampled.stderr


def test_sampled_marginals_have_honest_errors():
    options = {"field": 0.3 * NOISE, "method": "sampled", "rng": 1}
    sampled = ising.marginals(CUBIC, 0.6, threads=1, **options)
    assert sampled.method == "sampled"
    assert sampled.stderr.max() <= 0.01
    assert 0.7 < z_scores(sampled, CUBIC, 0.6, 0.3 * NOISE).std() < 1.3
    assert z_scores(sampled, CUBIC, 0.7, 0.3 * NOISE).std() > 2
    assert (ising.marginals(CUBIC, 0.6, threads=3, **options).value == sampled.value).all()


@pytest.mark.parametrize(
    ("graph", "beta", "field"),
    [
        (CUBIC, 3.0, 0.005),  # two phases
        (CUBIC, 2.0, np.append([1e50, -1e50], np.zeros(98))),
        (nx.barbell_graph(10, 0), 1.0, np.repeat([0.1, -0.1], 10)),  # needs tempering
    ],
)
def test_sampled_marginals_weigh_separate_phases(graph, beta, field):
    sampled = ising.marginals(graph, beta, field=field, method="sampled", rng=1, threads=1)
    exact = ising.marginals(graph, beta, field=field)
    assert (np.abs(sampled.value - exact.value) <= 4.5 * sampled.stderr).all()
    assert np.abs(exact.value).min() < 0.9


def test_auto_samples_what_it_cannot_sum():
    graph, tree = cv.random_regular(400, 6, rng=1), ising.RegularTree(6, 0.1)
    (point,) = tree.fixed_points(0.2)
    total, means = (
        job(graph, 0.1, field=0.2, rng=1, threads=1) for job in (ising.log_partition, ising.marginals)
    )
    assert (total.method, means.method) == ("sampled", "sampled")
    assert total.value == pytest.approx(400 * point.free_energy, abs=4 * total.stderr + 0.01)
    assert means.value.mean() == pytest.approx(point.eta, abs=0.002)
    assert ising.marginals(graph, 3.0).method == "exact"  # 0 by symmetry
    with pytest.raises(cv.NotConverged, match="tol is out of reach"):
        ising.marginals(graph, 0.1, field=0.2, tol=1e-7, rng=1, threads=1)


@pytest.mark.parametrize("beta", [0.6, np.log(3), 1.9])
def test_predicted_log_partition_through_the_transition(beta):
    exact, bethe, loop = (
        ising.log_partition(CUBIC, beta, method=name) for name in ("exact", "bethe", "loop")
    )
    assert (bethe.stderr, loop.stderr, loop.method) == (None, None, "loop")
    assert bethe.value < exact.value  # Ruozzi's bound for ferromagnets
    assert abs(loop.value - exact.value) < (exact.value - bethe.value) / 4


def test_a_field_for_an_unknown_label():
    with pytest.raises(cv.InputError, match="vertex 'z'"):
        ising.marginals(nx.path_graph("abc"), 1.0, field={"z": 1})


def test_a_cold_ferromagnet_is_summed_without_its_landscape(monkeypatch):
    monkeypatch.setattr("cavitas.ising.sums.sampled_total._LANDSCAPE_SHARE", 1e-9)
    graph, field = cv.random_regular(24, 3, rng=3), np.where(np.arange(24) == 5, -90, 0.05)
    exact = logsumexp(transfer(graph, 2.5, field))
    results = [
        ising.log_partition(graph, 2.5, field=field, method="sampled", tol=0.03, rng=seed)
        for seed in range(12)
    ]
    scores = np.array([(result.value - exact) / result.stderr for result in results])
    assert 0.4 < np.sqrt(np.mean(scores**2)) < 1.7
    assert np.abs(scores + 0.1 / results[0].stderr).min() > 3


def test_a_clamped_spin_does_not_stall_the_landscape():
    graph, field = cv.random_regular(40, 3, rng=1), np.eye(40)[0] * 1e6
    result = ising.log_partition(graph, 0.5, field=field, method="sampled", rng=1)
    assert abs(result.value - logsumexp(transfer(graph, 0.5, field))) < 4 * result.stderr <= 0.04


@pytest.mark.parametrize("compute", [ising.log_partition, ising.marginals, ising.landscape])
def test_auto_turns_to_a_slow_exact_sum_when_sampling_fails(compute, monkeypatch):
    monkeypatch.setitem(LIMITS, "auto", Cost(1, 1))
    graph, options = cv.random_regular(30, 3, rng=1), {"field": 0.1, "tol": 1e-9, "rng": 1}
    assert compute(graph, 0.3, **options).method == "exact"
    with pytest.raises(cv.NotConverged):
        compute(graph, 0.3, seconds=5, **options)


def test_marginals_of_a_cold_phase_allow_for_droplets_that_no_chain_has_met():
    edges = np.array(nx.random_regular_graph(3, 60, seed=1).edges())
    graph = cv.Graph(60, edges, np.random.default_rng(0).uniform(0.8, 1.2, 90))
    runs = [
        ising.marginals(graph, 2.4, field=0.3, method="sampled", rng=seed, threads=1) for seed in range(120)
    ]
    values, errors = np.array([(run.value, run.stderr) for run in runs]).transpose(1, 0, 2)
    assert (np.abs(values - ising.marginals(graph, 2.4, field=0.3).value) < 4.5 * errors).all()
    assert (
        not (np.abs(values - ising.marginals(graph, 2.0, field=0.3).value) < 4.5 * errors).all(axis=1).any()
    )


@pytest.mark.parametrize(("errors", "sweeps"), [([0.032, 0.009], 16), ([0.032, 0.032, 0.009], 256)])
def test_a_large_error_must_recur_before_a_long_run_is_planned(errors, sweeps, monkeypatch):
    monkeypatch.setattr(
        chains, "_Chains", lambda *_: SimpleNamespace(sweep_work=1.0, run=lambda length, _: length)
    )
    errors, effort = iter(errors), checked_effort(0.01, 1, 1, None)
    verdict = chains.converge(None, [[1]], lambda length: chains.Verdict(length, next(errors), None), effort)
    assert verdict.value == sweeps
