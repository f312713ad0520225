"""Codes by size, as the clique histogram of igraph's C library (0.10). python-igraph does not expose it."""

import ctypes
import ctypes.util
from functools import cache

import numpy as np

from benchmarks.peers import Missing


@cache
def _library() -> ctypes.CDLL:
    if not (name := ctypes.util.find_library("igraph")):
        raise Missing("install libigraph")
    return ctypes.CDLL(name)


def igraph_counts(length: int, distance: int) -> list[int]:
    igraph, integer = _library(), ctypes.c_int64
    points = np.arange(1 << length)
    ends = np.argwhere(np.triu(np.bitwise_count(points[:, None] ^ points) >= distance)).ravel().copy()
    graph, edges, histogram = (ctypes.create_string_buffer(1024) for _ in range(3))
    igraph.igraph_vector_int_view(edges, ends.ctypes.data_as(ctypes.c_void_p), integer(len(ends)))
    igraph.igraph_create(graph, edges, integer(len(points)), False)
    igraph.igraph_vector_init(histogram, integer(0))
    igraph.igraph_clique_size_hist(graph, histogram, integer(0), integer(0))
    igraph.igraph_vector_get.restype = ctypes.c_double
    sizes = range(igraph.igraph_vector_size(histogram))
    return [1, *(int(igraph.igraph_vector_get(histogram, integer(size))) for size in sizes)]
