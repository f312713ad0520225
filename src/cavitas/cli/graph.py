"""`cavitas graph`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from cyclopts import Parameter

from cavitas import Graph, InputError, checks, write_graph
from cavitas.cli.options import (
    AsJson,
    FileFormat,
    Flag,
    GraphFile,
    GraphIndex,
    GraphOptions,
    SourcedGraph,
    Whole,
    seed_or_drawn,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.graphs.ensembles import ENSEMBLES
from cavitas.graphs.files.writing import written_format
from cavitas.saving import check_writable

Ensemble = Literal["regular", "configuration", "erdos-renyi"]
_LAWS = {"configuration": "configuration model of degree", "erdos-renyi": "Erdos-Renyi of mean degree"}


def graph(
    file: GraphFile = None,
    /,
    *,
    format: FileFormat = None,
    index: GraphIndex = None,
    nodes: Annotated[Whole | None, shared("--nodes", "Without a FILE, of a random graph.")] = None,
    degree: Annotated[float | None, shared("--degree", "For erdos-renyi, the mean.")] = None,
    ensemble: Annotated[Ensemble, Parameter(help="The law of a random graph.", group="Graph")] = "regular",
    seed: Annotated[Whole | None, shared("--seed", name=["--seed", "--graph-seed"])] = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, shared("--out", "That is the graph; .gz compresses it.")] = None,
    to: Annotated[
        str | None, Parameter(help="The format of --out; by default its suffix tells.", group="Output")
    ] = None,
    renumber: Annotated[Flag, Parameter(help="Drop the labels when writing.", group="Output")] = False,
) -> None:
    """Describe a graph from a file or a random ensemble, and write it in any format."""
    if out:
        check_writable("--out", out, file)
        to = written_format(out, to)
    elif to or renumber:
        raise InputError("--to and --renumber need --out")
    seed = seed_or_drawn(seed)
    if ensemble == "regular":
        whole = None if degree is None else checks.integer("the degree of a regular graph", degree, 0)
        sourced = GraphOptions(nodes=nodes, degree=whole, format=format, index=index).load(file, seed)
    elif (file, format, index) == (None, None, None) and nodes is not None and degree is not None:
        sourced = _drawn(ensemble, nodes, degree, seed)
    else:
        raise InputError("--ensemble needs --nodes and --degree, and no FILE")
    facts = _facts(sourced.graph)
    lines = [f"Graph       {sourced.description}", *_lines(sourced.graph, facts)]
    if out:
        write_graph(sourced.graph, out, to, renumber=renumber)
        lines.append(f"Written     {out}, as {to}")
    summary = {**sourced.summary, **facts, **({"out": str(out), "format": to} if out else {})}
    Output(as_json=as_json).deliver(Report(lines, summary, {}, draw=lambda _: None))


def _drawn(ensemble: Ensemble, nodes: int, degree: float, seed: int) -> SourcedGraph:
    graph = ENSEMBLES[ensemble](nodes, degree, rng=seed)
    summary = {"ensemble": ensemble, "degree": degree if degree % 1 else int(degree), "seed": seed}
    return SourcedGraph.of(graph, f"{_LAWS[ensemble]} {degree:g} (seed {seed})", summary)


def _facts(graph: Graph) -> dict[str, Any]:
    from scipy.sparse import coo_array, csgraph

    adjacency = coo_array((np.ones(len(graph.edges), bool), graph.edges.T), shape=(graph.n, graph.n))
    sizes = np.bincount(csgraph.connected_components(adjacency, directed=False)[1])
    degrees = graph.degrees
    return {
        "degrees": _spread(degrees),
        "weights": _spread(graph.weights) if len(graph.edges) else None,
        "loops": graph.loops,
        "parallel_edges": graph.parallel_edges,
        "isolated_vertices": int(np.count_nonzero(degrees == 0)),
        "components": len(sizes),
        "largest_component": int(sizes.max()),
        "independent_cycles": len(graph.edges) - graph.n + len(sizes),
    }


def _spread(values: np.ndarray) -> dict[str, float]:
    scale = 2.0**64  # exact, and keeps a sum of huge weights finite
    return {"min": values.min().item(), "mean": (values / scale).mean() * scale, "max": values.max().item()}


def _lines(graph: Graph, facts: dict[str, Any]) -> list[str]:
    def spread(name: str) -> str:
        least, mean, most = facts[name].values() if facts[name] else (1, 1, 1)
        return f"all {least:,.10g}" if least == most else f"{least:,.10g} to {most:,.10g}, mean {mean:.6g}"

    labels = [f"{label!r:.30}" for label in graph.labels[:4]]
    if graph.n > 4:
        labels[3:] = ["...", f"{graph.labels[-1]!r:.30}"]
    return [
        f"Labels      {', '.join(labels)}",
        f"Degrees     {spread('degrees')}",
        f"Weights     {spread('weights')}",
        f"Loops       {facts['loops']:,}",
        f"Parallel    {facts['parallel_edges']:,}",
        f"Isolated    {facts['isolated_vertices']:,}",
        f"Components  {facts['components']:,}, the largest of size {facts['largest_component']:,}",
        f"Cycles      {facts['independent_cycles']:,} independent",
    ]
