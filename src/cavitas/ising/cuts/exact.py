"""Optimal sides: by visiting every state, or along the contraction tree that an exact sum would take."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.problem import Problem, Sides
from cavitas.ising.exact.enumeration import MAX_ENUMERATED, half_states, state_blocks
from cavitas.ising.exact.goals import Cost, Goal
from cavitas.ising.exact.planning import find_plan
from cavitas.ising.exact.tree import Tree, build_tree
from cavitas.ising.model import Model

TINY = 20  # vertices, which are enumerated in a millisecond whatever the budget

_STATE_WORK, _BALANCED_SHARE = 2.0, 0.2
_STEP_WORK, _TERM_WORK, _SUM_WORK = 4e4, 3e3, 4.0  # for a product; for a term of one factor; for a number
_SEARCH_SHARE = 0.1  # of the work allowed, is what the plan's own kernels would take
_MOST_NUMBERS = 4e7  # in all tables, which are kept for the way back
_WIDEST = 25


class _Table(NamedTuple):
    scope: list[int]
    # [k, a side for each vertex of the scope]; k of those summed out are on side 1
    costs: NDArray[np.float64]


def optimal_sides(problem: Problem, work: float, clock: Clock, deadline: float) -> Sides | None:
    """None if that takes more than `work`, or than until the deadline."""
    n, is_bisection = problem.n, problem.sizes is not None
    states = 2.0 ** (n - 1) * (_BALANCED_SHARE if is_bisection else 1) if n <= MAX_ENUMERATED else np.inf
    if tree := _affordable_tree(problem, min(work, _STATE_WORK * states)):
        return _eliminated(problem, tree, clock, deadline)
    if _STATE_WORK * states > work:
        return None
    for best in _enumerate(problem):  # noqa: B007
        if clock.is_past(deadline):
            return None
    return best


def tiny_optimum(problem: Problem) -> Sides:
    """Of at most TINY vertices. It needs no compiled code."""
    *_, best = _enumerate(problem)
    return best


def _enumerate(problem: Problem) -> Iterator[Sides]:
    """Yields the best so far, block by block."""
    n = problem.n
    left, right, rows, columns = half_states(problem.adjacency.toarray(), np.zeros(n))
    left, rows = left[::2], rows[::2]  # by symmetry, the first vertex stays on side 0
    best, pair, column_blocks = -np.inf, (0, 0), state_blocks(right)
    for row_count, row_block in state_blocks(left):
        for column_count, column_block in column_blocks:
            if len(row_block) and (problem.sizes is None or abs(2 * (row_count + column_count) - n) <= 1):
                gains = rows[row_block] @ columns[column_block].T
                row, column = divmod(int(gains.argmax()), len(column_block))
                if gains[row, column] > best:
                    best, pair = gains[row, column], (row_block[row], column_block[column])
        yield np.append(left[pair[0]], right[pair[1]]) > 0


def _affordable_tree(problem: Problem, work: float) -> Tree | None:
    n, is_bisection = problem.n, problem.sizes is not None
    if (steps_work := _STEP_WORK * (n + len(problem.weights))) > work:
        return None
    pattern = problem.adjacency.sign()
    goal = Goal.LANDSCAPE if is_bisection else Goal.LOG_PARTITION
    plan = find_plan(Model(pattern, np.zeros(n), np.zeros(n + 1)), goal, Cost(_SEARCH_SHARE * work, 1e9))
    # The plan may pin vertices, which would take a contraction for each of their states.
    if plan is None or (tree := build_tree(plan.tree.factors, n, plan.ends, _WIDEST, ())) is None:
        return None
    (first, second), made = tree.factors.T, slice(tree.leaves, None)
    lengths = tree.summed * is_bisection + 1.0
    joined = tree.widths[made] + tree.summed[made] - tree.summed[first] - tree.summed[second]
    sums = np.ldexp(lengths[first] * lengths[second], joined).sum()
    terms = np.minimum(lengths[first], lengths[second]).sum()
    fits = np.ldexp(lengths, tree.widths).sum() + np.ldexp(lengths[made], joined).max() <= _MOST_NUMBERS
    return tree if fits and steps_work + _TERM_WORK * terms + _SUM_WORK * sums <= work else None


def _eliminated(problem: Problem, tree: Tree, clock: Clock, deadline: float) -> Sides | None:
    """The tables hold least costs where an exact sum's would hold weights."""
    tables = [_Table([vertex], np.zeros((1, 2))) for vertex in range(problem.n)]
    for tail, head, weight in zip(problem.tails, problem.heads, problem.weights, strict=True):
        # Costs are counted from the edge's best, so that large weights cannot swallow small ones.
        tables.append(_Table([int(tail), int(head)], np.maximum([[[-weight, weight], [weight, -weight]]], 0)))
    for step, (first, second) in enumerate(tree.factors, tree.leaves):
        if clock.is_past(deadline):
            return None
        scope = tree.scopes[tree.starts[step] : tree.starts[step + 1]].tolist()
        tables.append(_product(tables[first], tables[second], scope, problem.sizes is not None))
    return _traced_back(problem, tree, tables)


