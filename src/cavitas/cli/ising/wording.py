"""How every Ising command describes its model, its results and the theory's standing."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas.cli.terminal import plus_minus
from cavitas.estimate import Estimate, earned_digits
from cavitas.ising import Landscape, RegularTree
from cavitas.ising.magnetization import nearest_k


def model_line(beta: float, field: float = 0.0) -> str:
    return f"beta = {beta:g} (J = beta/2 = {beta / 2:g})" + (f", field h = {field:g}" if field else "")


def with_error(estimate: Estimate[float]) -> str:
    return plus_minus(estimate.value, estimate.stderr)


def digits(values: NDArray[np.float64], errors: ArrayLike) -> list[str]:
    """To the digits that the errors earn, or one error for all; a dash where there is no value."""
    rows = zip(values, np.broadcast_to(errors, values.shape), strict=True)
    return ["-" if np.isnan(value) else earned_digits(value, error)[0] for value, error in rows]


def error_digits(errors: NDArray[np.float64]) -> list[str]:
    return [earned_digits(0.0, error)[1] for error in errors]


def from_log(log_value: float) -> str:
    """To three digits, also beyond the range of a float."""
    if abs(log_value) < 700:
        return f"{math.exp(log_value):.3g}"
    exponent, rest = divmod(log_value / math.log(10), 1)
    return f"{10**rest:.3g}e{exponent:+.0f}"


def landscape_columns(result: Landscape) -> tuple[NDArray[np.int64], dict[str, list[str]]]:
    """The values of k that a table shows, and its first columns."""
    k = np.unique(nearest_k(result.n, np.linspace(-1, 1, 11)))
    columns = {"k": [str(count) for count in k], "eta": [f"{value:.3f}" for value in result.eta[k]]}
    if result.stderr is None:
        return k, columns | {"log Z_k": digits(result.log_z[k], 1e-3)}
    return k, columns | {
        "log Z_k": digits(result.log_z[k], result.stderr[k]),
        "stderr": error_digits(result.stderr[k]),
    }


def method_lines(result: Landscape, seed: int) -> list[str]:
    if result.stderr is None:
        return [f"Method   {result.method}: a prediction, with no error bars (seed {seed})"]
    if result.sampling is None or result.replicates is None:
        return [f"Method   exact (seed {seed})"]
    run = result.sampling
    tempering = f", tempered over {run.temperatures} temperatures" if run.temperatures > 1 else ""
    return [
        f"Method   sampled (seed {seed}), largest stderr {result.stderr.max():.2g}{tempering}",
        f"         {len(result.replicates)} chains at each of {len(run.k)} values of k, "
        f"{run.sweeps:,} sweeps after {run.burn_in:,} of burn-in",
    ]


def threshold_lines(tree: RegularTree) -> list[str]:
    beta = f"beta = {tree.beta:g}"
    critical = f"beta_c = {tree.beta_uniqueness:.6g} (uniqueness)"
    reconstruction = f"beta_r = {tree.beta_reconstruction:.6g} (reconstruction)"
    if tree.beta <= tree.beta_uniqueness:
        order = f"{beta} {'=' if tree.beta == tree.beta_uniqueness else '<'} {critical} < {reconstruction}"
    elif tree.limit_is_proved:
        order = f"{critical} < {beta} < {reconstruction}"
    else:
        order = (
            f"{critical} < {reconstruction} {'=' if tree.beta == tree.beta_reconstruction else '<'} {beta}"
        )
    points = f"eta* = {tree.eta_star:.6g}, " + (
        f"spinodals at +-{tree.eta_spinodal:.6g}, critical field h_c = {tree.field_critical:.6g}"
        if tree.eta_spinodal
        else "no spinodals"
    )
    return [f"Theory   degree {tree.degree}: {order}", f"         {points}"]


def standing_lines(tree: RegularTree) -> list[str]:
    """What is proved about f at this beta."""
    if tree.limit_is_proved:
        return [
            "f(eta) is a prediction for any one graph. As 0 <= beta < beta_r, it is proved to be",
            "the limit of log Z_k / n over random regular graphs of growing size.",
        ]
    return [
        "f(eta) is a prediction: the annealed value. It is proved to be the limit of log Z_k / n over",
        "random regular graphs only for 0 <= beta < beta_r, and this beta is outside that range.",
    ]


def tree_summary(tree: RegularTree) -> dict[str, Any]:
    names = (
        "degree",
        "beta_uniqueness",
        "beta_reconstruction",
        "limit_is_proved",
        "eta_star",
        "eta_spinodal",
        "field_critical",
    )
    return {name: getattr(tree, name) for name in names}
