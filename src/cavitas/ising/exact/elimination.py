"""Carries out a plan: fills the leaves' tables, contracts them, and reads off the answer."""

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import InputError
from cavitas.ising.exact.contraction import Tables, contract
from cavitas.ising.exact.goals import Goal
from cavitas.ising.exact.orders import Indices
from cavitas.ising.exact.planning import Plan
from cavitas.parallel import run_tasks

_LOG_2 = np.log(2)
_EXACT_EXPONENTS = 2.0**52


def eliminate(plan: Plan, fields: NDArray[np.float64]) -> NDArray[np.float64]:
    """The magnetizations; or, relative to the model's ceiling, every log Z_k or log Z alone."""
    tree, n = plan.tree, len(fields)
    root = len(tree.summed) - 1
    steps = np.column_stack([tree.factors, np.arange(tree.leaves, root + 1, dtype=np.int32)])
    offsets, room = plan.offsets[:-1].astype(np.int64), int(plan.offsets[-1])
    per_table = [tree.starts[:-1], tree.starts[1:], plan.lengths, offsets]
    if plan.goal is Goal.MARGINALS:
        steps = np.concatenate([steps, _steps_back(steps, n)])
        per_table = [*(np.tile(column, 2) for column in per_table[:3]), np.append(offsets, offsets + room)]
        room *= 2
    starts, stops, lengths, offsets = per_table
    tables = Tables(starts, stops, tree.scopes, lengths, offsets, np.empty(room), np.empty(room * plan.wide))

    against, unequal = np.array([2.0, -2.0]), np.array([-1.0, 1.0, 1.0, -1.0])
    _store(tables, 0, -np.maximum(np.outer(fields, against), 0).ravel())
    _store(tables, 2 * n, -np.maximum(np.outer(plan.strengths, unequal), 0).ravel())
    if plan.goal is Goal.MARGINALS:
        _store(tables, offsets[-1], np.zeros(1))  # nothing lies outside the root
    run_tasks("summing exactly", [contract(tables, steps)], 1)

    if plan.goal is Goal.MARGINALS:
        return _magnetizations(tables, n, offsets[root], offsets[root + 1])
    terms = slice(offsets[root], offsets[root] + lengths[root])
    return np.log(tables.mantissas[terms]) + (_LOG_2 * tables.exponents[terms] if plan.wide else 0)


def _steps_back(steps: Indices, n: int) -> Indices:
    """What lies outside a factor is the other factor times what lies outside their product."""
    first, second, product = steps[::-1].T
    twin = steps[-1, 2] + 1
    back = np.column_stack([first, product + twin, second + twin, second, product + twin, first + twin])
    back = back.reshape(-1, 3)
    is_edge = (back[:, 2] >= twin + n) & (back[:, 2] <= twin + len(steps))
    return back[~is_edge]


def _store(tables: Tables, start: int, log_weights: NDArray[np.float64]) -> None:
    place = slice(start, start + len(log_weights))
    if len(tables.exponents):
        tables.exponents[place] = exponents = np.rint(log_weights / _LOG_2)
        # Where rounding leaves no fraction, the remainder is noise.
        log_weights = np.clip(log_weights - exponents * _LOG_2, -1, 1)
    tables.mantissas[place] = np.exp(log_weights)


def _magnetizations(tables: Tables, n: int, total: int, outside: int) -> NDArray[np.float64]:
    """From each vertex's own table and its twin, which start at 0 and at `outside`."""
    own, twins = slice(0, 2 * n), slice(outside, outside + 2 * n)
    weights = (tables.mantissas[own] * tables.mantissas[twins]).reshape(n, 2)
    if len(tables.exponents):
        if tables.exponents[total] < -_EXACT_EXPONENTS:
            raise InputError("couplings or fields above 1e15 oppose each other, so rounding would decide")
        exponents = (tables.exponents[own] + tables.exponents[twins]).reshape(n, 2)
        weights *= np.exp2(exponents - np.maximum(exponents[:, :1], exponents[:, 1:]))
    return (weights[:, 1] - weights[:, 0]) / (weights[:, 1] + weights[:, 0])
