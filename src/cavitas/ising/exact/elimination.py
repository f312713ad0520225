"""Carries out a plan: fills the leaves' tables, contracts them, and reads off the answer."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import InputError
from cavitas.ising.arrays import Indices
from cavitas.ising.exact.contraction import Tables, contract
from cavitas.ising.exact.goals import Goal
from cavitas.ising.exact.planning import Plan
from cavitas.parallel import Task, run_tasks

_ACTIVITY = "summing exactly"
_SHARED_MEMORY = 4e9  # bytes, for the tables of all threads
_BRIEF = 2e7  # work that is not worth starting a thread for
_LOG_2 = np.log(2)
_EXACT_EXPONENTS = 2.0**52


def eliminate(plan: Plan, fields: NDArray[np.float64], threads: int) -> NDArray[np.float64]:
    """The magnetizations; or, relative to the model's ceiling, every log Z_k or log Z alone."""
    tree, n = plan.tree, len(fields)
    steps = np.column_stack([tree.factors, np.arange(tree.leaves, len(tree.summed), dtype=np.int32)])
    columns = [tree.starts[:-1], tree.starts[1:], plan.lengths, plan.offsets[:-1].astype(np.int64)]
    if plan.goal is Goal.MARGINALS:
        return _marginals(plan, fields, steps, columns)

    is_landscape, root = plan.goal is Goal.LANDSCAPE, int(plan.offsets[-2])
    terms = slice(root, root + plan.lengths[-1])
    sums = np.full((plan.slices, n + 1 if is_landscape else 1), -np.inf)

    def add_slices(states: range) -> Task:
        tables = _new_tables(plan, columns, int(plan.offsets[-1]))
        for done, state in enumerate(states):
            _store(tables, 0, _leaf_log_weights(plan, fields, state))
            for fraction in contract(tables, steps):
                yield (done + fraction) / len(states)
            log_z = np.log(tables.mantissas[terms]) + (_LOG_2 * tables.exponents[terms] if plan.wide else 0)
            plus = state.bit_count() * is_landscape
            sums[state, plus : plus + len(log_z)] = log_z

    workers = max(1, min(threads, plan.slices, int(_SHARED_MEMORY / plan.cost.memory)))
    if plan.cost.work < _BRIEF:
        deque(add_slices(range(plan.slices)), maxlen=0)
    else:
        run_tasks(
            _ACTIVITY, [add_slices(range(first, plan.slices, workers)) for first in range(workers)], workers
        )
    log_z = np.logaddexp.reduce(sums, axis=0)
    is_halved = plan.slices < 1 << len(tree.pinned)
    return np.logaddexp(log_z, log_z[::-1]) if is_halved else log_z


def _marginals(
    plan: Plan, fields: NDArray[np.float64], steps: Indices, columns: list[NDArray[np.int64]]
) -> NDArray[np.float64]:
    """Every table gets a twin, for all that lies outside it."""
    offsets, room = columns[-1], int(plan.offsets[-1])
    doubled = [*(np.tile(column, 2) for column in columns[:-1]), np.append(offsets, offsets + room)]
    tables = _new_tables(plan, doubled, 2 * room)
    _store(tables, 0, _leaf_log_weights(plan, fields, 0))
    _store(tables, offsets[-1] + room, np.zeros(1))  # nothing lies outside the root
    # Nothing outside an isolated vertex depends on it, so its twin is constant.
    _store(tables, room, np.zeros(2 * len(fields)))
    is_joined = np.bincount(plan.ends.ravel(), minlength=len(fields)) > 0
    run_tasks(_ACTIVITY, [contract(tables, np.concatenate([steps, _steps_back(steps, is_joined)]))], 1)
    return _magnetizations(tables, len(fields), offsets[-1], room)


def _new_tables(plan: Plan, columns: list[NDArray[np.int64]], room: int) -> Tables:
    starts, stops, lengths, offsets = columns
    return Tables(
        starts, stops, plan.tree.scopes, lengths, offsets, np.empty(room), np.empty(room * plan.wide)
    )


def _leaf_log_weights(plan: Plan, fields: NDArray[np.float64], state: int) -> NDArray[np.float64]:
    """The tables of the vertices and then the edges. The bits of `state` are the pinned vertices' spins."""
    vertices, edges = np.outer(fields, [-2.0, 2.0]), np.outer(plan.strengths, [1.0, -1.0, -1.0, 1.0])
    log_weights = np.minimum(np.append(vertices, edges), 0)
    if not plan.tree.pinned:
        return log_weights
    allowed = np.ones((len(fields), 2), bool)
    for bit, vertex in enumerate(plan.tree.pinned):
        allowed[vertex, 1 - (state >> bit & 1)] = False
    return log_weights[
        np.append(allowed, allowed[plan.ends[:, 1], :, None] & allowed[plan.ends[:, 0], None, :])
    ]


def _steps_back(steps: Indices, is_joined: NDArray[np.bool_]) -> Indices:
    """What lies outside a factor is the other factor times what lies outside their product."""
    first, second, product = steps[::-1].T
    twin = steps[-1, 2] + 1
    back = np.column_stack([first, product + twin, second + twin, second, product + twin, first + twin])
    back = back.reshape(-1, 3)
    is_wanted = np.arange(twin) > len(steps)  # every product, and of the leaves only the joined vertices
    is_wanted[: len(is_joined)] = is_joined
    return back[is_wanted[back[:, 2] - twin]]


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
