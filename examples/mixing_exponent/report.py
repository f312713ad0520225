"""The exponent a in (time in steps) ~ n^a, and whether n log n fits better than a power."""

from itertools import product

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from cavitas.estimate import with_error
from examples.analysis import fit, means, table
from examples.mixing_exponent.measure import APART_SIZE, DEGREES, EXACT_SIZE, PLACES, beta_at
from examples.records import Record

_SMALLEST_FITTED = 1024
_NAMES = {-0.5: "beta_c / 2", 0: "beta_c", 1: "beta_r"}


def _times(records: list[Record], degree: int, place: float) -> tuple[NDArray[np.float64], ...]:
    """Sizes, mean sweeps and their errors. A size at which any graph failed has no mean."""
    by_size: dict[int, list[float]] = {}
    for each in records:
        if (each["degree"], each["place"]) == (degree, place) and "exact" not in each:
            by_size.setdefault(each["n"], []).append(each.get("sweeps", np.nan))
    return np.array(list(by_size)), *means(list(by_size.values()))


def tables(records: list[Record]) -> list[str]:
    return [*(_exponents(records, degree) for degree in DEGREES), _controls(records)]


def _exponents(records: list[Record], degree: int) -> str:
    rows = []
    for place in PLACES:
        sizes, times, errors = _times(records, degree, place)
        kept = np.isfinite(times) & (sizes >= _SMALLEST_FITTED)
        sizes, times, errors = sizes[kept], times[kept], errors[kept]
        power = fit([np.log(sizes)], np.log(times), errors / times)
        logarithm = fit([np.log(sizes)], times, errors)
        rows.append(
            (
                f"{beta_at(degree, place):.3f}" + (f" = {_NAMES[place]}" if place in _NAMES else ""),
                with_error(times[0], errors[0]),
                f"{with_error(times[-1], errors[-1])} at {sizes[-1]:,}",
                with_error(1 + power.value, power.stderr),
                f"{power.misfit:.1f}",
                with_error(logarithm.value, logarithm.stderr),
                f"{logarithm.misfit:.1f}",
                sum(
                    "failure" in each
                    for each in records
                    if (each["degree"], each["place"]) == (degree, place)
                ),
            )
        )
    sweeps = f"Sweeps at n = {_SMALLEST_FITTED:,}", "At the largest n"
    return table(
        (f"d = {degree}: beta", *sweeps, "Exponent a", "Misfit", "c in c n ln n", "Misfit", "Failed"), rows
    )


def _controls(records: list[Record]) -> str:
    rows = []
    for place in PLACES:
        rows.append([f"{beta_at(3, place):.3f} and {beta_at(10, place):.3f}"])
        for control, degree in product(("exact", "apart"), DEGREES):
            runs = [each for each in records if (each["degree"], each["place"]) == (degree, place)]
            time, other = np.mean(
                [(each["sweeps"], each[control]) for each in runs if control in each], axis=0
            )
            rows[-1].append(f"{time / other:.2f}" if other else f"{time:.2f} / 0")
    over = (
        f"Over the exact time, n = {EXACT_SIZE}, d = 3",
        f"Over that with no shared sites, n = {APART_SIZE:,}, d = 3",
    )
    return table(["beta, at d = 3 and 10", over[0], "d = 10", over[1], "d = 10"], rows)


def plot(records: list[Record]) -> Figure:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for degree, panel in zip(DEGREES, figure.subplots(1, len(DEGREES)), strict=True):
        for place in PLACES:
            sizes, times, errors = _times(records, degree, place)
            style = ".-" if 0 < place <= 1 else ".--"
            panel.errorbar(
                sizes, times, 2 * errors, fmt=style, label=rf"$\beta = {beta_at(degree, place):.3f}$"
            )
        panel.set(xscale="log", xlabel="vertices $n$", ylabel="time, in sweeps", title=f"$d = {degree}$")
        panel.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
