"""Where a command's result goes: the terminal, JSON, CSV and a plot."""

import io
import json
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, __version__
from cavitas.cli.options import AsJson, shared
from cavitas.cli.terminal import clear_progress, show
from cavitas.saving import check_writable, write_whole
from cavitas.tables import csv_text
from cavitas.text import is_wide, wide_text

_PLOT_SUFFIXES = (".png", ".pdf", ".svg")


@dataclass(frozen=True)
class Report:
    """A result in every form that can be asked for."""

    lines: Sequence[str]  # for the terminal
    summary: Mapping[str, Any]  # in JSON, before the columns
    columns: Mapping[str, Any]  # in JSON and CSV: of one length; arrays of numbers (NaN for none) or labels
    draw: Callable[[Any], Any]  # given the module `cavitas.plots`, which is slow to import, returns a Figure
    json_columns: bool = True  # False if the summary holds the same values in a better shape


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    data_suffixes: ClassVar[tuple[str, ...]] = (".csv", ".json")
    as_json: AsJson = False
    out: Annotated[Path | None, shared("--out", "A .csv or .json holds every value.")] = None
    plot: Annotated[Path | None, shared("--plot")] = None

    @property
    def writes_csv(self) -> bool:
        return self.out is not None and self.out.suffix.lower() == ".csv"

    @property
    def writes_json(self) -> bool:
        return self.out is not None and self.out.suffix.lower() == ".json"

    @property
    def gives_json(self) -> bool:
        """On standard output or in a file."""
        return self.as_json or self.writes_json

    def check(self, source: Path | None = None) -> None:
        """Refuse, before the work, a file that could not or must not be written."""
        check_file("--out", self.out, self.data_suffixes, source)
        check_file("--plot", self.plot, _PLOT_SUFFIXES, source)

    def deliver(self, report: Report) -> None:
        """Files come first, so that a closed pipe cannot lose them. The terminal gets its part anyway."""
        try:
            if self.out:
                text = _json(report) if self.writes_json else csv_text(report.columns)
                write_whole(self.out, text.encode())
            if self.plot:
                from cavitas import plots

                image = io.BytesIO()
                report.draw(plots).savefig(image, format=self.plot.suffix[1:].lower())
                write_whole(self.plot, image.getvalue())
        finally:
            if self.as_json:
                clear_progress()
                print(_json(report), end="")
            else:
                show(report.lines)
            sys.stdout.flush()  # before any message that the command ends with


def check_file(option: str, path: Path | None, suffixes: tuple[str, ...], source: Path | None) -> None:
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{option} {path}: the name must end in {' or '.join(suffixes)}")
    check_writable(option, path, source)


def _json(report: Report) -> str:
    columns = report.columns if report.json_columns else {}
    columns = {name: column for name, column in columns.items() if name not in report.summary}
    return json.dumps(_plain({"version": __version__, **report.summary, **columns}), allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    """What strict JSON can hold: infinities, wide numbers and integers past 2^53 as strings; NaN as null."""
    if isinstance(value, np.ndarray | np.generic):
        fits = value.dtype.kind != "O" and (np.abs(value) <= 2**53).all()
        return value.tolist() if fits else _plain(value.tolist())
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, float) and math.isnan(value):
        return None
    if is_wide(value):
        return wide_text(value)
    if (isinstance(value, float) and not math.isfinite(value)) or (
        isinstance(value, int) and abs(value) > 2**53
    ):
        return str(value)
    return value
