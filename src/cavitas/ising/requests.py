"""What the public functions share. Nothing here is slow to import."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.devices import checked_device
from cavitas.errors import InputError, NotConverged, TooLarge
from cavitas.graphs.graph import Graph, GraphLike, as_graph
from cavitas.ising.arrays import Signs

MAX_VERTICES = 10_000_000
TRUE_METHODS = ("auto", "exact", "sampled")  # those that are no prediction
_CHECKED_AT_ONCE = 1 << 24  # spins

Result = TypeVar("Result")

# One number, one for each vertex, or a mapping from labels, in which a missing vertex has no field.
Field: TypeAlias = ArrayLike | Mapping[Hashable, float]


def check_model_size(n: int) -> None:
    if n > MAX_VERTICES:
        raise TooLarge(f"a model of {n:,} vertices is past the limit of {MAX_VERTICES:,}")


def checked_model(graph: GraphLike, beta: float) -> tuple[Graph, float]:
    graph = as_graph(graph)
    check_model_size(graph.n)
    return graph, checks.finite("beta", beta)


def checked_spins(name: str, graph: Graph, given: Any) -> Signs:
    """One row for each replica, from one state, from rows, or from a result with `spins` and `labels`."""
    labels = getattr(given, "labels", graph.labels)
    if labels != graph.labels and list(labels) != list(graph.labels):
        raise InputError(
            f"the result given as {name} is of a graph with other vertices, or another order of them"
        )
    values = getattr(given, "spins", given)
    is_whole = isinstance(values, np.ndarray) and values.dtype.kind in "iu"
    rows = np.atleast_2d(values if is_whole else checks.finite_array(name, values))
    if rows.ndim != 2 or rows.shape[1] != graph.n or not len(rows):
        raise InputError(
            f"{name} must have shape ({graph.n},) or (replicas, {graph.n}), not {np.shape(values)}"
        )
    if any((np.abs(block) != 1).any() for block in np.array_split(rows, 1 + rows.size // _CHECKED_AT_ONCE)):
        raise InputError(f"{name} must hold only +1 and -1")
    return np.ascontiguousarray(rows, np.int8)


class Effort(NamedTuple):
    tol: float
    rng: np.random.Generator
    threads: int
    seconds: float | None
    device: str
    share: float = 1.0  # of the default work, which is the limit without `seconds`


def checked_effort(
    tol: float, rng: checks.Seed, threads: int | None, seconds: float | None, device: str = "cpu"
) -> Effort:
    return Effort(
        checks.positive("tol", tol),
        checks.generator(rng),
        checks.thread_count(threads),
        None if seconds is None else checks.positive("seconds", seconds),
        checked_device(device),
    )


def find_truth(compute: Callable[[str], Result], method: str, effort: Effort) -> Result:
    """`compute(method)`. If "auto" chose to sample and that failed, a slow exact sum beats no answer."""
    try:
        return compute(method)
    except NotConverged:
        if method == "auto" and effort.seconds is None:
            with suppress(TooLarge):
                return compute("exact")
        raise
