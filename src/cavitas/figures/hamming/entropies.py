"""The exact chain entropy, and the naive chain beside Bethe's entropy and the truth."""

import math

import numpy as np

from cavitas import hamming
from cavitas.figures.exhibit import Check, Exhibit, Panel, Pen, Series, Setting, measured
from cavitas.figures.hamming.geometry import COLOURS, MARKERS
from cavitas.plots.style import MARK, PREDICTION, SECOND_PREDICTION, TRUTH

_SMALL_SPACES = (5, 3), (6, 4), (4, 2), (6, 3)  # the last takes a quarter of a minute
_ROUNDING = 1e-10
_SPHERES, _ENTROPY = "spheres $N$", r"entropy $\ln Z$"


def exact_chain(setting: Setting) -> Exhibit:
    series, misses, beyond = [], [], []
    spaces = _SMALL_SPACES[: -1 if setting.quick else None]
    for space, colour, marker in zip(spaces, COLOURS, MARKERS, strict=False):
        counted = hamming.entropy_curve(*space, method="exact")
        sizes = counted.spheres[1:]
        solved = [hamming.chain_bp(*space, size).entropy for size in sizes]
        misses.append(np.abs(solved - counted.value[1:]).max())
        beyond.append(hamming.chain_bp(*space, sizes[-1] + 1).entropy)
        series += [
            Series(f"${space}$, counted", sizes, counted.value[1:], Pen(colour), "exact"),
            Series(f"${space}$, by messages", sizes, solved, Pen(colour, marker, hollow=True), "exact"),
        ]
    return Exhibit(
        "The chain equations give the exact entropy",
        "The extended equations (27) to (34), solved with no ansatz, beside a count of all codes that "
        "shares nothing with them. Each curve ends at the largest packing. The constraint of the chain is "
        "corrected: as printed, it gives wrong counts.",
        [Panel(_SPHERES, _ENTROPY, series)],
        [
            Check(
                "The entropy (32) equals ln Z.",
                f"The largest difference, over every N in {len(spaces)} spaces, is {max(misses):.1g}.",
                f"below {_ROUNDING:g}",
                bool(max(misses) < _ROUNDING),
            ),
            Check(
                "One sphere more than the largest packing does not fit.",
                f"The largest entropy that the messages give there is {max(beyond):g}.",
                "−∞ in every space",
                max(beyond) == -math.inf,
            ),
        ],
    )


def naive_chain(setting: Setting) -> Exhibit:
    sampled = (12, 5, 12) if setting.quick else (16, 5, None)
    comparisons = {
        (7, 3): hamming.compare_entropies(7, 3),
        sampled[:2]: hamming.compare_entropies(*sampled, tol=0.1, **setting.effort),
    }
    panels = [
        Panel(_SPHERES, _ENTROPY, _curves(each), title=f"$(n, d) = {space}$")
        for space, each in comparisons.items()
    ]
    lengths = range(10, 71, 10)
    gaps = [_relative_gap(length, length // 5) for length in lengths]
    gap = Series(r"at Bethe's $N_\mathrm{max}$", lengths, gaps, Pen(MARK, "o-"))
    panels.append(
        Panel(
            "length $n$",
            r"$|\mathrm{chain} - \mathrm{Bethe}|\ /\ (N n \ln 2)$",
            [gap],
            "y",
            r"$\delta = 1/5$",
        )
    )

    exact, chain, bethe = (comparisons[7, 3].curves[method].value for method in ("exact", "chain", "bethe"))
    miss, last = np.abs(chain[:5] - exact[:5]).max(), int(np.flatnonzero(np.isfinite(exact))[-1])
    golay = hamming.find_code(24, 8, method="lexicode").size
    at_golay = [hamming.entropy(24, 8, golay, method=name).value for name in ("chain", "bethe")]
    return Exhibit(
        "The naive chain, Bethe's entropy and the truth",
        "The chain entropy (32) under the naive ansatz (35) to (37), with (38) and the end terms corrected, "
        "and Bethe's entropy (12), beside (a) exact counts and (b) sampled packings, which end before the "
        "largest one. (c) The two predictions against each other, at the size where Bethe's entropy "
        "vanishes.",
        panels,
        [
            Check(
                "The naive chain is exact for up to four spheres.",
                f"At (7, 3) it is within {miss:.1g} of the count.",
                f"below {_ROUNDING:g}",
                bool(miss < _ROUNDING),
                in_paper=False,
            ),
            Check(
                "For long words it tends to Bethe's entropy, as (42) says.",
                f"Their relative difference goes from {gaps[0]:.1g} at n = {lengths[0]} to {gaps[-1]:.1g} at "
                f"n = {lengths[-1]}.",
                "at least halved by every ten bits",
                bool((np.diff(np.log2(gaps)) < -1).all()),
            ),
            Check(
                "Neither is the truth near the largest packing. The size at which they vanish, the paper's "
                "estimate of that packing, bounds it from neither side.",
                f"At (7, 3), {last} spheres fit. The truth there is {exact[last]:.1f}, the naive chain "
                f"{chain[last]:.1f}, and Bethe's {bethe[last]:.1f}; they are last positive at N = "
                f"{np.flatnonzero(chain > 0)[-1]} and {np.flatnonzero(bethe > 0)[-1]}. At (24, 8), a "
                f"verified code has {golay:,} words, where the larger of the two is {max(at_golay):,.0f}.",
                "both are positive where no packing exists, and negative where one does",
                bool(min(chain[last + 1], bethe[last + 1]) > 0 > max(at_golay)),
                in_paper=False,
            ),
        ],
    )


def _curves(comparison: hamming.Comparison) -> list[Series]:
    truth, chain, bethe = comparison.truth, comparison.curves["chain"], comparison.curves["bethe"]
    assert truth is not None and truth.stderr is not None
    shown = np.flatnonzero(np.isfinite(truth.value))
    shown = shown[:: len(shown) // 20 + 1]
    return [
        measured(
            f"the truth, {truth.method}",
            truth.spheres[shown],
            truth.value[shown],
            truth.stderr[shown],
            Pen(TRUTH, "o", hollow=True),
        ),
        Series("naive chain", chain.spheres, chain.value, Pen(SECOND_PREDICTION)),
        Series("Bethe", bethe.spheres, bethe.value, Pen(PREDICTION, "--")),
    ]


def _relative_gap(length: int, distance: int) -> float:
    spheres = int(hamming.max_size_estimates(length, distance).labelled)
    chain, bethe = (
        hamming.entropy(length, distance, spheres, method=name).value for name in ("chain", "bethe")
    )
    return abs(chain - bethe) / (spheres * length * math.log(2))
