"""Graphs, words and files for the cases. No other benchmark, and no page of the manual, uses these sizes."""

import tempfile
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np

import cavitas as cv

SEED = 20_261


def generator() -> np.random.Generator:
    return np.random.default_rng(SEED)


@cache
def regular(n: int, degree: int) -> cv.Graph:
    return cv.random_regular(n, degree, rng=SEED)


def _numbered(graph: nx.Graph) -> cv.Graph:
    return cv.as_graph(nx.convert_node_labels_to_integers(graph))


@cache
def honeycomb(rows: int, columns: int) -> cv.Graph:
    """Periodic, with 2 rows columns vertices."""
    return _numbered(nx.hexagonal_lattice_graph(rows, columns, periodic=True))


@cache
def triangular(rows: int, columns: int) -> cv.Graph:
    """Periodic, with rows columns vertices."""
    places = np.arange(rows * columns).reshape(rows, columns)
    others = [np.roll(places, step, (0, 1)) for step in ((0, 1), (1, 0), (1, 1))]
    return cv.Graph(places.size, np.column_stack([np.tile(places.ravel(), 3), np.ravel(others)]))


@cache
def scale_free(n: int, links: int) -> cv.Graph:
    return _numbered(nx.barabasi_albert_graph(n, links, seed=SEED))


@cache
def communities(count: int, size: int) -> cv.Graph:
    """A vertex has about 5 neighbours in its own, and 2 elsewhere."""
    outside = 2 / (size * (count - 1))
    return _numbered(nx.planted_partition_graph(count, size, 5 / size, outside, seed=SEED))


def uniform_weights(graph: cv.Graph) -> cv.Graph:
    return cv.Graph(graph.n, graph.edges, generator().uniform(-1, 1.5, len(graph.edges)))


def fields(graph: cv.Graph) -> np.ndarray:
    return generator().uniform(-0.3, 0.4, graph.n)


def spins(replicas: int, n: int) -> np.ndarray:
    return generator().choice(np.int8([-1, 1]), (replicas, n))


def words(size: int, length: int) -> np.ndarray:
    """Distinct rows of bits."""
    points = generator().choice(2**length, size, replace=False)
    return (points[:, None] >> np.arange(length) & 1).astype(np.uint8)


@cache
def _folder() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory()


def fresh_path(name: str) -> Path:
    """In an empty folder, which goes when the run ends."""
    return Path(tempfile.mkdtemp(dir=_folder().name)) / name


def graph_file(graph: cv.Graph, name: str = "edges.txt") -> Path:
    path = fresh_path(name)
    if path.suffix == ".txt":
        np.savetxt(path, generator().permutation(graph.edges), "%d")
    else:
        cv.write_graph(graph, path)
    return path


def code_file(size: int, length: int) -> Path:
    cv.hamming.write_code(cv.hamming.Code(words(size, length)), path := fresh_path("code.txt"))
    return path


def study_file(graphs: int, nodes: int = 12) -> Path:
    """Of 5 tasks for each graph."""
    (path := fresh_path("study.toml")).write_text(
        'job = "ising.log_partition"\n'
        f"graph = {{ nodes = {nodes}, degree = 5, count = {graphs} }}\n"
        "parameters = { beta = [0.15, 0.35, 0.55, 0.75, 0.95] }\n"
    )
    return path
