"""Searches for a cheap contraction tree, and says what it will cost before any table is made."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import reverse_cuthill_mckee

from cavitas.ising.adjacency import edges_once
from cavitas.ising.arrays import Indices
from cavitas.ising.exact import annealing
from cavitas.ising.exact.goals import Cost, Goal
from cavitas.ising.exact.orders import least_degree_order, narrowest_sweep
from cavitas.ising.exact.tree import Tree, build_tree, factors_from_order
from cavitas.ising.model import Model

_PLAIN_RANGE = 700.0  # doubles hold weights between exp(-this) and exp(this)
_WIDE_FACTOR = 3.0  # the work on numbers that carry their own exponent
_STEP_WORK, _SLICE_WORK = 150.0, 1e5
_CACHE = 16e6  # bytes
_UNCACHED_WORK, _FRESH_WORK = 0.1, 0.5  # to write a byte past the cache; to get one from the system
_MOST_PINNED = 16

_MAX_ANNEALED = 2048  # vertices
_WIDEST_GUESS, _WIDEST = 64, 30  # a first guess may be far too wide if it will be annealed
_NARROW = 4  # a plan this narrow is not worth a search
_FIRST_SWEEPS, _GROWTH, _ROUND_WORK = 32, 2, 3e5
_SWEEP_WORK, _SWEEP_SHARE, _MOST_SWEEPS = 60.0, 0.02, 400  # for each vertex; of the search
_THOROUGH_FROM = 2e7  # a search that can afford orders which seldom win
_SEARCH_SHARE = 0.4  # of the work of the best plan so far
_MAX_SEARCH_SHARE = 0.1  # of the limit
# The longer the search has gone on, the less more of it can gain: this factor at first.
_FIRST_HOPE = 2.0**14


@dataclass(frozen=True, eq=False)
class Plan:
    goal: Goal
    tree: Tree
    slices: int  # the states of the pinned vertices; by symmetry the last of them may stay minus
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
    if model.strengths.nnz > 2 * _WIDEST * model.n:
        return None
    search = _Search(model, goal, limit)
    search.try_orders()
    if search.best and not search.is_narrow and model.n <= _MAX_ANNEALED:
        search.anneal()
    return search.best


class _Search:
    def __init__(self, model: Model, goal: Goal, limit: Cost) -> None:
        self._model, self._goal, self._limit = model, goal, limit
        n = model.n
        tails, heads, self._strengths = edges_once(model.strengths)
        self._ends = np.column_stack([tails, heads])
        self._wide = max(model.magnitude, n * np.log(2)) > _PLAIN_RANGE
        self._widest = _WIDEST_GUESS if n <= _MAX_ANNEALED else min(_WIDEST, int(np.log2(limit.work)) - 4)
        self.best: Plan | None = None

    @property
    def is_narrow(self) -> bool:
        return self.best is not None and self.best.tree.widths.max() <= _NARROW

    def try_orders(self) -> None:
        """Least degree suits trees and sparse cores; a sweep suits expanders and lattices."""
        strengths, n = self._model.strengths, self._model.n
        self._try_order(least_degree_order(n, self._ends, self._widest))
        if self.is_narrow:
            return
        if n <= _MAX_ANNEALED:
            tries = _SWEEP_SHARE * self._budget() / (n * (_SWEEP_WORK + n / 8))
            self._try_order(narrowest_sweep(strengths, int(np.clip(tries, 1, _MOST_SWEEPS))))
        if n > _MAX_ANNEALED or self._budget() > _THOROUGH_FROM:
            self._try_order(reverse_cuthill_mckee(strengths, symmetric_mode=True).astype(np.int32))
            self._try_order(np.arange(n, dtype=np.int32))

    def anneal(self) -> None:
        goal, limit, n = self._goal, self._limit, self._model.n
        largest = limit.memory / (16 if self._wide else 8) / (16 if goal is Goal.MARGINALS else 4)
        sweeps, spent, hope = _FIRST_SWEEPS, 0.0, _FIRST_HOPE**2
        while self.best is not None and self.best.cost.work < hope * limit.work:
            tree = self.best.tree
            spent += sweeps * annealing.sweep_work(tree, n) + _ROUND_WORK
            if spent > self._budget():
                return
            self._try(annealing.anneal(tree, n, goal is Goal.LANDSCAPE, largest, sweeps), tree.pinned)
            while goal is not Goal.MARGINALS and self._pin_busiest_vertex(self.best):
                pass
            sweeps, hope = sweeps * _GROWTH, min(_FIRST_HOPE, hope**0.8)

    def _pin_busiest_vertex(self, plan: Plan) -> bool:
        """That halves every table which has it, but doubles the contractions, except once by symmetry."""
        tree = plan.tree
        is_free = self._model.symmetric and not tree.pinned
        if not is_free and (plan.cost.memory < _CACHE or len(tree.pinned) == _MOST_PINNED):
            return False
        loads = np.bincount(tree.scopes, np.ldexp(plan.lengths, tree.widths).repeat(tree.widths))
        self._try(tree.factors, (*tree.pinned, int(loads.argmax())))
        return self.best is not plan

    def _budget(self) -> float:
        """Of work for the search."""
        most = _MAX_SEARCH_SHARE * self._limit.work
        if self.best is None or self.best.cost.excess(self._limit) > 1:
            return most
        return min(most, _SEARCH_SHARE * self.best.cost.work)

    def _try_order(self, order: Indices | None) -> None:
        if order is not None:
            self._try(factors_from_order(order, self._ends), ())

    def _try(self, factors: Indices, pinned: tuple[int, ...]) -> None:
        if tree := build_tree(factors, self._model.n, self._ends, self._widest, pinned):
            slices = 1 << (len(pinned) - (bool(pinned) and self._model.symmetric))
            lengths, offsets, cost = _lay_out(tree, slices, self._goal, self._wide)
            if self.best is None or self._rank(cost) < self._rank(self.best.cost):
                self.best = Plan(
                    self._goal, tree, slices, self._ends, self._strengths, self._wide, lengths, offsets, cost
                )

    def _rank(self, cost: Cost) -> tuple[float, float]:
        return max(cost.excess(self._limit), 1), cost.work


def _lay_out(
    tree: Tree, slices: int, goal: Goal, wide: bool
) -> tuple[NDArray[np.int64], NDArray[np.float64], Cost]:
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
    size_of_number = 16 if wide else 8
    work += _STEP_WORK * leaves + _UNCACHED_WORK * size_of_number * sizes.sum(
        where=sizes * size_of_number > _CACHE / 2
    )

    offsets = np.append(0, sizes.cumsum())
    if goal is Goal.MARGINALS:  # all tables are kept, and each gets a twin for what lies outside it
        work, room = 3 * work, 2 * offsets[-1]
    else:
        room = offsets[-1] = _stack(tree, sizes, offsets)
    memory = float(room * size_of_number)
    return lengths, offsets, Cost(float(slices * (work + _SLICE_WORK) + _FRESH_WORK * memory), memory)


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
