"""The report of `cavitas ising landscape --compare`."""

from typing import Any

import numpy as np

from cavitas import ising
from cavitas.cli.ising import wording
from cavitas.cli.output import Report
from cavitas.cli.terminal import table_lines


def comparison_report(
    result: ising.Comparison, header: list[str], summary: dict[str, Any], title: str, replicates: bool
) -> Report:
    truth, bethe, loop = result.truth, result.bethe, result.loop
    predictions = {"bethe": bethe, "loop": loop}
    method = (
        wording.method_lines(truth, summary["seed"])
        if truth
        else [f"Method   no truth (seed {summary['seed']}): {result.failure}"]
    )
    lines = [
        *header,
        *method,
        "",
        *_table(truth, predictions),
        "",
        *([f"Over all k: log Z = {wording.with_error(truth.log_partition())}"] if truth else []),
        *(
            _verdict(truth, prediction)
            for prediction in predictions.values()
            if truth and prediction.valid.any()
        ),
        *(f"{name} has {each.describe_gaps()}" for name, each in predictions.items() if each.caveat),
        "bethe and loop are predictions, and have no error bars.",
    ]
    summary = {
        **summary,
        "method": truth and truth.method,
        "failure": result.failure,
        "sampling": truth and truth.sampling,
        "log_partition": truth and truth.log_partition(),
        "caveats": {name: each.caveat for name, each in predictions.items()},
        **({"replicates": truth and truth.replicates} if replicates else {}),
    }
    nothing = np.full(bethe.n + 1, np.nan)
    columns = {
        "k": bethe.k,
        "eta": bethe.eta,
        "log_z": truth.log_z if truth else nothing,
        "stderr": truth.stderr if truth else nothing,
        **{name: each.log_z for name, each in predictions.items()},
    }
    return Report(lines, summary, columns, lambda plots: plots.plot_comparison(result, title=title))


def _verdict(truth: ising.Landscape, prediction: ising.Landscape) -> str:
    errors = np.abs(prediction.log_z - truth.log_z)
    k = int(np.nanargmax(errors))
    noise = (
        f", where the stderr is {truth.stderr[k]:.2g}" if truth.stderr is not None and truth.stderr[k] else ""
    )
    return f"{prediction.method} is off by at most {errors[k]:.2g}, at k = {k}{noise}"


def _table(truth: ising.Landscape | None, predictions: dict[str, ising.Landscape]) -> list[str]:
    k, columns = wording.landscape_columns(truth or predictions["bethe"])
    if truth is None:
        columns = {name: columns[name] for name in ("k", "eta")}
    columns |= {name: wording.digits(each.log_z[k], 1e-3) for name, each in predictions.items()}
    if truth and truth.stderr is not None:
        resolution = np.maximum(truth.stderr[k], 1e-3)
        for name, each in predictions.items():
            columns[f"{name} - truth"] = wording.digits(each.log_z[k] - truth.log_z[k], resolution)
    return table_lines(columns)
