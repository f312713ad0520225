"""Exact counts of codes on one core, beside the clique histogram of igraph's C library (0.10)."""

import ctypes
import ctypes.util
import time

import numpy as np

from benchmarks.harness import mean_seconds, report, run_command
from cavitas import hamming


def igraph_counts(library: str, length: int, distance: int) -> list[int]:
    """python-igraph does not expose this function."""
    igraph, integer = ctypes.CDLL(library), ctypes.c_int64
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


def our_seconds(length: int, distance: int) -> float:
    return mean_seconds(lambda _: hamming.count_codes(length, distance, threads=1), range(5))


def main() -> None:
    library = ctypes.util.find_library("igraph")
    hamming.count_codes(5, 2)
    for size in (7, 3), (8, 4):
        ours, peer = our_seconds(*size), "install libigraph for the peer"
        if library:
            began = time.perf_counter()
            assert igraph_counts(library, *size) == hamming.count_codes(*size)
            seconds = time.perf_counter() - began
            peer = f"igraph {seconds:.1f} s: {seconds / ours:.0f}x"
        report(str(size), f"{ours:.4f} s, {peer}", "100x")
    for size in (6, 2), (10, 5), (20, 12):
        report(str(size), f"{our_seconds(*size):.4f} s")
    report("(8, 4), command line", f"{run_command('hamming count 8 4 --threads 1')[0]:.2f} s")
