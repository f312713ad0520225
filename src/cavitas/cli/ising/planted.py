"""`cavitas ising planted`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, ising, write_graph
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import (
    Eta,
    PlusSpins,
    beta_summary,
    magnetization_summary,
    zero_by_default,
)
from cavitas.cli.options import Beta, Effort, Flag, Whole, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.graphs.files.writing import written_format
from cavitas.saving import check_writable


def planted(
    *,
    nodes: Annotated[Whole, shared("--nodes")],
    degree: Annotated[Whole, shared("--degree")],
    beta: Beta,
    eta: Eta = None,
    k: PlusSpins = None,
    simple: Annotated[Flag, Parameter(help="Allow no loops or parallel edges.", group="Graph")] = False,
    graph_out: Annotated[
        Path | None, Parameter(help="Write the graph here; --out takes its spins.", group="Output")
    ] = None,
    nishimori: Annotated[
        Whole | None, Parameter(help="Test the Nishimori identity on so many graphs.")
    ] = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """An exact sample of the planted model, the law of its cut, and a test of the Nishimori identity."""
    effort, output = effort or Effort(), output or Output()
    output.check()
    if graph_out:
        check_writable("--graph-out", graph_out, None)
        written_format(graph_out, None)
        if graph_out.resolve() in [path.resolve() for path in (output.out, output.plot) if path]:
            raise InputError("--graph-out needs a file of its own")
    model: dict[str, Any] = {"n": nodes, "degree": degree, "beta": beta, **zero_by_default(eta, k)}
    law = ising.planted_cut(**model)
    test = None if nishimori is None else ising.nishimori(**model, graphs=nishimori, **effort.keywords())
    graph, spins = ising.planted(**model, simple=simple, rng=effort.seed)
    cut = int(np.count_nonzero(spins[graph.edges[:, 0]] != spins[graph.edges[:, 1]]))

    description = f"planted {degree}-regular {'simple graph' if simple else 'multigraph'}, {nodes:,} vertices"
    model_line = f"{wording.model_line(beta)}, k = {law.k:,}"
    moments = {
        name: getattr(law, name) for name in ("mean", "variance", "predicted_mean", "predicted_variance")
    }
    table = {
        "bichromatic edges": ["exact law" + " of the multigraph" * simple, "Lemma 5.1"],
        "mean": [f"{law.mean:.10g}", f"{law.predicted_mean:.10g}"],
        "variance": [f"{law.variance:.10g}", f"{law.predicted_variance:.10g}"],
    }
    lines = [
        f"Graph    {description} (seed {effort.seed})",
        f"Model    {model_line}",
        f"Sample   {cut:,} of {len(graph.edges):,} edges are bichromatic",
        "",
        *table_lines(table),
        *(_nishimori_lines(test) if test else []),
    ]
    if graph_out:
        write_graph(graph, graph_out)
    summary = {**model, **beta_summary(beta), **magnetization_summary(nodes, law.k), **effort.summary()}
    summary |= {"simple": simple, "cut": cut, "cut_law": moments, "nishimori": test}
    columns = {"labels": np.arange(nodes), "spins": spins}
    title = f"{description}\n{model_line}"
    output.deliver(
        Report(lines, summary, columns, lambda plots: plots.plot_cut_law(law, cut=cut, title=title))
    )


def _nishimori_lines(test: ising.Nishimori) -> list[str]:
    rows = test.monochromatic, test.overlap
    table = {"": ["monochromatic share", "(overlap - eta^2)^2"]}
    for name in "planted", "sampled", "difference":
        table[name] = [wording.with_error(getattr(row, name)) for row in rows]
    return [
        "",
        f"Nishimori identity on {test.graphs:,} multigraphs: p = {test.p_value:.2g}",
        *table_lines(table),
    ]
