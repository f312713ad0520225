"""The `Code` type."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.hamming.codes.distances import closest_pair
from cavitas.hamming.codes.words import Bits, Limbs, first_repeat, pack


@dataclass(frozen=True, eq=False, repr=False)
class Code(Displayed):
    """Distinct binary words of one length: `Code([[0, 0, 0], [1, 1, 1]])`, or `Code(["000", "111"])`.

    Attributes:
        words: A read-only array of 0 and 1, with a row for each word.
        lines: For a code from a file, the line of each word.
        threads: For comparing its words; by default, as many as this process has cores.
    """

    _displayed: ClassVar[tuple[str, ...]] = "size", "length", "words"  # the distance can take long

    words: Bits
    lines: Any = field(default=None, kw_only=True)
    threads: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        checks.thread_count(self.threads)
        vars(self)["words"] = _as_bits(self.words)
        if repeat := first_repeat(self.limbs):
            raise RepeatedWord(*repeat)

    @property
    def size(self) -> int:
        return len(self.words)

    @property
    def length(self) -> int:
        return self.words.shape[1]

    @cached_property
    def limbs(self) -> Limbs:
        """The words packed into 64-bit integers, [limb, word]."""
        return pack(self.words)

    @cached_property
    def closest_pair(self) -> tuple[int, int] | None:
        """The indices of two words at the least distance; None for a single word."""
        if self.size == 1:
            return None
        return closest_pair(self.limbs, self.length, checks.thread_count(self.threads))

    @property
    def distance(self) -> Any:
        """The least distance between two words, an integer; infinite for a single word."""
        if self.closest_pair is None:
            return math.inf
        first, second = self.closest_pair
        return int(np.count_nonzero(self.words[first] != self.words[second]))

    def __repr__(self) -> str:
        return f"<Code of {self.size:,} words of length {self.length}>"


class RepeatedWord(InputError):
    """A reader of files turns its indices into lines."""

    def __str__(self) -> str:
        return f"words {self.args[0]} and {self.args[1]}, counted from 0, are equal"


def _as_bits(words: Any) -> Bits:
    try:
        given = np.asarray(words)
        if given.ndim == 1 and given.dtype.kind == "U":
            given = np.array([[ord(symbol) - ord("0") for symbol in word] for word in given.tolist()])
    except ValueError:
        raise InputError("the words must all have one length") from None
    if given.ndim != 2 or not len(given) or given.dtype.kind not in "biuf":
        raise InputError("a code needs at least one word, each a row of 0 and 1, or a string of them")
    bits = np.array(given, order="C") if given.dtype == bool else np.ascontiguousarray(given == 1)
    if given.dtype != bool and np.count_nonzero(given) != np.count_nonzero(bits):
        raise InputError(f"word {np.argwhere(given != bits)[0, 0]}, counted from 0, holds more than 0 and 1")
    bits.flags.writeable = False
    return bits.view(np.uint8)
