"""The reports of `cavitas ising mixing` on the projection chain."""

from typing import Any

import numpy as np

from cavitas import Estimate, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import Setting, beta_summary
from cavitas.cli.output import Report
from cavitas.cli.terminal import table_lines

_HEADINGS = {
    "log_gap_plus": "gap, plus phase",
    "log_gap_both": "gap, both phases",
    "log_ordering_steps": "steps from eta = 0 up to the phase",
    "log_escape_steps": "steps from all plus down to eta = 0",
}
_NOTE = "Times are mean steps of the projection chain, not of Glauber dynamics."


def measured_report(landscape: ising.Landscape, setting: Setting, field: float, seed: int) -> Report:
    tree = None if field else setting.tree
    phase = _phase(landscape.log_z)
    chain, figures = _solve(landscape, None, phase)
    predicted, expected = _solve(tree, landscape.n, phase) if tree else (None, None)
    table = _figure_table(figures)
    drift, shown = chain.drift, np.unique(np.linspace(landscape.n // 2, landscape.n - 1, 11).astype(int))
    assert drift.stderr is not None
    columns = {"i": chain.states, "eta": chain.eta, "drift": drift.value, "stderr": drift.stderr}
    drifts = {
        "i": [str(i) for i in shown],
        "eta": [f"{eta:.3f}" for eta in chain.eta[shown]],
        "drift": wording.digits(drift.value[shown], np.maximum(drift.stderr[shown], 1e-8)),
        "stderr": wording.error_digits(drift.stderr[shown]),
    }
    if predicted and expected:
        table["predicted from F"] = _values(expected)
        columns["predicted_drift"] = predicted.drift.value
        drifts["predicted from F"] = [f"{value:z.6f}" for value in predicted.drift.value[shown]]
    lines = [*setting.header, *wording.method_lines(landscape, seed), "", *table_lines(table), ""]
    lines += [*table_lines(drifts), "", f"The phase is at i = {phase:,}. {_NOTE}"]
    summary = {**setting.summary, "method": chain.method, "phase": phase, **figures, "predicted": expected}
    return Report(
        lines,
        summary,
        columns,
        lambda plots: plots.plot_drift(chain, predicted=predicted, title=setting.title),
    )


def predicted_report(tree: ising.RegularTree, n: int) -> Report:
    phase = min(n - 1, max((n + 1) // 2 + 1, round(n * (1 + tree.eta_star) / 2)))
    chain, figures = _solve(tree, n, phase)
    model = wording.model_line(tree.beta)
    lines = [
        f"Model    {model}",
        *wording.threshold_lines(tree),
        f"Method   tree: a prediction from F for {n:,} vertices, with no error bars",
        "",
        *table_lines(_figure_table(figures)),
        "",
        f"The phase is at i = {phase:,}. {_NOTE}",
    ]
    summary = {"n": n, "degree": tree.degree, **beta_summary(tree.beta), "theory": wording.tree_summary(tree)}
    summary |= {"method": "tree", "phase": phase, **figures}
    columns = {"i": chain.states, "eta": chain.eta, "drift": chain.drift.value}
    title = f"{n:,} vertices of degree {tree.degree}, {model}"
    return Report(lines, summary, columns, lambda plots: plots.plot_drift(chain, title=title))


def _phase(log_z: np.ndarray) -> int:
    """The likeliest state of the plus phase, other than its lowest."""
    above = len(log_z) // 2 + 1
    return min(above + int(np.argmax(log_z[min(above, len(log_z) - 1) :])), len(log_z) - 2)


def _solve(
    source: Any, n: int | None, phase: int
) -> tuple[ising.ProjectionChain, dict[str, Estimate[float]]]:
    plus, both = (ising.projection_chain(source, n, phases=phases) for phases in ("plus", "both"))
    times = plus.log_hitting_time(plus.first, phase), plus.log_hitting_time(plus.n - 1, plus.first)
    return both, dict(zip(_HEADINGS, (plus.log_gap, both.log_gap, *times), strict=True))


def _figure_table(figures: dict[str, Estimate[float]]) -> dict[str, list[str]]:
    logs = [wording.with_error(each) if each.stderr else f"{each.value:.9g}" for each in figures.values()]
    return {"": list(_HEADINGS.values()), "natural log": logs, "value": _values(figures)}


def _values(figures: dict[str, Estimate[float]]) -> list[str]:
    return [wording.from_log(each.value) for each in figures.values()]
