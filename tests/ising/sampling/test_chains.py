"""Every chain, in words and in single lanes, against its exact matrix and its exact law."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, softmax

import cavitas as cv
from cavitas import ising
from cavitas.ising.chains.dynamics import Exchanges, Glauber
from cavitas.ising.model import build_model
from cavitas.ising.sampling.replicas import Replicas
from cavitas.ising.sampling.system import System
from cavitas.lanes.transposing import pack_signs
from tests.ising.sampling.laws import ALLOWED, MODELS, STATES, check_law, check_means, index_of
from tests.oracles import all_states, log_weights
from tests.support import gaussian, reweighted, signed

every_chain = pytest.mark.parametrize(("dynamics", "model"), list(itertools.product(ALLOWED, MODELS)))


def exact_matrix(dynamics, graph, beta, field):
    """From the definitions."""
    weights, plus = log_weights(graph, beta, field, STATES), (STATES > 0).sum(axis=1)
    distance = (STATES[:, None] != STATES).sum(axis=2)
    taken = expit(weights - weights[:, None]) * np.isin(plus, ALLOWED[dynamics])
    flips = (distance == 1) / 6
    exchanges = ((distance == 2) & (plus == plus[:, None])) / np.maximum(plus * (6 - plus), 1)[:, None]
    moves = taken * {"kawasaki": exchanges, "hybrid": (flips + exchanges) / 2}.get(dynamics, flips)
    return moves + np.diag(1 - moves.sum(axis=1))


@every_chain
@pytest.mark.parametrize("lanes", [2, 24], ids=["single", "word"])
@pytest.mark.parametrize("steps", [1, 3])
def test_steps_follow_the_exact_matrix(dynamics, model, lanes, steps):
    """Lanes of one word share their sites, so each run gives one lane's step, from a state of its own."""
    graph, beta, field = MODELS[model]
    built, rng, runs = build_model(graph, 1.0, field, centred=False), np.random.default_rng(1), 4000
    chain = (Glauber if dynamics in ("glauber", "plus") else Exchanges)(
        3 * (dynamics in ("plus", "hybrid")), False
    )
    origins = np.flatnonzero(np.isin((STATES > 0).sum(axis=1), ALLOWED[dynamics]))[[0, 5, -2, -1]]
    starts = STATES[np.resize(origins, 4 * lanes)].astype(np.int8).reshape(4, lanes, 6)
    replicas = Replicas(System(built.strengths, beta, built.fields), chain, starts[0].copy(), rng)
    (group,), counts = replicas.groups, np.zeros((64, 64))
    for run in range(runs):
        start, lane = starts[run % 4], rng.integers(lanes)
        group.signs[:] = start
        if replicas.words:
            pack_signs(start, group.spins)
        group.advance(1, steps, np.empty((0, 3, 512)))
        group.write_back()
        counts[index_of(start[lane]), index_of(group.signs[lane])] += 1

    def fit(error):
        matrix = np.linalg.matrix_power(exact_matrix(dynamics, graph, error * beta, field), steps)
        expected = counts.sum(axis=1, keepdims=True) * matrix
        assert not counts[expected == 0].any()
        common = expected >= 5
        pooled = [np.append(table[common], table[~common].sum() + 1e-9) for table in (counts, expected)]
        return stats.chisquare(*pooled, ddof=len(origins) - 1).pvalue

    assert fit(1) > 1e-4
    assert fit(0.4) < 1e-6


@every_chain
@pytest.mark.parametrize("order", ["random", "sequential"])
@pytest.mark.parametrize(
    "how", [{}, {"sweeps": 60}, {"sweeps": 60, "groups": 8000}], ids=["default", "word", "single"]
)
def test_chains_reach_the_exact_law(dynamics, model, order, how):
    check_means(model, *check_law(dynamics, model, order, **how))


