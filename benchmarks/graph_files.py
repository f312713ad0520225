"""Reading graph files beside NetworkX and SciPy, on one core."""

import gzip
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import scipy.io

import cavitas as cv
from benchmarks.harness import report, run_command

LINES = 5_000_000
Reader = Callable[[Path], Any]


def processor_seconds(job: Callable[[], Any], runs: int = 1) -> float:
    """The median, without the time to free the result."""
    times = []
    for _ in range(runs):
        began = time.process_time()
        result = job()
        times.append(time.process_time() - began)
        del result
    return float(np.median(times))


def shuffled_edges(lines: int) -> np.ndarray:
    """A simple graph of mean degree 10, in random order and directions: the hardest case for a cache."""
    rng = np.random.default_rng(0)
    edges = rng.permutation(cv.erdos_renyi(lines // 5, 10, rng=rng).edges)
    return np.where(rng.random((len(edges), 1)) < 0.5, edges, edges[:, ::-1])


def rows(pattern: str, *columns: np.ndarray) -> str:
    pieces = (
        "".join(map(pattern.format, *(column[start : start + 2**16].tolist() for column in columns)))
        for start in range(0, len(columns[0]), 2**16)
    )
    return "".join(pieces)


def under_header(path: Path, **options: Any) -> nx.Graph:
    with path.open() as file:
        next(file)
        return nx.parse_edgelist(file, delimiter=",", **options)


def edge_lists(lines: int) -> Iterator[tuple[str, Callable[[], str], Reader]]:
    """Each kind of file, its text, and how NetworkX reads it."""
    u, v = shuffled_edges(lines).T
    weights = np.random.default_rng(1).normal(size=len(u))
    numbered = partial(nx.read_edgelist, nodetype=int)
    weighted = partial(nx.read_weighted_edgelist, nodetype=int)
    half = shuffled_edges(lines // 2)
    both = np.concatenate([half, half[:, ::-1]])
    order = np.lexsort(both.T[::-1])
    both, both_weights = both[order].T, np.resize(weights[: len(half)], len(order))[order]
    snap = (
        f"# Undirected graph\n# Nodes: {len(np.unique(half))} Edges: {len(order)}\n# FromNodeId\tToNodeId\n"
    )

    yield "plain", lambda: rows("{} {}\n", u, v), numbered
    yield "weights of 17 digits", lambda: rows("{} {} {}\n", u, v, weights), weighted
    yield (
        "CSV, header, weights, CRLF",
        lambda: "source,target,weight\r\n" + rows("{},{},{:.3f}\r\n", u, v, weights),
        partial(under_header, nodetype=int, data=[("weight", float)]),
    )
    yield "SNAP, both directions", lambda: snap + rows("{}\t{}\n", *both), numbered
    yield "both directions, weights", lambda: rows("{} {} {:.3f}\n", *both, both_weights), weighted
    yield "ids of 12 digits", lambda: rows("{} {}\n", u * 999_983, v * 999_983), numbered
    yield "names", lambda: "source,target\n" + rows("user_{},user_{}\n", u, v), under_header
    yield "gzipped", lambda: rows("{} {}\n", u, v), numbered


def beside(what: str, path: Path, peer_name: str, peer: Reader, runs: int, goal: str = "") -> None:
    own = processor_seconds(partial(cv.read_graph, path), max(runs, 3))
    other = processor_seconds(partial(peer, path), runs)
    report(what, f"{own:.3g} s, {peer_name} {other:.3g} s: {other / own:.1f}x", goal)


def compare_edge_lists(folder: Path, lines: int, only: str = "") -> None:
    for name, text, peer in edge_lists(lines):
        if only in name:
            path = folder / ("edges.txt.gz" if name == "gzipped" else "edges.txt")
            path.write_bytes(gzip.compress(text().encode(), 1) if name == "gzipped" else text().encode())
            is_large = lines == LINES
            beside(f"{lines:,} lines, {name}", path, "NetworkX", peer, 1 if is_large else 9, "10x" * is_large)


def compare_formats(folder: Path) -> None:
    graph = cv.Graph(LINES // 5, shuffled_edges(LINES))
    for suffix in "gset", "graph", "dimacs", "mtx":
        path = folder / f"graph.{suffix}"
        written = processor_seconds(partial(cv.write_graph, graph, path))
        read = processor_seconds(partial(cv.read_graph, path), 3)
        report(f"{LINES:,} edges, .{suffix}", f"read in {read:.2f} s, written in {written:.2f} s")
    beside("the same .mtx, to a Graph", path, "SciPy", lambda path: cv.as_graph(scipy.io.mmread(path)), 3)


def time_commands(folder: Path, lines: int) -> None:
    path = folder / "edges.txt"
    for name, arguments in ("generate", f"--nodes {lines // 5} --degree 10 --seed 1 --out"), ("describe", ""):
        seconds, gigabytes = run_command(f"graph {arguments} {path}")
        report(f"cavitas graph: {name} {lines:,} edges", f"{seconds:.2f} s, {gigabytes:.2f} GB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for lines in 1_000, LINES, 10 * LINES:  # first, since a child's peak memory starts at its parent's
            time_commands(folder, lines)
        for lines in 1_000, 50_000, LINES:
            compare_edge_lists(folder, lines, "" if lines == LINES else "plain")
        compare_formats(folder)
