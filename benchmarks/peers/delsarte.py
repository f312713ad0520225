"""passagemath's exact linear program. Its interpreter, SAGE_PYTHON, need not have Cavitas."""

from collections.abc import Iterable
from fractions import Fraction
from importlib import import_module

from benchmarks.peers.interpreters import call_in, interpreter
from benchmarks.timing import Timed, typical


def passagemath_delsarte(spaces: Iterable[tuple[int, int]]) -> Timed:
    """The optimum for each length and distance. Starting up is free."""
    return call_in(interpreter("SAGE_PYTHON", "passagemath_modules"), _solve, list(spaces))


def _solve(spaces: list[tuple[int, int]]) -> Timed:
    for part in "flint", "modules", "polyhedra":
        import_module(f"passagemath_{part}")
    from sage.coding.delsarte_bounds import delsarte_bound_hamming_space
    from sage.rings.integer import Integer

    def optimum(length: int, distance: int) -> Fraction:
        return Fraction(str(delsarte_bound_hamming_space(Integer(length), Integer(distance), Integer(2))))

    optimum(7, 3)
    return typical(lambda: [optimum(*space) for space in spaces], is_warm=True)