@pytest.mark.parametrize(
    ("graph", "beta", "field"),
    [
        (signed(nx.complete_graph(14)), 0.3, 0.1),
        (signed(nx.gnp_random_graph(130, 0.9, 1)), 0.1, -0.2),
        (reweighted(nx.wheel_graph(200), lambda rng, m: rng.choice([-1, 1, 2], m)), 0.1, 0.3),
        (gaussian(nx.complete_graph(40)), 0.3, 0.0),
        (cv.Graph(3, [(0, 1), (0, 1), (0, 2)], [1e9 + 0.5, -1e9, 0.3]), 1.0, 0.1),
        (cv.Graph(4, [(0, 1), (0, 2), (0, 3)], [1e9 + 0.5, -1e9, 0.3]), 1.0, 0.1),
    ],
    ids=["dense", "denser", "hub", "gaussian", "parallel", "beyond single precision"],
)
def test_the_first_site_of_a_sweep_has_the_heat_bath_probability(graph, beta, field):
    kinds, copies = 24, 1000
    starts = np.random.default_rng(2).choice([-1, 1], (kinds, graph.n))
    starts[:, 1:3] = 1
    options = {"field": field, "order": "sequential", "sweeps": 1, "rng": 1}
    spins = ising.sample(graph, beta, start=starts.repeat(copies, axis=0), **options).spins
    raised = (spins[:, 0] > 0).reshape(kinds, copies).sum(axis=1)
    up, down = (np.column_stack([np.full(kinds, spin), starts[:, 1:]]) for spin in (1, -1))
    gains = log_weights(graph, beta, field, up) - log_weights(graph, beta, field, down)

    def fit(p):
        return stats.chi2.sf(((raised - copies * p) ** 2 / (copies * p * (1 - p))).sum(), kinds)

    assert fit(expit(gains)) > 1e-3
    assert fit(expit(1.25 * gains)) < 1e-5


@pytest.mark.parametrize("replicas", [1, 512])
def test_sequential_sweeps_do_not_oscillate_without_couplings(replicas):
    result = ising.sample(
        nx.cycle_graph(2000), 0.0, order="sequential", sweeps=1, start="plus", replicas=replicas, rng=1
    )
    assert abs(result.spins.mean()) < 4 / np.sqrt(result.spins.size)


@pytest.mark.parametrize("dynamics", ["plus", "hybrid"])
@pytest.mark.parametrize(
    "reweigh", [cv.as_graph, lambda graph: reweighted(graph, lambda rng, m: rng.uniform(0.8, 1.2, m))]
)
def test_cold_replicas_that_keep_their_pulls(dynamics, reweigh):
    graph = reweigh(nx.petersen_graph())
    states = all_states(10)[all_states(10).sum(axis=1) >= 0]
    energies = -log_weights(graph, 1, 0, states) / 10
    options = {"dynamics": dynamics, "start": "plus", "replicas": 64, "groups": 64, "sweeps": 3000, "rng": 1}
    result = ising.sample(graph, 1.0, **options)
    right, wrong = (softmax(-10 * beta * energies) @ energies for beta in (1.0, 1.03))
    assert abs(result.energy.value - right) < 4 * result.energy.stderr < abs(result.energy.value - wrong)
    np.testing.assert_allclose(result.energy.trace[:, -1], -log_weights(graph, 1, 0, result.spins) / 10)


def test_kawasaki_moves_a_lone_spin_at_the_papers_pace():
    """One plus spin jumps at every second step, however seldom a pair of sites would find it."""
    n, start = 3000, np.where(np.arange(3000) == 0, 1, -1)
    result = ising.sample(cv.Graph(n, []), 1.0, dynamics="kawasaki", start=start, sweeps=1, rng=1)
    assert ((result.spins > 0).sum(axis=1) == 1).all()
    assert stats.kstest(result.spins.argmax(axis=1) / n, "uniform").pvalue > 1e-3


@pytest.mark.parametrize("beta", [-1.0, 1.0])
def test_lone_exchanges_tell_neighbours_from_vertices_with_the_same_filter_bit(beta):
    """Two plus spins on 130 vertices: every pair of them is a state."""
    graph = signed(nx.gnp_random_graph(130, 0.15, 1))
    first, second = np.triu_indices(130, 1)
    states = np.where((np.arange(130) == first[:, None]) | (np.arange(130) == second[:, None]), 1, -1)
    energies = -log_weights(graph, 1, 0, states) / 130
    result = ising.sample(graph, beta / 4, dynamics="kawasaki", k=2, replicas=64, sweeps=400, rng=1)
    right, wrong = (softmax(-130 * scale * beta / 4 * energies) @ energies for scale in (1, 1.1))
    assert abs(result.energy.value - right) < 4 * result.energy.stderr < abs(result.energy.value - wrong)
    np.testing.assert_allclose(result.energy.trace[:, -1], -log_weights(graph, 1, 0, result.spins) / 130)
