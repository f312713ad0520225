"""What all plots share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# From Okabe and Ito's palette, which stays distinct with colour blindness.
TRUTH, PREDICTION, SECOND_PREDICTION, MARK = "#0072B2", "#D55E00", "#009E73", "#444444"
LAST_PREDICTION = "#CC79A7"
LEGEND_BELOW: dict[str, Any] = {"loc": "outside lower center", "ncols": 2, "frameon": False, "fontsize": 9}


def stacked_panels(title: str, heights: Sequence[float], share_x: bool = True) -> tuple[Figure, list[Axes]]:
    """Panels one above the other. The title is shown as it is, never as mathematics."""
    figure = Figure(figsize=(7.2, 1.2 + 1.2 * sum(heights)), dpi=150, layout="constrained")
    panels = list(figure.subplots(len(heights), sharex=share_x, height_ratios=heights, squeeze=False)[:, 0])
    figure.suptitle(title, fontsize=10, parse_math=False)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.ticklabel_format(useOffset=False)
    return figure, panels


def legend_below(figure: Figure) -> None:
    figure.legend(**LEGEND_BELOW)
