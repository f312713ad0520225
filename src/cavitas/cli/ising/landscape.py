"""`cavitas ising landscape`."""

from typing import Annotated, Any, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.comparison import comparison_report
from cavitas.cli.ising.setting import LandscapeTol, load_setting
from cavitas.cli.options import Beta, Device, Effort, Field, Flag, GraphFile, GraphOptions, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines


def landscape(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    field: Field = 0.0,
    method: Annotated[
        Literal["auto", "exact", "sampled", "bethe", "loop"],
        shared(
            "--method",
            "auto is exact if that is quick, and otherwise sampled. bethe and loop are predictions.",
        ),
    ] = "auto",
    compare: Annotated[Flag, shared("--compare", "That adds bethe and loop.")] = False,
    tol: LandscapeTol = None,
    replicates: Annotated[
        Flag, Parameter(help="Add the independent replicates to JSON.", group="Output")
    ] = False,
    device: Device = "cpu",
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """log Z_k, with error bars, for every number k of plus spins on one graph."""
    effort, output = effort or Effort(), output or Output()
    graph, tree, header, summary, title = load_setting(file, beta, field, source, effort, output)
    summary["device"] = device
    options: dict[str, Any] = {
        "field": field,
        "method": method,
        "tol": tol,
        "device": device,
        **effort.keywords(),
    }
    if compare:
        output.deliver(
            comparison_report(ising.compare(graph, beta, **options), header, summary, title, replicates)
        )
        return

    result = ising.landscape(graph, beta, **options)
    total = result.log_partition() if result.valid.all() else None
    lines = [
        *header,
        *wording.method_lines(result, effort.seed),
        "",
        *_table(result, tree, field),
        "",
        f"Over all k: log Z = {wording.with_error(total)}" if total else f"There is {result.describe_gaps()}",
        *(wording.standing_lines(tree) if tree else []),
    ]
    summary |= {
        "method": result.method,
        "sampling": result.sampling,
        "caveat": result.caveat,
        "log_partition": total,
        **({"replicates": result.replicates} if replicates else {}),
    }
    stderr = np.full(graph.n + 1, np.nan) if result.stderr is None else result.stderr
    columns = {"k": result.k, "eta": result.eta, "log_z": result.log_z, "stderr": stderr}
    if tree:
        columns["predicted_free_energy"] = tree.free_energy(result.eta) + field * result.eta
    output.deliver(
        Report(
            lines,
            summary,
            columns,
            lambda plots: plots.plot_landscape(result, tree=tree, field=field, title=title),
        )
    )


def _table(result: ising.Landscape, tree: ising.RegularTree | None, field: float) -> list[str]:
    k, columns = wording.landscape_columns(result)
    n, eta, log_z = result.n, result.eta[k], result.log_z[k]
    resolution = np.full(len(k), 1e-3) if result.stderr is None else result.stderr[k]
    columns["log Z_k / n"] = wording.digits(log_z / n, resolution / n)
    if tree:
        predicted = tree.free_energy(eta) + field * eta
        name = "(f + h eta)" if field else "f(eta)"
        columns[name] = [f"{value:.6f}" for value in predicted]
        columns[f"log Z_k - n {name}"] = wording.digits(log_z - n * predicted, np.maximum(resolution, 1e-5))
    return table_lines(columns)
