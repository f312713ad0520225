"""A model as the directed edges along which messages pass."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas.ising.adjacency import component_labels, owners_of
from cavitas.ising.arrays import Floats
from cavitas.ising.model import Model
from cavitas.jit import kernel

_STRONGEST = 100.0  # the largest strength for odds
_MAX_LOAD = 150.0  # at a vertex whose strengths add up to more, a product of odds might overflow
_MILD_FIELD = 50.0


class Wiring(NamedTuple):
    offsets: NDArray[np.uint32]
    reverse: NDArray[np.uint32]
    couplings: Floats  # exp(strength), or the strength itself for logarithms
    is_heavy: NDArray[np.bool_]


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

    @cached_property
    def degrees(self) -> NDArray[np.int32]:
        return np.diff(self.model.strengths.indptr)

    @cached_property
    def core(self) -> NDArray[np.uint32]:
        return np.flatnonzero(self.in_core).astype(np.uint32)

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        return owners_of(self.offsets)

    @cached_property
    def components(self) -> NDArray[np.int32]:
        return component_labels(self.model.strengths)

    @cached_property
    def needs_logarithms(self) -> bool:
        """Whether some edge is too strong for messages to be odds."""
        return bool(np.abs(self.strengths).max(initial=0) > _STRONGEST)

    @cached_property
    def wiring(self) -> Wiring:
        is_heavy = self.vertex_sums(np.abs(self.strengths)) > _MAX_LOAD
        couplings = self.strengths if self.needs_logarithms else np.exp(self.strengths)
        return Wiring(self.offsets, self.reverse, couplings, is_heavy)

    @cached_property
    def field_odds(self) -> Floats | None:
        """exp(2 field) at each vertex; None if a spin's odds might overflow at some magnetization."""
        fields = self.model.fields
        is_mild = not (self.needs_logarithms or self.wiring.is_heavy.any())
        return np.exp(2 * fields) if is_mild and np.abs(fields).max() <= _MILD_FIELD else None

    def matrix(self, entries: NDArray[Any]) -> scipy.sparse.csr_array:
        """The n by n matrix with a number for each entry."""
        strengths = self.model.strengths
        return scipy.sparse.csr_array((entries, strengths.indices, strengths.indptr), strengths.shape)

    def vertex_sums(self, entries: Floats) -> Floats:
        sums = np.empty(self.n)
        _add_up(self.offsets, entries, sums)
        return sums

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
def _add_up(offsets: NDArray[np.uint32], entries: Floats, sums: Floats) -> None:
    for vertex in range(len(sums)):
        total = 0.0
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            total += entries[entry]
        sums[vertex] = total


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
