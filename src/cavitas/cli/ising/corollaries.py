"""`cavitas ising rate-function` and `cavitas ising zdeborova-boettcher`."""

from typing import Annotated, Any, Literal

import numpy as np

from cavitas import InputError, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import (
    LandscapeTol,
    beta_summary,
    estimate_columns,
    load_setting,
    magnetization_summary,
)
from cavitas.cli.options import Beta, Effort, GraphFile, GraphOptions, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.ising.magnetization import nearest_k

Method = Annotated[
    Literal["auto", "exact", "sampled"],
    shared("--method", "auto is exact if that is quick, and otherwise sampled."),
]


def rate_function(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    method: Method = "auto",
    tol: LandscapeTol = None,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """The large-deviation rate of the magnetization on one graph, beside its prediction."""
    effort, output = effort or Effort(), output or Output()
    graph, tree, header, summary, title = load_setting(file, beta, 0.0, source, effort, output)
    result = ising.rate_function(graph, beta, method=method, tol=tol, **effort.keywords())
    rate, stderr = result.rate.value, result.rate.stderr
    k = np.unique(nearest_k(graph.n, np.linspace(0, 1, 11)))
    assert stderr is not None
    table = {
        "k": [str(count) for count in k],
        "eta": [f"{eta:.3f}" for eta in result.eta[k]],
        "-log P(k) / n": wording.digits(rate[k], stderr[k]),
        "stderr": wording.error_digits(stderr[k]),
        "f(eta*) - f(eta)" if tree else "Bethe prediction": wording.digits(result.predicted[k], 1e-5),
    }
    lines = [*header, *wording.method_lines(result.landscape, effort.seed), "", *table_lines(table), ""]
    lines += ["The prediction is 0 at its least, and so lacks a term of order log(n) / n."]
    lines += wording.standing_lines(tree) if tree else []
    summary["method"] = result.rate.method
    columns = {
        "k": result.landscape.k,
        "eta": result.eta,
        "rate": rate,
        "stderr": stderr,
        "predicted": result.predicted,
    }
    output.deliver(
        Report(lines, summary, columns, lambda plots: plots.plot_rate_function(result, title=title))
    )


def zdeborova_boettcher(
    file: GraphFile = None,
    /,
    *,
    beta: Annotated[list[float], shared("--beta", "One or more, from 0 up.", consume_multiple=True)],
    method: Method = "auto",
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Monochromatic edges of the ferromagnet at eta = 0 plus those of the antiferromagnet, as shares."""
    effort, output = effort or Effort(), output or Output()
    if not beta or not all(0 <= each < np.inf for each in beta):
        raise InputError("--beta needs one or more finite numbers, none of them negative")
    graph, tree, header, summary, title = load_setting(file, beta[0], 0.0, source, effort, output)
    results = [ising.zdeborova_boettcher(graph, each, method=method, **effort.keywords()) for each in beta]

    table = {"beta": [f"{each:g}" for each in beta], "J": [f"{each / 2:g}" for each in beta]}
    columns: dict[str, Any] = {"beta": np.array(beta)}
    for name in "ferromagnet", "antiferromagnet", "total":
        shares = [getattr(result, name) for result in results]
        table[name] = [wording.with_error(share) for share in shares]
        columns |= estimate_columns(name, shares)
    table["method"] = columns["method"] = [result.total.method for result in results]
    lines = [
        header[0],
        f"Model    the ferromagnet has k = {results[0].k:,} (seed {effort.seed})",
        "",
        *table_lines(table),
    ]
    if tree:
        lines += [
            "",
            "On random regular graphs of growing size, the total is proved to tend to 1 for",
            f"beta < beta_r = {tree.beta_reconstruction:.6g}, and conjectured to do so beyond.",
        ]
    summary = {"graph": summary["graph"], **beta_summary(columns["beta"]), **effort.summary()}
    summary |= magnetization_summary(graph.n, results[0].k)
    title = title.partition("\n")[0]
    output.deliver(Report(lines, summary, columns, lambda plots: plots.plot_cut_sums(results, title=title)))
