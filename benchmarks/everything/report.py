"""The table, the worst gaps and the CSV file."""

import csv
import math
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from benchmarks.everything.running import Row

GOAL, _FELT_SECONDS, _SHOWN = 2.0, 1e-3, 12


def _cells(*cells: str) -> str:
    return "{:<40} {:<44} {:>8}  {:<16} {:>8} {:>7}  {}".format(*cells).rstrip()


HEADER = _cells("job", "input", "ours", "peer", "theirs", "ratio", "")


def duration(seconds: float | None) -> str:
    if seconds is None or seconds == math.inf:
        return "-" if seconds is None else "gave up"
    unit, scale = ("s", 1) if seconds >= 0.9995 else ("ms", 1e3) if seconds >= 0.9995e-3 else ("us", 1e6)
    return f"{_figure(seconds * scale)} {unit}"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.2g}".rstrip(".")


def line(row: Row) -> str:
    notes = ["overhead"] if row.is_overhead else ["unchecked"] if row.peer and not row.checked else []
    notes += [f"work {duration(row.work)}"] * (row.work is not None)
    notes += [f"SKIPPED {peer}" for peer in row.skipped] + [f"FAILED {why}" for why in row.failures]
    times = duration(row.ours), row.peer, duration(row.theirs)
    return _cells(
        row.job, row.input, *times, "-" if row.ratio is None else _figure(row.ratio), "; ".join(notes)
    )


def _section(title: str, rows: Iterable[Row]) -> list[str]:
    lines = list(map(line, rows))
    return ["", f"{title}:", *lines] if lines else []


def summary(rows: list[Row]) -> str:
    timed = sorted((row for row in rows if row.ratio is not None), key=lambda row: row.ratio)
    races, overheads = ([row for row in timed if row.is_overhead == kind] for kind in (False, True))
    short = [row for row in races if row.ratio < GOAL]
    felt = [row for row in short if row.ours >= _FELT_SECONDS]
    costliest = sorted(overheads, key=lambda row: (row.work or row.theirs) - row.ours)
    return "\n".join(
        [
            "",
            f"{len(races) - len(short)} of {len(races)} races are won by {GOAL:g} times or more.",
            *_section("Skipped", (row for row in rows if row.skipped)),
            *_section("The largest overheads, in seconds beyond the work", costliest[:_SHOWN]),
            *_section(
                "The worst gaps under a millisecond", [row for row in short if row not in felt][:_SHOWN]
            ),
            *_section("The worst gaps", felt),
            *_section("FAILED", (row for row in rows if row.failures)),
        ]
    )


def write_csv(rows: list[Row], path: Path) -> None:
    records = [
        asdict(row)
        | {"ratio": row.ratio, "skipped": "; ".join(row.skipped), "failures": "; ".join(row.failures)}
        for row in rows
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
