"""`cavitas ising local`."""

from typing import Annotated

import numpy as np

from cavitas import checks, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import (
    Eta,
    PlusSpins,
    estimate_columns,
    load_setting,
    magnetization_summary,
    zero_by_default,
)
from cavitas.cli.options import (
    Beta,
    Effort,
    GraphFile,
    GraphOptions,
    Whole,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.ising.local.samples import tree_of


def local(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    eta: Eta = None,
    k: PlusSpins = None,
    depth: Annotated[Whole, shared("--depth", "Balls of each radius up to it are compared.")] = 1,
    replicas: Annotated[Whole, shared("--replicas", "Each gives one sample; at least 4.")] = 512,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Samples at fixed magnetization beside the tree measure: neighbourhoods, and the edge overlap."""
    effort, output = effort or Effort(), output or Output()
    depths = range(1, checks.integer("--depth", depth, 1, 30) + 1)
    replicas = checks.integer("--replicas", replicas, 4)
    graph, _, header, summary, title = load_setting(file, beta, 0.0, source, effort, output)
    tree_of(graph, beta)  # refuses an irregular graph before it is sampled
    samples = ising.sample(
        graph, beta, dynamics="kawasaki", replicas=replicas, **zero_by_default(eta, k), **effort.keywords()
    )
    found = [ising.neighbourhoods(graph, samples, beta, depth=radius) for radius in depths]
    overlap = ising.edge_overlap(graph, samples, beta)

    table = {
        "depth": [str(radius) for radius in depths],
        "balls that are trees": [f"{each.tree_like:.1%}" for each in found],
        "patterns seen": [f"{len(each.observed):,}" for each in found],
        "distance at least": [wording.with_error(each.lower) for each in found if each.lower],
        "at most": [wording.with_error(each.upper) for each in found],
    }
    lines = [
        *header,
        f"Method   {replicas:,} Kawasaki samples at k = {samples.k:,} (seed {effort.seed})",
        "",
        *table_lines(table),
        "",
        "The distance from the tree measure is in total variation. Sampling noise parts its two ends.",
        f"Edge overlap of two replicas: {wording.with_error(overlap.distance)} from the product law.",
    ]
    summary |= {**magnetization_summary(graph.n, samples.k), "replicas": replicas, "edge_overlap": overlap}
    columns = {"depth": np.array(depths), "tree_like": np.array([each.tree_like for each in found])}
    columns |= estimate_columns("lower", [each.lower for each in found])
    columns |= estimate_columns("upper", [each.upper for each in found])
    output.deliver(
        Report(
            lines, summary, columns, lambda plots: plots.plot_local_structure(found[-1], overlap, title=title)
        )
    )
