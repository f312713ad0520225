"""`cavitas hamming bounds`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, hamming
from cavitas.cli.hamming.shared import DISTANCE_HELP, LENGTH_HELP, proved_range, short, space_title
from cavitas.cli.options import Flag, whole_number
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.hamming.proved.api import TITLES
from cavitas.hamming.proved.rounding import ROUNDED_FROM, at_least, at_most

_RATE_STEPS, _RATE_ROWS = 500, 10
_GRID_COLUMNS = 8  # more distances than this are listed one to a row
_GRID_DIGITS = 9


def bounds(
    lengths: Annotated[
        str | None,
        Parameter(
            name="LENGTH", help=f"{LENGTH_HELP} Or a range such as 6-24, or a list such as 8,16,20-24."
        ),
    ] = None,
    distances: Annotated[
        str | None, Parameter(name="DISTANCE", help=f"{DISTANCE_HELP} Or a range or a list; by default, all.")
    ] = None,
    /,
    *,
    no_programs: Annotated[
        Flag, Parameter(help="Leave out the linear programs, which are slow at length.")
    ] = False,
    output: Output | None = None,
) -> None:
    """Proved bounds on A(n, d), the size of the largest code. With no LENGTH, their asymptotic rates."""
    output = output or Output()
    output.check()
    if lengths is None:
        output.deliver(_rates())
        return
    wanted = None if distances is None else _numbers("DISTANCE", distances)
    table = hamming.bounds_table(_numbers("LENGTH", lengths), wanted, programs=not no_programs)
    rows = [_row(entry) for entry in table]
    columns: dict[str, Any] = {name: [row[name] for row in rows] for name in rows[0]}
    if len(table) == 1:
        lines, summary = _one(table[0]), rows[0] | asdict(table[0])
    else:
        lines, summary = _many(table), {"omitted": [entry.omitted for entry in table]}
    output.deliver(Report(lines, summary, columns, lambda plots: plots.plot_bounds(table)))


def _numbers(name: str, text: str) -> Iterator[int]:
    spans = []
    for part in text.split(","):
        try:
            ends = [whole_number(end.strip()) for end in re.split(r"-|\.\.|:", part, maxsplit=1)]
        except ValueError:
            ends = []
        if not ends or ends[0] > ends[-1]:
            raise InputError(
                f"{name} must be a whole number, a rising range such as 6-24, or a list, not {text!r}"
            )
        spans.append(range(ends[0], ends[-1] + 1))
    return chain(*spans)


def _row(entry: hamming.Bounds) -> dict[str, Any]:
    names = ("length", "distance", "lower", "upper", "lower_by", "upper_by", *TITLES)
    return {name: getattr(entry, name) for name in names}


def _one(entry: hamming.Bounds) -> list[str]:
    lines = [f"Codes    {space_title(entry.length, entry.distance)}; every bound is proved", ""]
    width = max(len(at_most(value)) for value in (entry.lower_bounds | entry.upper_bounds).values())
    for side, named, best, shown in (
        ("At least", entry.lower_bounds, entry.lower, at_least),
        ("At most", entry.upper_bounds, entry.upper, at_most),
    ):
        for index, (name, value) in enumerate(named.items()):
            notes = ["best"] * (value == best) + ["certificate verified"] * (name in entry.certificates)
            row = f"{'' if index else side:<9}{TITLES[name]:<30}{shown(value):>{width}}  {', '.join(notes)}"
            lines.append(row.rstrip())
    estimate = hamming.max_size_estimates(entry.length, entry.distance).unlabelled
    return [
        *lines,
        *_notes([entry]),
        "",
        proved_range(entry),
        f"An estimate, not a bound: Bethe predicts one code of {short(estimate)} words.",
    ]


def _many(table: Sequence[hamming.Bounds]) -> list[str]:
    lengths, distances = (
        dict.fromkeys(getattr(entry, key) for entry in table) for key in ("length", "distance")
    )
    if (
        1 < len(distances) <= _GRID_COLUMNS
        and len(lengths) > 1
        and all(entry.upper < 10**_GRID_DIGITS for entry in table)
    ):
        spans = {
            (entry.length, entry.distance): "-".join(map(str, sorted({entry.lower, entry.upper})))
            for entry in table
        }
        cells = {"n": list(map(str, lengths))}
        cells |= {f"d = {d}": [spans.get((n, d), "1") for n in lengths] for d in distances}
    else:
        cells = {
            "n": [str(entry.length) for entry in table],
            "d": [str(entry.distance) for entry in table],
            "at least": [at_least(entry.lower) for entry in table],
            "lower bound": [TITLES[entry.lower_by] for entry in table],
            "at most": [at_most(entry.upper) for entry in table],
            "upper bound": [TITLES[entry.upper_by] for entry in table],
        }
    return [
        "Proved bounds on A(n, d), the size of the largest code",
        "",
        *table_lines(cells),
        *_notes(table),
    ]


def _notes(table: Sequence[hamming.Bounds]) -> list[str]:
    reasons = (item for entry in table if entry.distance <= entry.length for item in entry.omitted.items())
    notes = [f"Left out {TITLES[name]}: {reason}" for name, reason in dict.fromkeys(reasons)]
    if any(entry.upper >= ROUNDED_FROM for entry in table):
        notes.append("Long bounds are rounded outward here; --json and --out give the integers.")
    return notes


def _rates() -> Report:
    rates = hamming.asymptotic_rates(np.arange(_RATE_STEPS + 1) / (2 * _RATE_STEPS))
    columns = asdict(rates)
    cells = {
        name: [f"{value:.4f}" for value in column[:: _RATE_STEPS // _RATE_ROWS]]
        for name, column in columns.items()
    }
    lines = [
        "Rates    log2 A(n, delta n) / n, as n grows",
        "",
        *table_lines(cells),
        "",
        "gilbert_varshamov is a proved lower bound, and the next four are proved upper bounds.",
        "bethe is an estimate, not a bound.",
    ]
    return Report(lines, {}, columns, lambda plots: plots.plot_rates(rates))
