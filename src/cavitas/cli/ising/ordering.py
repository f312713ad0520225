"""`cavitas ising phase-ordering`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from cavitas import InputError, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.preflight import check_request
from cavitas.cli.ising.setting import beta_summary, estimate_columns
from cavitas.cli.options import (
    Beta,
    FileFormat,
    GraphIndex,
    GraphOptions,
    GraphSeed,
    Seed,
    Threads,
    Whole,
    Wholes,
    seed_or_drawn,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import printable, table_lines


def phase_ordering(
    files: Annotated[list[Path] | None, Parameter(name="FILES", help="Graph files, perhaps gzipped.")] = None,
    /,
    *,
    beta: Beta,
    nodes: Annotated[
        Wholes, shared("--nodes", "Without FILES, of one or more random regular graphs.")
    ] = None,
    degree: Annotated[Whole | None, shared("--degree")] = None,
    graph_seed: GraphSeed = None,
    format: FileFormat = None,
    index: GraphIndex = None,
    threshold: Annotated[
        float | None, Parameter(help="The |eta| at which a phase begins; by default 0.9 of its prediction.")
    ] = None,
    replicas: Annotated[Whole, shared("--replicas", "Each graph and start has so many.")] = 512,
    sweeps: Annotated[
        Whole | None, shared("--sweeps", "That is the longest wait; by default a few seconds' worth.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """Glauber dynamics: the time to order from a uniform start, against the time to escape from all plus."""
    output, seed = output or Output(), seed_or_drawn(seed)
    if bool(files) == bool(nodes):
        raise InputError("give either graph FILES, or both --nodes and --degree")
    common = GraphOptions(degree=degree, graph_seed=graph_seed, format=format, index=index)
    sources: list[tuple[Path | None, GraphOptions]] = [
        *((file, common) for file in files or ()),
        *((None, replace(common, nodes=n)) for n in nodes or ()),
    ]
    for file, source in sources:
        check_request(file, beta, 0.0, source, output)
    options: dict[str, Any] = {
        "threshold": threshold,
        "replicas": replicas,
        "sweeps": sweeps,
        "threads": threads,
    }
    graphs = [source.load(file, seed) for file, source in sources]
    results = [ising.phase_ordering(each.graph, beta, rng=seed, **options) for each in graphs]

    predicted = np.array([result.log_predicted_escape for result in results], float)
    table = {
        "n": [f"{result.n:,}" for result in results],
        "threshold": [f"{result.threshold:.3f}" for result in results],
        "ordering": [_cell(result.ordering) for result in results],
        "escape": [_cell(result.escape) for result in results],
        "predicted escape": ["-" if np.isnan(value) else wording.from_log(value) for value in predicted],
    }
    model = wording.model_line(beta)
    lines = [
        *(f"Graph    {each.description}" for each in graphs),
        f"Model    {model}",
        f"Method   Glauber dynamics at random sites, {replicas:,} replicas for each start (seed {seed})",
        "",
        *table_lines(table),
        "",
        "Median sweeps from uniform spins to |eta| >= threshold, and from all plus to eta <= -threshold.",
    ]
    summary = {
        "graph": [each.summary for each in graphs],
        **beta_summary(beta),
        "seed": seed,
        "replicas": replicas,
    }
    columns = {name: np.array([getattr(result, name) for result in results]) for name in ("n", "threshold")}
    for name in "ordering", "escape":
        passages = [getattr(result, name) for result in results]
        columns |= estimate_columns(name, [passage.median for passage in passages])
        columns[f"{name}_sweeps"] = np.array([passage.sweeps for passage in passages])
        columns[f"{name}_arrived"] = np.array([passage.arrived for passage in passages])
    columns["log_predicted_escape"] = predicted
    title = printable(", ".join(file.name for file in files) if files else f"Random {degree}-regular graphs")
    output.deliver(
        Report(
            lines,
            summary,
            columns,
            lambda plots: plots.plot_phase_ordering(results, title=f"{title}\n{model}"),
        )
    )


def _cell(passage: ising.Passage) -> str:
    if passage.median:
        return wording.with_error(passage.median)
    return f"only {passage.arrived:.0%} by {passage.sweeps:,}"
