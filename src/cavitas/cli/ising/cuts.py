"""`cavitas ising max-cut` and `cavitas ising min-bisection`."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from cavitas import ising
from cavitas.cli.options import Effort, GraphFile, GraphOptions
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import printable
from cavitas.ising.cuts.api import check_cut_size, checked_seconds
from cavitas.ising.theory.ground_states import MAX_DEGREE

_NAMES = {"max_cut": "Maximum cut", "min_bisection": "Minimum bisection"}
_SHOWN_LABELS, _LABEL_WIDTH = 12, 24


def max_cut(
    file: GraphFile = None,
    /,
    *,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Two sides with the most weight between them. Ctrl-C gives the best so far."""
    _cut("max_cut", file, source or GraphOptions(), effort or Effort(), output or Output())


def min_bisection(
    file: GraphFile = None,
    /,
    *,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Two equal sides with the least weight between them. Ctrl-C gives the best so far."""
    _cut("min_bisection", file, source or GraphOptions(), effort or Effort(), output or Output())


def _cut(
    function: str,
    file: Path | None,
    source: GraphOptions,
    effort: Effort,
    output: Output,
) -> None:
    output.check(file)
    checked_seconds(effort.seconds)
    check_cut_size(source.nodes or 0, (source.nodes or 0) * (source.degree or 0) // 2)
    graph, description, graph_summary = source.load(file, effort.seed)
    name, result = _NAMES[function], getattr(ising, function)(graph, **effort.keywords())

    answer = f"{result.cut:.15g}: {result.standing}"
    budget = "default effort" if effort.seconds is None else f"a budget of {effort.seconds:g} s"
    lines = [
        f"Graph    {description}",
        f"Search   {name.lower()}, {budget} (seed {effort.seed})",
        f"Cut      {answer}",
    ]
    if len(graph.edges) and not graph.is_weighted:
        share = result.cut / len(graph.edges)
        lines.append(f"         {share:.6g} of the edges, {result.cut / graph.n:.6g} for each vertex")
    if file is None and 3 <= (source.degree or 0) <= MAX_DEGREE:
        limit = getattr(ising.one_step_cuts(source.degree or 0), function)
        lines.append(f"         {limit:.6g} of the edges is the 1RSB prediction for large graphs")
    for sign, size in zip((1, -1), result.sizes, strict=True):
        shown = [graph.labels[vertex] for vertex in (result.spins == sign).nonzero()[0][:_SHOWN_LABELS]]
        lines.append(f"Side {sign:+}  {_listing(shown, size)}")
    if max(result.sizes) > _SHOWN_LABELS and not output.out:
        lines.append("--out writes the side of every vertex")

    summary = {"graph": graph_summary, **effort.summary()}
    summary |= {key: getattr(result, key) for key in ("cut", "optimal", "interrupted", "sizes")}
    title = f"{printable(description)}\n{name} of {answer}"
    columns = {"labels": result.labels, "spins": result.spins}
    output.deliver(Report(lines, summary, columns, lambda plots: plots.plot_cut(graph, result, title=title)))
    if result.interrupted:
        raise KeyboardInterrupt


def _listing(shown: Sequence[Hashable], size: int) -> str:
    names = [str(label)[:_LABEL_WIDTH] for label in shown] + ["..."] * (size > len(shown))
    return f"{size:,} {'vertex' if size == 1 else 'vertices'}{': ' * bool(size)}{', '.join(names)}"
