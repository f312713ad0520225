"""The averages of a study, against one of its parameters or along their own axis."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from cavitas import checks
from cavitas.errors import InputError
from cavitas.plots.style import (
    LAST_PREDICTION,
    LEGEND_BELOW,
    MARK,
    ORANGE,
    PREDICTION,
    SECOND_PREDICTION,
    SKY,
    TRUTH,
    stacked_panels,
    thinned,
)
from cavitas.text import printable

if TYPE_CHECKING:
    from cavitas.study import Average, Summary

_COLOURS = (TRUTH, PREDICTION, SECOND_PREDICTION, LAST_PREDICTION, ORANGE, SKY, MARK)
_MOST_PANELS, _MOST_NAMED, _MOST_MARKERS = 3, 16, 60


def plot_study(
    summary: "Summary", *, quantities: Sequence[str] | None = None, x: str | None = None
) -> Figure:
    """A panel for each quantity, with two standard errors. Predictions are dashed.

    Args:
        quantities: By default the main one, and the next two like it.
        x: The parameter that single numbers are plotted against; by default that with the most values.
    """
    if not summary.averages:
        raise InputError("the study has no results to plot")
    usual = [each for each in summary.averages if each.standing not in ("", "diagnostic")]
    main = dict.fromkeys(each.quantity for each in usual if each.axis == usual[0].axis)
    quantities = [quantities] if isinstance(quantities, str) else quantities
    quantities = quantities or list(main or summary.quantities)[:_MOST_PANELS]
    for name in quantities:
        checks.choice("quantity", name, tuple(summary.quantities))
    settings = summary.settings
    free = [name for name in settings if name != "nodes" or len(settings.get("file", ())) < 2]
    x = x or max(free, key=lambda name: _merit(name, settings[name]))
    checks.choice("x", x, tuple(settings))

    figure, panels = stacked_panels(
        _title(summary), [3 if len(quantities) == 1 else 1.8] * len(quantities), False
    )
    panel_lines = [_lines(summary, name, x) for name in quantities]
    labels = list(dict.fromkeys(label for lines in panel_lines for label in lines))
    palette = (
        _COLOURS if len(labels) <= len(_COLOURS) else colormaps["viridis"](np.linspace(0, 0.9, len(labels)))
    )
    colours = dict(zip(labels, palette, strict=False))
    for panel, name, lines in zip(panels, quantities, panel_lines, strict=True):
        for label, averages in lines.items():
            _draw(panel, averages, x, colours[label], settings[x])
        standings = dict.fromkeys(each.standing for line in lines.values() for each in line if each.standing)
        panel.set_ylabel(f"{panel.get_ylabel() or name}\n({', '.join(standings)})")
    _add_legend(figure, colours)
    return figure


def _is_numeric(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def _merit(name: str, values: Sequence[Any]) -> tuple[Any, ...]:
    """As the horizontal axis."""
    return len(values) > 1, _is_numeric(values), len(values), name == "beta"


def _title(summary: "Summary") -> str:
    fixed = [f"{name} {values[0]}" for name, values in summary.settings.items() if len(values) == 1]
    lines = [f"{summary.job}: means ±2 stderr", *textwrap.wrap(printable(", ".join(fixed)), 90, max_lines=3)]
    if any(each.missing.any() for each in summary.averages):
        treatment = "over the rest, and may be biased" if summary.partial else "not drawn"
        lines.append(f"Where tasks are missing, means are {treatment}")
    return "\n".join(lines)


def _lines(summary: "Summary", quantity: str, x: str) -> dict[str, list["Average"]]:
    """The averages that each line joins, by its label."""
    averages = [each for each in summary.averages if each.quantity == quantity]
    curves = [each for each in averages if each.axis]
    names = [name for name, values in summary.settings.items() if len(values) > 1 and (curves or name != x)]
    if x == "file" and not curves:
        names = [name for name in names if name != "nodes"]  # a file has but one size
    lines: dict[str, list[Average]] = {}
    for each in curves or averages:
        label = ", ".join(f"{name} {each.setting[name]}" for name in names if each.setting[name] is not None)
        lines.setdefault(printable(label), []).append(each)
    return lines


def _draw(panel: Axes, averages: Sequence["Average"], x: str, colour: Any, taken: list[Any]) -> None:
    """Predictions and truths are never joined by one line."""
    if averages[0].axis:
        for each in averages:
            _draw_curve(panel, each, colour)
        return
    panel.set_xlabel(x)
    numeric = _is_numeric(taken)
    if not numeric:
        panel.set_xticks(range(len(taken)), [printable(str(value)) for value in taken], parse_math=False)
        panel.set_xlim(-0.5, len(taken) - 0.5)
        panel.tick_params(axis="x", labelrotation=90 * (sum(len(str(value)) + 2 for value in taken) > 70))
    elif all(isinstance(value, int) for value in taken):
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    for predicted in {each.standing == "prediction" for each in averages if each.standing}:
        chosen = [
            each for each in averages if not each.standing or (each.standing == "prediction") == predicted
        ]
        places = [each.setting[x] if numeric else taken.index(each.setting[x]) for each in chosen]
        points = _floats(
            [(place, each.mean[0], each.stderr[0]) for place, each in zip(places, chosen, strict=True)]
        )
        place, mean, stderr = points[points[:, 0].argsort()].T
        panel.errorbar(
            place,
            mean,
            2 * stderr,
            color=colour,
            linestyle=("--" if predicted else "-") if numeric else "none",
            marker="o" if len(place) <= _MOST_MARKERS or not numeric else "",
            markersize=3.5,
            markerfacecolor="white" if predicted else colour,
            linewidth=1.2,
        )


def _draw_curve(panel: Axes, average: "Average", colour: Any) -> None:
    """Along k, sizes are made comparable: the axis is eta, and log Z is for each vertex."""
    shown = thinned(len(average.at))
    at, mean, stderr = (_floats(array[shown]) for array in (average.at, average.mean, average.stderr))
    panel.set_xlabel(average.axis)
    if average.axis == "k":
        n = average.setting["nodes"]
        at = 2 * at / n - 1
        panel.set_xlabel(r"magnetization $\eta$")
        if average.quantity.endswith("log_z"):
            mean, stderr = mean / n, stderr / n
            panel.set_ylabel(f"{average.quantity} / n")
    elif average.axis == "steps":
        panel.set_xscale("symlog")
    style = "--" if average.standing == "prediction" else ".-" if len(at) <= _MOST_MARKERS else "-"
    panel.plot(at, mean, style, color=colour, linewidth=1.2, markersize=4)
    panel.fill_between(at, mean - 2 * stderr, mean + 2 * stderr, color=colour, alpha=0.25, linewidth=0)


def _floats(values: Any) -> Any:
    try:
        array = np.array(values, float)
    except OverflowError:
        raise InputError("the values are too large to plot") from None
    return np.where(np.isfinite(array), array, np.nan)


def _add_legend(figure: Figure, colours: dict[str, Any]) -> None:
    """Of many lines it names an even selection; the colours of the others lie between."""
    if not any(labels := list(colours)):
        return
    named = labels[:: -(-len(labels) // _MOST_NAMED)]
    handles = [Line2D([], [], color=colours[label]) for label in named]
    columns = max(1, min(4, 95 // (max(map(len, named)) + 10)))
    legend = figure.legend(
        handles, [label or "default" for label in named], **LEGEND_BELOW | {"ncols": columns}
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
