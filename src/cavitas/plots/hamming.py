"""Plots against the number of spheres."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from cavitas.hamming import Comparison, EntropyCurve
from cavitas.plots.style import (
    LAST_PREDICTION,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    TRUTH,
    legend_below,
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
_MARKERS_UP_TO = 100  # points


def _in_units(values: Any, unit: int) -> NDArray[np.float64]:
    """As floats, with gaps for infinities."""
    scaled = np.array([float(mp.mpf(value) / unit) for value in np.asarray(values, object)])
    return np.where(np.isfinite(scaled), scaled, np.nan)


def _unit(largest: Any) -> tuple[int, str]:
    """A power of two that brings huge numbers into range, and its mention in a label."""
    power = int(mp.log(largest, 2)) if largest > 10**6 else 0
    return 1 << power, f" / $2^{{{power}}}$" if power else ""


def plot_entropies(comparison: Comparison, *, title: str = "", quantity: str = r"entropy $\ln Z$") -> Figure:
    """Every curve, with the landmarks. Below, each less the Bethe entropy, if the truth is among them."""
    truth, bethe = comparison.truth, comparison.curves.get("bethe")
    figure, panels = stacked_panels(title, (3, 2) if truth and bethe else (3.5,))
    reference = bethe or next(iter(comparison.curves.values()))
    x_unit, x_label = _unit(max(int(reference.spheres[-1]), 1))
    y_unit, y_label = _unit(max(reference.value))

    for curve in comparison.curves.values():
        x, y = _in_units(curve.spheres, x_unit), _in_units(curve.value, y_unit)
        _draw(panels[0], curve, comparison, x, y, x_unit, y_unit)
        if truth and bethe:
            baseline = _in_units(bethe.value[np.searchsorted(bethe.spheres, curve.spheres)], y_unit)
            _draw(panels[1], curve, comparison, x, y - baseline, x_unit, y_unit).set_label("_")
    shown = [_in_units(curve.value, y_unit) for curve in (reference, truth) if curve]
    _limit(panels[0], np.concatenate(shown), 0.08)
    panels[0].set_ylabel(quantity + y_label)
    if truth and bethe:
        _limit(
            panels[1],
            _in_units(truth.value - bethe.value[np.searchsorted(bethe.spheres, truth.spheres)], y_unit),
            0.4,
        )
        panels[1].set_ylabel("less the Bethe entropy" + y_label)
    _mark_landmarks(panels, comparison, int(reference.spheres[-1]), x_unit)
    panels[-1].set_xlabel("spheres $N$" + x_label)
    legend_below(figure)
    return figure


def _draw(
    panel: Axes,
    curve: EntropyCurve,
    comparison: Comparison,
    x: NDArray[Any],
    y: NDArray[Any],
    x_unit: int,
    y_unit: int,
) -> Any:
    if curve.stderr is not None:
        band = 2 * curve.stderr / y_unit
        panel.fill_between(x, y - band, y + band, color=TRUTH, alpha=0.3, linewidth=0)
        label = "exact" if curve.method == "exact" else "sampled, ±2 stderr, while reliable"
        return panel.plot(
            x, y, ".-" if len(x) <= _MARKERS_UP_TO else "-", color=TRUTH, label=label, zorder=3
        )[0]
    name, colour, linestyle = _PREDICTIONS[curve.method]
    if curve.method == "loop":
        panel.plot(x, y, linestyle, color=colour, alpha=0.3)
        y = np.where(x <= float(mp.mpf(comparison.loop_range) / x_unit), y, np.nan)
        name += ", pale past their range"
    return panel.plot(x, y, linestyle, color=colour, label=f"prediction: {name}")[0]


def _limit(panel: Axes, values: NDArray[np.float64], margin: float) -> None:
    """Diverging predictions must not flatten the rest."""
    low, high = np.nanmin(np.append(values, 0)), np.nanmax(np.append(values, 0))
    if high > low:
        panel.set_ylim(low - margin * (high - low), high + margin * (high - low))


def _mark_landmarks(panels: list[Axes], comparison: Comparison, last: int, unit: int) -> None:
    for attribute, (name, linestyle) in _LANDMARKS.items():
        size = mp.mpf(getattr(comparison.estimates, attribute))
        label = f"{name}: {mp.nstr(size, 4) if size < mp.inf else 'never'}"
        if size > 1.02 * mp.mpf(last):
            panels[0].plot([], [], " ", label=label + " (off scale)" * (size < mp.inf))
            continue
        lines = [
            panel.axvline(float(size / unit), linestyle=linestyle, color=MARK, linewidth=0.7)
            for panel in panels
        ]
        lines[0].set_label(label)


def plot_code_counts(counts: Sequence[int], *, title: str = "") -> Figure:
    """The result of `hamming.count_codes`."""
    figure, (panel,) = stacked_panels(title, (3,))
    panel.plot(
        [math.log10(count) for count in counts], ".-" if len(counts) <= _MARKERS_UP_TO else "-", color=TRUTH
    )
    panel.set(xlabel="words $N$", ylabel=r"$\log_{10}$ of the number of codes")
    panel.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return figure
