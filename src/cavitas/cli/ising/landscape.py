"""`cavitas ising landscape`."""

from typing import Annotated, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import checks, ising
from cavitas.cli.ising import wording
from cavitas.cli.options import Beta, Effort, Field, GraphFile, GraphOptions
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import printable, table_lines
from cavitas.estimate import earned_digits
from cavitas.ising.landscapes.api import check_landscape_size
from cavitas.ising.magnetization import nearest_k
from cavitas.ising.theory.tree import MAX_BETA


def landscape(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    field: Field = 0.0,
    method: Annotated[
        Literal["auto", "exact", "sampled"], Parameter(help="auto is exact if that is quick.")
    ] = "auto",
    tol: Annotated[
        float | None, Parameter(help="The largest stderr allowed; by default max(0.01, 1e-6 n).")
    ] = None,
    replicates: Annotated[
        bool, Parameter(help="Add the independent replicates to JSON.", show_default=False)
    ] = False,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """log Z_k, with error bars, for every number k of plus spins on one graph."""
    source, effort, output = source or GraphOptions(), effort or Effort(), output or Output()
    output.check(file)
    checks.finite("beta", beta)
    checks.finite("field", field)
    check_landscape_size(source.nodes or 0)
    graph, description, graph_summary = source.load(file, effort.seed)
    result = ising.landscape(
        graph,
        beta,
        field=field,
        method=method,
        tol=tol,
        rng=effort.seed,
        threads=effort.threads,
        seconds=effort.seconds,
    )
    degree = graph.regular_degree or 0
    tree = ising.RegularTree(degree, beta) if degree >= 3 and abs(beta) <= MAX_BETA else None

    model = wording.model_line(beta, field)
    total = result.log_partition()
    value, stderr = earned_digits(total.value, total.stderr)
    lines = [
        f"Graph    {description}",
        f"Model    {model}",
        *(wording.threshold_lines(tree) if tree else []),
        *_method_lines(result, effort.seed),
        "",
        *_table(result, tree, field),
        "",
        f"Over all k: log Z = {value}" + (f" +- {stderr}" if total.stderr else ""),
        *(wording.standing_lines(tree) if tree else []),
    ]
    summary = {
        "graph": graph_summary,
        "beta": beta,
        "J": beta / 2,
        "field": field,
        "seed": effort.seed,
        "method": result.method,
        "sampling": result.sampling,
        "log_partition": total,
        "theory": wording.tree_summary(tree) if tree else None,
        **({"replicates": result.replicates} if replicates else {}),
    }
    columns = {"k": result.k, "eta": result.eta, "log_z": result.log_z, "stderr": result.stderr}
    if tree:
        columns["predicted_free_energy"] = tree.free_energy(result.eta) + field * result.eta
    title = f"{printable(description)}\n{model}"
    output.deliver(
        Report(
            lines,
            summary,
            columns,
            lambda plots: plots.plot_landscape(result, tree=tree, field=field, title=title),
        )
    )


def _method_lines(result: ising.Landscape, seed: int) -> list[str]:
    if result.sampling is None or result.replicates is None:
        return [f"Method   exact (seed {seed})"]
    run = result.sampling
    tempering = f", tempered over {run.temperatures} temperatures" if run.temperatures > 1 else ""
    return [
        f"Method   sampled (seed {seed}), largest stderr {result.stderr.max():.2g}{tempering}",
        f"         {len(result.replicates)} chains at each of {len(run.k)} values of k, "
        f"{run.sweeps:,} sweeps after {run.burn_in:,} of burn-in",
    ]


def _table(result: ising.Landscape, tree: ising.RegularTree | None, field: float) -> list[str]:
    n = result.n
    k = np.unique(nearest_k(n, np.linspace(-1, 1, 11)))
    eta, log_z, stderr = result.eta[k], result.log_z[k], result.stderr[k]

    def digits(values: np.ndarray, errors: np.ndarray, part: int = 0) -> list[str]:
        return [earned_digits(value, error)[part] for value, error in zip(values, errors, strict=True)]

    columns = {
        "k": [str(count) for count in k],
        "eta": [f"{value:.3f}" for value in eta],
        "log Z_k": digits(log_z, stderr),
        "stderr": digits(log_z, stderr, 1),
        "log Z_k / n": digits(log_z / n, stderr / n),
    }
    if tree:
        predicted = tree.free_energy(eta) + field * eta
        name = "(f + h eta)" if field else "f(eta)"
        columns[name] = [f"{value:.6f}" for value in predicted]
        columns[f"log Z_k - n {name}"] = digits(log_z - n * predicted, np.maximum(stderr, 1e-5))
    return table_lines(columns)
