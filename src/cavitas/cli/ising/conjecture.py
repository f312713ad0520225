"""`cavitas ising cut-conjecture`."""

from typing import Annotated, Any

from cyclopts import Parameter

from cavitas import ising
from cavitas.cli.options import Seed, Threads, Whole, Wholes, seed_or_drawn, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import plus_minus, table_lines
from cavitas.ising.cuts.conjecture import DEGREES, GRAPHS, NODES

_ESTIMATES = {"max_cut": "max-cut", "min_bisection": "bisection", "total": "sum"}


def cut_conjecture(
    *,
    degree: Annotated[Wholes, shared("--degree", "One or more; by default 3 to 10.")] = None,
    nodes: Annotated[
        Wholes, shared("--nodes", f"One or more; by default {' '.join(map(str, NODES))}.")
    ] = None,
    graphs: Annotated[Whole, Parameter(help="How many of each degree and size.", group="Graph")] = GRAPHS,
    effort: Annotated[
        float, Parameter(help="A factor on the default work of each search.", group="Effort")
    ] = 1.0,
    seed: Seed = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """Zdeborova and Boettcher's conjecture: max-cut + min-bisection = the edges of a random regular graph."""
    output, seed = output or Output(), seed_or_drawn(seed)
    output.check()
    options: dict[str, Any] = {"graphs": graphs, "effort": effort, "rng": seed, "threads": threads}
    result = ising.cut_conjecture(degree or DEGREES, nodes or NODES, **options)

    columns: dict[str, Any] = {"degree": result.degree, "n": result.n}
    table = {name: list(map(str, column)) for name, column in columns.items()}
    for name, heading in _ESTIMATES.items():
        estimate = getattr(result, name)
        columns |= {name: estimate.value, f"{name}_stderr": estimate.stderr}
        table[heading] = [plus_minus(*row) for row in zip(estimate.value, estimate.stderr, strict=True)]
    columns |= {"predicted_max_cut": result.predicted_max_cut, "optimal": result.optimal}
    table["1RSB max-cut"] = [f"{value:.5f}" for value in result.predicted_max_cut]
    table["1RSB bisection"] = [f"{1 - value:.5f}" for value in result.predicted_max_cut]
    table["optimal"] = [f"{share:.0%}" for share in result.optimal]
    title = f"{graphs} random regular graphs of each degree and size, effort {effort:g} (seed {seed})"
    lines = [
        title,
        "",
        *table_lines(table),
        "",
        "Cuts are fractions of the dn/2 edges. The conjecture is that the sum tends to 1.",
        "Unless proved optimal, a max-cut may be too low and a bisection too high; errors leave that out.",
        "The 1RSB values are predictions for large n, and that of the bisection assumes the conjecture.",
    ]
    summary = {"graphs": graphs, "effort": effort, "seed": seed, "cuts": result.cuts}
    output.deliver(
        Report(lines, summary, columns, lambda plots: plots.plot_cut_conjecture(result, title=title))
    )
