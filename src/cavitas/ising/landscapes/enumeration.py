"""The exact landscape of small components, by visiting every state."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.landscapes.components import log_product
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.model import Model
from cavitas.parallel import Task, run_tasks

MAX_COMPONENT = 32
_BLOCK_BITS = 8  # states are summed in blocks of 2^8 by 2^8, which stay in the cache
# The work of setting up a component, and of one term in a product of polynomials, counted in states.
_COMPONENT_WORK, _TERM_WORK = 100_000, 5


def enumeration_work(sizes: NDArray[np.int64]) -> float:
    """In states visited, for components of these sizes; infinite if one is too large."""
    if sizes.max() > MAX_COMPONENT:
        return np.inf
    return float((2.0**sizes + _COMPONENT_WORK).sum() + _TERM_WORK * float(sizes.sum()) ** 2)


def exact_landscape(
    parts: Iterable[Model], threads: int, baseline: NDArray[np.float64] | float = 0.0
) -> Landscape:
    """Of the graph whose components these are."""
    log_z = np.zeros(1)
    for part in parts:
        log_z = log_product(log_z, _component(part.strengths.toarray(), part.fields, threads))
    return Landscape(log_z + baseline, np.zeros_like(log_z), "exact")


def _component(
    strengths: NDArray[np.float64], fields: NDArray[np.float64], threads: int
) -> NDArray[np.float64]:
    """log Z_k of one component, relative to all spins minus."""
    n = len(fields)
    linear = 2 * fields - strengths.sum(axis=1)
    half = n // 2
    left, left_own = _states(strengths[:half, :half], linear[:half])
    right, right_own = _states(strengths[half:, half:], linear[half:])
    # The log weight of a pair of half-states is then one scalar product.
    rows = np.column_stack([left @ (2 * strengths[:half, half:]), left_own, np.ones(len(left))])
    columns = np.column_stack([right, np.ones(len(right)), right_own])
    row_blocks, column_blocks = _blocks(rows, left), _blocks(columns, right)
    sums = np.full((len(row_blocks), n + 1), -np.inf)

    def add_row(index: int) -> Task:
        row_count, row_block = row_blocks[index]
        for done, (column_count, column_block) in enumerate(column_blocks, 1):
            log_weights = row_block @ column_block.T
            largest = log_weights.max()
            log_weights -= largest
            total = largest + np.log(np.exp(log_weights, out=log_weights).sum())
            k = row_count + column_count
            sums[index, k] = np.logaddexp(sums[index, k], total)
            yield done / len(column_blocks)

    run_tasks("enumerating", [add_row(index) for index in range(len(row_blocks))], threads)
    return np.logaddexp.reduce(sums, axis=0)


def _states(
    strengths: NDArray[np.float64], linear: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Every 0/1 state of some vertices, and its log weight with all others minus."""
    n = len(linear)
    states = ((np.arange(1 << n)[:, None] >> np.arange(n)) & 1).astype(np.float64)
    return states, ((states @ strengths + linear) * states).sum(axis=1)


def _blocks(rows: NDArray[np.float64], states: NDArray[np.float64]) -> list[tuple[int, NDArray[np.float64]]]:
    """The rows in blocks whose states have one number of plus spins, each with that number."""
    counts = states.sum(axis=1)
    classes = (rows[counts == count] for count in range(states.shape[1] + 1))
    return [
        (count, block)
        for count, members in enumerate(classes)
        for block in np.array_split(members, (len(members) >> _BLOCK_BITS) + 1)
    ]
