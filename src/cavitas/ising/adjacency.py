"""Adjacency lists, as in a CSR matrix: vertex v owns the entries from offsets[v] to offsets[v + 1]."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.ising.arrays import Floats, Indices

_MOST_SORTED = 1000  # edges; up to here a sort is quicker than the set-up of SciPy's conversions


def symmetric_matrix(n: int, edges: NDArray[np.integer], weights: Floats) -> scipy.sparse.csr_array:
    """Of edges that are no loops, with parallel ones added up and each row sorted."""
    if not 0 < len(edges) <= _MOST_SORTED:
        one_way = scipy.sparse.csr_array((weights, edges.T.astype(np.int32)), shape=(n, n))
        matrix = one_way + one_way.T
        matrix.sort_indices()
        return matrix
    cells = (edges.astype(np.int64) * n + edges[:, ::-1]).ravel()
    order = cells.argsort(kind="stable")  # so that both directions are added in one order
    cells = cells[order]
    firsts = np.append(True, cells[1:] != cells[:-1]).nonzero()[0]
    rows, columns = np.divmod(cells[firsts], n)
    offsets = rows.searchsorted(np.arange(n + 1)).astype(np.int32)
    sums = np.add.reduceat(weights[order >> 1], firsts)
    return scipy.sparse.csr_array((sums, columns.astype(np.int32), offsets), shape=(n, n))


def row_sums(offsets: NDArray[np.integer], values: Floats) -> Floats:
    """Of one value for each entry."""
    return np.bincount(owners_of(offsets), values, len(offsets) - 1).astype(np.float64, copy=False)


def owners_of(offsets: NDArray[np.integer]) -> Indices:
    """The vertex that owns each entry."""
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(np.diff(offsets))


def edges_once(symmetric: scipy.sparse.csr_array) -> tuple[Indices, Indices, Floats]:
    """The tails, heads and values, with tail < head."""
    owners = owners_of(symmetric.indptr)
    upper = owners < symmetric.indices
    return owners[upper], symmetric.indices[upper].astype(np.int32, copy=False), symmetric.data[upper]


def component_labels(symmetric: scipy.sparse.csr_array) -> Indices:
    """Of each vertex. SciPy finds strong components sooner, and here they are the same."""
    return connected_components(symmetric, connection="strong")[1]
