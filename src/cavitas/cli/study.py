"""`cavitas study`."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from cyclopts import Parameter

from cavitas import NotConverged, checks
from cavitas.cli.options import Flag, Whole, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.estimate import earned_digits

if TYPE_CHECKING:
    from cavitas.study import Average, Study, Summary

_MOST_ROWS, _CURVE_POINTS, _MOST_FAILURES = 60, 5, 5


def study(
    file: Annotated[Path, Parameter(name="FILE", help="A study file, in TOML.")],
    /,
    *,
    workers: Annotated[
        Whole | None, Parameter(help="Local processes; by default they fill the cores.", group="Effort")
    ] = None,
    threads: Annotated[Whole, shared("--threads", "Each task has so many.")] = 1,
    scheduler: Annotated[
        str | None,
        Parameter(help="Run on the Dask cluster at this address, such as tcp://HOST:8786.", group="Effort"),
    ] = None,
    retry: Annotated[Flag, Parameter(help="Also run the tasks that failed before.")] = False,
    only_summary: Annotated[
        Flag, Parameter(name="--summary", help="Run nothing: check FILE, and show what is saved.")
    ] = False,
    partial: Annotated[
        Flag, Parameter(help="Where tasks are missing, average the rest. That may be biased.")
    ] = False,
    quantity: Annotated[
        list[str] | None, Parameter(help="The quantities to print and plot.", consume_multiple=True)
    ] = None,
    x: Annotated[str | None, Parameter(name="--x", help="The parameter to plot against.")] = None,
    output: Output | None = None,
) -> None:
    """Run a job over a grid of parameters and graphs, or resume that, and average over the graphs."""
    from cavitas.study import read_study, run, summarize

    output, plan = output or Output(), read_study(file)
    for source in (file, plan.results, *plan.graphs.paths):
        output.check(source)
    if x is not None:
        checks.choice("--x", x, plan.setting_names)
    for name in quantity or ():
        checks.choice("--quantity", name, plan.quantities)
    if only_summary:
        summary = summarize(plan, partial=partial)
    else:
        with _without_logs() if scheduler else nullcontext():
            summary = run(
                plan, workers=workers, threads=threads, scheduler=scheduler, retry=retry, partial=partial
            )
    absent = [f"No task has given {name}." for name in quantity or () if name not in summary.quantities]
    quantity = [name for name in quantity or () if name in summary.quantities]

    names = ("job", "tasks", "done", "pending", "failures", "versions", "partial")
    facts = {name: getattr(summary, name) for name in names} | {
        "seed": plan.seed,
        "results": str(plan.results),
    }
    columns = summary.columns() if output.out or output.as_json else {}
    output.deliver(
        Report(
            [*_header(plan, summary), *_table(summary, quantity), *absent, *_notes(summary)],
            facts | {"averages": columns},
            columns,
            lambda plots: plots.plot_study(summary, quantities=quantity, x=x),
            json_columns=False,
        )
    )
    if summary.failures:
        raise NotConverged(
            f"{len(summary.failures):,} of {summary.tasks:,} tasks failed; --retry runs them again"
        )


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs tracebacks when a connection ends, which the study reports in one line."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _header(plan: "Study", summary: "Summary") -> list[str]:
    fixed = [f"{name} {values[0]}" for name, values in summary.settings.items() if len(values) == 1]
    convention = "; the physicist's coupling is J = beta/2" * ("beta" in plan.setting_names)
    versions = f", by Cavitas {' and '.join(summary.versions)}" * bool(summary.versions)
    return [
        f"Job      {summary.job} (seed {plan.seed}){convention}",
        *([f"Fixed    {', '.join(fixed)}"] if fixed else []),
        f"Tasks    {summary.done:,} done, {len(summary.failures):,} failed, {summary.pending:,} pending",
        *(
            ["Means    over graphs, each of whose values has the standing shown"]
            if len(plan.origins) > 1
            else []
        ),
        f"Results  {plan.results}{versions}",
    ]


def _table(summary: "Summary", quantities: list[str] | None) -> list[str]:
    """Of the main quantity, unless others are asked for; and of a curve, a few points."""
    varying = [name for name, values in summary.settings.items() if len(values) > 1]
    shown = quantities or summary.quantities
    if not quantities and sum(min(len(each.at), _CURVE_POINTS) for each in summary.averages) > _MOST_ROWS / 2:
        shown = shown[:1]
    averages = [each for name in shown for each in summary.averages if each.quantity == name]
    rows: list[dict[str, str]] = []
    for each in averages:
        for point in np.unique(np.linspace(0, len(each.at) - 1, _CURVE_POINTS).round().astype(int)):
            setting = {
                name: "" if each.setting[name] is None else str(each.setting[name]) for name in varying
            }
            rows.append(setting | _row(each, point))
        if len(rows) > _MOST_ROWS:
            break
    if not rows:
        return []
    lines = ["", *table_lines({name: [row[name] for row in rows[:_MOST_ROWS]] for name in rows[0]})]
    if len(rows[:_MOST_ROWS]) < sum(len(each.at) for each in averages):
        lines.append("These are some of the rows; --out FILE.csv writes them all.")
    if others := [name for name in summary.quantities if name not in shown]:
        lines.append(f"--quantity also shows {', '.join(others)}.")
    return lines


def _row(average: "Average", point: int) -> dict[str, str]:
    value: Any = average.mean[point]
    error, tasks, missing = average.stderr[point], average.tasks[point], average.missing[point]
    if value != value:
        mean, stderr = "-", ""
    elif isinstance(value, int | np.integer):
        mean, stderr = str(value), ""
    else:
        unknown = math.nan if average.standing == "sampled" else None  # shown as "?"
        mean, stderr = earned_digits(value, error if math.isfinite(error) else unknown)
    return {
        "quantity": average.quantity + (f"[{average.axis}={average.at[point]}]" if average.axis else ""),
        "mean": mean,
        "stderr": stderr,
        "tasks": f"{tasks:,} of {tasks + missing:,}" if missing else f"{tasks:,}",
        "standing": average.standing,
    }


def _notes(summary: "Summary") -> list[str]:
    lines = []
    if any(each.missing.any() for each in summary.averages):
        lines.append(
            "Where tasks are missing, the mean is over the rest, and may be biased."
            if summary.partial
            else "A mean is withheld where tasks are missing, as the rest may be biased; see --partial."
        )
    first = {failure.message: failure for failure in reversed(summary.failures)}
    counts = Counter(failure.message for failure in summary.failures)
    for message, count in counts.most_common(_MOST_FAILURES):
        where = ", ".join(f"{name} {value}" for name, value in first[message].parameters.items())
        lines += [f"{count:,} {first[message].status}: {message}", f"  as at {where}"]
    if len(counts) > _MOST_FAILURES:
        lines.append("The other failures are in the results file.")
    return ["", *lines] if lines else []
