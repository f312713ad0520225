"""`cavitas ising reconstruction`."""

from typing import Annotated, Any

import numpy as np

from cavitas import InputError, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import (
    TreeDegree,
    beta_summary,
)
from cavitas.cli.options import (
    Seed,
    Threads,
    Whole,
    seed_or_drawn,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines

_ETAS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)
_VERDICTS = {
    True: "Above the Kesten-Stigum line, reconstruction is proved to be solvable.",
    False: "For 0 <= beta < beta_r, reconstruction is proved to be unsolvable.",
    None: "Neither Kesten-Stigum nor beta_r decides here: see whether the distance levels off.",
}


def reconstruction(
    *,
    degree: TreeDegree,
    beta: Annotated[
        float | None, shared("--beta", "The evidence is followed there; without it, thresholds are found.")
    ] = None,
    eta: Annotated[
        list[float] | None,
        shared("--eta", "With --beta one, by default 0; otherwise by default a grid.", consume_multiple=True),
    ] = None,
    depth: Annotated[Whole | None, shared("--depth", "With --beta; by default 100.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """Reconstruction on the regular tree by population dynamics, beside the Kesten-Stigum line."""
    output, seed = output or Output(), seed_or_drawn(seed)
    output.check()
    if beta is None and depth is not None:
        raise InputError("--depth needs --beta")
    if beta is None:
        output.deliver(_threshold_report(degree, eta or list(_ETAS), seed, threads))
    elif eta and len(eta) > 1:
        raise InputError("with --beta, give one --eta")
    else:
        output.deliver(
            _evidence_report(
                degree, beta, eta[0] if eta else 0.0, 100 if depth is None else depth, seed, threads
            )
        )


def _evidence_report(
    degree: int, beta: float, eta: float, depth: int, seed: int, threads: int | None
) -> Report:
    result = ising.reconstruction(degree, beta, eta, depth=depth, rng=seed, threads=threads)
    value, stderr = result.distance.value, result.distance.stderr
    assert stderr is not None
    shown = np.unique(np.geomspace(1, result.depth[-1], 10).round().astype(int))
    table = {
        "depth": [str(level) for level in shown],
        "distance": wording.digits(value[shown], stderr[shown]),
        "stderr": wording.error_digits(stderr[shown]),
    }
    model = f"tree of degree {degree}, {wording.model_line(beta)}, eta = {eta:g}"
    lines = [f"Model    {model}", f"Method   population dynamics (seed {seed})", "", *table_lines(table), ""]
    lines += [f"(d - 1) lambda^2 = {result.kesten_stigum:.6g}. {_VERDICTS[result.solvable]}"]
    summary: dict[str, Any] = {"degree": degree, **beta_summary(beta), "eta": eta, "seed": seed}
    summary |= {"kesten_stigum": result.kesten_stigum, "solvable": result.solvable}
    columns = {"depth": result.depth, "distance": value, "stderr": stderr}
    return Report(lines, summary, columns, lambda plots: plots.plot_reconstruction(result, title=model))


def _threshold_report(degree: int, etas: list[float], seed: int, threads: int | None) -> Report:
    result = ising.reconstruction_threshold(degree, etas, rng=seed, threads=threads)
    columns = {name: getattr(result, name) for name in ("eta", "lower", "upper", "kesten_stigum")}
    headings = "eta", "beta at least", "at most", "Kesten-Stigum"
    table = {
        name: [f"{x:.4g}" for x in column] for name, column in zip(headings, columns.values(), strict=True)
    }
    model = f"tree of degree {degree}, beta_r = {result.beta_reconstruction:.6g}"
    lines = [
        f"Model    {model}; J = beta/2",
        f"Method   population dynamics (seed {seed})",
        "",
        *table_lines(table),
    ]
    lines += [
        "",
        "The threshold is proved to lie between beta_r and the line. Any narrower range is numerical.",
    ]
    summary = {"degree": degree, "seed": seed, "beta_reconstruction": result.beta_reconstruction}
    return Report(lines, summary, columns, lambda plots: plots.plot_reconstruction(result, title=model))
