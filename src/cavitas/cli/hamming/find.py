"""`cavitas hamming find`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from cyclopts import Parameter

from cavitas import NotConverged, hamming
from cavitas.cli.hamming.shared import (
    Distance,
    Length,
    better_bound,
    counted,
    proved_range,
    space_title,
    spelled,
)
from cavitas.cli.options import Effort, Whole, shared
from cavitas.cli.output import Output, Report

Method = Literal["auto", "lexicode", "local", "orbits", "quasi_cyclic"]
_MAX_SHOWN = 40  # words
_FACTS = ("length", "distance", "size", "method", "optimal", "ending", "interrupted")


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class CodeOutput(Output):
    data_suffixes: ClassVar[tuple[str, ...]] = (".txt", ".csv", ".json")
    out: Annotated[Path | None, shared("--out", "A .txt, .csv or .json holds the words.")] = None


def find(
    length: Length,
    distance: Distance,
    /,
    *,
    size: Annotated[
        Whole | None, Parameter(help="Stop at a code of at least so many words; fail if none is found.")
    ] = None,
    method: Annotated[Method, shared("--method", "auto improves the lexicode in every way.")] = "auto",
    effort: Effort | None = None,
    output: CodeOutput | None = None,
) -> None:
    """Search for a large code, and verify it."""
    effort, output = effort or Effort(), output or CodeOutput()
    output.check()
    code = hamming.find_code(length, distance, size=size, method=method, **effort.keywords())
    is_short = size is not None and code.size < size
    verdict = "This code is optimal." if code.optimal else "A larger code is not ruled out."
    lines = [
        f"Search   {space_title(length, distance)} (seed {effort.seed})",
        f"Found    {counted(code.size)} by the method {code.method}; stopped as {code.ending}",
        f"Verified least distance {code.distance}" if code.size > 1 else "Verified there is no pair",
        "",
        *_words(code, output.out),
        "",
        *([f"The {size:,} words asked for were not reached."] if is_short else []),
        f"{proved_range(code.bounds, code.size)} {verdict}",
        *([] if code.optimal else better_bound(code.bounds)),
    ]
    summary = {name: getattr(code, name) for name in _FACTS}
    summary |= {"required": distance, "lower": code.bounds.lower, "upper": code.bounds.upper}
    summary |= {**effort.summary(), "words": code.words}
    if output.out and not output.writes_json:
        hamming.write_code(code, output.out)
        output = replace(output, out=None)
    title = f"A code of {counted(code.size)}, {space_title(length, distance)}"
    output.deliver(
        Report(
            lines,
            summary,
            {},
            lambda plots: plots.plot_distances(hamming.check_code(code, distance), title=title),
        )
    )
    if code.interrupted:
        raise KeyboardInterrupt
    if is_short:
        raise NotConverged(f"no code of {size:,} words was found; the best has {code.size:,}")


def _words(code: hamming.Code, out: Path | None) -> list[str]:
    if out:
        return [f"The words are in {out}."]
    if code.size <= _MAX_SHOWN:
        return list(map(spelled, code.words))
    return [*map(spelled, code.words[:8]), f"... and {code.size - 8:,} more; --out FILE.txt saves them all."]
