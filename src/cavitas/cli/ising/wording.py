"""How every Ising command describes its model and the theory's standing."""

from typing import Any

from cavitas.ising import RegularTree


def model_line(beta: float, field: float = 0.0) -> str:
    return f"beta = {beta:g} (J = beta/2 = {beta / 2:g})" + (f", field h = {field:g}" if field else "")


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
