"""`cavitas ising mixing`."""

from typing import Annotated, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, ising
from cavitas.cli.ising.projection import measured_report, predicted_report
from cavitas.cli.ising.setting import Eta, PlusSpins, Setting, load_setting, magnetization_summary
from cavitas.cli.options import Beta, Effort, Field, Flag, GraphFile, GraphOptions, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.ising.relaxation.exact.rules import MAX_VERTICES, check_enumerable

_METHOD_HELP = (
    f"exact: gaps, bounds and curves, up to {MAX_VERTICES} vertices. projection: the chain on the graph's "
    "landscape. tree: its prediction from F, for --nodes and --degree. auto is exact where it can be."
)


def mixing(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    field: Field = 0.0,
    method: Annotated[
        Literal["auto", "exact", "projection", "tree"], shared("--method", _METHOD_HELP)
    ] = "auto",
    dynamics: Annotated[
        list[Literal["glauber", "even", "plus", "hybrid", "kawasaki"]] | None,
        shared("--dynamics", "One or more, solved exactly; by default all.", consume_multiple=True),
    ] = None,
    eta: Eta = None,
    k: PlusSpins = None,
    sweeps: Annotated[
        float | None, shared("--sweeps", "The total-variation curves must reach so far.")
    ] = None,
    gaps_only: Annotated[Flag, Parameter(help="Leave out the curves.")] = False,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Spectral gaps and total-variation curves; on large graphs, the projection chain and its drift."""
    source, effort, output = source or GraphOptions(), effort or Effort(), output or Output()
    if gaps_only or (dynamics, eta, k, sweeps) != (None,) * 4:
        if method not in ("auto", "exact"):
            raise InputError("--dynamics, --eta, --k, --sweeps and --gaps-only are for --method exact")
        method = "exact"
    if method == "tree":
        if file or field or source.nodes is None or source.degree is None:
            raise InputError("--method tree needs --nodes and --degree, and takes no FILE or --field")
        output.check()
        output.deliver(predicted_report(ising.RegularTree(source.degree, beta), source.nodes))
        return
    if method == "exact":
        check_enumerable(source.nodes or 0)
    setting = load_setting(file, beta, field, source, effort, output)
    if method == "projection" or (method == "auto" and setting.graph.n > MAX_VERTICES):
        landscape = ising.landscape(setting.graph, beta, field=field, **effort.keywords())
        output.deliver(measured_report(landscape, setting, field, effort.seed))
        return
    result = ising.mixing(
        setting.graph,
        beta,
        dynamics=dynamics,
        field=field,
        eta=eta,
        k=k,
        curves=not gaps_only,
        sweeps=sweeps,
        threads=effort.threads,
    )
    output.deliver(_exact_report(result, setting, effort.seed))


def _exact_report(result: ising.Mixing, setting: Setting, seed: int) -> Report:
    names = list(result.gaps)
    table = {
        "chain": [f"kawasaki, k = {result.k}" if name == "kawasaki" else name for name in names],
        "gap of a step": [f"{gap:.7g}" for gap in result.gaps.values()],
        "1/gap, sweeps": [f"{1 / gap / result.n:.5g}" for gap in result.gaps.values()],
    }
    for start in ("uniform", "plus") if result.curves else ():
        times = {curve.dynamics: _mixing_time(curve) for curve in result.curves if curve.start == start}
        table[f"mixed from {start}"] = [times.get(name, "-") for name in names]
    lines = [*setting.header, f"Method   exact, over every state (seed {seed})", "", *table_lines(table), ""]
    if result.curves:
        lines.append("Mixed: the sweeps until the total-variation distance is 1/4 lie in this range.")
    if result.projection_gap is not None:
        i, least = min(result.restriction_gaps.items(), key=lambda item: item[1])
        lines.append(
            f"Projection chain: gap {result.projection_gap:.7g}. Slowest restriction (i = {i}): {least:.7g}."
        )
    lines += [
        f"{bound.source}: the gap of {bound.dynamics} is at least {bound.value:.7g}."
        for bound in result.bounds
    ]

    kept = "gaps", "bounds", "projection_gap", "restriction_gaps"
    summary = {**setting.summary, "method": "exact", **magnetization_summary(result.n, result.k)}
    summary |= {name: getattr(result, name) for name in kept}
    columns = {"dynamics": names, "gap": np.array(list(result.gaps.values()))}
    if result.curves:
        columns = {
            "dynamics": [curve.dynamics for curve in result.curves for _ in curve.steps],
            "start": [curve.start for curve in result.curves for _ in curve.steps],
            "steps": np.concatenate([curve.steps for curve in result.curves]),
            "distance": np.concatenate([curve.distance for curve in result.curves]),
        }
    return Report(lines, summary, columns, lambda plots: plots.plot_mixing(result, title=setting.title))


def _mixing_time(curve: ising.DistanceCurve) -> str:
    fewest, most = (steps / curve.n for steps in curve.mixing_time())
    if np.isinf(most):
        return f"> {curve.sweeps[-1]:.3g}"
    return f"{most:.3g}" if fewest == most else f"{fewest:.3g} to {most:.3g}"
