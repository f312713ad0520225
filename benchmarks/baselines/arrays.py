"""A graph as the arrays that baselines and peers want."""

import numpy as np
from scipy import sparse

import cavitas as cv


def both_ways(graph: cv.Graph) -> np.ndarray:
    return np.concatenate([graph.edges, graph.edges[:, ::-1]])


def adjacency(graph: cv.Graph, weights: np.ndarray | None = None) -> sparse.csr_array:
    values = np.tile(graph.weights if weights is None else weights, 2)
    return sparse.csr_array((values, tuple(both_ways(graph).T)), shape=(graph.n, graph.n))


def neighbour_table(graph: cv.Graph) -> np.ndarray:
    """Of a regular graph."""
    ends = both_ways(graph)
    return ends[np.argsort(ends[:, 0], kind="stable"), 1].reshape(graph.n, -1)


def monochromatic(graph: cv.Graph, spins: np.ndarray) -> float:
    """The weight of the edges with equal ends, for each edge; as a mean over the rows of spins."""
    tails, heads = graph.edges.T
    return float(np.mean((spins[..., tails] == spins[..., heads]) @ graph.weights) / len(tails))
