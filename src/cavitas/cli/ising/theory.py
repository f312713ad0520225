"""`cavitas ising theory`."""

from typing import Annotated, Any

import numpy as np

from cavitas import checks, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import TreeDegree, beta_summary
from cavitas.cli.options import Beta, Whole, shared
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.ising.magnetization import eta_of, nearest_k

# The methods of RegularTree that become columns; those with a heading are also printed.
_CURVES = {
    "free_energy": "f",
    "rate": "I",
    "field": "h",
    "monochromatic": "rho",
    "log_ratio": "log F",
    "second_eigenvalue": "lambda",
    "bichromatic": None,
    "odds": None,
    "edge_field": None,
    "energy": None,
    "free_energy_curvature": None,
    "beta_kesten_stigum": None,
}


def theory(
    *,
    degree: TreeDegree,
    beta: Beta,
    eta: Annotated[
        list[float] | None,
        shared("--eta", "One or more; by default a grid from -1 to 1.", consume_multiple=True),
    ] = None,
    field: Annotated[float, shared("--field", "Its fixed points are listed.")] = 0.0,
    nodes: Annotated[
        Whole | None,
        shared("--nodes", "It adds the exact log E[Z_k] of the configuration model."),
    ] = None,
    output: Output | None = None,
) -> None:
    """The closed forms for random regular graphs: f(eta), thresholds and fixed points."""
    output = output or Output()
    output.check()
    tree = ising.RegularTree(degree, beta)
    columns: dict[str, Any] = {"eta": np.array(eta) if eta else np.arange(-100, 101) / 100}
    headings = {"eta": "eta"} | {name: heading for name, heading in _CURVES.items() if heading}
    if nodes is not None:
        k = nearest_k(checks.integer("--nodes", nodes, 1, 10**15), columns["eta"])
        columns = {"eta": eta_of(nodes, k), "k": k, "annealed_log_z": tree.annealed_log_z(nodes, k)}
        headings |= {"k": "k", "annealed_log_z": "log E[Z_k]"}
    columns |= {name: getattr(tree, name)(columns["eta"]) for name in _CURVES}
    points = tree.fixed_points(field)

    shown = slice(None) if eta else slice(100, None, 10)
    model = wording.model_line(beta)
    lines = [
        f"Model    {model}",
        *wording.threshold_lines(tree),
        "",
        *table_lines({heading: list(map(_cell, columns[name][shown])) for name, heading in headings.items()}),
        "",
        f"Fixed points of belief propagation at h = {field:g}",
        *table_lines(
            {
                "eta": [_cell(point.eta) for point in points],
                "log R": [_cell(point.log_odds) for point in points],
                "f + h eta": [_cell(point.free_energy) for point in points],
                "slope": [_cell(point.slope) for point in points],
                "iteration": ["stable" if point.stable else "unstable" for point in points],
            }
        ),
        "",
        *wording.standing_lines(tree),
    ]
    summary = {
        **beta_summary(beta),
        **wording.tree_summary(tree),
        "n": nodes,
        "fixed_points_field": field,
        "fixed_points": points,
        "broadcast_matrix": tree.broadcast_matrix(columns["eta"]),
    }
    title = f"Regular tree of degree {degree}, {model}"
    output.deliver(
        Report(lines, summary, columns, lambda plots: plots.plot_tree(tree, field=field, title=title))
    )


def _cell(value: float) -> str:
    return str(value) if isinstance(value, np.integer) else f"{value:z.8g}"
