"""The graphs of a study, in the families over which results are averaged."""

import glob
import hashlib
import itertools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cavitas import checks
from cavitas.errors import InputError
from cavitas.graphs import Graph, as_graph, read_graph
from cavitas.graphs.ensembles import ENSEMBLES, check_edge_ends
from cavitas.graphs.graph import check_size
from cavitas.study.grid.axes import Table, axis, check_count, check_keys, under
from cavitas.study.task import Origin, derived_seed


class Family(NamedTuple):
    """What the graphs of one average have in common. Jobs without a graph have the empty family."""

    ensemble: str | None = None
    nodes: int | None = None
    degree: float | None = None
    file: str | None = None
    file_index: int | None = None


class Graphs:
    """Files are read at once, so that a bad one stops the study before it starts.

    Attributes:
        families: The members of each, without repeats, as the keys of a dictionary.
        given: The user's own graphs, by digest.
        paths: The files that they came from.
    """

    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._seed = folder, seed
        self.families: dict[Family, dict[Origin, None]] = {}
        self.given: dict[str | None, Graph] = {}
        self.paths: set[Path] = set()
        self._digests: dict[tuple[str, int | None], str] = {}
        self._members: dict[tuple[Family, str], Origin] = {}

    def __len__(self) -> int:
        return sum(map(len, self.families.values()))

    def add(self, table: Table) -> None:
        if "file" in table:
            check_keys(table, ("file", "format", "index", "pooled"), "a key of graphs from files")
            self._add_files(table)
        elif "named" in table:
            check_keys(table, ("named", "pooled"), "a key of named graphs")
            self._add_named(table)
        else:
            keys = ("ensemble", "nodes", "degree", "count", "seed")
            check_keys(table, (*keys, "file"), "a key of random graphs", ("nodes", "degree"))
            self._add_random(table)

    def _add_random(self, table: Table) -> None:
        names = tuple(ENSEMBLES)
        ensembles = axis(table, "ensemble", lambda name: checks.choice("ensemble", name, names), "regular")
        sizes = axis(table, "nodes", lambda n: checks.integer("nodes", n, 1))
        degrees = axis(table, "degree", _degree)
        if ("count" in table) == ("seed" in table):
            raise InputError("give either count, the number of graphs of each kind, or a list of seed values")
        seeds = axis(table, "seed", lambda seed: checks.integer("seed", seed, 0))
        with under("count"):
            count = checks.integer("count", table.get("count", len(seeds)), 1)
            check_count(len(self) + len(ensembles) * len(sizes) * len(degrees) * count)
        for kind in itertools.product(ensembles, sizes, degrees):
            with under("degree"):
                _check_possible(*kind)
            first = derived_seed(self._seed, *kind)
            members = self.families.setdefault(Family(*kind), {})
            for seed in seeds if "seed" in table else range(first, first + count):
                members[Origin(*kind, seed)] = None

    def _add_files(self, table: Table) -> None:
        patterns = axis(table, "file", _file_name)
        indices = axis(table, "index", lambda index: checks.integer("index", index, 0))
        pool = ", ".join(patterns) if _is_pooled(table) else None
        with under("file"):
            paths: dict[Path, str] = {}
            for name in itertools.chain.from_iterable(map(self._matches, patterns)):
                paths.setdefault(Path(os.path.realpath(self._folder / name)), name)
            check_count(len(self) + len(paths) * len(indices))
            for name, index in itertools.product(paths.values(), indices):
                self._keep(
                    read_graph(self._folder / name, table.get("format"), index=index), name, index, pool
                )
        self.paths.update(paths)

    def _matches(self, pattern: str) -> list[str]:
        if os.path.lexists(self._folder / pattern) or glob.escape(pattern) == pattern:
            return [pattern]
        if not (names := sorted(glob.glob(pattern, root_dir=self._folder))):  # noqa: PTH207
            raise InputError(f"no file matches {self._folder / pattern}")
        return [Path(name).as_posix() for name in names]

    def _add_named(self, table: Table) -> None:
        pool = "named graphs" if _is_pooled(table) else None
        with under("named"):
            if not isinstance(table["named"], Mapping) or not table["named"]:
                raise InputError("named must be a dictionary of graphs, from Python")
            for name, graph in table["named"].items():
                self._keep(as_graph(graph), str(name), None, pool)

    def _keep(self, graph: Graph, name: str, index: int | None, pool: str | None) -> None:
        digest = _digest(graph)
        self.given[digest] = Graph(graph.n, graph.edges, graph.weights)  # workers have no use for labels
        family = Family(nodes=graph.n, file=pool or name, file_index=None if pool else index)
        origin = Origin(nodes=graph.n, file=name, file_index=index, digest=digest)
        if self._digests.setdefault((name, index), digest) != digest:
            raise InputError(f"two different graphs have the name {name!r:.60}")
        # A copy has the seeds of its original, so it would be the same result counted twice.
        if (twin := self._members.setdefault((family, digest), origin)) != origin:
            names = (
                each.file if each.file_index is None else f"{each.file} (index {each.file_index})"
                for each in (twin, origin)
            )
            raise InputError(f"{' and '.join(map(str, names))} are the same graph; pool only one of them")
        self.families.setdefault(family, {})[origin] = None


def _digest(graph: Graph) -> str:
    """Of the graph as it was read, so that a comment or a line ending is no change."""
    digest = hashlib.sha256(f"{graph.n}:".encode())
    digest.update(np.ascontiguousarray(graph.edges, "<i8").tobytes())
    digest.update(np.ascontiguousarray(graph.weights, "<f8").tobytes())
    return f"g{digest.hexdigest()[:16]}"  # the letter keeps it from being read as a number


def _is_pooled(table: Table) -> bool:
    with under("pooled"):
        if not isinstance(pooled := table.get("pooled", False), bool):
            raise InputError(f"pooled must be true or false, not {pooled!r:.60}")
    return pooled


def _file_name(name: Any) -> str:
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise InputError(f"file must be the name of a file, not {name!r:.60}")
    return Path(name).as_posix()


def _degree(value: Any) -> float:
    if isinstance(value, bool) or (degree := checks.finite("degree", value, 1e18)) < 0:
        raise InputError(f"degree must be a number from 0 up, not {value}")
    return degree if degree % 1 else int(degree)


def _check_possible(ensemble: str, n: int, degree: float) -> None:
    check_size(n)
    if ensemble != "configuration" and degree > n - 1:
        raise InputError(f"a simple graph of {n} vertices cannot have degree {degree}")
    if ensemble == "erdos-renyi":
        check_size(n, n * degree / 2)
    else:
        check_edge_ends(n, n * checks.integer("degree", degree, 0))
