"""Graphs: building, drawing, reading and writing them."""

import math
from functools import partial
from importlib import import_module

import networkx as nx
import numpy as np
import scipy.io
from scipy import sparse

import cavitas as cv
from benchmarks.baselines.arrays import adjacency
from benchmarks.everything.case import Case, close, equal, given
from benchmarks.everything.inputs import fresh_path, generator, graph_file, scale_free, uniform_weights

igraph, rustworkx = partial(import_module, "igraph"), partial(import_module, "rustworkx")
_RNG = generator()  # shared, as the time of a draw varies


def _size(graph):
    return len(graph.edges)


def _as_networkx(graph):
    return (nx.from_scipy_sparse_array(adjacency(graph)),)


def _shuffled_ends(n, degree):
    return len(_RNG.permutation(np.arange(n).repeat(degree)).reshape(-1, 2))


def _affordable(n, degree):
    defects = (degree**2 - 1) / 4 + degree**3 / (12 * n)
    return degree <= 3 or defects + math.log(n * degree / 2 / defects) <= math.log(5e7)


def _written(write):
    """The answer is the file, which is read only to compare."""

    def run(graph, other):
        write(graph, other, path := str(fresh_path("edges.txt")))
        return path

    return run


def _for_writing(graph):
    try:
        return graph, igraph().Graph(graph.n, graph.edges)
    except ModuleNotFoundError:
        return graph, None


def _same_edges(first, second):
    return equal(*(np.unique(np.sort(np.loadtxt(path, int)), axis=0) for path in (first, second)))


def _sizes(make, small=(130, 2), large=(150_000, 4)):
    return {
        f"scale-free, {links * (n - links):,} edges": lambda n=n, links=links: make(scale_free(n, links))
        for n, links in (small, large)
    }


CASES = [
    Case(
        "Graph",
        lambda n, edges: _size(cv.Graph(n, edges)),
        {
            "SciPy": lambda n, edges: sparse.coo_array((np.ones(len(edges)), edges.T), (n, n), copy=True).nnz,
            "igraph": lambda n, edges: igraph().Graph(n, edges).ecount(),
        },
        _sizes(lambda graph: (graph.n, graph.edges.copy())),
    ),
    Case(
        "as_graph: NetworkX",
        lambda graph: _size(cv.as_graph(graph)),
        {
            "NetworkX": lambda graph: nx.to_scipy_sparse_array(graph, format="coo").nnz // 2,
            "rustworkx": lambda graph: rustworkx().networkx_converter(graph).num_edges(),
        },
        _sizes(_as_networkx, large=(30_000, 4)),
    ),
    Case(
        "as_graph: SciPy",
        lambda matrix: _size(cv.as_graph(matrix)),
        {"SciPy": lambda matrix: 0 if (matrix != matrix.T).nnz else sparse.triu(matrix).nnz},
        _sizes(lambda graph: (adjacency(uniform_weights(graph)),)),
    ),
    Case(
        "random_regular",
        lambda n, degree: _size(cv.random_regular(n, degree, rng=_RNG)),
        {
            "rustworkx": lambda n, degree: rustworkx().random_regular_graph(n, degree).num_edges(),
            "igraph": lambda n, degree: igraph().Graph.K_Regular(n, degree).ecount(),
        },
        given("n = {:,}, degree {}, exactly uniform", (70, 4), (70, 7), (3000, 6), (150_000, 5))
        | given("n = {:,}, degree {}", (90, 32), (150_000, 9)),
    ),
    Case(
        "configuration_model",
        lambda n, degree: _size(cv.configuration_model(n, degree, rng=_RNG)),
        {
            "igraph": lambda n, degree: igraph().Graph.Degree_Sequence([degree] * n).ecount(),
            "NumPy": _shuffled_ends,
        },
        given("n = {:,}, degree {}", (70, 5), (400_000, 7)),
    ),
    Case(
        "erdos_renyi",
        lambda n, degree: _size(cv.erdos_renyi(n, degree, rng=_RNG)),
        {
            "igraph": lambda n, degree: igraph().Graph.Erdos_Renyi(n, degree / (n - 1)).ecount(),
            "rustworkx": lambda n, degree: rustworkx().undirected_gnp_random_graph(n, degree / n).num_edges(),
        },
        given("n = {:,}, mean degree {}", (70, 5.5), (400_000, 6.5)),
        close(0.01, 100),
    ),
    Case(
        "is_exactly_uniform",
        cv.is_exactly_uniform,
        {"Python": _affordable},
        given("n = {:,}, degree {}", (70, 5), (4_000_000, 7)),
    ),
    Case(
        "read_graph: edge list",
        lambda path: _size(cv.read_graph(path)),
        {
            "igraph": lambda path: igraph().Graph.Read_Edgelist(path, directed=False).ecount(),
            "rustworkx": lambda path: rustworkx().PyGraph.read_edge_list(path).num_edges(),
            "numpy.loadtxt": lambda path: len(np.loadtxt(path, int)),
        },
        _sizes(lambda graph: (str(graph_file(graph)),)),
    ),
    Case(
        "read_graph: Matrix Market",
        lambda path: _size(cv.read_graph(path)),
        {"SciPy": lambda path: scipy.io.mmread(path).nnz // 2},
        _sizes(lambda graph: (graph_file(uniform_weights(graph), "graph.mtx"),)),
    ),
    Case(
        "read_graph: GraphML",
        lambda path: _size(cv.read_graph(path)),
        {
            "igraph": lambda path: igraph().Graph.Read_GraphML(path).ecount(),
            "rustworkx": lambda path: rustworkx().read_graphml(path)[0].num_edges(),
        },
        _sizes(lambda graph: (str(graph_file(graph, "graph.graphml")),), large=(8000, 4)),
    ),
    Case(
        "write_graph",
        _written(lambda graph, _, path: cv.write_graph(graph, path)),
        {
            "igraph": _written(lambda _, other, path: igraph().Graph.write_edgelist(other, path)),
            "numpy.savetxt": _written(lambda graph, _, path: np.savetxt(path, graph.edges, "%d")),
        },
        _sizes(_for_writing),
        _same_edges,
    ),
]
