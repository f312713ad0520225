"""The entropy of packings close to a dense ordered code, which growing populations may never find."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled import lattice
from cavitas.hamming.sampled.plan import placing_work
from cavitas.hamming.sampled.reliability import Curve
from cavitas.parallel import Task, independent_generators, run_tasks

_CHAINS, _WORK, _STEP_WORK = 8, 1e9, 1e8
_NOISE = 2.0  # allowed for in the crystal's entropy
_NEGLIGIBLE = 5.0  # a phase this far below the result cannot move it


def lexicode(space: Space) -> tuple[lattice.Packings, int]:
    """As a packing, with its size."""
    packings = lattice.empty_packings(space, 1, space.points)
    return packings, lattice.fill_greedily(lattice.ball_of(space), packings)


def crystal_branch(space: Space, rng: np.random.Generator, threads: int) -> NDArray[np.float64]:
    """ln(Z / 2^(n N)) for one copy of the lexicode, with its defects, as it is thinned out until it melts."""
    ball, size = lattice.ball_of(space), lexicode(space)[1]
    moves = int(np.clip(_WORK / (_CHAINS * size * 2 * placing_work(space)), 4, 200))
    step = max(1, int(_STEP_WORK / (2 * moves * placing_work(space))))
    mean_free = np.zeros((_CHAINS, size))

    def chain(out: NDArray[np.float64], generator: np.random.Generator) -> Task:
        packings = lexicode(space)[0]
        for done in range(0, size, step):
            lattice.thin(ball, packings, size - done, moves, generator, out[done : done + step])
            yield done / size

    generators = independent_generators(rng, _CHAINS)
    run_tasks("melting a crystal", list(map(chain, mean_free, generators)), threads)
    downwards = np.append(0, np.log(mean_free.mean(axis=0) / space.points).cumsum())
    return gammaln(size + 1) - size * space.length * math.log(2) - downwards[::-1]


def before_the_crystal(space: Space, curve: Curve, crystal: NDArray[np.float64]) -> Curve:
    """Cut a curve that missed the crystal back to where all its copies cannot matter, or it has melted."""
    gap = curve.excess[: len(crystal)] - crystal[: curve.end + 1]
    if curve.end + 1 >= len(crystal) and gap.min() > -_NOISE:
        return curve
    all_copies = space.length * math.log(2) + math.lgamma(space.length + 1)
    safe = np.flatnonzero(gap >= min(all_copies + _NEGLIGIBLE, gap[0] - _NOISE))[-1]
    return curve.cut(int(safe), "an ordered phase that the populations miss may take over")
