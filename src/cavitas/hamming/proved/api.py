"""`bounds`: every proved bound on A(n, d) by name, and the best of each side."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from cavitas.display import Displayed
from cavitas.errors import InputError, TooLarge
from cavitas.hamming.geometry import Space
from cavitas.hamming.proved.classical import LOWER_BOUNDS, UPPER_BOUNDS, even_form, hamming, plotkin
from cavitas.hamming.proved.delsarte import Certificate, delsarte
from cavitas.hamming.proved.rounding import statement
from cavitas.parallel import finish

MAX_PROGRAM_LENGTH = 320
MAX_TABLE_ENTRIES = 100_000
_QUICK_LENGTH = 128
# Up to these lengths. Each costs as much again as the plain program, or more, and gains less as n grows.
_REACH = {"delsarte": MAX_PROGRAM_LENGTH, "delsarte_johnson": 128, "shortening": 64}

TITLES = {
    "gilbert_varshamov": "Gilbert-Varshamov",
    "varshamov": "Varshamov, linear",
    "parity_lower": "Parity twin, lower",
    "singleton": "Singleton",
    "hamming": "Hamming",
    "plotkin": "Plotkin",
    "johnson": "Johnson",
    "elias": "Elias",
    "parity_upper": "Parity twin, upper",
    "delsarte": "Delsarte",
    "delsarte_johnson": "Delsarte with Johnson's caps",
    "shortening": "Shortening",
}


@dataclass(frozen=True, repr=False)
class Bounds(Displayed):
    """Proved bounds on A(n, d), the size of the largest code. Each is also an attribute, such as `.plotkin`.

    Attributes:
        lower_bounds: By name.
        upper_bounds: By name.
        certificates: The verified proof of each linear program's bound.
        omitted: Why a bound is missing; its attribute is then None.
    """

    _displayed = "length", "distance", "lower", "upper", "lower_bounds", "upper_bounds", "omitted"

    length: int
    distance: int
    lower_bounds: dict[str, int]
    upper_bounds: dict[str, int]
    certificates: dict[str, Certificate] = field(default_factory=dict)
    omitted: dict[str, str] = field(default_factory=dict)

    @property
    def lower(self) -> int:
        return self.lower_bounds[self.lower_by]

    @property
    def upper(self) -> int:
        return self.upper_bounds[self.upper_by]

    @property
    def lower_by(self) -> str:
        """The name of the best lower bound; the simplest, if several tie."""
        return max(self.lower_bounds, key=self.lower_bounds.__getitem__)

    @property
    def upper_by(self) -> str:
        return min(self.upper_bounds, key=self.upper_bounds.__getitem__)

    def __repr__(self) -> str:
        return f"<Bounds: {statement(self.length, self.distance, self.lower, self.upper)}>"

    def __getattr__(self, name: str) -> int | None:
        if name not in TITLES:
            raise AttributeError(f"'Bounds' object has no attribute {name!r}")
        return (self.lower_bounds | self.upper_bounds).get(name)


def bounds(length: int, distance: int, *, programs: bool = True) -> Bounds:
    """Proved lower and upper bounds on the size of the largest binary code, as exact integers.

    Args:
        programs: Whether to solve Delsarte's linear programs, which take seconds near their limit of
            length 320.
    """
    space = Space(length, distance)
    n, d = space.length, space.distance
    if d > n:
        lower, upper = ({bound.__name__: 1 for bound in side} for side in (LOWER_BOUNDS, UPPER_BOUNDS))
        others = [name for name in TITLES if name not in lower | upper]
        return Bounds(n, d, lower, upper, omitted=dict.fromkeys(others, "no two words are that far apart"))
    even = even_form(n, d)
    twin = even if d % 2 else (n - 1, d - 1)
    lower, upper = _named(LOWER_BOUNDS, n, d), _named(UPPER_BOUNDS, n, d)
    lower["parity_lower"] = max(_named(LOWER_BOUNDS, *twin).values())
    upper["parity_upper"] = min(_named(UPPER_BOUNDS, *twin).values())
    certificates, omitted = {}, {}
    for name, reach in _REACH.items():
        if not programs:
            omitted[name] = "no linear program was asked for"
        elif even[0] > reach:
            omitted[name] = f"it is computed up to length {reach - d % 2}"
        elif name == "shortening":
            upper[name] = _by_shortening(*even)
        else:
            upper[name], certificates[name] = delsarte(*even, name == "delsarte_johnson")
    return Bounds(n, d, lower, upper, certificates, omitted)


def quick_bounds(space: Space) -> Bounds:
    """For use beside other work: with the linear programs where they take a fraction of a second."""
    return bounds(space.length, space.distance, programs=space.length <= _QUICK_LENGTH)


def size_limit(space: Space) -> int:
    """An upper bound that costs next to nothing: the lesser of Hamming's and Plotkin's."""
    if space.distance > space.length:
        return 1
    n, d = even_form(space.length, space.distance)
    return min(hamming(n - 1, d - 1), plotkin(n, d))


def _named(functions: Iterable[Callable[[int, int], int]], n: int, d: int) -> dict[str, int]:
    return {bound.__name__: bound(n, d) for bound in functions}


@cache
def _by_shortening(n: int, d: int) -> int:
    """A(n, d) <= 2 A(n - 1, d), down to the lengths at which one word fits. The distance is even."""
    if n == d:
        return 2
    classical = (bound(n - 1 - cut, d - cut) for bound in UPPER_BOUNDS for cut in (0, 1))
    return 2 * min(_by_shortening(n - 1, d), delsarte(n - 1, d, True)[0], *classical)


def bounds_table(
    lengths: Iterable[int], distances: Iterable[int] | None = None, *, programs: bool = True
) -> list[Bounds]:
    """`bounds` for each length and each distance; by default, every distance from 1 to the length."""
    wanted = None if distances is None else _listed("distances", distances)
    pairs = ((n, d) for n in _listed("lengths", lengths) for d in wanted or _all_distances(n))
    spaces = [Space(n, d) for n, d in _listed("entries", pairs)]

    def task() -> Generator[float, None, list[Bounds]]:
        table: list[Bounds] = []
        for space in spaces:
            yield len(table) / len(spaces)
            table.append(bounds(space.length, space.distance, programs=programs))
        return table

    return finish("proving bounds", task())


def _all_distances(length: int) -> range:
    return range(1, max(Space(length, 1).length, 1) + 1)


def _listed(name: str, values: Iterable) -> Sequence:
    if not isinstance(values, Iterable):
        raise InputError(f"the {name} must be a range or a list, not {values!r}")
    listed = list(islice(values, MAX_TABLE_ENTRIES + 1))
    if not listed:
        raise InputError(f"the table has no {name}")
    if len(listed) > MAX_TABLE_ENTRIES:
        raise TooLarge(f"the table is past the limit of {MAX_TABLE_ENTRIES:,} entries")
    return listed
