"""The homogeneous ansatz that is symmetric under permutations of the spheres, equations (77) to (94)."""

from dataclasses import dataclass
from fractions import Fraction

from cavitas import checks
from cavitas.hamming.geometry import Space
from cavitas.hamming.messages.setting import STARTS, Step
from cavitas.hamming.messages.transfer import Multiset, checked_multisets, orderings, placements, update

_MAX_MULTISETS = 5000


@dataclass(frozen=True, eq=False)
class SymmetricStep(Step):
    """With `mass`, the probability of each possible multiset of distances. Numbers are exact Fractions."""

    mass: dict[Multiset, Fraction]

    @property
    def c(self) -> dict[Multiset, Fraction]:
        """The paper's coefficients: the probability of any one ordering of each multiset."""
        return {multiset: mass / orderings(multiset) for multiset, mass in self.mass.items()}


def first_mass(space: Space, start: str) -> dict[Multiset, Fraction]:
    """c_2: equation (88) for "liquid", and (125) for "contact"."""
    if checks.choice("start", start, STARTS) == "contact":
        return {(space.distance,): Fraction(1)}
    return {(apart,): Fraction(space.shells[apart], space.free_volume) for apart in space.allowed}


def symmetric_coefficients(
    length: int, distance: int, spheres: int, *, start: str = "liquid"
) -> list[SymmetricStep]:
    """For i = 3 .. spheres, the c_i that minimize the error (71) of the BP equations, in exact arithmetic.

    Args:
        start: The first sphere lies uniformly outside the second's ball ("liquid") or touches it ("contact").
    """
    space, spheres = checked_multisets(length, distance, spheres, _MAX_MULTISETS)
    mass, steps = first_mass(space, start), []
    for i in range(3, spheres + 1):
        updated = update(space, mass)
        mass = updated.mass
        # The minimizer is an orthogonal projection of the update.
        loss = updated.squared_norm - sum(value**2 / placements(space, key) for key, value in mass.items())
        steps.append(SymmetricStep(i, updated.normalization, loss, float(loss / updated.squared_norm), mass))
    return steps
