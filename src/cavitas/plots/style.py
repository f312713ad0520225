"""What all plots share."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import NDArray

# From Okabe and Ito's palette, which stays distinct with colour blindness.
TRUTH, PREDICTION, SECOND_PREDICTION, MARK = "#0072B2", "#D55E00", "#009E73", "#444444"
LAST_PREDICTION = "#CC79A7"
SKY, ORANGE = "#56B4E9", "#E69F00"
ETA_LABEL = r"magnetization $\eta = 2k/n - 1$"
LEGEND_BELOW: dict[str, Any] = {"loc": "outside lower center", "ncols": 2, "frameon": False, "fontsize": 9}
_MOST_MARKERS = 101


class _ShownFigure(Figure):
    """A notebook draws a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png", dpi=100)
        return image.getvalue()


def stacked_panels(title: str, heights: Sequence[float], share_x: bool = True) -> tuple[Figure, list[Axes]]:
    """Panels one above the other. The title is shown as it is, never as mathematics."""
    figure = _ShownFigure(figsize=(7.2, 1.2 + 1.2 * sum(heights)), dpi=150, layout="constrained")
    panels = list(figure.subplots(len(heights), sharex=share_x, height_ratios=heights, squeeze=False)[:, 0])
    figure.suptitle(title, fontsize=10, parse_math=False)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.ticklabel_format(useOffset=False)
    return figure, panels


def legend_below(figure: Figure) -> None:
    figure.legend(**LEGEND_BELOW)


def thinned(count: int) -> NDArray[np.int64]:
    """Evenly spread indices, no more than a plot can show."""
    return np.unique(np.linspace(0, count - 1, 1001).round().astype(np.int64))


def curve_style(points: int) -> str:
    """With markers while they can be told apart."""
    return ".-" if points <= _MOST_MARKERS else "-"


def draw_band(panel: Axes, x: Any, values: Any, stderr: Any) -> None:
    """Two standard errors on each side."""
    panel.fill_between(x, values - 2 * stderr, values + 2 * stderr, color=TRUTH, alpha=0.3, linewidth=0)


def draw_estimate(panel: Axes, x: Any, values: Any, stderr: Any, label: str | None = None) -> None:
    """A curve, in a band of two standard errors if it has any."""
    if stderr is not None and stderr.any():
        draw_band(panel, x, values, stderr)
        label = label and f"{label}, ±2 stderr"
    panel.plot(x, values, curve_style(len(x)), color=TRUTH, label=label)


def label_log_axis(axis: Axis) -> None:
    """Over about a decade, Matplotlib's labels such as 3 x 10^-2 would run into each other."""
    low, high = sorted(axis.get_view_interval())
    if high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))  # under two ticks in view, it turns linear
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
