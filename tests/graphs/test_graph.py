import networkx as nx
import numpy as np
import pytest
import scipy.sparse

import cavitas as cv


def test_loops_parallel_edges_and_isolated_vertices():
    edges = np.array([(0, 0), (0, 1), (1, 0)])
    graph = cv.Graph(3, edges, [1, 2, -0.5])
    edges[0] = 2
    assert graph.degrees.tolist() == [4, 2, 0]
    assert (list(graph.labels), graph.regular_degree) == ([0, 1, 2], None)
    with pytest.raises(ValueError, match="read-only"):
        graph.edges[0, 0] = 1


def test_only_unweighted_graphs_count_as_regular():
    assert cv.as_graph(nx.petersen_graph()).regular_degree == 3
    assert cv.Graph(2, [(0, 1)], [2]).regular_degree is None


def test_networkx_keeps_labels_weights_and_parallel_edges():
    source = nx.MultiGraph([("b", "a", {"weight": -2}), ("b", "a")])
    source.add_node((1, 2))
    graph = cv.as_graph(source)
    assert graph.labels == ("b", "a", (1, 2))
    assert (graph.edges.tolist(), graph.weights.tolist()) == ([[0, 1], [0, 1]], [-2, 1])


@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.coo_matrix, scipy.sparse.lil_array])
def test_sparse_matrices(kind):
    graph = cv.as_graph(kind(np.array([[3, 2, 0], [2, 0, 0], [0, 0, 0]])))
    assert (graph.n, graph.edges.tolist(), graph.weights.tolist()) == (3, [[0, 0], [0, 1]], [3, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cv.Graph(0, []), "at least 1"),
        (lambda: cv.Graph(np.nan, []), "whole number"),
        (lambda: cv.Graph(2, [(0, 1), (0, 2)]), "edge 1 joins 0 and 2"),
        (lambda: cv.Graph(2, [(0, 0.5)]), "edge 0 joins 0 and 0.5"),
        (lambda: cv.Graph(2, [(0, 1, 1)]), "shape"),
        (lambda: cv.Graph(2, [(0, 1), (1,)]), "real numbers"),
        (lambda: cv.Graph(2, [(0, 1)], [np.nan]), "finite"),
        (lambda: cv.Graph(2, [(0, 1)], [1j]), "real numbers"),
        (lambda: cv.Graph(2, [(0, 1)], [1, 2]), "1 edges need 1 weights"),
        (lambda: cv.Graph(2, [], labels="aa"), "different labels"),
        (lambda: cv.as_graph(nx.DiGraph([(0, 1)])), "directed"),
        (lambda: cv.as_graph(scipy.sparse.csr_array([[0, 1], [0, 0]])), "symmetric"),
        (lambda: cv.as_graph("graph.txt"), "expected a Graph"),
    ],
)
def test_bad_graphs(call, message):
    with pytest.raises(cv.InputError, match=message):
        call()
