"""`cavitas hamming check`."""

from pathlib import Path
from typing import Annotated

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, hamming
from cavitas.cli.hamming.shared import better_bound, counted, proved_range, short, spelled
from cavitas.cli.options import Threads, Whole
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.hamming.codes.check import MAX_SCANNED_LENGTH

_MAX_ROWS = 40
_FACTS = (
    "size",
    "length",
    "distance",
    "required",
    "valid",
    "optimal",
    "closest_pair",
    "extendable",
    "addable",
)


def check(
    file: Annotated[Path, Parameter(name="FILE", help="A list of binary words, perhaps gzipped.")],
    /,
    *,
    distance: Annotated[Whole | None, Parameter(help="Fail unless it has at least this distance.")] = None,
    length: Annotated[
        Whole | None, Parameter(help="Of a word, if a line could be read in two ways, or has an empty cell.")
    ] = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """The distances within a code, beside the liquid's, and whether a word can be added."""
    output = output or Output()
    output.check(file)
    code = hamming.read_code(file, length=length, threads=threads)
    result = hamming.check_code(code, distance)
    pair = list(result.closest_pair or ())
    shortfall = "" if result.valid else f", which is LESS than the {result.required} required"
    lines = [
        f"Code     {file}: {counted(code.size)} of length {code.length}, from line {code.lines[0]} on",
        f"Distance {result.distance}{shortfall}" if pair else "Distance none, as there is no pair",
        *(f"         {spelled(code.words[index])}  line {code.lines[index]}" for index in pair),
        *_table(result),
        "",
        _room(result),
        proved_range(result.bounds, code.size * result.valid) + " This code is optimal." * result.optimal,
        *([] if result.optimal else better_bound(result.bounds)),
    ]
    summary = {"file": str(file), **{name: getattr(result, name) for name in _FACTS}}
    summary |= {"closest_lines": code.lines[pair], "lower": result.bounds.lower, "upper": result.bounds.upper}
    columns = {"at_distance": np.arange(code.length + 1)}
    columns |= {name: getattr(result, name) for name in ("pairs", "distribution", "liquid")}
    title = f"{file.name}: {counted(code.size)} of length {code.length}"
    output.deliver(Report(lines, summary, columns, lambda plots: plots.plot_distances(result, title=title)))
    if not result.valid:
        earlier, later = code.lines[pair]
        raise InputError(
            f"{file}, line {later}: the distance to the word on line {earlier} is {result.distance}, "
            f"less than the {result.required} required"
        )


def _table(result: hamming.CodeCheck) -> list[str]:
    occurring = np.flatnonzero(result.pairs)
    if not len(occurring):
        return []
    between = np.arange(occurring[0], occurring[-1] + 1)
    rows = (between if len(between) <= _MAX_ROWS else occurring[:_MAX_ROWS]).tolist()
    cells = {
        "distance": list(map(str, rows)),
        "pairs": [f"{count:,}" for count in result.pairs[rows]],
        "for each word": list(map(short, result.distribution[rows])),
        "liquid (predicted)": list(map(short, result.liquid[rows])),
    }
    more = [f"... and on to {occurring[-1]}; --out FILE.csv saves every distance."] * int(
        rows[-1] < occurring[-1]
    )
    return ["", *table_lines(cells), *more]


def _room(result: hamming.CodeCheck) -> str:
    if result.addable is not None:
        return f"A word can be added at distance {result.required}: {spelled(result.addable)}"
    if result.extendable is None:
        return (
            f"Whether a word can be added at distance {result.required} is unknown: none was met, "
            f"and every word is tried only up to length {MAX_SCANNED_LENGTH}."
        )
    return f"No word can be added at distance {result.required}."
