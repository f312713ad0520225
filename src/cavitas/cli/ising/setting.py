"""The graph and model of a command, as its report begins; and estimates as its columns."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np

from cavitas import Estimate, Graph
from cavitas.cli.ising import wording
from cavitas.cli.ising.preflight import check_request
from cavitas.cli.options import Effort, GraphOptions, SourcedGraph, Whole, shared
from cavitas.cli.output import Output
from cavitas.cli.terminal import printable
from cavitas.ising.magnetization import eta_of
from cavitas.ising.theory.tree import RegularTree, tree_for

Eta = Annotated[float | None, shared("--eta", "It is fixed, at the nearest k; by default 0.")]
PlusSpins = Annotated[Whole | None, shared("--k")]
LandscapeTol = Annotated[
    float | None, shared("--tol", "That is the largest stderr of log Z_k; by default max(0.01, 1e-6 n).")
]
TreeDegree = Annotated[Whole, shared("--degree", "At least 3.")]


class Setting(NamedTuple):
    graph: Graph
    tree: RegularTree | None
    header: list[str]
    summary: dict[str, Any]
    title: str


def load_setting(
    file: Path | None, beta: float, field: float, source: GraphOptions | None, effort: Effort, output: Output
) -> Setting:
    source = source or GraphOptions()
    check_request(file, beta, field, source, output)
    return setting_of(source.load(file, effort.seed), beta, field, effort)


def setting_of(sourced: SourcedGraph, beta: float, field: float, effort: Effort) -> Setting:
    graph, description, graph_summary = sourced
    tree, model = tree_for(graph, beta), wording.model_line(beta, field)
    header = [
        f"Graph    {description}",
        f"Model    {model}",
        *(wording.threshold_lines(tree) if tree else []),
    ]
    summary = input_summary(graph_summary, beta, field, effort)
    summary["theory"] = wording.tree_summary(tree) if tree else None
    return Setting(graph, tree, header, summary, f"{printable(description)}\n{model}")


def input_summary(graph: dict[str, Any], beta: float, field: float, effort: Effort) -> dict[str, Any]:
    return {"graph": graph, **beta_summary(beta), "field": field, **effort.summary()}


def beta_summary(beta: Any) -> dict[str, Any]:
    """Both conventions, of a number or an array."""
    return {"beta": beta, "J": beta / 2}


def magnetization_summary(n: int, k: int | None) -> dict[str, Any]:
    """The k that was fixed, if any, and the eta that it stands for."""
    return {"k": k, "eta": None if k is None else eta_of(n, k)}


def zero_by_default(eta: float | None, k: int | None) -> dict[str, Any]:
    return {"eta": 0.0 if eta is None and k is None else eta, "k": k}


def estimate_columns(name: str, estimates: Sequence[Estimate[float] | None]) -> dict[str, np.ndarray]:
    """Values and standard errors, with NaN for those that do not exist."""
    pairs = [(each.value, each.stderr) if each else (None, None) for each in estimates]
    values, errors = np.array(pairs, float).T
    return {name: values, f"{name}_stderr": errors}
