"""`cavitas ising bp`."""

from typing import Annotated, Any, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import Estimate, InputError, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.preflight import check_request
from cavitas.cli.ising.setting import PlusSpins, input_summary
from cavitas.cli.options import Beta, Effort, Field, Flag, GraphFile, GraphOptions, Whole, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import plus_minus, printable, table_lines

_ROWS, _LABEL_WIDTH = 10, 40
_ORDERED = 0.01  # a magnetization


def bp(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    field: Field = 0.0,
    eta: Annotated[float | None, shared("--eta", "Its mean is fixed, at the nearest k.")] = None,
    k: PlusSpins = None,
    damping: Annotated[
        float | None, Parameter(help="From 0 to below 1. By default 0, and raised if the messages circle.")
    ] = None,
    start: Annotated[
        Literal["plus", "minus", "uniform", "random"] | None,
        shared("--start", "By default, the best fixed point of several starts."),
    ] = None,
    tol: Annotated[float, shared("--tol", "That is the relative change of a message.")] = 1e-10,
    max_iterations: Annotated[
        Whole | None, Parameter(help="In place of the default limit on work.", group="Effort")
    ] = None,
    compare: Annotated[Flag, shared("--compare", "That adds log Z and marginals, exact or sampled.")] = False,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Belief propagation on one graph: marginals, correlations, the Bethe log Z and stability."""
    source, effort, output = source or GraphOptions(), effort or Effort(), output or Output()
    check_request(file, beta, field, source, output)
    if compare and (eta, k) != (None, None):
        raise InputError("at fixed magnetization, use `cavitas ising landscape --compare`")
    graph, description, graph_summary = source.load(file, effort.seed)
    result = ising.belief_propagation(
        graph,
        beta,
        field=field,
        eta=eta,
        k=k,
        damping=damping,
        start=start,
        tol=tol,
        max_iterations=max_iterations,
    )
    model = wording.model_line(beta, field)
    summary = {
        **input_summary(graph_summary, beta, field, effort),
        "method": "bethe",
        **{
            name: getattr(result, name)
            for name in ("log_z", "iterations", "k", "eta", "holding_field", "stability")
        },
    }
    if output.gives_json:
        summary |= {"edges": graph.edges, "correlations": result.correlations}
    columns: dict[str, Any] = {"labels": graph.labels, "magnetizations": result.magnetizations}
    truth, truth_lines = None, []
    if compare:
        options: dict[str, Any] = {"field": field, **effort.keywords()}
        total, truth = ising.log_partition(graph, beta, **options), ising.marginals(graph, beta, **options)
        summary |= {"log_partition": total, "true_method": truth.method}
        columns |= {"true_magnetizations": truth.value, "true_stderr": truth.stderr}
        truth_lines = _truth_lines(result, total, truth)

    lines = [
        f"Graph    {description}",
        f"Model    {model}",
        f"Method   belief propagation, a prediction; {result.iterations:,} iterations (seed {effort.seed})",
        "",
        *_table(result, truth),
        "",
        *_summary_lines(result),
        *truth_lines,
    ]
    title = f"{printable(description)}\n{model}"
    output.deliver(
        Report(lines, summary, columns, lambda plots: plots.plot_beliefs(result, truth=truth, title=title))
    )


def _table(result: ising.BeliefPropagation, truth: ising.Marginals | None) -> list[str]:
    columns = {
        "vertex": [printable(str(label))[:_LABEL_WIDTH] for label in result.labels[:_ROWS]],
        "magnetization": [f"{value:z.6f}" for value in result.magnetizations[:_ROWS]],
    }
    if truth is not None and truth.stderr is not None:
        rows = zip(truth.value[:_ROWS], truth.stderr[:_ROWS], strict=True)
        columns[truth.method] = [plus_minus(*row) if row[1] else f"{row[0]:z.6f}" for row in rows]
    hidden = len(result.labels) - _ROWS
    return table_lines(columns) + [f"and {hidden:,} more; --out writes them all"] * (hidden > 0)


def _summary_lines(result: ising.BeliefPropagation) -> list[str]:
    stability, fixed = result.stability, result.k is not None
    held = f" (k = {result.k}), held by a further field of {result.holding_field:z.6g}" if fixed else ""
    return [
        f"Bethe    log Z{'_k' * fixed} = {result.log_z:.12g}",
        f"         eta = {result.eta:z.6g}{held}",
        f"Growth   {stability.radius:.4g} for each update: "
        f"{'stable' if stability.radius < 1 else 'unstable'} in a constant field",
        f"         {stability.spin_glass_radius:.4g} for random changes: "
        f"{'within' if stability.spin_glass_radius < 1 else 'past'} the Kesten-Stigum bound",
        f"         {'a' if stability.local_maximum else 'not a'} local maximum of the Bethe log Z"
        + " at this magnetization" * fixed,
    ]


def _truth_lines(
    result: ising.BeliefPropagation, total: Estimate[float], truth: ising.Marginals
) -> list[str]:
    gap = np.abs(truth.value - result.magnetizations).max()
    is_one_phase = bool(gap > _ORDERED and not truth.value.any())
    return [
        f"Truth    log Z = {wording.with_error(total)} ({total.method})",
        f"         magnetizations, over all phases, differ by up to {gap:.2g} ({truth.method})",
        *(["         BP picked one of two mirror phases; the other adds ln 2 to log Z"] * is_one_phase),
    ]