def _product(first: _Table, second: _Table, scope: list[int], counts: bool) -> _Table:
    joined = sorted({*first.scope, *second.scope})
    short, long = sorted(
        (table.costs.reshape(-1, *(1 + (v in table.scope) for v in joined)) for table in (first, second)),
        key=len,
    )
    costs = _longer(short[0] + long, len(short) - 1)
    for k in range(1, len(short)):
        window = costs[k : k + len(long)]
        np.minimum(window, short[k] + long, out=window)
    for axis in range(len(joined), 0, -1):
        if joined[axis - 1] not in scope:
            if_zero, if_one = (costs[(slice(None),) * axis + (side,)] for side in (0, 1))
            costs = _longer(if_zero, 1) if counts else if_zero.copy()
            np.minimum(costs[counts:], if_one, out=costs[counts:])
    return _Table(scope, costs)


def _longer(costs: NDArray[np.float64], more: int) -> NDArray[np.float64]:
    """With further values of k, which are impossible so far."""
    return np.concatenate([costs, np.full((more, *costs.shape[1:]), np.inf)]) if more else costs


def _traced_back(problem: Problem, tree: Tree, tables: list[_Table]) -> Sides:
    """From the root down, each step settles the vertices that it summed out, and shares out its k."""
    counts = problem.sizes is not None
    sides, wanted = [0] * problem.n, [0] * (len(tables) - 1) + [problem.n // 2 * counts]
    for step in range(len(tables) - 1, tree.leaves - 1, -1):
        first, second = tree.factors[step - tree.leaves]
        scope = tables[step].scope
        factors = [
            _Table(
                [v for v in table.scope if v not in scope],
                table.costs[(slice(None), *(sides[v] if v in scope else slice(None) for v in table.scope))],
            )
            for table in (tables[first], tables[second])
        ]
        free = sorted({*factors[0].scope, *factors[1].scope})
        states = (np.arange(1 << len(free))[:, None] >> np.arange(len(free))) & 1
        one, other = (
            table.costs.reshape(len(table.costs), -1)[
                :, states[:, [free.index(v) for v in table.scope]] @ (1 << np.arange(len(table.scope)))[::-1]
            ]
            for table in factors
        )
        rest = wanted[step] - np.arange(len(one))[:, None] - states.sum(axis=1) * counts
        totals = one + np.take_along_axis(other, rest.clip(0, len(other) - 1), axis=0)
        k, state = divmod(
            int(np.where((rest >= 0) & (rest < len(other)), totals, np.inf).argmin()), len(states)
        )
        wanted[first], wanted[second] = k, int(rest[k, state])
        for vertex, side in zip(free, states[state].tolist(), strict=True):
            sides[vertex] = side
    return np.array(sides, np.bool_)
