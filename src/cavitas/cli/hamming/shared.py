"""The arguments and wording that the Hamming commands share."""

from typing import Annotated, Any

from cyclopts import Parameter

from cavitas import hamming
from cavitas.cli.options import Whole
from cavitas.hamming.proved.api import MAX_PROGRAM_LENGTH
from cavitas.hamming.proved.classical import even_form
from cavitas.hamming.proved.rounding import statement
from cavitas.wide import mp

LENGTH_HELP, DISTANCE_HELP = "The number n of bits in a word.", "The least distance d between two words."
Length = Annotated[Whole, Parameter(name="LENGTH", help=LENGTH_HELP)]
Distance = Annotated[Whole, Parameter(name="DISTANCE", help=DISTANCE_HELP)]


def space_title(length: int, distance: int) -> str:
    return f"length {length}, distance {distance}"


def short(number: Any, digits: int = 6) -> str:
    """Integers in full while they are short; everything else to a few digits, at any magnitude."""
    if isinstance(number, int) and number < 10**18:
        return f"{number:,}"
    return mp.nstr(mp.mpf(number), digits).removesuffix(".0").removeprefix("+")


def proved_range(bounds: hamming.Bounds, found: int = 0) -> str:
    """A code that was `found` is a lower bound too."""
    return f"Proved: {statement(bounds.length, bounds.distance, max(bounds.lower, found), bounds.upper)}."


def better_bound(bounds: hamming.Bounds) -> list[str]:
    """A line that says so, if these bounds lack a linear program that the command `bounds` would solve."""
    n, d = bounds.length, bounds.distance
    if bounds.lower == bounds.upper or bounds.certificates or even_form(n, d)[0] > MAX_PROGRAM_LENGTH:
        return []
    return [f"Delsarte's bound may be lower, but is slow at this length: cavitas hamming bounds {n} {d}"]


def counted(words: int) -> str:
    return f"{words:,} word" + "s" * (words != 1)


def spelled(word: Any) -> str:
    return "".join(map(str, word.tolist()))
