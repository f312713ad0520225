"""Searches for a cheap contraction tree, and says what it will cost before any table is made."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas.ising.exact import annealing
from cavitas.ising.exact.goals import Cost, Goal
from cavitas.ising.exact.orders import Indices, candidate_orders
from cavitas.ising.exact.tree import Tree, build_tree, factors_from_order
from cavitas.ising.model import Model

_PLAIN_RANGE = 700.0  # doubles hold weights between exp(-this) and exp(this)
_WIDE_FACTOR = 3.0  # the work on numbers that carry their own exponent
_STEP_WORK = 60.0

_MAX_ANNEALED = 2048  # vertices
_WIDEST_GUESS, _WIDEST = 64, 30  # a first guess may be far too wide if it will be annealed
_NARROW = 4  # a plan this narrow is not worth a search
_FIRST_SWEEPS, _GROWTH = 48, 2
_SEARCH_SHARE = 0.5  # of the work of the best plan so far
_MAX_SEARCH_SHARE = 0.1  # of the limit
# The longer the search has gone on, the less more of it can gain: this factor at first.
_FIRST_HOPE = 2.0**14


@dataclass(frozen=True, eq=False)
class Plan:
    goal: Goal
    tree: Tree
    ends: Indices
    strengths: NDArray[np.float64]  # of these edges
    wide: bool  # whether the weights may leave the range of doubles
    lengths: NDArray[np.int64]  # [table]: the numbers in one entry
    offsets: NDArray[np.float64]  # [table]: where it is stored; the last value is the room for all
    cost: Cost


def find_plan(model: Model, goal: Goal, limit: Cost) -> Plan | None:
    """The best one found, which may be past the limit; None if every one was far too wide.

    The search takes a share of the work that it may save. It depends on no clock and no seed.
    """
    n = model.n
    if model.strengths.nnz > 2 * _WIDEST * n:
        return None
    upper = scipy.sparse.triu(model.strengths, format="coo")
    ends = np.column_stack([upper.row, upper.col]).astype(np.int32)
    wide = model.magnitude > _PLAIN_RANGE or n * np.log(2) > _PLAIN_RANGE
    widest = _WIDEST_GUESS if n <= _MAX_ANNEALED else min(_WIDEST, int(np.log2(limit.work)) - 4)

    def better(best: Plan | None, factors: Indices) -> Plan | None:
        if (tree := build_tree(factors, n, ends, widest)) is None:
            return best
        lengths, offsets, cost = _lay_out(tree, goal, wide)
        if best and _rank(best.cost, limit) <= _rank(cost, limit):
            return best
        return Plan(goal, tree, ends, upper.data, wide, lengths, offsets, cost)

    best = None
    for order in candidate_orders(model.strengths, ends, widest):
        best = better(best, factors_from_order(order, ends))
        if best and best.tree.widths.max() <= _NARROW:
            return best
    if best is None or n > _MAX_ANNEALED:
        return best

    largest = limit.memory / (16 if wide else 8) / (16 if goal is Goal.MARGINALS else 4)
    sweeps, spent, hope = _FIRST_SWEEPS, 0.0, _FIRST_HOPE**2
    while best is not None and best.cost.excess(limit) < hope:
        spent += sweeps * annealing.sweep_work(best.tree, n)
        wanted = best.cost.work if best.cost.excess(limit) <= 1 else limit.work
        if spent > min(_SEARCH_SHARE * wanted, _MAX_SEARCH_SHARE * limit.work):
            break
        best = better(best, annealing.anneal(best.tree, n, goal is Goal.LANDSCAPE, largest, sweeps, sweeps))
        sweeps, hope = sweeps * _GROWTH, min(_FIRST_HOPE, hope**0.8)
    return best


def _rank(cost: Cost, limit: Cost) -> tuple[float, float]:
    return max(cost.excess(limit), 1), cost.work


def _lay_out(tree: Tree, goal: Goal, wide: bool) -> tuple[NDArray[np.int64], NDArray[np.float64], Cost]:
    """The length of each table's entries, its place in memory, and the cost of the whole."""
    leaves, widths, (first, second) = tree.leaves, tree.widths, tree.factors.T
    lengths = tree.summed + np.int64(1) if goal is Goal.LANDSCAPE else np.ones(len(widths), np.int64)
    sizes = np.ldexp(lengths, widths)
    products = np.ldexp(
        1.0, widths[leaves:] + tree.summed[leaves:] - tree.summed[first] - tree.summed[second]
    )
    if goal is Goal.LANDSCAPE:
        short, long = np.minimum(lengths[first], lengths[second]), np.maximum(lengths[first], lengths[second])
        products *= short * (annealing.ROW_WORK + annealing.TERM_WORK * long)
    work = (products.sum() + annealing.ENTRY_WORK * sizes.sum()) * (_WIDE_FACTOR if wide else 1)
    work += _STEP_WORK * leaves

    offsets = np.append(0, sizes.cumsum())
    if goal is Goal.MARGINALS:  # all tables are kept, and each gets a twin for what lies outside it
        work, room = 3 * work, 2 * offsets[-1]
    else:
        room = offsets[-1] = _stack(tree, sizes, offsets)
    return lengths, offsets, Cost(float(work), float(room * (16 if wide else 8)))


def _stack(tree: Tree, sizes: NDArray[np.float64], offsets: NDArray[np.float64]) -> float:
    """Place products on two stacks that grow towards each other, and return the room needed.

    A step takes its factors from one stack and puts their product on the other, so nothing is ever moved.
    """
    leaves = tree.leaves
    made, floor = sizes[leaves:], offsets[leaves]
    freed = np.where(tree.factors >= leaves, sizes[tree.factors], 0).sum(axis=1)
    low = np.where(tree.sides == 0, made, -freed).cumsum()
    high = np.where(tree.sides == 1, made, -freed).cumsum()
    room = floor + (low + high + freed).max()
    offsets[leaves:-1] = np.where(tree.sides == 0, floor + low - made, room - high)
    return room
