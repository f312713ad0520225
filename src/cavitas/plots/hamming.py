"""Plots against the number of spheres."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from cavitas.hamming import Comparison, EntropyCurve
from cavitas.hamming.proved.rounding import at_most
from cavitas.plots.style import (
    LAST_PREDICTION,
    LEGEND_BELOW,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    TRUTH,
    curve_style,
    draw_band,
    stacked_panels,
)
from cavitas.wide import mp

_PREDICTIONS = {
    "bethe": ("Bethe", PREDICTION, "--"),
    "tree": ("tree", MARK, "--"),
    "chain": ("naive chain", SECOND_PREDICTION, "-."),
    "loop": ("loop corrections", LAST_PREDICTION, "-"),
}
_LANDMARKS = {
    "gilbert_varshamov": ("Gilbert-Varshamov bound", "-"),
    "kirkwood": ("liquid unstable", ":"),
    "unlabelled": (r"$N_\mathrm{max}$ estimate, unlabelled", "--"),
    "labelled": (r"$N_\mathrm{max}$ estimate, labelled", "-."),
}


def _in_units(values: Any, unit: int) -> NDArray[np.float64]:
    """As floats, with gaps for infinities."""
    scaled = np.array([float(mp.mpf(value) / unit) for value in np.asarray(values, object)])
    return np.where(np.isfinite(scaled), scaled, np.nan)


def _unit(largest: Any) -> tuple[int, str]:
    """A power of two that brings huge numbers into range, and its mention in a label."""
    power = int(mp.log(largest, 2)) if largest > 10**6 else 0
    return 1 << power, f" / $2^{{{power}}}$" if power else ""


def plot_entropies(comparison: Comparison, *, title: str = "", quantity: str = r"entropy $\ln Z$") -> Figure:
    """Every curve, with the landmarks. Below, over the range of the truth, each less the Bethe entropy."""
    truth, bethe = comparison.truth, comparison.curves.get("bethe")
    reference = bethe or next(iter(comparison.curves.values()))
    if truth and bethe:
        figure, (top, bottom) = stacked_panels(title, (3, 2), share_x=False)
        _fill(bottom, comparison, truth, bethe, "less the Bethe entropy")
    else:
        figure, (top,) = stacked_panels(title, (3.5,))
    _fill(top, comparison, reference, None, quantity)
    figure.legend(*top.get_legend_handles_labels(), **LEGEND_BELOW)
    return figure


def _fill(
    panel: Axes, comparison: Comparison, framed: EntropyCurve, baseline: EntropyCurve | None, quantity: str
) -> None:
    """Draw all curves, less a baseline, in a frame that fits one. Diverging ones must not flatten it."""

    def heights(curve: EntropyCurve) -> NDArray[Any]:
        if baseline is None:
            return curve.value
        with np.errstate(invalid="ignore"):
            return curve.value - baseline.value[np.searchsorted(baseline.spheres, curve.spheres)]

    last = max(int(framed.spheres[-1]), 1) * 21 // 20
    largest = max((abs(height) for height in heights(framed) if abs(height) < np.inf), default=0)
    (x_unit, x_label), (y_unit, y_label) = _unit(last), _unit(largest)
    for curve in comparison.curves.values():
        _draw(
            panel,
            curve,
            comparison,
            _in_units(curve.spheres, x_unit),
            _in_units(heights(curve), y_unit),
            x_unit,
            y_unit,
        )
    fitted = [_in_units(heights(curve), y_unit) for curve in (framed, comparison.truth) if curve]
    _limit(panel, np.concatenate(fitted), 0.4 if baseline else 0.08)
    _mark_landmarks(panel, comparison, last, x_unit)
    _shade_impossible(panel, comparison.bounds.upper, last, x_unit)
    panel.set(
        xlabel="spheres $N$" + x_label,
        ylabel=quantity + y_label,
        xlim=np.array([-0.02, 1.02]) * (last / x_unit),
    )


def _draw(
    panel: Axes,
    curve: EntropyCurve,
    comparison: Comparison,
    x: NDArray[Any],
    y: NDArray[Any],
    x_unit: int,
    y_unit: int,
) -> None:
    if curve.stderr is not None:
        draw_band(panel, x, y, _in_units(curve.stderr, y_unit))
        label = "exact" if curve.method == "exact" else "sampled, ±2 stderr, while reliable"
        panel.plot(x, y, curve_style(len(x)), color=TRUTH, label=label, zorder=3)
        return
    name, colour, linestyle = _PREDICTIONS[curve.method]
    if curve.method == "loop":
        panel.plot(x, y, linestyle, color=colour, alpha=0.3)
        y = np.where(x <= float(mp.mpf(comparison.loop_range) / x_unit), y, np.nan)
        name += ", pale past their range"
    panel.plot(x, y, linestyle, color=colour, label=f"prediction: {name}")


def _limit(panel: Axes, values: NDArray[np.float64], margin: float) -> None:
    low, high = np.nanmin(np.append(values, 0)), np.nanmax(np.append(values, 0))
    if high > low:
        panel.set_ylim(low - margin * (high - low), high + margin * (high - low))


def _mark_landmarks(panel: Axes, comparison: Comparison, last: int, unit: int) -> None:
    for attribute, (name, linestyle) in _LANDMARKS.items():
        size = mp.mpf(getattr(comparison.estimates, attribute))
        label = f"{name}: {mp.nstr(size, 4).removesuffix('.0') if size < mp.inf else 'never'}"
        if size > last:
            panel.plot([], [], " ", label=label + " (off scale)" * (size < mp.inf))
        else:
            panel.axvline(float(size / unit), linestyle=linestyle, color=MARK, linewidth=0.7, label=label)


def _shade_impossible(panel: Axes, upper: int, last: int, unit: int) -> None:
    label = f"proved upper bound: {at_most(upper)}\npast it, the true entropy is $-\\infty$"
    if upper > last:
        panel.plot([], [], " ", label=label + " (off scale)")
    else:
        panel.axvspan(upper / unit, 1.02 * (last / unit), color=MARK, alpha=0.12, linewidth=0, label=label)


def plot_code_counts(counts: Sequence[int], *, title: str = "") -> Figure:
    """The result of `hamming.count_codes`."""
    figure, (panel,) = stacked_panels(title, (3,))
    panel.plot([math.log10(count) for count in counts], curve_style(len(counts)), color=TRUTH)
    panel.set(xlabel="words $N$", ylabel=r"$\log_{10}$ of the number of codes")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
