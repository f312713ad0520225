"""`ising.reconstruction` and `ising.reconstruction_threshold`."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, TooLarge
from cavitas.estimate import Estimate, standard_error
from cavitas.ising.arrays import Floats
from cavitas.ising.theory.tree import RegularTree
from cavitas.parallel import gather, independent_generators

_POPULATIONS = 8
_MAX_BETA, _MAX_ETA, _MAX_DEGREE = 20.0, 0.99, 10_000
_MAX_MESSAGES = 1e12
_FLOOR, _ROUNDING = 1e-10, 1e-15  # of a distance: where a run ends, and its least error
# For thresholds: the population, its generations, and the relative step in beta at which bisection stops.
_SEARCH_SIZE, _SEARCH_DEPTH, _RESOLUTION = 2**15, 400, 0.005
_SEARCH_STRIDE = 5  # generations between two measurements, each of which costs half a generation
_SEARCH_RUNS = 8  # about so many for each eta
_DEAD = 1e-3  # times 1 - eta^2: a distance below this has died out
_LEVEL = 0.97  # a run has levelled off if its last quarter keeps this share of its second


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction(Displayed):
    """How much the spins at each depth of the tree tell about its root.

    Attributes:
        depth: From 0. It ends early if the distance falls below 1e-10.
        distance: In total variation, between the laws of those spins under a plus and a minus root.
        kesten_stigum: (d - 1) lambda^2.
        solvable: Whether the distance stays positive for ever, if that is proved: True if `kesten_stigum`
            exceeds 1, and False for 0 <= beta < beta_r. Otherwise None, and only `distance` speaks.
    """

    depth: NDArray[np.int64]
    distance: Estimate[Floats]
    kesten_stigum: float
    solvable: bool | None

    def __repr__(self) -> str:
        assert self.distance.stderr is not None
        last = Estimate(self.distance.value[-1], self.distance.stderr[-1], self.distance.method)
        return f"<Reconstruction: distance {last} at depth {self.depth[-1]}>"


@dataclass(frozen=True, eq=False)
class ReconstructionThreshold(Displayed):
    """For each eta, a range for the least beta > 0 at which the root can be reconstructed.

    Attributes:
        lower: Just below where the evidence died out; or beta_r, below which that is proved.
        upper: Just above where it levelled off; or `kesten_stigum`, above which that is proved.
        kesten_stigum: The beta at which (d - 1) lambda^2 = 1.
    """

    degree: int
    eta: Floats
    lower: Floats
    upper: Floats
    kesten_stigum: Floats
    beta_reconstruction: float


def reconstruction(
    degree: int,
    beta: float,
    eta: float = 0.0,
    *,
    depth: int = 100,
    population: int = 2**14,
    rng: checks.Seed = None,
    threads: int | None = None,
) -> Reconstruction:
    """Tree reconstruction in the measure of magnetization eta, by 8 independent runs of population dynamics.

    `population` is the size of each for either root, from 4,096 to 2^20. It is rounded up to a power of 2.
    """
    tree = _checked_tree(degree, checks.finite("beta", beta, _MAX_BETA))
    matrix = tree.broadcast_matrix(eta := checks.finite("eta", eta, _MAX_ETA))
    depth = checks.integer("depth", depth, 1, 10**6)
    size = 1 << (checks.integer("population", population, 2**12, 2**20) - 1).bit_length()
    _check_work(_POPULATIONS, size, depth, tree.degree)
    generators = independent_generators(checks.generator(rng), _POPULATIONS)
    threads = checks.thread_count(threads)

    tasks = [_follow(tree.degree, matrix, size, depth, _FLOOR, generator) for generator in generators]
    runs = gather("passing messages", tasks, threads)
    curves = np.array([run[: min(map(len, runs))] for run in runs])
    value = curves.mean(axis=0)
    # Where no member ever errs, the runs agree, but resolve nothing finer than one member.
    stderr = np.hypot(standard_error(curves), value / (_POPULATIONS * size) + _ROUNDING)
    stderr[0] = 0
    growth = float((tree.degree - 1) * tree.second_eigenvalue(eta) ** 2)
    return Reconstruction(
        np.arange(curves.shape[1]),
        Estimate(value, stderr, "sampled"),
        growth,
        True if growth > 1 else False if tree.limit_is_proved else None,
    )


def reconstruction_threshold(
    degree: int, eta: ArrayLike, *, rng: checks.Seed = None, threads: int | None = None
) -> ReconstructionThreshold:
    """The reconstruction threshold of the ferromagnet at each eta, beside the Kesten-Stigum line.

    It is found by bisection on runs of population dynamics: numerical evidence, and no proof.
    """
    tree, etas = _checked_tree(degree, 0.0), np.atleast_1d(checks.finite_array("eta", eta, _MAX_ETA))
    if etas.ndim != 1 or not 1 <= len(etas) <= 1000:
        raise InputError("eta must be a number, or a list of 1 to 1,000 numbers")
    generators = independent_generators(checks.generator(rng), len(etas))
    least, line = tree.beta_reconstruction, tree.beta_kesten_stigum(etas)
    _check_work(_SEARCH_RUNS * int(np.count_nonzero(etas)), _SEARCH_SIZE, _SEARCH_DEPTH, tree.degree)
    tasks = [
        _bracket(tree.degree, each, least, most, generator)
        for each, most, generator in zip(etas.tolist(), line.tolist(), generators, strict=True)
    ]
    ends = np.array(gather("bisecting", tasks, checks.thread_count(threads))).T
    lower, upper = np.clip(ends, least, line)
    return ReconstructionThreshold(tree.degree, etas, lower, upper, line, least)


def _check_work(runs: int, size: int, depth: int, degree: int) -> None:
    if (messages := 2.0 * runs * size * depth * degree) > _MAX_MESSAGES:
        raise TooLarge(f"this would pass {messages:.2g} messages, past the limit of {_MAX_MESSAGES:g}")


def _checked_tree(degree: int, beta: float) -> RegularTree:
    return RegularTree(checks.integer("the degree of the tree", degree, 3, _MAX_DEGREE), beta)


def _follow(
    degree: int,
    matrix: Floats,
    size: int,
    depth: int,
    floor: float,
    rng: np.random.Generator,
    stride: int = 1,
) -> Generator[float, None, list[float]]:
    from cavitas.ising.local.population import distances  # loads Numba

    curve = [1.0]
    for distance in islice(distances(degree, matrix, size, rng, stride), depth // stride):
        curve.append(distance)
        if distance < floor:
            break
        yield len(curve) / (depth // stride + 1)
    return curve


def _bracket(
    degree: int, eta: float, lower: float, upper: float, rng: np.random.Generator
) -> Generator[float, None, tuple[float, float]]:
    """Narrows a range of beta that holds the threshold.

    Runs near a continuous threshold neither die nor level off, so each end is bisected towards them.
    """
    floor = _DEAD * (1 - eta**2)
    undecided: list[float] = []
    while True:
        inside = [beta for beta in undecided if lower < beta < upper]
        gaps = [(lower, min(inside)), (max(inside), upper)] if inside else [(lower, upper)]
        low, high = max(gaps, key=lambda gap: gap[1] - gap[0])
        if high - low <= _RESOLUTION * high:
            # A finite population blurs the threshold by less than the resolution.
            return lower * (1 - _RESOLUTION), upper * (1 + _RESOLUTION)
        beta = (low + high) / 2
        matrix = RegularTree(degree, beta).broadcast_matrix(eta)
        curve = yield from _follow(degree, matrix, _SEARCH_SIZE, _SEARCH_DEPTH, floor, rng, _SEARCH_STRIDE)
        quarters = np.array_split(np.array(curve), 4)
        if curve[-1] < floor:
            lower = beta
        elif quarters[3].mean() > _LEVEL * quarters[1].mean():
            upper = beta
        else:
            undecided.append(beta)
