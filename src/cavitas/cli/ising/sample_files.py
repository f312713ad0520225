"""The files of `cavitas ising sample`: spins in and out, and traces."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter
from numpy.typing import NDArray

from cavitas import InputError, TooLarge
from cavitas.cli.output import Output, Report, check_file
from cavitas.ising import Samples
from cavitas.ising.sampling.request import NAMED_STARTS
from cavitas.saving import write_whole
from cavitas.tables import csv_text

_MAX_SPINS_AS_TEXT = 50_000_000


def read_spins(path: Path) -> NDArray[Any]:
    if path.suffix.lower() != ".npy":
        raise InputError(f"--start must be {', '.join(NAMED_STARTS)}, planted or a .npy file, not {path}")
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # a damaged header reaches NumPy's parsers, which raise all sorts
        raise InputError(f"{path} is not a whole .npy file of numbers: {error}") from None


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class SampleFiles:
    spins: Annotated[
        Path | None,
        Parameter(help="Write the samples to this .npy file, which --start reads, and not to JSON."),
    ] = None
    traces: Annotated[Path | None, Parameter(help="Write each replica's draws to this .csv file.")] = None

    def check(self, source: Path | None, output: Output) -> None:
        check_file("--spins", self.spins, (".npy",), source)
        check_file("--traces", self.traces, (".csv",), source)
        if self.traces and output.out and self.traces.resolve() == output.out.resolve():
            raise InputError("--traces and --out need a file each")

    def check_size(self, spins: int, output: Output) -> None:
        if spins > _MAX_SPINS_AS_TEXT and (output.writes_csv or self._fills_json(output)):
            raise TooLarge(
                f"{spins:,} spins are past the limit of {_MAX_SPINS_AS_TEXT:,} for JSON and CSV; "
                "write them with --spins FILE.npy"
            )

    def deliver(self, result: Samples, report: Report, output: Output) -> None:
        if self._fills_json(output):
            report = replace(
                report, summary={**report.summary, "labels": result.labels, "spins": result.spins}
            )
        if output.writes_csv:
            rows = {f"replica_{index}": row for index, row in enumerate(result.spins)}
            report = replace(report, columns={"labels": result.labels, **rows}, json_columns=False)
        try:
            if self.spins:
                contents = io.BytesIO()
                np.save(contents, result.spins)
                write_whole(self.spins, contents.getbuffer())
            if self.traces:
                write_whole(self.traces, csv_text(_trace_columns(result)).encode())
        finally:
            output.deliver(report)

    def _fills_json(self, output: Output) -> bool:
        return not self.spins and output.gives_json


def _trace_columns(result: Samples) -> dict[str, NDArray[Any]]:
    """An overlap stands in the rows of the first replica of its pair."""
    replicas, draws = len(result.spins), len(result.times)
    overlap = np.full((replicas, draws), np.nan)
    if result.overlap:
        overlap[: replicas - 1 : 2] = result.overlap.trace
    where = {"replica": np.arange(replicas).repeat(draws), "sweep": np.tile(result.times, replicas)}
    return where | {name: trace.ravel() for name, trace in (result.traces | {"overlap": overlap}).items()}
