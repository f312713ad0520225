"""The exact landscape: enumerate each connected component, and multiply their polynomials."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.ising.model import Model
from cavitas.parallel import Task, run_tasks

MAX_COMPONENT = 32
_BLOCK_BITS = 8  # states are summed in blocks of 2^8 by 2^8, which stay in the cache
# The work of one call to NumPy, and of one term in a product of polynomials, counted in states.
_CALL_WORK, _TERM_WORK = 5000, 5


def components_of(model: Model) -> NDArray[np.int32]:
    """The number of each vertex's connected component."""
    return connected_components(model.strengths, directed=False)[1]


def enumeration_work(components: NDArray[np.int32]) -> float:
    """In states visited; infinite if a component is too large."""
    sizes = np.bincount(components)
    if sizes.max() > MAX_COMPONENT:
        return np.inf
    return float((2.0**sizes).sum() + 20 * _CALL_WORK * len(sizes) + _TERM_WORK * len(components) ** 2)


def exact_log_z(model: Model, components: NDArray[np.int32], threads: int) -> NDArray[np.float64]:
    order = np.argsort(components, kind="stable")
    groups = np.split(order, np.bincount(components).cumsum()[:-1])
    polynomials = (
        _component(model.strengths[group][:, group].toarray(), model.fields[group], threads)
        for group in groups
    )
    return model.baseline + reduce(_log_product, polynomials)


def _log_product(long: NDArray[np.float64], short: NDArray[np.float64]) -> NDArray[np.float64]:
    """The product of two polynomials, all three given by the logarithms of their coefficients."""
    product = np.full(len(long) + len(short) - 1, -np.inf)
    for power, coefficient in enumerate(short):
        window = product[power : power + len(long)]
        np.logaddexp(window, long + coefficient, out=window)
    return product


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
