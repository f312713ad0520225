"""`check_code`: the distances of a code beside the liquid's, and whether there is room for another word."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.hamming.codes.code import Code
from cavitas.hamming.codes.distances import pair_counts
from cavitas.hamming.codes.words import Bits, pack, weights
from cavitas.hamming.geometry import Space
from cavitas.hamming.proved.api import Bounds, quick_bounds

MAX_SCANNED_LENGTH = 34
_DESCENT_WORK, _STEP_WORK = 5e7, 3e4  # in limbs compared


@dataclass(frozen=True, eq=False)
class CodeCheck(Displayed):
    """What a code is, and how it stands among the codes of the `required` distance.

    Attributes:
        distance: The code's own least distance; infinite for a single word.
        required: The distance that was asked about; by default the code's own, and 1 for a single word.
        closest_pair: The indices of two words at the least distance.
        pairs: The exact number of pairs at each distance from 0 to the length.
        liquid: The prediction for `distribution`: each pair uniform over the allowed distances.
        bounds: On the largest code of this length and the required distance.
        extendable: Whether some word is at least the required distance from all; None if that is unknown.
        addable: Such a word.
    """

    _displayed = (
        "size",
        "length",
        "distance",
        "required",
        "valid",
        "optimal",
        "extendable",
        "bounds",
        "distribution",
        "liquid",
    )

    size: int
    length: int
    distance: Any
    required: int
    closest_pair: tuple[int, int] | None
    pairs: NDArray[np.int64]
    liquid: NDArray[np.float64]
    bounds: Bounds
    extendable: bool | None
    addable: Bits | None

    @property
    def distribution(self) -> NDArray[np.float64]:
        """A_l, the mean number of words at distance l from a word; A_0 = 1."""
        return 2 * self.pairs / self.size + (np.arange(self.length + 1) == 0)

    @property
    def valid(self) -> bool:
        """Whether it has the required distance."""
        return self.distance >= self.required

    @property
    def optimal(self) -> bool:
        """Whether it is valid and meets a proved upper bound. False does not mean that a larger exists."""
        return self.valid and self.size == self.bounds.upper


def check_code(code: Any, distance: int | None = None, *, threads: int | None = None) -> CodeCheck:
    """Measure a Code, or an array or list of words.

    Args:
        distance: The distance that it should have. By default, the one that it has.
        threads: By default, as many as this process has cores. The result does not depend on it.

    Raises:
        TooLarge: It has too many pairs, or its words are longer than 20,000 bits.
    """
    if threads is not None or not isinstance(code, Code):
        code = Code(getattr(code, "words", code), threads=threads)
    space = Space(code.length, 1 if distance is None else distance)
    if distance is None and code.size > 1:
        space = Space(code.length, code.distance)
    pairs = pair_counts(code.limbs, code.length, checks.thread_count(code.threads))
    liquid = np.zeros(code.length + 1)
    liquid[0] = 1
    liquid[space.allowed] = [(code.size - 1) * space.shells[at] / space.free_volume for at in space.allowed]
    proved = quick_bounds(space)
    full = space.distance > space.length or (code.distance >= space.distance and code.size == proved.upper)
    extendable, word = (False, None) if full else _room(code, space.distance)
    facts = code.size, code.length, code.distance, space.distance, code.closest_pair
    return CodeCheck(*facts, pairs, liquid, proved, extendable, word)


def _room(code: Code, distance: int) -> tuple[bool | None, Bits | None]:
    can_scan = code.length <= MAX_SCANNED_LENGTH
    word = _descend(code, distance, _DESCENT_WORK / (20 if can_scan else 1))
    if word is None and can_scan:
        from cavitas.hamming.codes.holes import scan  # loads Numba

        word = scan(code.limbs, code.length, distance)
    return (True, word) if word is not None else (False if can_scan else None, None)


def _descend(code: Code, distance: int, work: float) -> Bits | None:
    """From random points, flip the bit that most relieves the words that are too near."""
    rng = np.random.default_rng(0)
    while work > 0:
        point, last = rng.integers(2, size=code.length, dtype=np.uint8), 0
        for _ in range(2 * code.length):
            shortfall = distance - weights(code.limbs ^ pack(point[None]))
            if shortfall.max() <= 0:
                return point
            near = np.flatnonzero(shortfall >= 0)
            # The change in the sum of squared shortfalls, if the bit moves away from a word or towards it.
            away, towards = np.minimum(1 - 2 * shortfall[near], 0), 1 + 2 * shortfall[near]
            change = (towards - away) @ (code.words[near] != point) + rng.random(code.length)
            change[last] = np.inf
            point[last := int(change.argmin())] ^= 1
            if (work := work - code.limbs.size - len(near) * code.length - _STEP_WORK) <= 0:
                break
    return None
