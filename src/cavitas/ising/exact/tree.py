"""A contraction tree: which tables to multiply, in pairs, until one is left.

The leaves are a table for each vertex and then one for each edge. A table has an entry for each state of
its scope: the vertices that it shares with tables outside it. The others have been summed out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.jit import kernel

_NONE = -1
_TOO_WIDE, _OUT_OF_ROOM, _DONE = range(3)


class Tree(NamedTuple):
    """Step i makes table `leaves + i`. Steps are in depth-first order, so tables are used like a stack."""

    factors: Indices  # [step, 2]
    sides: NDArray[np.int8]  # [step]: the parity of its depth
    starts: NDArray[np.int64]  # table t has the scope scopes[starts[t] : starts[t + 1]], ascending
    scopes: Indices
    summed: Indices  # [table]: how many vertices have been summed out of it
    pinned: tuple[int, ...]  # vertices in no scope: the tree is contracted once for each state of them

    @property
    def leaves(self) -> int:
        return len(self.factors) + 1

    @property
    def widths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)


def factors_from_order(order: Indices, ends: Indices) -> Indices:
    """Bucket elimination: each vertex in turn takes its remaining edges, and the tables that hold it."""
    n = len(order)
    position = np.empty(n, np.int32)
    position[order] = np.arange(n)
    ranks = position[ends]
    earlier, later = np.minimum(ranks[:, 0], ranks[:, 1]), np.maximum(ranks[:, 0], ranks[:, 1])
    factors = np.empty((n + len(ends) - 1, 2), np.int32)
    lists = np.full(n + len(ends), _NONE, np.int32)
    _fill_buckets(earlier, later, order.copy(), np.arange(n, dtype=np.int32), lists, factors)
    return factors


@kernel
def _fill_buckets(
    earlier: Indices, later: Indices, tables: Indices, merged_into: Indices, lists: Indices, factors: Indices
) -> None:
    """Buckets are numbered by position in the order, and `tables` holds the product of each so far."""
    n, leaves, step = len(tables), len(lists), 0
    for edge in range(len(earlier)):
        factors[step, 0], factors[step, 1] = tables[earlier[edge]], n + edge
        tables[earlier[edge]] = leaves + step
        step += 1
        lists[n + edge], lists[later[edge]] = lists[later[edge]], edge
    for bucket in range(n):
        edge = lists[bucket]
        while edge != _NONE:
            root = earlier[edge]
            while merged_into[root] != root:
                merged_into[root] = merged_into[merged_into[root]]
                root = merged_into[root]
            if root != bucket:
                factors[step, 0], factors[step, 1] = tables[bucket], tables[root]
                tables[bucket], merged_into[root] = leaves + step, bucket
                step += 1
            edge = lists[n + edge]
    for bucket in range(n - 1):  # what remains is a table for each component
        if merged_into[bucket] == bucket:
            factors[step, 0], factors[step, 1] = tables[n - 1], tables[bucket]
            tables[n - 1] = leaves + step
            step += 1


def build_tree(factors: Indices, n: int, ends: Indices, widest: int, pinned: tuple[int, ...]) -> Tree | None:
    """From steps in any order, the root last. None if a scope has more than `widest` vertices."""
    leaves, tables = len(factors) + 1, 2 * len(factors) + 1
    ordered, sides = np.empty_like(factors), np.zeros(len(factors), np.int8)
    _order_depth_first(factors, np.empty((leaves, 2), np.int32), ordered, sides)

    appearances = (np.bincount(ends.ravel(), minlength=n) + 1).astype(np.int32)
    starts, summed = np.zeros(tables + 1, np.int64), np.zeros(tables, np.int32)
    members = np.append(np.arange(n, dtype=np.int32), ends)
    starts[: leaves + 1] = np.append(np.arange(n), n + 2 * np.arange(len(ends) + 1))
    if pinned:
        appearances[list(pinned)] = 0
        is_pinned = appearances[members] == 0
        starts[1 : leaves + 1] -= is_pinned.cumsum()[starts[1 : leaves + 1] - 1]
        members = members[~is_pinned]
    room = 2 * tables + min(widest * tables, 100_000)
    while True:
        scopes, counts = np.empty(room, np.int32), np.empty(room, np.int32)
        scopes[: len(members)], counts[: len(members)] = members, 1
        outcome = _fill_scopes(ordered, appearances, widest, starts, scopes, counts, summed)
        if outcome == _TOO_WIDE:
            return None
        if outcome == _DONE:
            return Tree(ordered, sides, starts, scopes[: starts[-1]], summed, pinned)
        room *= 3


@kernel
def _order_depth_first(factors: Indices, stack: Indices, ordered: Indices, sides: NDArray[np.int8]) -> None:
    """Number the steps downwards from the root. The stack holds a step, and where its new number goes."""
    leaves = len(factors) + 1
    stack[0, 0], stack[0, 1], height = leaves - 2, _NONE, 1
    for step in range(leaves - 2, -1, -1):
        height -= 1
        old, slot = stack[height, 0], stack[height, 1]
        if slot != _NONE:
            ordered[slot >> 1, slot & 1] = leaves + step
            sides[step] = 1 - sides[slot >> 1]
        for side in range(2):
            ordered[step, side] = factors[old, side]
            if factors[old, side] >= leaves:
                stack[height, 0], stack[height, 1] = factors[old, side] - leaves, 2 * step + side
                height += 1


@kernel
def _fill_scopes(
    factors: Indices,
    appearances: Indices,
    widest: int,
    starts: NDArray[np.int64],
    scopes: Indices,
    counts: Indices,
    summed: Indices,
) -> int:
    """Merge the factors' scopes. A vertex is summed out once all the leaves that hold it are counted."""
    for step in range(len(factors)):
        first, second, table = factors[step, 0], factors[step, 1], len(factors) + 1 + step
        i, j, end = starts[first], starts[second], starts[table]
        if end + 2 * widest > len(scopes):
            return _OUT_OF_ROOM
        summed[table] = summed[first] + summed[second]
        while i < starts[first + 1] or j < starts[second + 1]:
            u = scopes[i] if i < starts[first + 1] else len(appearances)
            v = scopes[j] if j < starts[second + 1] else len(appearances)
            scopes[end], counts[end] = min(u, v), 0
            if u <= v:
                counts[end] += counts[i]
                i += 1
            if v <= u:
                counts[end] += counts[j]
                j += 1
            if counts[end] < appearances[scopes[end]]:
                end += 1
            else:
                summed[table] += 1
        if end - starts[table] > widest:
            return _TOO_WIDE
        starts[table + 1] = end
    return _DONE
