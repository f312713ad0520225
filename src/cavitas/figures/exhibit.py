"""An exhibit is plain data. Its picture, its CSV file and its part of the page all come from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cavitas.estimate import Estimate

Standing = Literal["exact", "sampled", "prediction", "allowance"]


class Setting(NamedTuple):
    """What an exhibit is computed with. `quick` asks for small sizes."""

    quick: bool
    rng: np.random.Generator
    threads: int

    @property
    def effort(self) -> dict[str, Any]:
        """As the library's functions take it."""
        return {"rng": self.rng, "threads": self.threads}


class Pen(NamedTuple):
    colour: str
    style: str = "-"  # as Matplotlib's format strings
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    """Points, or a line through them. Text between dollar signs is mathematics."""

    label: str
    x: ArrayLike
    y: ArrayLike
    pen: Pen
    standing: Standing = "prediction"
    stderr: ArrayLike | None = None


def measured(label: str, x: ArrayLike, y: ArrayLike, stderr: ArrayLike, pen: Pen) -> Series:
    return Series(label, x, y, pen, "sampled" if np.any(stderr) else "exact", stderr)


def of_estimates(label: str, x: ArrayLike, estimates: Sequence[Estimate[float]], pen: Pen) -> Series:
    values, errors = np.array([(estimate.value, estimate.stderr) for estimate in estimates]).T
    return measured(label, x, values, errors, pen)


@dataclass(frozen=True, eq=False)
class Panel:
    x_label: str
    y_label: str
    series: Sequence[Series]
    log: str = ""  # the logarithmic axes: "x", "y" or "xy"
    title: str = ""
    marks: Sequence[tuple[float, str]] = ()  # named places on the horizontal axis


@dataclass(frozen=True)
class Check:
    """What was `expected`, beside what was `measured`. `agrees` is the outcome of `test`.

    `in_paper` is False for an expectation of our own.
    """

    expected: str
    measured: str
    test: str
    agrees: bool
    in_paper: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class Exhibit:
    """One figure or result of a paper.

    Attributes:
        method: What was computed, and what that can show.
        failure: Why there are no panels and no checks, if sampling did not converge.
    """

    title: str
    method: str
    panels: Sequence[Panel]
    checks: Sequence[Check]
    failure: str | None = None

    @property
    def agrees(self) -> bool:
        return self.failure is None and all(check.agrees for check in self.checks)

    @property
    def verdict(self) -> str:
        return "not converged" if self.failure else "agrees" if self.agrees else "disagrees"

    def columns(self) -> dict[str, list[Any]]:
        """Every point that is drawn, as a tidy table. A missing error is NaN."""
        names = "panel", "series", "standing", "x_name", "y_name", "x", "y", "stderr"
        rows = []
        for number, panel in enumerate(self.panels):
            for series in panel.series:
                texts = panel_letter(number), series.label, series.standing, panel.x_label, panel.y_label
                unknown = 0.0 if series.standing == "exact" else np.nan
                numbers = np.broadcast_arrays(
                    series.x, series.y, unknown if series.stderr is None else series.stderr
                )
                rows += [(*map(_plain, texts), *point) for point in np.transpose(numbers).tolist()]
        return {name: [row[place] for row in rows] for place, name in enumerate(names)}

    def __repr__(self) -> str:
        return f"<Exhibit: {self.title}, {self.verdict}>"

    def _repr_html_(self) -> str:
        from cavitas.figures.drawing import files_of  # these import this module
        from cavitas.figures.page import section

        return section("exhibit", self, files_of(self))


def panel_letter(number: int) -> str:
    return chr(ord("a") + number)


def _plain(label: str) -> str:
    return re.sub(r"\\,|\\mathrm|[$\\{}]", "", label)
