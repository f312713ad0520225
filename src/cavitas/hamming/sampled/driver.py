"""Samples a curve, and checks it against the ordered phases that growing populations can miss."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from cavitas.hamming.geometry import Space
from cavitas.hamming.predictions.liquid import kirkwood_threshold
from cavitas.hamming.proved.api import size_limit
from cavitas.hamming.sampled.crystal import before_any_crystal
from cavitas.hamming.sampled.effort import Effort, most_spheres_sampled
from cavitas.hamming.sampled.reliability import Curve

_SMALL_SPACE = 100  # populations may well find a crystal if no code is larger
_PARITY_SHARE, _PARITY_TOL = 0.4, 0.1
_ORDERED = 3  # by this multiple of the Kirkwood threshold, a curve that missed the parity phase shows it
_PARITY_LIMIT = 4.5  # standard errors


def sample_entropy(
    space: Space, spheres: int, tol: float, rng: np.random.Generator, threads: int, seconds: float | None
) -> Curve:
    if spheres == 0:
        return Curve(np.zeros(1), np.zeros(1), None, 0)
    if seconds is not None:
        _load_kernels()
    return _sample_curve(space, spheres, tol, Effort.allowed(rng, threads, seconds))


@cache
def _load_kernels() -> None:
    """Compile the kernels, or read them from disk, so that a time limit need not pay for that."""
    for length in 3, 64:
        sample_entropy(Space(length, 3), 2, 1.0, np.random.default_rng(0), 1, None)


def _sample_curve(space: Space, spheres: int, tol: float, effort: Effort) -> Curve:
    """As far as `spheres`, or as far as it can be trusted."""
    # Up to the Gilbert-Varshamov size no ordered phase competes with the liquid.
    if not (1 < space.distance <= space.length and spheres * space.ball_volume > space.points):
        return effort.sample(space, spheres, tol)
    if space.distance % 2:
        return _beside_crystals(space, spheres, tol, effort)
    # The packings within one parity class are those of (n - 1, d - 1).
    shorter, last = Space(space.length - 1, space.distance - 1), min(spheres, size_limit(space))
    if space.distance == 2:  # all of them are packings, and that class is the only crystal
        excess = np.append(0, np.log1p(-np.arange(last) / shorter.points).cumsum())
        return _beside_one_parity(
            space, effort.sample(space, spheres, tol), Curve(excess, 0 * excess, None, last)
        )
    unstable = int(_ORDERED * min(kirkwood_threshold(space.length, space.distance), spheres))
    with effort.share(_PARITY_SHARE) as part:
        inner = part.sample(shorter, min(last, unstable, most_spheres_sampled(space)), _PARITY_TOL)
    if inner.ending is None:
        return _beside_one_parity(space, _beside_crystals(space, spheres, tol, effort), inner)
    curve = _beside_crystals(space, inner.end, tol, effort)
    return _beside_one_parity(space, replace(curve, ending=curve.ending or inner.ending), inner)


def _beside_crystals(space: Space, spheres: int, tol: float, effort: Effort) -> Curve:
    """Populations that go on together to a sharp end have found the crystal; others may have missed it."""
    largest = size_limit(space)
    if spheres < largest:
        # In a small space, most of the effort is kept for going on to that end.
        with effort.share(0.2 if largest <= _SMALL_SPACE else 1) as part:
            curve = part.sample(space, spheres, tol)
        guarded = before_any_crystal(space, curve)
        if largest > _SMALL_SPACE or guarded.end == spheres:
            return guarded
    curve = effort.sample(space, max(spheres, largest), tol, wanted=spheres)
    sharp = curve.together and (curve.died_out or curve.reached == largest)
    return (curve if sharp else before_any_crystal(space, curve)).cut(spheres, None)


def _beside_one_parity(space: Space, curve: Curve, inner: Curve) -> Curve:
    """Z is at least twice that of one parity class. A curve that falls short has missed the transition."""
    sizes = np.arange(1, min(curve.end, inner.end) + 1)
    shortfall = inner.excess[sizes] + (1 - sizes) * math.log(2) - curve.excess[sizes]
    if (shortfall > _PARITY_LIMIT * np.hypot(inner.stderr[sizes], curve.stderr[sizes]) + 1e-9).any():
        liquid = int(min(kirkwood_threshold(space.length, space.distance), curve.end) / 2)
        return curve.cut(liquid, "the populations miss the phase of one parity")
    return curve
