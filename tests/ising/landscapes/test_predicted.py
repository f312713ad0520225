import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cavitas as cv
from cavitas import ising
from cavitas.ising.bethe import determinants
from cavitas.ising.bethe.cycles import closed_walks
from cavitas.ising.bethe.iteration import Settings
from cavitas.ising.bethe.network import network_of
from cavitas.ising.landscapes import predicted
from cavitas.ising.model import build_model
from tests.oracles import brute_force
from tests.support import gaussian, multigraphs, signed

CUBIC = cv.random_regular(90, 3, rng=1)


def errors(graph, beta, field=0.0):
    result = ising.compare(graph, beta, field=field, method="exact", threads=1)
    return [np.abs(each.log_z - result.truth.log_z) for each in (result.bethe, result.loop)]


@pytest.mark.parametrize(("n", "beta"), [(90, 2.5), (20_001 * 2, 1.4), (3000, -1.0)])
def test_bethe_is_the_tree_on_a_regular_graph(n, beta):
    result = ising.landscape(cv.random_regular(n, 3, rng=1), beta, field=0.1, method="bethe", threads=1)
    expected = n * (ising.RegularTree(3, beta).free_energy(result.eta) + 0.1 * result.eta)
    np.testing.assert_allclose(result.log_z, expected, rtol=0, atol=1e-3)
    assert (result.stderr, result.difference(1, 2).stderr, result.rate().stderr) == (None, None, None)


def test_loop_is_a_hundred_times_closer():
    bethe, loop = errors(CUBIC, 0.6)
    assert (bethe[9:82] > 100 * loop[9:82]).all()
    assert loop.max() < 0.01


@pytest.mark.parametrize(
    ("graph", "beta", "field", "bound"),
    [
        (CUBIC, np.log(3), 0, 0.04),  # the spinodals meet at k = n/2
        (CUBIC, 1.3, 0, 0.1),
        (gaussian(CUBIC), 1.0, 0.3 * np.sin(np.arange(90)), 0.03),
        (cv.erdos_renyi(100, 3, rng=1), 0.6, 0, 0.03),
        (nx.random_labeled_tree(300, seed=1), 1.0, 0, 0.01),
    ],
)
def test_loop_is_close_at_every_k(graph, beta, field, bound):
    bethe, loop = errors(graph, beta, field)
    assert loop.max() < bound < bethe[1:-1].min() / 5


@given(multigraphs(), st.sampled_from([0, 1, 30]))
def test_loop_is_exact_for_independent_spins(graph, size):
    fields = size * np.sin(np.arange(graph.n))
    result = ising.landscape(graph, 0.0, field=fields, method="loop", threads=1)
    np.testing.assert_allclose(result.log_z, brute_force(graph, 0.0, fields), atol=1e-7)


@pytest.mark.parametrize(
    ("graph", "beta", "reason"),
    [
        (CUBIC, 2.0, "Kesten-Stigum"),
        (cv.Graph(180, np.vstack([CUBIC.edges, CUBIC.edges + 90])), 1.3, "unstable"),
        (nx.grid_2d_graph(8, 8), -2.0, "another fixed point"),
    ],
)
def test_loop_gives_no_number_where_its_conditions_fail(graph, beta, reason):
    result = ising.landscape(graph, beta, method="loop", threads=1)
    assert (result.valid[1], result.valid[result.n // 2]) == (True, False)
    assert reason in result.caveat
    assert result.difference(0, 1).stderr is None
    with pytest.raises(cv.NotConverged, match="no value at"):
        result.log_partition()


def test_bethe_raises_where_messages_do_not_settle(monkeypatch):
    monkeypatch.setattr(predicted, "_SETTINGS", Settings(most_by_default=1000))
    with pytest.raises(cv.NotConverged, match="does not converge") as caught:
        ising.landscape(signed(cv.random_regular(16, 9, rng=1)), 3.0, method="bethe", threads=1)
    assert caught.value.partial.valid[0]


@given(multigraphs(most=6))
def test_closed_walks_give_the_traces_of_the_non_backtracking_matrix(graph):
    network = network_of(build_model(graph, 1.0, 0.0))
    tails, heads, weights = network.owners, network.neighbours, np.tanh(network.strengths)
    matrix = ((heads[:, None] == tails) & (tails[:, None] != heads)) * weights
    expected = [np.trace(np.linalg.matrix_power(matrix, length)) / length for length in range(1, 9)]
    np.testing.assert_allclose(closed_walks(network, 8).traces(weights), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("graph", "beta"),
    [
        (cv.random_regular(300, 3, rng=1), np.log(3)),
        (cv.erdos_renyi(300, 5, rng=1), 0.5),
        (gaussian(CUBIC), 0.8),
    ],
)
def test_the_series_and_interpolation_match_factorization_at_every_k(monkeypatch, graph, beta):
    monkeypatch.setattr(predicted, "_ALL_UP_TO", 1000)
    factorized = ising.landscape(graph, beta, method="loop", threads=1)
    monkeypatch.setattr(predicted, "_ALL_UP_TO", 0)
    monkeypatch.setattr(determinants, "_MAX_FACTORIZED", 0)
    summed = ising.landscape(graph, beta, method="loop", threads=2)
    assert summed.valid.all()
    np.testing.assert_allclose(summed.log_z, factorized.log_z, rtol=0, atol=0.005)


def test_loop_gives_no_number_where_a_hub_splits_k_in_two():
    graph = cv.Graph(41, [(0, leaf) for leaf in range(1, 41)] + [(1, 2)])
    loop, exact = ising.landscape(graph, 3.0, method="loop"), ising.landscape(graph, 3.0)
    assert not loop.valid[20]
    assert np.abs(loop.log_z - exact.log_z)[loop.valid].max() < 2
