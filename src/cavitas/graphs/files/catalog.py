"""The formats: how each is read and written, what it is called, and what it cannot hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

import numpy as np

from cavitas import checks
from cavitas.graphs.files.contents import chosen_index
from cavitas.graphs.files.formats import dimacs, edge_list, gml, graph6, graphml, gset, matrix_market, metis
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

Reader: TypeAlias = Callable[[Source, int | None], Graph]  # given the index of the graph, if one was chosen


class Feature(NamedTuple):
    """What a graph may have, and a format may lack."""

    name: str
    is_in: Callable[[Graph], object]


_WEIGHTS = Feature("weights", lambda graph: graph.is_weighted)
_ZERO_WEIGHTS = Feature("weights of 0", lambda graph: not graph.weights.all())
_REAL_WEIGHTS = Feature(
    "weights other than whole numbers from 1 to 2^31 - 1",
    lambda graph: (graph.weights != np.clip(graph.weights.round(), 1, 2**31 - 1)).any(),
)
_LOOPS = Feature("loops", lambda graph: graph.loops)
_PARALLEL = Feature("parallel edges", lambda graph: graph.parallel_edges)
_ISOLATED = Feature("isolated vertices", lambda graph: not graph.degrees.all())


@dataclass(frozen=True)
class Format:
    read: Reader
    write: Callable[[Graph], Iterator[str]]
    suffixes: str
    lacks: tuple[Feature, ...] = ()
    keeps_labels: bool = False


def single(read: Callable[[Table], Graph]) -> Reader:
    """The reader for a format that holds one graph, in rows."""

    def read_chosen(source: Source, index: int | None) -> Graph:
        chosen_index(source, 1, index)
        return read(Table(source))

    return read_chosen


def _edge_list(separator: str, suffixes: str) -> Format:
    write = partial(edge_list.write, separator=separator)
    return Format(single(edge_list.read), write, suffixes, (_ISOLATED,), keeps_labels=True)


FORMATS = {
    "edgelist": _edge_list(" ", ".txt .edges .edgelist"),
    "csv": _edge_list(",", ".csv"),
    "tsv": _edge_list("\t", ".tsv"),
    "snap": _edge_list(" ", ".snap"),
    "gset": Format(single(gset.read), gset.write, ".gset .rudy"),
    "metis": Format(single(metis.read), metis.write, ".graph .metis", (_REAL_WEIGHTS, _LOOPS, _PARALLEL)),
    "dimacs": Format(single(dimacs.read), dimacs.write, ".dimacs .clq .col"),
    "mtx": Format(single(matrix_market.read), matrix_market.write, ".mtx", (_ZERO_WEIGHTS, _PARALLEL)),
    "graphml": Format(graphml.read, graphml.write, ".graphml", keeps_labels=True),
    "gml": Format(gml.read, gml.write, ".gml", keeps_labels=True),
    "graph6": Format(graph6.read, graph6.write_dense, ".g6", (_WEIGHTS, _LOOPS, _PARALLEL)),
    "sparse6": Format(graph6.read, graph6.write_sparse, ".s6", (_WEIGHTS,)),
}


def checked_name(format: str) -> str:
    return checks.choice("format", format.lower() if isinstance(format, str) else format, tuple(FORMATS))


def name_by_suffix(path: str | PurePath) -> str | None:
    suffix = PurePath(str(path).lower().removesuffix(".gz")).suffix
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes.split()), None)
