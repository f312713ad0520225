"""The symmetric ansatz with the second sphere held at the origin, equations (95) to (125) and Figure 3.

The law p of a sphere's position then depends on its weight alone, and is kept for one point of each weight.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, NotConverged
from cavitas.hamming.geometry import Space
from cavitas.hamming.messages.setting import Step, omega_table
from cavitas.hamming.messages.symmetric import first_mass
from cavitas.hamming.messages.transfer import (
    Multiset,
    Update,
    checked_multisets,
    orderings,
    placements,
    update,
)
from cavitas.wide import mp, narrowed

_MAX_FITTED_MULTISETS, _MAX_FROZEN_MULTISETS = 5000, 200_000
_MAX_ALTERNATIONS = 100_000


@dataclass(frozen=True, eq=False)
class InhomogeneousStep(Step):
    """With the fitted message. The paper constrains only its sums, so entries may be negative.

    Attributes:
        p: The probability that sphere i is at any one point of weight 0 .. n.
        mass: The probability of each multiset of distances to the earlier spheres.
        deviation: The sum over points of |p - 2^-n|.
    """

    p: NDArray[np.float64]
    mass: dict[Multiset, float]
    deviation: float


@dataclass(frozen=True)
class FrozenStep(Displayed):
    """One point of Figure 3: the multiset of distances that keeps sphere i furthest from uniform."""

    i: int
    deviation: float
    multiset: Multiset


class _Radial:
    """Functions of a point's weight."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.shells = np.array(space.shells, np.float64)
        weights = range(space.length + 1)
        # [l, t, u]: the chance that a step of length l from weight t ends at weight u
        # (triangles with sides l, t, u number w(l) Omega(t, u : l))
        self._steps = np.array(omega_table(space, weights), np.float64) / self.shells[:, None]
        self.excess_at_origin = np.eye(space.length + 1)[0] - 1 / space.points

    def arrivals(
        self, updated: Update, multisets: Sequence[Multiset], p: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """Q of equation (101), summed over orderings, as [multiset, weight]."""
        joint = [
            [float(updated.joint[apart].get(key, 0)) for apart in self.space.allowed] for key in multisets
        ]
        return np.array(joint) @ (self._steps @ p)


def inhomogeneous_solution(
    length: int, distance: int, spheres: int, *, start: str = "contact"
) -> list[InhomogeneousStep]:
    """For i = 3 .. spheres, the p_i and c_i that solve equations (108) and (109) together.

    Args:
        start: The first sphere touches the second ("contact") or lies uniformly outside its ball ("liquid").
    """
    space, spheres = checked_multisets(length, distance, spheres, _MAX_FITTED_MULTISETS)
    radial, mass = _Radial(space), first_mass(space, start)
    p, steps = radial.excess_at_origin + 1 / space.points, list[InhomogeneousStep]()
    for i in range(3, spheres + 1):
        updated = update(space, mass)
        multisets = list(combinations_with_replacement(space.allowed, i - 1))
        liquid = np.array([placements(space, key) / space.free_volume ** (i - 1) for key in multisets])
        arrivals = radial.arrivals(updated, multisets, p)
        norm = float(updated.squared_norm * space.free_volume ** (i - 1)) * (radial.shells @ p**2)
        fitted = _alternate(arrivals, liquid, radial.shells)
        if fitted is None:
            raise NotConverged(f"the equations for sphere {i} reached no fixed point", steps)
        p, fitted_mass = fitted
        relative = fitted_mass / liquid
        shared = relative @ arrivals @ (radial.shells * p)
        error = max(0.0, float(1 + ((radial.shells @ p**2) * (relative @ fitted_mass) - 2 * shared) / norm))
        loss = narrowed(mp.mpf(error * norm) / space.free_volume ** (i - 1))
        masses = dict(zip(multisets, fitted_mass.tolist(), strict=True))
        deviation = float(radial.shells @ np.abs(p - 1 / space.points))
        steps.append(InhomogeneousStep(i, float(updated.normalization), loss, error, p, masses, deviation))
        mass = {key: Fraction(value) for key, value in masses.items()}
    return steps


def _alternate(
    arrivals: NDArray[np.float64], liquid: NDArray[np.float64], shells: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]] | None:
    """Equations (106) and (107) in turn. Each is a least-squares step, so the loss never grows."""
    uniform, mass = 1 / shells.sum(), arrivals @ shells
    for _ in range(_MAX_ALTERNATIONS):
        pull = (mass / liquid) @ arrivals / ((mass / liquid) @ mass)
        p = uniform + pull - uniform * (shells @ pull)
        pull = arrivals @ (shells * p) / (shells @ p**2)
        mass, before = liquid + pull - liquid * pull.sum(), mass
        if np.abs(mass - before).sum() < 1e-13:
            return p, mass
    return None


def frozen_deviations(length: int, distance: int, spheres: int, *, literal: bool = False) -> list[FrozenStep]:
    """Figure 3, for i = 3 .. spheres: c_i is put on the one multiset that keeps p_i furthest from uniform.

    The decay is built into the ansatz. It occurs where the packings are ordered too, so it is no evidence
    for a liquid.

    Args:
        literal: Follow equation (119) to the letter, which gives every ordering of the multiset weight 1.
            By default they share it, which gives the least-squares p_i.
    """
    space, spheres = checked_multisets(length, distance, spheres, _MAX_FROZEN_MULTISETS)
    radial, steps = _Radial(space), list[FrozenStep]()
    excess = radial.excess_at_origin
    chosen: Multiset = (space.distance,)
    for i in range(3, spheres + 1):
        updated = update(space, {chosen: Fraction(1)})
        multisets = list(updated.mass)
        candidates = radial.arrivals(updated, multisets, excess)
        if literal:
            candidates /= np.array([orderings(key) for key in multisets], np.float64)[:, None]
        deviations = np.abs(candidates) @ radial.shells
        best = int((deviations >= (1 - 1e-12) * deviations.max()).argmax())  # ties go to the smallest
        excess, chosen = candidates[best], multisets[best]
        excess -= radial.shells @ excess / space.points  # rounding would leave a mode that never decays
        steps.append(FrozenStep(i, float(deviations[best]), chosen))
    return steps


def frozen_residual(
    length: int,
    distance: int,
    before: Sequence[int],
    after: Sequence[int],
    step: int,
    *,
    literal: bool = False,
) -> Fraction:
    """The left side of equation (123) less its right side: one necessary condition for a frozen solution.

    Args:
        before: The distances from sphere i - 1 to the earlier ones.
        after: Those from sphere i, which are one more.
        step: The distance between the two.
        literal: As in `frozen_deviations`.
    """
    space, i = checked_multisets(length, distance, len(before) + 2, _MAX_FROZEN_MULTISETS)
    old, new = (
        tuple(sorted(checks.integer("a distance", apart, distance, length) for apart in given))
        for given in (before, after)
    )
    step = checks.integer("step", step, 0, length)
    if len(new) != len(old) + 1:
        raise InputError("sphere i has one more distance than sphere i - 1")
    updated, shared = update(space, {old: Fraction(1)}), orderings(new) if literal else 1
    at_the_point = Fraction(sum(updated.joint.get(step, {}).values()), space.shells[step])
    left = (1 - Fraction(updated.mass.get(new, 0), shared)) / space.points
    return left - Fraction(placements(space, new), shared * space.free_volume ** (i - 1)) * (1 - at_the_point)
