from collections import Counter

import numpy as np
import pytest
import scipy.sparse
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import cavitas as cv
from cavitas.graphs import pairing


def key(edges):
    return tuple(sorted(map(tuple, edges.tolist())))


def triangles(n, edges):
    upper = scipy.sparse.csr_array((np.ones(len(edges)), edges.T), shape=(n, n))
    return (upper @ upper).multiply(upper).sum()


@given(st.integers(1, 60), st.floats(0, 1), st.integers(0, 2**32))
def test_every_feasible_degree_gives_a_simple_regular_graph(n, density, seed):
    degree = round(density * (n - 1))
    assume(n * degree % 2 == 0)
    graph = cv.random_regular(n, degree, rng=seed)
    assert graph.regular_degree == degree
    assert (graph.edges[:, 0] < graph.edges[:, 1]).all()
    assert len(set(key(graph.edges))) == len(graph.edges)
    assert (cv.random_regular(n, degree, rng=seed).edges == graph.edges).all()


@pytest.mark.parametrize("draw", [pairing.by_rejection, pairing.by_switching])
def test_all_70_cubic_graphs_on_six_vertices_are_equally_likely(draw):
    rng = np.random.default_rng(1)
    counts = Counter(key(draw(6, 3, rng)) for _ in range(7000))
    bipartite = np.array([triangles(6, np.array(edges)) == 0 for edges in counts])
    tilted = np.where(bipartite, 1.3, 1)
    assert len(counts) == 70
    assert stats.chisquare(list(counts.values())).pvalue > 0.001
    assert stats.binomtest(int(np.dot(list(counts.values()), bipartite)), 7000, 1 / 7).pvalue > 0.001
    assert (
        stats.binomtest(int(np.dot(list(counts.values()), bipartite)), 7000, 13 / tilted.sum()).pvalue < 1e-6
    )


def test_switched_graphs_have_the_triangles_of_uniform_ones():
    assert not cv.is_exactly_uniform(2000, 8)
    counts = [triangles(2000, cv.random_regular(2000, 8, rng=seed).edges) for seed in range(300)]
    assert stats.ttest_1samp(counts, 7**3 / 6).pvalue > 0.001
    assert stats.ttest_1samp(counts, 1.06 * 7**3 / 6).pvalue < 1e-6


def test_configuration_model_weighs_every_pairing_alike():
    rng = np.random.default_rng(2)
    triple = sum(key(cv.configuration_model(2, 3, rng=rng).edges) == ((0, 1),) * 3 for _ in range(3000))
    assert stats.binomtest(triple, 3000, 6 / 15).pvalue > 0.001
    assert stats.binomtest(triple, 3000, 1 / 2).pvalue < 1e-6
    assert cv.configuration_model(4, [5, 0, 2, 1], rng=0).degrees.tolist() == [5, 0, 2, 1]


def test_erdos_renyi_tosses_a_coin_for_each_pair():
    rng = np.random.default_rng(3)
    counts = Counter(key(cv.erdos_renyi(4, 1.2, rng=rng).edges) for _ in range(8000))

    def p_value(p):
        return stats.chisquare(
            list(counts.values()), [8000 * p ** len(e) * (1 - p) ** (6 - len(e)) for e in counts]
        )[1]

    assert p_value(0.4) > 0.001
    assert p_value(0.43) < 1e-6
    assert cv.erdos_renyi(300, 299).regular_degree == 299
    assert len(cv.erdos_renyi(1, 0).edges) == len(cv.erdos_renyi(10**8, 1e-30).edges) == 0


@pytest.mark.parametrize(
    ("draw", "n", "degree", "error"),
    [
        (cv.random_regular, 5, 3, "odd"),
        (cv.random_regular, 4, 4, "between 0 and 3"),
        (cv.random_regular, 10**12, 3, "limit"),
        (cv.random_regular, 10**6, 10**5, "limit"),
        (cv.configuration_model, 5, 3, "odd"),
        (cv.configuration_model, 5, 2.5, "whole number"),
        (cv.configuration_model, 10, 10**15, "limit"),
        (cv.erdos_renyi, 5, 4.5, "between 0 and 4"),
        (cv.erdos_renyi, 10**6, 10**5, "limit"),
    ],
)
def test_impossible_requests(draw, n, degree, error):
    with pytest.raises(cv.TooLarge if error == "limit" else cv.InputError, match=error):
        draw(n, degree)
