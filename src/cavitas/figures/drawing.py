"""An exhibit as files: its picture, two columns of a journal wide, and its data."""

import io
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cavitas.figures.exhibit import Exhibit, Panel, Series, panel_letter
from cavitas.plots.style import MARK, label_log_axis
from cavitas.tables import csv_text

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",  # it comes with Matplotlib
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "savefig.dpi": 300,
    "svg.hashsalt": "cavitas",
}
# Without dates, a seed fixes every byte.
_METADATA: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "png": {}, "svg": {"Date": None}}
KINDS = ("csv", *_METADATA)
_WIDTH, _HEIGHT, _MARGINS, _LEGEND_ROW = 7.0, 2.7, 0.6, 0.17  # inches


def files_of(exhibit: Exhibit) -> dict[str, bytes]:
    """By kind. An exhibit that failed has none."""
    if exhibit.failure:
        return {}
    files = {"csv": csv_text(exhibit.columns()).encode()}
    with matplotlib.style.context(["default", _STYLE]):
        figure = _figure(exhibit)
        for kind, metadata in _METADATA.items():
            figure.savefig(file := io.BytesIO(), format=kind, metadata=metadata)
            files[kind] = file.getvalue()
    return files


def _figure(exhibit: Exhibit) -> Figure:
    """Panels side by side, each above its legend. A lone panel has its legend beside it."""
    count, rows = len(exhibit.panels), max(len(panel.series) for panel in exhibit.panels)
    figure = Figure(
        figsize=(_WIDTH, _HEIGHT + _LEGEND_ROW * (rows if count > 1 else 3)), layout="constrained"
    )
    if count > 1:
        heights = _HEIGHT - _MARGINS, _LEGEND_ROW * rows
        grid = figure.subplots(2, count, height_ratios=heights, gridspec_kw={"wspace": 0.06})
    else:
        grid = figure.subplots(1, 2, width_ratios=(2.6, 1))[:, None]
    for number, (panel, axes, aside) in enumerate(zip(exhibit.panels, *grid, strict=True)):
        axes.set_title(f"({panel_letter(number)}) " * (count > 1) + panel.title, loc="left")
        handles = [_draw(axes, series) for series in panel.series]
        _frame(axes, panel)
        aside.set_axis_off()
        legend = aside.legend(handles=handles, loc="upper left", borderaxespad=0, labelspacing=0.3)
        legend.set_in_layout(False)
    return figure


def _draw(axes: Axes, series: Series) -> Any:
    """With bars of two standard errors."""
    bars = (
        2 * np.asarray(series.stderr) if series.standing == "sampled" and series.stderr is not None else None
    )
    return axes.errorbar(
        series.x,
        series.y,
        bars,
        fmt=series.pen.style,
        color=series.pen.colour,
        markerfacecolor="white" if series.pen.hollow else series.pen.colour,
        elinewidth=0.8,
        label=series.label,
    )


def _frame(axes: Axes, panel: Panel) -> None:
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    if all(np.asarray(series.x).dtype.kind == "i" for series in panel.series):
        axes.locator_params("x", integer=True)
    for name in panel.log:
        axes.set(**{f"{name}scale": "log"})
        label_log_axis(getattr(axes, f"{name}axis"))
    for place, label in panel.marks:
        axes.axvline(place, color=MARK, linestyle=":", linewidth=0.7, zorder=0)
        axes.annotate(
            label, (place, 0), (2, 4), xycoords=axes.get_xaxis_transform(), textcoords="offset points"
        )
