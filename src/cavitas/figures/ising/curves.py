"""Figures 1 and 2: the free energy of the paper's example, beside one sampled graph."""

import numpy as np
from numpy.typing import NDArray

from cavitas import ising
from cavitas.figures.exhibit import Check, Exhibit, Panel, Pen, Series, Setting, measured
from cavitas.graphs import random_regular
from cavitas.plots.style import ETA_LABEL, MARK, ORANGE, PREDICTION, SKY, TRUTH

DEGREE, BETA = 10, 0.32
_ETA = np.linspace(-1, 1, 401)
_FIELDS = {0: "#08519C", 0.05: SKY, 0.1: "#9E79B8", 0.15: ORANGE, 0.2: "#B2182B"}
_STEPS = 200  # of the grid of eta on which the graph's slope is taken


def figure_1(setting: Setting) -> Exhibit:
    tree, truth = ising.RegularTree(DEGREE, BETA), _sampled(setting)
    n, shown = truth.n, slice(None, None, truth.n // 40)
    assert truth.stderr is not None
    series = [
        Series(r"prediction $f(\eta)$", _ETA, tree.free_energy(_ETA), Pen(PREDICTION)),
        measured(
            f"one graph, $n$ = {n:,}",
            truth.eta[shown],
            truth.log_z[shown] / n,
            truth.stderr[shown] / n,
            Pen(TRUTH, "o", hollow=True),
        ),
    ]
    points = (tree.eta_star, r"\eta_*"), (tree.eta_spinodal, r"\eta_s")
    marks = [(side * eta, f"${sign}{name}$") for eta, name in points for side, sign in ((1, ""), (-1, "-"))]
    eta, slope = _slope(truth)
    peak, steepest = abs(truth.eta[truth.log_z.argmax()]), eta[np.where(eta > 0, slope, 0).argmax()]
    valley = truth.eta[np.where(np.abs(truth.eta) < peak, truth.log_z, np.inf).argmin()]
    return Exhibit(
        "Figure 1: the free energy at each magnetization",
        f"The closed form (11) at d = {DEGREE} and β = {BETA}, between the uniqueness and the reconstruction "
        f"threshold. Beside it is the sampled landscape of one graph of {n:,} vertices.",
        [Panel(ETA_LABEL, r"free energy, $\log Z_k\,/\,n$", series, marks=marks)],
        [
            _near("The maxima lie at |η| = η*", tree.eta_star, peak, 0.02),
            _near("Between them is a local minimum, at η", 0, abs(valley), 0.02),
            _near("The inflection points lie at |η| = η_s", tree.eta_spinodal, steepest, 0.05),
        ],
    )


def figure_2(setting: Setting) -> Exhibit:
    tree, truth = ising.RegularTree(DEGREE, BETA), _sampled(setting)
    curves = [
        Series(f"$h = {field:g}$", _ETA, tree.free_energy(_ETA) + field * _ETA, Pen(colour))
        for field, colour in _FIELDS.items()
    ]
    points = [point for field in _FIELDS for point in tree.fixed_points(field)]
    for stable, label in (True, "stable fixed points of BP"), (False, "unstable fixed points"):
        x, y = np.transpose([(point.eta, point.free_energy) for point in points if point.stable == stable])
        curves.append(Series(label, x, y, Pen(MARK, "o", hollow=not stable)))

    eta, slope = _slope(truth)
    inner, shown = _ETA[np.abs(_ETA) <= 0.95], (np.abs(eta) <= 0.95) & (np.arange(len(eta)) % 5 == 2)
    fields = [
        Series(
            r"prediction $h_\eta = -\partial f\,/\,\partial \eta$", inner, tree.field(inner), Pen(PREDICTION)
        ),
        measured(
            f"from the slope on one graph, $n$ = {truth.n:,}",
            eta[shown],
            -slope[shown],
            _slope_errors(truth)[shown],
            Pen(TRUTH, "o", hollow=True),
        ),
    ]
    miss = np.abs(slope + tree.field(eta))[shown].max()
    return Exhibit(
        "Figure 2: the free energy in a field",
        "(a) The same model in fields h from 0 to 0.2. The stationary points are the fixed points (6) of "
        "belief propagation. (b) The field that makes each η stationary, and the same from a graph of "
        f"{truth.n:,} vertices, as minus the slope of log Z_k / n.",
        [Panel(ETA_LABEL, r"$f(\eta) + \eta h$", curves), Panel(ETA_LABEL, "field $h$", fields)],
        [
            Check(
                "Each η is a stationary point in exactly one field, h_η.",
                f"The graph's field is within {miss:.2g} of h_η at every point shown.",
                "within 0.02",
                bool(miss < 0.02),
            ),
            _near(
                "The second maximum disappears at the field h_c",
                tree.field_critical,
                slope[eta > 0].max(),
                0.01,
            ),
        ],
    )


def _sampled(setting: Setting) -> ising.Landscape:
    graph = random_regular(1000 if setting.quick else 10_000, DEGREE, rng=setting.rng)
    return ising.landscape(graph, BETA, **setting.effort)


def _slope(truth: ising.Landscape) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Midpoints in eta, and the slope of log Z_k / n at each."""
    stride = truth.n // _STEPS
    return truth.eta[:-1:stride] + 1 / _STEPS, np.diff(truth.log_z[::stride]) / (2 * stride)


def _slope_errors(truth: ising.Landscape) -> NDArray[np.float64]:
    stride = truth.n // _STEPS
    steps = [truth.difference(k + stride, k) for k in range(0, truth.n, stride)]
    return np.array([step.stderr for step in steps]) / (2 * stride)


def _near(claim: str, expected: float, found: float, tolerance: float) -> Check:
    return Check(
        f"{claim} = {expected:.4g}.",
        f"On the graph, at {found:.3g}.",
        f"within {tolerance:g}",
        bool(abs(found - expected) < tolerance),
    )
