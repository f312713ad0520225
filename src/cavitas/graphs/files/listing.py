"""Edges as a file lists them, and the one rule that makes them undirected."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.fields import Indices, Mask
from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.graph import Graph
from cavitas.loading import Source


@dataclass(frozen=True)
class Listing:
    source: Source
    labels: Sequence[Hashable]
    edges: Indices  # (entries, 2): indices of labels
    weights: NDArray[np.float64] | None
    lines: NDArray[np.int32] | None  # of each entry

    def __len__(self) -> int:
        return len(self.edges)

    @property
    def has_names(self) -> bool:
        return isinstance(self.labels[0], str)

    def line(self, entry: int) -> int | None:
        return None if self.lines is None else int(self.lines[entry])

    def first_entry(self, vertex: int) -> int:
        return int((self.edges == vertex).argmax()) // 2

    def fault(self, entry: int, message: str) -> InputError:
        return self.source.fault(self.line(entry), message)

    def only(self, kept: Mask) -> Self:
        weights = None if self.weights is None else self.weights[kept]
        lines = None if self.lines is None else self.lines[kept]
        return replace(self, edges=self.edges.compress(kept, axis=0), weights=weights, lines=lines)

    def numbered_to(self, n: int) -> Self:
        """For a file whose header says that its vertices are 1 .. n."""
        labels = self.labels
        if self.has_names:
            raise self.fault(0, "the vertices must be numbers in this format")
        if not (labels[0] in range(1, n + 1) and labels[-1] in range(1, n + 1)):
            outside = np.array([label not in range(1, n + 1) for label in labels])
            entry, side = np.argwhere(outside[self.edges])[0]
            vertex = labels[self.edges[entry, side]]
            raise self.fault(entry, f"vertex {vertex} is outside the header's range, 1 to {n}")
        edges = self.edges if len(labels) == n else (np.array(labels, np.int64) - 1).take(self.edges)
        return replace(self, labels=range(1, n + 1), edges=edges)

    def graph(self, *, if_one_way: str | None = None) -> Graph:
        """An edge listed in both directions is one edge.

        `if_one_way` says why an edge that is listed in one direction only is a fault, if it is.
        """
        check_announced_size(self.source, None, len(self.labels), len(self) // 2)
        tails, heads = self.edges.T
        mutual = self._mutual()
        if if_one_way and (lone := ~mutual & (tails != heads)).any():
            entry = int(lone.argmax())
            raise self.fault(entry, f"{self._name(entry)} is listed in one direction only; {if_one_way}")
        kept = self.only(~(mutual & (tails > heads))) if mutual.any() else self
        return Graph(len(self.labels), kept.edges, kept.weights, labels=self.labels)

    def _name(self, entry: int) -> str:
        tail, head = (self.labels[end] for end in self.edges[entry])
        return f"the edge from {tail!r:.40} to {head!r:.40}"

    def _mutual(self) -> Mask:
        """Which entries also occur in the other direction. They must do so as often, with equal weights."""
        tails, heads = self.edges.T
        mutual = np.zeros(len(self), bool)
        backward = tails > heads
        if backward.all() or not backward.any():
            return mutual
        # The two directions of a pair get neighbouring keys: even forward, odd backward.
        keys = np.minimum(tails, heads)
        keys *= len(self.labels) - 1
        keys += tails
        keys += heads
        keys <<= 1
        keys += backward
        ascending = np.sort(keys)
        turns = np.flatnonzero(ascending[:-1] ^ ascending[1:] == 1)
        if not turns.size:
            return mutual
        are_alike = self.weights is None or (self.weights == self.weights[0]).all()
        if are_alike and 2 * len(turns) == np.count_nonzero(proper := tails != heads):
            return proper

        order = keys.argsort()
        repeats = ascending[:-1] == ascending[1:]
        is_repeated = np.append(False, repeats)[turns] | np.append(repeats, False)[turns + 1]
        single, repeated = turns[~is_repeated], turns[is_repeated]
        parallel = self._parallel(keys, order, ascending, repeated)
        for forth, back in (order[single], order[single + 1]), parallel:
            if self.weights is not None and (differs := self.weights[forth] != self.weights[back]).any():
                raise self._mismatch(forth[differs][0], back[differs][0])
            mutual[forth] = mutual[back] = True
        return mutual

    def _parallel(
        self, keys: Indices, order: Indices, ascending: Indices, turns: Indices
    ) -> tuple[Indices, Indices]:
        """The forward and backward entries of pairs with repeats, matched by weight."""
        starts = ascending.searchsorted(ascending[turns])
        ends = ascending.searchsorted(ascending[turns + 1], "right")
        counts = turns + 1 - starts
        if (uneven := np.flatnonzero(counts != ends - turns - 1)).size:
            turn = turns[uneven[0]]
            raise self._mismatch(*(np.flatnonzero(keys == key)[-1] for key in ascending[turn : turn + 2]))
        places = np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
        forth, back = order[places], order[places + counts.repeat(counts)]
        if self.weights is not None:
            forth, back = (side[np.lexsort((self.weights[side], keys[side]))] for side in (forth, back))
        return forth, back

    def _mismatch(self, one: int, other: int) -> InputError:
        first, second = sorted((one, other))
        where = (
            f"this edge is on line {line}" if (line := self.line(first)) else f"{self._name(first)} is also"
        )
        return self.fault(second, f"{where} in the other direction, with another weight or multiplicity")
