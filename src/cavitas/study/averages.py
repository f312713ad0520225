"""The mean of one quantity over graphs, and its error."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.display import Displayed
from cavitas.estimate import standard_error
from cavitas.study.series import BOUND, DIAGNOSTIC, EXACT, PREDICTION, SAMPLED, Series

Floats = NDArray[np.float64]

# A mean stands no better than the weakest of its terms.
_WEAKEST_FIRST = (PREDICTION, DIAGNOSTIC, BOUND, SAMPLED, EXACT)


@dataclass(frozen=True, eq=False)
class Average(Displayed):
    """One quantity at one setting. The arrays have an entry for each value of `at`, or just one entry.

    Attributes:
        setting: The kind of graph and the job's parameters.
        axis: What `at` counts, such as "k"; empty for a single number.
        mean: Over graphs, and over the repeats on each. NaN if any task is `missing`, since the graphs that
            fail are seldom typical ones.
        stderr: From the scatter between graphs, which includes their sampling noise. For one graph of your
            own, or none, it is that of the runs. NaN where it cannot be known.
        least: The smallest value of any task; `most` is the largest.
        tasks: How many gave a value.
        missing: How many did not: they failed, have not run, or have no value here.
        standing: Of the values that were averaged: "exact", "sampled", "bound", "prediction" or "diagnostic".
    """

    setting: dict[str, Any]
    quantity: str
    axis: str
    at: NDArray[Any]
    mean: NDArray[Any]
    stderr: Floats
    least: NDArray[Any]
    most: NDArray[Any]
    tasks: NDArray[np.int64]
    missing: NDArray[np.int64]
    standing: str


def average(
    setting: dict[str, Any], runs: Sequence[Series | None], repeats: int, drawn: bool, partial: bool
) -> Average:
    """`runs` go graph by graph, with None for those that are missing. `drawn` graphs are random ones."""
    present = [series for series in runs if series is not None]
    first, standings = present[0], {series.standing for series in present}
    standing = next((name for name in _WEAKEST_FIRST if name in standings), "")
    one_graph = len(runs) == repeats and not drawn
    if one_graph and _is_one_result(present):
        at, mean, stderr, least, most = first.at, first.value, first.stderr, first.value, first.value
        tasks = len(present) * (mean == mean)  # NaN among objects too
    else:
        at, values, errors = _aligned(runs, present)
        tasks, least, most = _count(values), np.fmin.reduce(values), np.fmax.reduce(values)
        with np.errstate(invalid="ignore", over="ignore"):
            by_graph = values.reshape(-1, repeats, len(at)).swapaxes(0, 1)
            mean, scatter = _mean_and_error(values if one_graph else _mean(by_graph))
            noise = np.sqrt(np.where(np.isnan(values), 0, errors**2).sum(axis=0)) / tasks
        # The scatter includes the noise, but a few values can agree by chance.
        stderr = np.where(np.isnan(scatter) & (not one_graph), np.nan, np.fmax(scatter, noise))
    if not partial and (lacking := tasks < len(runs)).any():
        mean, stderr, least, most = (np.where(lacking, np.nan, each) for each in (mean, stderr, least, most))
    return Average(
        setting, first.quantity, first.axis, at, mean, stderr, least, most, tasks, len(runs) - tasks, standing
    )


def _is_one_result(runs: Sequence[Series]) -> bool:
    """Then it is passed on as it is, and an integer or a wide number loses no digit."""
    first = runs[0]
    return all(
        series.standing == first.standing != SAMPLED
        and _same(series.value, first.value)
        and (not first.axis or np.array_equal(series.at, first.at))
        for series in runs[1:]
    )


def _same(left: NDArray[Any], right: NDArray[Any]) -> bool:
    """NumPy's `equal_nan` refuses arrays of objects."""
    return left.shape == right.shape and bool(((left == right) | ((left != left) & (right != right))).all())


def _aligned(runs: Sequence[Series | None], present: Sequence[Series]) -> tuple[NDArray[Any], Floats, Floats]:
    """Every point that any run has, and the values and errors there as [run, point]."""
    at = np.unique(np.concatenate([series.at for series in present])) if present[0].axis else present[0].at
    values, errors = np.full((2, len(runs), len(at)), np.nan)
    for row, series in enumerate(runs):
        if series is not None:
            places = np.searchsorted(at, series.at) if series.axis else slice(None)
            values[row, places], errors[row, places] = series.value, series.stderr
    return at, values, errors


def _count(values: Floats) -> NDArray[np.int64]:
    return (~np.isnan(values)).sum(axis=0)


def _mean(values: Floats) -> Floats:
    """Of those that exist. Equal values have exactly that mean."""
    least = np.fmin.reduce(values)
    return np.where(least == np.fmax.reduce(values), least, np.nansum(values, axis=0) / _count(values))


def _mean_and_error(values: Floats) -> tuple[Floats, Floats]:
    counts, ordered = _count(values), np.sort(values, axis=0)  # NaN comes last
    stderr = np.full(len(counts), np.nan)
    for count in np.unique(counts[counts > 1]):
        stderr[counts == count] = standard_error(ordered[:count, counts == count])
    return _mean(values), stderr
