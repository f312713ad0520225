"""Samples a curve, and checks it against the ordered phases that growing populations can miss."""

import math
import time
from dataclasses import replace
from functools import cache

import numpy as np

from cavitas.hamming.geometry import Space
from cavitas.hamming.predictions.liquid import kirkwood_threshold
from cavitas.hamming.sampled import crystal, lattice
from cavitas.hamming.sampled.effort import Effort
from cavitas.hamming.sampled.reliability import Curve

_SMALL_CRYSTAL = 64  # populations can be expected to find a lexicode of up to this size
_PARITY_SHARE, _PARITY_TOL = 0.4, 0.1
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
    if 1 < space.distance <= space.length and spheres * space.ball_volume > space.points:
        if space.distance % 2 == 0:
            return _beside_one_parity(space, spheres, tol, effort)
        if space.length <= lattice.MAX_LENGTH:
            return _beside_the_crystal(space, spheres, tol, effort)
    return effort.sample(space, spheres, tol, wanted=spheres, fitting=0)


def _beside_the_crystal(space: Space, spheres: int, tol: float, effort: Effort) -> Curve:
    began = time.perf_counter()
    branch = crystal.crystal_branch(space, effort.rng, effort.threads)
    effort.left -= effort.timed * (time.perf_counter() - began)
    size = len(branch) - 1
    # Only populations that get as far as the crystal show that they have not missed it.
    needed = max(spheres, size) if size <= _SMALL_CRYSTAL else spheres
    curve = effort.sample(space, needed, tol, wanted=spheres, fitting=size)
    return crystal.before_the_crystal(space, curve, branch).cut(spheres, None)


def _beside_one_parity(space: Space, spheres: int, tol: float, effort: Effort) -> Curve:
    """The packings within one parity class are those of (n - 1, d - 1), so Z is at least twice theirs."""
    shorter = Space(space.length - 1, space.distance - 1)
    if shorter.distance == 1:
        excess = np.append(0, np.log1p(-np.arange(min(spheres, shorter.points)) / shorter.points).cumsum())
        inner = Curve(excess, np.zeros_like(excess), "no more spheres fit", len(excess) - 1)
    else:
        share = replace(effort, left=_PARITY_SHARE * effort.left)
        effort.left -= share.left
        inner = _sample_curve(shorter, spheres, _PARITY_TOL, share)
        effort.left += share.left
    curve = effort.sample(space, inner.end, tol, wanted=inner.end, fitting=inner.end)
    if curve.end == inner.end < spheres:
        curve = replace(curve, ending=inner.ending)
    sizes = np.arange(1, curve.end + 1)
    shortfall = inner.excess[sizes] + (1 - sizes) * math.log(2) - curve.excess[sizes]
    if (shortfall > _PARITY_LIMIT * np.hypot(inner.stderr[sizes], curve.stderr[sizes]) + 1e-9).any():
        liquid = int(min(kirkwood_threshold(space.length, space.distance), curve.end) / 2)
        return curve.cut(liquid, "the populations miss the phase of one parity")
    return curve
