"""`find_code`."""

import logging
import time
from dataclasses import dataclass

import numpy as np

from cavitas import checks
from cavitas.errors import InputError, TooLarge
from cavitas.hamming.codes.code import Code
from cavitas.hamming.codes.words import from_integers, span, unpack
from cavitas.hamming.geometry import Space
from cavitas.hamming.proved.api import Bounds, quick_bounds
from cavitas.hamming.proved.classical import even_form
from cavitas.hamming.search.lexicode import MAX_CHECKS, lexicode_basis
from cavitas.hamming.search.rounds import INTERRUPTED, Packing, Problem
from cavitas.parallel import run_interruptibly

METHODS = ("auto", "lexicode", "local", "orbits", "quasi_cyclic")
MAX_LENGTH = 1024
_MAX_WORD_BITS, _MAX_ENTRY_BITS = 24, 29  # 2 to these powers: of words, and of bits in all


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FoundCode(Code):
    """A Code whose distance has been verified.

    Attributes:
        method: The one that found it.
        bounds: On the largest code of the length and distance that were asked for.
        ending: Why the search stopped.
    """

    _displayed = "size", "length", "distance", "optimal", "method", "ending", "bounds", "words"

    method: str
    bounds: Bounds
    ending: str

    @property
    def optimal(self) -> bool:
        """Whether it meets a proved upper bound. False does not mean that a larger code exists."""
        return self.size == self.bounds.upper

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C ended the search early."""
        return self.ending == INTERRUPTED


def find_code(
    length: int,
    distance: int,
    *,
    size: int | None = None,
    method: str = "auto",
    seconds: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
) -> FoundCode:
    """Search for a large binary code whose words are at least `distance` apart.

    Ctrl-C during the search returns the best code so far, with `interrupted` set.

    Args:
        size: Stop once a code has at least so many words. By default, at the proved upper bound.
        method: "lexicode"; or that, improved by "local", "orbits" or "quasi_cyclic"; or "auto", by all.
        seconds: A limit on the time, in place of the default limit on work.
        rng: A seed or a NumPy generator. Without `seconds`, a seed fixes the result.
        threads: By default, as many as this process has cores. The result does not depend on it.

    Raises:
        TooLarge: The length is past 1,024, or the code is sure to have too many words to list.
        InputError: The `size` is proved impossible.
    """
    began = time.perf_counter()
    space = Space(checks.integer("the length", length, 1), distance)
    checks.choice("method", method, METHODS)
    generator, thread_count = checks.generator(rng), checks.thread_count(threads)
    seconds = None if seconds is None else checks.positive("seconds", seconds)
    if space.length > MAX_LENGTH:
        raise TooLarge(f"codes are sought up to length {MAX_LENGTH:,}, not {space.length:,}")
    proved = quick_bounds(space)
    most = 1 << min(_MAX_WORD_BITS, _MAX_ENTRY_BITS - (space.length - 1).bit_length())
    goal = _goal(proved, size, most)
    n, d = even_form(space.length, space.distance)
    best = run_interruptibly("building a lexicode", lambda: _lexicode(n, d, goal))
    is_cut_short = best.size.bit_length() + MAX_CHECKS < n
    ending = (
        f"the rest needs more than {MAX_CHECKS} check bits" if is_cut_short else "the lexicode is complete"
    )
    if best.size < goal and method != "lexicode":
        left = None if seconds is None else seconds - (time.perf_counter() - began)
        from cavitas.hamming.search.driver import improve  # loads Numba

        best, ending = improve(Problem(n, d, best, goal), method, proved.upper, generator, thread_count, left)
    if ending == INTERRUPTED:
        logging.getLogger("cavitas").warning("Ctrl-C ended the search; this is the best code so far.")
    elif best.size == proved.upper:
        ending = "it meets the upper bound"
    elif best.size >= goal:
        ending = "no larger code can be listed" if size is None else "it has the size that was asked for"
    words = unpack(np.sort(best.words) if n < 64 else best.words, n)[:, ::-1][:, : space.length]
    code = FoundCode(words, threads=threads, method=best.method, bounds=proved, ending=ending)
    if code.distance < space.distance or code.size > proved.upper:
        raise AssertionError(f"the search at ({length}, {distance}) gave an invalid code; please report this")
    return code


def _goal(proved: Bounds, size: int | None, most: int) -> int:
    if size is None:
        if proved.lower > most:
            raise TooLarge(
                f"there are codes of 2^{proved.lower.bit_length() - 1} words or more, and at this length the "
                f"limit is {most:,}; give a size at which to stop"
            )
        return min(proved.upper, most)
    size = checks.integer("the size", size, 1)
    if size > proved.upper:
        raise InputError(f"no such code has more than {proved.upper:,} words, by the bound {proved.upper_by}")
    if size > most:
        raise TooLarge(f"at this length the limit is {most:,} words")
    return size


def _lexicode(n: int, d: int, goal: int) -> Packing:
    basis = lexicode_basis(n, d, (goal - 1).bit_length())
    if not basis and goal > 1:  # its second word, though its checks are out of reach
        basis = [(1 << d) - 1]
    return Packing(span(from_integers(basis, n)), "lexicode")
