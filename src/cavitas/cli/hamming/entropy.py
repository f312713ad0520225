"""`cavitas hamming entropy`."""

from typing import Annotated, Any, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, hamming
from cavitas.cli.hamming.shared import Distance, Length, better_bound, short, space_title
from cavitas.cli.options import Effort, Flag, Whole, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import plus_minus, table_lines
from cavitas.estimate import earned_digits
from cavitas.hamming.proved.api import TITLES
from cavitas.hamming.proved.rounding import at_least, at_most

Method = Literal["auto", "exact", "sampled", "tree", "bethe", "chain", "loop"]
_ROWS = 8  # across the truth, and as many again across the predictions


def entropy(
    length: Length,
    distance: Distance,
    /,
    *,
    spheres: Annotated[
        Whole | None, Parameter(help="Give the entropy of this many spheres only, such as 30 or 2^500.")
    ] = None,
    max_spheres: Annotated[Whole | None, Parameter(help="Where the curves end.")] = None,
    method: Annotated[
        Method | None, shared("--method", "By default every affordable one; with --spheres, auto.")
    ] = None,
    unlabelled: Annotated[Flag, Parameter(help="Subtract ln N!, to count codes.")] = False,
    per_sphere: Annotated[Flag, Parameter(help="Divide by N.")] = False,
    order: Annotated[
        Whole | None, Parameter(help="The largest cluster in the loop corrections: 2, 3 or 4.")
    ] = None,
    tol: Annotated[float | None, shared("--tol", "That is a stderr; by default 0.007.")] = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """The entropy ln Z of N hard spheres: the truth beside the paper's predictions."""
    effort, output = effort or Effort(), output or Output()
    output.check()
    form = {"labelled": not unlabelled, "per_sphere": per_sphere}
    options: dict[str, Any] = form | {"order": order, "tol": tol, **effort.keywords()}
    summary: dict[str, Any] = {"length": length, "distance": distance, **form, **effort.summary()}
    kind = "unlabelled" if unlabelled else "labelled"
    quantity = f"ln Z{' / N' if per_sphere else ''} for {kind} spheres"
    heading = [f"Space    {space_title(length, distance)}", f"Entropy  {quantity} (seed {effort.seed})"]

    if spheres is not None:
        if max_spheres is not None or output.plot:
            raise InputError("--spheres gives one number; --max-spheres and --plot are for curves")
        result = hamming.entropy(length, distance, spheres, method=method or "auto", **options)
        standing = f"{result.method}, a prediction" if result.stderr is None else result.method
        line = f"N = {short(spheres)}: {plus_minus(result.value, result.stderr)} ({standing})"
        row = {"spheres": spheres, "value": result.value, "stderr": result.stderr, "method": result.method}
        columns = {name: np.array([item], object) for name, item in row.items()}
        output.deliver(Report([*heading, "", line], summary | row, columns, lambda plots: None))
        return

    comparison = hamming.compare_entropies(length, distance, max_spheres, method=method, **options)
    lines = [*heading, *_standing(comparison), "", *_table(comparison), "", *_landmarks(comparison)]
    truth = comparison.truth
    summary |= {"method": truth.method if truth else None, "ending": truth.ending if truth else None}
    summary |= {
        name: getattr(comparison, name) for name in ("omitted", "estimates", "loop_order", "loop_range")
    }
    summary |= {"lower": comparison.bounds.lower, "upper": comparison.bounds.upper}
    title = f"Hard spheres, {space_title(length, distance)}" + ("" if truth else ": predictions only")
    output.deliver(
        Report(
            lines,
            summary,
            _columns(comparison),
            lambda plots: plots.plot_entropies(comparison, title=title, quantity=quantity),
        )
    )


def _columns(comparison: hamming.Comparison) -> dict[str, Any]:
    """On the sizes of the longest curve, with None where a curve has no value."""
    sizes = max((curve.spheres for curve in comparison.curves.values()), key=len)
    columns = {"spheres": sizes}
    for name, curve in comparison.curves.items():
        parts = (
            {name: curve.value} if curve.stderr is None else {"value": curve.value, "stderr": curve.stderr}
        )
        for key, values in parts.items():
            columns[key] = np.full(len(sizes), None, object)
            columns[key][np.searchsorted(sizes, curve.spheres)] = values.tolist()
    return columns


def _standing(comparison: hamming.Comparison) -> list[str]:
    lines = [f"Left out {name}: {reason}" for name, reason in comparison.omitted.items()]
    if truth := comparison.truth:
        ending = f"; after that, {truth.ending}. More may fit." if truth.ending else ""
        lines.insert(0, f"Truth    {truth.method}, up to N = {truth.spheres[-1]:,}{ending}")
    if "loop" in comparison.curves:
        reach = short(comparison.loop_range, 4)
        lines.append(
            f"Loop     order {comparison.loop_order}; expected to improve on bethe up to N = {reach}"
        )
    return lines


def _table(comparison: hamming.Comparison) -> list[str]:
    columns = _columns(comparison)
    sizes, truth = columns["spheres"], comparison.truth
    targets = {
        int(last) * step // _ROWS
        for last in (sizes[-1], truth.spheres[-1] if truth else 0)
        for step in range(1, _ROWS + 1)
    }
    rows = np.unique(np.searchsorted(sizes, np.array(sorted(targets), sizes.dtype)))
    cells = {"N": [short(size) for size in sizes[rows].tolist()]}
    if truth:
        pairs = zip(columns["value"][rows], columns["stderr"][rows], strict=True)
        digits = [("", "") if value is None else earned_digits(value, stderr) for value, stderr in pairs]
        cells[truth.method] = [value for value, _ in digits]
        cells["stderr"] = [stderr for _, stderr in digits]
    for name, curve in comparison.curves.items():
        if curve is not truth:
            cells[f"{name} (predicted)"] = [short(value, 8) for value in columns[name][rows]]
    return table_lines(cells)


def _landmarks(comparison: hamming.Comparison) -> list[str]:
    sizes, bounds = comparison.estimates, comparison.bounds
    most = f"{at_most(bounds.upper)} ({TITLES[bounds.upper_by]})"
    return [
        f"Proved: N_max is at least {at_least(bounds.lower)}; "
        f"Gilbert-Varshamov's 2^n / V = {short(sizes.gilbert_varshamov)}.",
        f"Proved: N_max is at most {most}; past that the true entropy is -inf.",
        *better_bound(bounds),
        f"Estimates of N_max, not bounds: {short(sizes.unlabelled)} where Bethe predicts one code, "
        f"{short(sizes.labelled)} where its labelled entropy is 0.",
        f"The liquid is unstable past N = {short(sizes.kirkwood)}."
        if sizes.kirkwood < np.inf
        else "The liquid is never unstable.",
    ]
