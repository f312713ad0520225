"""The Graph type, and conversion from the graphs of other libraries."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.errors import InputError, TooLarge

MAX_VERTICES = 100_000_000
MAX_EDGES = 200_000_000

# A Graph, an undirected NetworkX graph, or a symmetric SciPy sparse matrix.
GraphLike: TypeAlias = Any


def check_size(n: int, edges: float = 0) -> None:
    """Refuse a graph that is past the limits, before anything is allocated for it."""
    if n > MAX_VERTICES:
        raise TooLarge(f"{n:,} vertices are more than the limit of {MAX_VERTICES:,}")
    if edges > MAX_EDGES:
        raise TooLarge(f"{round(edges):,} edges are more than the limit of {MAX_EDGES:,}")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Graph:
    """An immutable undirected graph on the vertices 0 .. n-1.

    Loops, parallel edges and isolated vertices are all allowed.

    Attributes:
        n: The number of vertices.
        edges: An (m, 2) array of vertices, one row for each edge.
        weights: The m weights, of any sign; all 1 unless given.
        labels: What the user calls each vertex; `range(n)` unless given.
    """

    n: int
    edges: NDArray[np.int64]
    weights: NDArray[np.float64]
    labels: Sequence[Hashable]

    def __init__(
        self,
        n: int,
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        labels: Sequence[Hashable] | None = None,
    ) -> None:
        n = checks.integer("the number of vertices", n, 1)
        check_size(n)
        ends = _checked_edges(n, edges)
        values = np.ones(len(ends)) if weights is None else checks.finite_array("weights", weights)
        if values.shape != (len(ends),):
            raise InputError(
                f"{len(ends)} edges need {len(ends)} weights, not an array of shape {values.shape}"
            )
        ends.flags.writeable = values.flags.writeable = False
        vars(self).update(n=n, edges=ends, weights=values, labels=_checked_labels(n, labels))

    @property
    def degrees(self) -> NDArray[np.int64]:
        """The number of edge ends at each vertex; a loop has two."""
        return np.bincount(self.edges.ravel(), minlength=self.n)

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def loops(self) -> int:
        """How many edges join a vertex to itself."""
        return int(np.count_nonzero(self.edges[:, 0] == self.edges[:, 1]))

    @property
    def parallel_edges(self) -> int:
        """How many edges repeat an earlier one."""
        tails, heads = self.edges.T
        pairs = np.sort(np.minimum(tails, heads) * self.n + np.maximum(tails, heads))
        return int(np.count_nonzero(pairs[:-1] == pairs[1:]))

    @property
    def regular_degree(self) -> int | None:
        """The common degree if the graph is regular and every weight is 1; otherwise None."""
        degrees = self.degrees
        return int(degrees[0]) if (degrees == degrees[0]).all() and (self.weights == 1).all() else None

    def __repr__(self) -> str:
        return f"<Graph of {self.n:,} vertices and {len(self.edges):,} edges>"


def _checked_edges(n: int, edges: ArrayLike) -> NDArray[np.int64]:
    is_whole = isinstance(edges, np.ndarray) and edges.dtype.kind in "iu"
    ends = np.asarray(edges) if is_whole else checks.finite_array("edges", edges)
    if ends.size == 0:
        return np.empty((0, 2), np.int64)
    if ends.ndim != 2 or ends.shape[1] != 2:
        raise InputError(f"edges must have shape (m, 2), not {ends.shape}")
    check_size(n, len(ends))
    if ends.min() < 0 or ends.max() >= n or not (is_whole or (ends % 1 == 0).all()):
        row = ((ends < 0) | (ends >= n) | (ends % 1 != 0)).any(axis=1).argmax()
        raise InputError(
            f"edge {row} joins {ends[row, 0]:g} and {ends[row, 1]:g}, but vertices are 0 to {n - 1}"
        )
    return ends.astype(np.int64, order="C")


def _checked_labels(n: int, labels: Sequence[Hashable] | None) -> Sequence[Hashable]:
    if labels is None:
        return range(n)
    try:
        distinct = len(labels) == n and (isinstance(labels, range) or len(set(labels)) == n)
    except TypeError:
        distinct = False
    if not distinct:
        raise InputError(f"{n} vertices need a sequence of {n} different labels, each hashable")
    return labels if isinstance(labels, range) else tuple(labels)


def as_graph(graph: GraphLike) -> Graph:
    """The Graph for a Graph, a NetworkX graph (weights from `weight`) or a SciPy sparse matrix."""
    if isinstance(graph, Graph):
        return graph
    # Whoever holds such an object has imported its library already.
    if (networkx := sys.modules.get("networkx")) and isinstance(graph, networkx.Graph):
        return _from_networkx(graph)
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(graph):
        return _from_matrix(graph)
    raise InputError(
        f"expected a Graph, a NetworkX graph or a SciPy sparse matrix, not {type(graph).__name__}"
    )


def _from_networkx(graph: Any) -> Graph:
    if graph.is_directed():
        raise InputError("the NetworkX graph is directed; convert it with .to_undirected()")
    index = {label: vertex for vertex, label in enumerate(graph)}
    edges = list(graph.edges(data="weight", default=1))
    ends = np.array([(index[u], index[v]) for u, v, _ in edges], np.int64)
    return Graph(len(index), ends, [weight for _, _, weight in edges], labels=list(index))


def _from_matrix(matrix: Any) -> Graph:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    check_size(matrix.shape[0], matrix.nnz / 2)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    checks.finite_array("weights", rows.data)
    if (rows != rows.T).nnz:
        raise InputError(
            "an adjacency matrix must be symmetric; if it holds each edge once, add its transpose"
        )
    entries = rows.tocoo()
    kept = (entries.row <= entries.col) & (entries.data != 0)
    return Graph(matrix.shape[0], np.column_stack([entries.row[kept], entries.col[kept]]), entries.data[kept])
