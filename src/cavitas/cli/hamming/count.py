"""`cavitas hamming count`."""

from typing import Annotated

import numpy as np
from cyclopts import Parameter

from cavitas import hamming
from cavitas.cli.hamming.shared import Distance, Length, short, space_title
from cavitas.cli.options import Threads, Whole
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines

_MAX_ROWS = 40


def count(
    length: Length,
    distance: Distance,
    /,
    *,
    max_size: Annotated[Whole | None, Parameter(help="Count only codes of up to so many words.")] = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """The exact number of binary codes of each size."""
    output = output or Output()
    output.check()
    counts = hamming.count_codes(length, distance, max_size=max_size, threads=threads)
    last, total = len(counts) - 1, sum(counts)
    complete = max_size is None or last < max_size
    shown = range(last + 1) if last < _MAX_ROWS else [last * step // 10 for step in range(11)]
    lines = [
        f"Codes    {space_title(length, distance)}, counted exactly",
        "",
        *table_lines(
            {"words": [short(size) for size in shown], "codes": [short(counts[size]) for size in shown]}
        ),
        "",
        f"{short(total)} codes"
        + (" in all" if complete else f" of up to {last} words")
        + ", the empty one included.",
        *([f"The largest have {last:,} words."] if complete else []),
    ]
    summary = {
        "length": length,
        "distance": distance,
        "method": "exact",
        "total": total,
        "largest": last if complete else None,
    }
    columns = {"size": np.arange(last + 1), "codes": np.array(counts, object)}
    title = f"Binary codes of {space_title(length, distance)}"
    output.deliver(Report(lines, summary, columns, lambda plots: plots.plot_code_counts(counts, title=title)))
