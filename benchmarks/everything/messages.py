"""The Hamming paper's messages and ansatzes."""

import networkx as nx

from benchmarks.baselines import messages as plain
from benchmarks.baselines import multisets
from benchmarks.everything.case import Case, close, given
from cavitas import hamming

_FILLED = "({}, {}), {:,} spheres"
_MULTISETS = given(_FILLED, (7, 4, 4), (15, 7, 6))

CASES = [
    Case(
        "hamming.loopy_bp",
        lambda *given: hamming.loopy_bp(*given, start="parity").entropy,
        {"NumPy": plain.loopy_entropy},
        given(_FILLED, (7, 4, 9), (17, 6, 150)),
    ),
    Case(
        "hamming.chain_bp",
        lambda *given: hamming.chain_bp(*given).entropy,
        {"Python": lambda length, distance, n: plain.extended_entropy(length, distance, nx.path_graph(n))},
        given(_FILLED, (3, 2, 3), (6, 3, 5)),
    ),
    Case(
        "hamming.extended_bp",
        lambda *given: hamming.extended_bp(*given).entropy,
        {"Python": plain.extended_entropy},
        {"(3, 2), a star of 4": (3, 2, nx.star_graph(3)), "(5, 2), a star of 5": (5, 2, nx.star_graph(4))},
    ),
    Case(
        "hamming.radial_profiles",
        lambda *given: hamming.radial_profiles(*given)[-1].g,
        {"SciPy": plain.radial_profile},
        given(_FILLED, (13, 5, 7), (66, 19, 250)),
        close(1e-5),
    ),
    Case(
        "hamming.mixtures",
        lambda *given: [step.relative_error for step in hamming.mixtures(*given, terms=2, rng=1)],
        {"SciPy": lambda *given: plain.mixture_errors(*given, terms=2)},
        given(_FILLED, (5, 2, 4), (7, 3, 7)),
        close(0.15),  # the minima are local
    ),
    Case(
        "hamming.symmetric_coefficients",
        lambda *given: list(hamming.symmetric_coefficients(*given)[-1].mass.values()),
        {"Python, floats": multisets.symmetric_masses},
        _MULTISETS,
    ),
    Case(
        "hamming.inhomogeneous_solution",
        lambda *given: hamming.inhomogeneous_solution(*given)[-1].p,
        {"Python, floats": multisets.inhomogeneous_law},
        _MULTISETS,
    ),
    Case(
        "hamming.frozen_deviations",
        lambda *given: [step.deviation for step in hamming.frozen_deviations(*given)],
        {"Python, floats": multisets.frozen_deviations},
        given(_FILLED, (7, 4, 4), (23, 11, 7)),
    ),
    Case(
        "hamming.frozen_residual",
        hamming.frozen_residual,
        {"Python, floats": multisets.frozen_residual},
        given(
            "({}, {}), after {}",
            (7, 4, (4, 4), (4, 4, 4), 4),
            (23, 11, (11, 12, 12, 14), (11, 12, 12, 13, 13), 12),
        ),
        close(1e-7),
    ),
]
