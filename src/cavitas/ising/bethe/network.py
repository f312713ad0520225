"""A model as the directed edges along which messages pass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas.ising.adjacency import component_labels, owners_of
from cavitas.ising.arrays import Floats
from cavitas.ising.model import Model
from cavitas.jit import kernel


@dataclass(frozen=True, eq=False)
class Network:
    """Entry e, from offsets[v] to offsets[v + 1], is the edge from v to neighbours[e]."""

    model: Model
    offsets: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    reverse: NDArray[np.uint32]  # the entry of the same edge in the other direction
    peeled: NDArray[np.uint32]  # the vertices of the trees that hang on the core, leaves first
    in_core: NDArray[np.bool_]  # whether a vertex is on a cycle, or between two

    @property
    def n(self) -> int:
        return self.model.n

    @property
    def strengths(self) -> Floats:
        return self.model.strengths.data

    @property
    def is_forest(self) -> bool:
        return len(self.peeled) == self.n

    @property
    def degrees(self) -> NDArray[np.int32]:
        return np.diff(self.model.strengths.indptr)

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        return owners_of(self.offsets)

    @cached_property
    def components(self) -> NDArray[np.int32]:
        return component_labels(self.model.strengths)

    def matrix(self, entries: NDArray[Any]) -> scipy.sparse.csr_array:
        """The n by n matrix with a number for each entry."""
        strengths = self.model.strengths
        return scipy.sparse.csr_array((entries, strengths.indices, strengths.indptr), strengths.shape)

    def vertex_sums(self, entries: Floats) -> Floats:
        return self.matrix(entries) @ np.ones(self.n)

    def on_core(self, entries: Floats) -> Floats:
        """With 0 for the edges of hanging trees."""
        if not len(self.peeled):
            return entries
        return entries * (self.in_core[self.owners] & self.in_core[self.neighbours])


def network_of(model: Model) -> Network:
    offsets, neighbours = (
        indices.astype(np.int32, copy=False).view(np.uint32)
        for indices in (model.strengths.indptr, model.strengths.indices)
    )
    reverse, peeled = np.empty_like(neighbours), np.empty(model.n, np.uint32)
    remaining = np.diff(offsets).astype(np.int32)
    count = _index(offsets, neighbours, offsets[:-1].copy(), reverse, remaining, peeled)
    return Network(model, offsets, neighbours, reverse, peeled[:count], remaining > 1)


@kernel
def _index(
    offsets: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
    unpaired: NDArray[np.uint32],
    reverse: NDArray[np.uint32],
    remaining: NDArray[np.int32],
    peeled: NDArray[np.uint32],
) -> int:
    """Pair the entries, whose lists are sorted, and peel off leaves. Returns how many came off."""
    for entry in range(len(neighbours)):
        reverse[entry] = unpaired[neighbours[entry]]
        unpaired[neighbours[entry]] += 1
    count = done = 0
    for vertex in range(len(remaining)):
        if remaining[vertex] <= 1:
            peeled[count] = vertex
            count += 1
    while done < count:
        for entry in range(offsets[peeled[done]], offsets[peeled[done] + 1]):
            remaining[neighbours[entry]] -= 1
            if remaining[neighbours[entry]] == 1:
                peeled[count] = neighbours[entry]
                count += 1
        done += 1
    return count
