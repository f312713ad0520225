"""What the ansatzes share: their arguments, and how they report the error of the BP equations."""

from dataclasses import dataclass

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, TooLarge
from cavitas.hamming.geometry import Space, binomials
from cavitas.wide import Number

STARTS = ("liquid", "contact")


@dataclass(frozen=True, eq=False)
class Step(Displayed):
    """An ansatz for the message of one sphere of the chain, fitted to the BP update of the one before.

    Attributes:
        i: The sphere, from 3 on.
        normalization: z_i.
        loss: The squared distance between the ansatz and that update: equation (58), (71) or (96).
        relative_error: The loss over the squared norm of the update; 0 if the equations hold.
    """

    i: int
    normalization: Number
    loss: Number
    relative_error: float


def checked_chain(
    length: int, distance: int, spheres: int, max_length: int, max_spheres: int
) -> tuple[Space, int]:
    space, spheres = Space(length, distance), checks.integer("the number of spheres", spheres, 3)
    if space.length > max_length or spheres > max_spheres:
        raise TooLarge(f"this ansatz is limited to length {max_length} and {max_spheres:,} spheres")
    if 3 * space.distance + space.distance % 2 > 2 * space.length:
        raise InputError(f"no three words of length {space.length} are {space.distance} apart")
    return space, spheres


def omega_table(space: Space, distances: range) -> list[list[list[int]]]:
    """Omega(a, b : l) as [l][a][b], with l an allowed distance and a, b in the given range."""
    table = [[[0] * len(distances) for _ in distances] for _ in space.allowed]
    for counts, between in zip(table, space.allowed, strict=True):
        # From one centre, flip some places where the other differs, and some outside those.
        outer = binomials(space.length - between)
        for inside, ways in enumerate(binomials(between)):
            nearer, farther = sorted((inside, between - inside))
            for outside in range(max(distances.start - nearer, 0), min(distances.stop - farther, len(outer))):
                a, b = inside + outside, between - inside + outside
                counts[a - distances.start][b - distances.start] = ways * outer[outside]
    return table
