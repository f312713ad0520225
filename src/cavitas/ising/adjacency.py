"""Adjacency lists, as in a CSR matrix: vertex v owns the entries from offsets[v] to offsets[v + 1]."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.ising.arrays import Floats, Indices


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
