"""The short closed non-backtracking walks of a graph. They give the traces of the first powers of M."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.network import Network
from cavitas.jit import inline, kernel
from cavitas.parallel import finish

_MOST_WORK, _CHUNK_WORK = 400_000_000, 10_000_000  # entries scanned
_MOST_STEPS, _MOST_OPEN_WALKS = 12_000_000, 2_000_000  # in all closed walks; from one root
_NONE = -1
_PARENT, _ENTRY, _FIRST, _END, _LENGTH, _RETURNS, _SAME_END = range(7)  # the columns of an open walk
_ROOT, _WORK, _WALKS, _STEPS = range(4)  # the counters of a search


class ClosedWalks(NamedTuple):
    """Each in one direction, starting from each of its visits to its first-ranked vertex."""

    longest: int  # every walk up to this length is listed
    lengths: NDArray[np.int32]
    visits: NDArray[np.int32]
    entries: NDArray[np.int32]  # the steps of one walk after another

    def traces(self, coefficients: Floats) -> Floats:
        """tr(M^l) / l, for l = 1 .. longest."""
        if not len(self.lengths):
            return np.zeros(self.longest)
        products = np.multiply.reduceat(coefficients[self.entries], self.lengths.cumsum() - self.lengths)
        return np.multiply(2.0, np.bincount(self.lengths, products / self.visits, self.longest + 1)[1:])


def closed_walks(network: Network, wanted: int) -> ClosedWalks:
    """Up to the length wanted, or the longest that is affordable."""
    return finish("listing short cycles", _deepen(network, wanted))


def _deepen(network: Network, wanted: int) -> Generator[float, None, ClosedWalks]:
    # Hubs come first, so that later walks need not pass through them.
    roots = np.argsort(-network.degrees, kind="stable").astype(np.int32)
    roots = roots[network.in_core[roots]]
    marks = np.full(network.n, _NONE, np.int32)
    open_walks = np.empty((_MOST_OPEN_WALKS, 7), np.int32)
    best, work = ClosedWalks(2, *np.empty((3, 0), np.int32)), [1, 1]
    for radius in range(2, (wanted + 1) // 2 + 1):
        if radius > 3 and work[-1] ** 2 / work[-2] > _MOST_WORK:
            break
        marks[roots] = 0
        counters = np.zeros(4, np.int64)
        found, entries = np.empty((_MOST_STEPS // 3, 2), np.int32), np.empty(_MOST_STEPS, np.int32)
        while counters[_ROOT] < len(roots):
            graph = network.offsets, network.neighbours, network.reverse
            fits = _search(*graph, roots, marks, radius, open_walks, found, entries, counters)
            if not fits or counters[_WORK] > _MOST_WORK:
                return best
            yield min(1.0, counters[_WORK] / _MOST_WORK)
        lengths, visits = found[: counters[_WALKS]].T.copy()
        best = ClosedWalks(2 * radius, lengths, visits, entries[: counters[_STEPS]].copy())
        work.append(int(counters[_WORK]) + 1)
    return best


@inline
def _record(
    walks: NDArray[np.int32],
    a: int,
    b: int,
    at_root: bool,
    found: NDArray[np.int32],
    entries: NDArray[np.int32],
    counters: NDArray[np.int64],
) -> None:
    found[counters[_WALKS], 0] = walks[a, _LENGTH] + walks[b, _LENGTH]
    found[counters[_WALKS], 1] = 1 + walks[a, _RETURNS] + walks[b, _RETURNS] - at_root
    counters[_WALKS] += 1
    for half in range(2):
        walk = b if half else a
        while walk:
            entries[counters[_STEPS]] = walks[walk, _ENTRY]
            counters[_STEPS] += 1
            walk = walks[walk, _PARENT]


@kernel
def _search(
    offsets: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
    reverse: NDArray[np.uint32],
    roots: NDArray[np.int32],
    marks: NDArray[np.int32],
    radius: int,
    walks: NDArray[np.int32],
    found: NDArray[np.int32],
    entries: NDArray[np.int32],
    counters: NDArray[np.int64],
) -> bool:
    """From some more roots, grow all open walks up to the radius, and join those that meet.

    marks[v] is the latest walk that ends at v: 0 for none, or negative if v is no longer to be entered.
    Returns whether there was room.
    """
    pause = counters[_WORK] + _CHUNK_WORK
    while counters[_ROOT] < len(roots) and counters[_WORK] < pause:
        root = roots[counters[_ROOT]]
        walks[0, _END], walks[0, _LENGTH], walks[0, _RETURNS] = root, 0, 0
        parent, count = 0, 1
        while parent < count and walks[parent, _LENGTH] < radius:
            tip, length = walks[parent, _END], walks[parent, _LENGTH] + 1
            back = np.int64(reverse[walks[parent, _ENTRY]]) if parent else _NONE
            for entry in range(np.int64(offsets[tip]), np.int64(offsets[tip + 1])):
                counters[_WORK] += 1
                end = np.int64(neighbours[entry])
                other = marks[end]
                if entry == back or other < 0:
                    continue
                if count == len(walks):
                    return False
                first = walks[parent, _FIRST] if parent else entry
                walks[count, _PARENT], walks[count, _ENTRY], walks[count, _FIRST] = parent, entry, first
                walks[count, _END], walks[count, _LENGTH], walks[count, _SAME_END] = end, length, other
                walks[count, _RETURNS] = walks[parent, _RETURNS] + (end == root)
                while other and walks[other, _LENGTH] >= length - 1:
                    counters[_WORK] += 1
                    # Halves of unequal length meet once for each direction of the closed walk.
                    is_new = walks[other, _LENGTH] == length or first < walks[other, _FIRST]
                    if is_new and first != walks[other, _FIRST] and entry != walks[other, _ENTRY]:
                        if counters[_STEPS] + 2 * length > len(entries):
                            return False
                        _record(walks, count, other, end == root, found, entries, counters)
                    other = walks[other, _SAME_END]
                marks[end] = count
                count += 1
            parent += 1
        for walk in range(count):
            marks[walks[walk, _END]] = 0
        marks[root] = _NONE
        counters[_ROOT] += 1
    return True
