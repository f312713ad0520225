"""Rounds of tabu search over the orbits of a random group, of its subgroups, and over single spheres."""

from collections.abc import Generator
from random import Random
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.codes.words import from_integers, span, weights
from cavitas.hamming.search import kernels
from cavitas.hamming.search.kernels import BEST_PACKED, BEST_SIZE, FILLED, MAX_ORBITS, STEP, UPDATES
from cavitas.hamming.search.rounds import Packing, Problem, Round, python_random
from cavitas.hamming.search.symmetry import Symmetry

Words: TypeAlias = NDArray[np.int64]
Orbits: TypeAlias = tuple[Words, NDArray[np.int32]]  # their least words, and their sizes
Steps: TypeAlias = Generator[float | Packing, None, Words]

MAX_LENGTH = 64
MAX_WORDS = 1 << 18  # more would take seconds to verify
MAX_SPHERES = MAX_ORBITS // 2  # that are moved one by one
_ALL_POINTS_BITS, _SAMPLE_BITS = 19, 14
_SHORT_RUN, _LONG_RUN = 2, 20  # steps for each orbit
_PROMISING = 0.9  # of the best size
_PERSISTENCE = 0.2  # the chance to go on with what seldom pays: a tie, or more orbits than can be held
_MAX_STEPS = 50_000
# Costs, and the most that one call or one run may cost.
_GROUP_WORK, _POINT_WORK, _PAIR_WORK, _ENTRY_WORK = 1e6, 15.0, 0.08, 0.06
_CALL_WORK, _RUN_WORK = 5e7, 2e8
_NONE = np.zeros(0, np.int64)


def orbit_round(problem: Problem, rng: np.random.Generator) -> Round:
    """A promising packing is searched further, under less and less symmetry."""
    random = python_random(rng)
    symmetry = Symmetry.drawn(problem.length, problem.distance, problem.best.size, random)
    words = yield from _pack(problem, symmetry, _NONE, rng, random)
    is_new = len(words) != problem.best.size
    while len(words) and symmetry.order > 1 and (is_new or random.random() < _PERSISTENCE):
        symmetry, before = symmetry.subgroup(random), len(words)
        words = yield from _pack(problem, symmetry, words, rng, random)
        is_new = len(words) > min(before, problem.best.size)


def local_round(problem: Problem, rng: np.random.Generator) -> Round:
    """From the best packing, or from an empty space."""
    random = python_random(rng)
    start = random.choice([problem.best.words[0], _NONE])
    yield from _pack(problem, Symmetry.trivial(problem.length), start, rng, random)


def load_kernels() -> None:
    start = np.zeros(1, np.int64)
    problem = Problem(4, 2, Packing(start[None], ""), 2)
    list(_pack(problem, Symmetry.trivial(4), start, np.random.default_rng(0), Random(0)))


def _pack(
    problem: Problem, symmetry: Symmetry, start: Words, rng: np.random.Generator, random: Random
) -> Steps:
    """The largest packing that is met, from a `start` that has the symmetry."""
    action = kernels.Action(symmetry.tables, symmetry.translations, problem.distance)
    points, are_all = _points(symmetry, start, rng, random)
    packed, others = _admitted(start, action, False), _admitted(points, action, are_all)
    yield _GROUP_WORK + _POINT_WORK * len(points) + len(others[0]) * symmetry.order
    is_crowded = len(others[0]) > MAX_ORBITS and not len(start) and symmetry.order > 1
    if len(packed[0]) > MAX_SPHERES or (is_crowded and random.random() > _PERSISTENCE):
        return start
    if len(start):
        others = _easiest(others, packed, action, rng)
        yield _PAIR_WORK * len(start) * len(others[0])
    order = np.arange(len(others[0])) if len(start) else rng.permutation(len(others[0]))
    chosen = order[: MAX_ORBITS - len(packed[0])]
    leaders, sizes = np.append(packed[0], others[0][chosen]), np.append(packed[1], others[1][chosen])
    if sizes.sum() * len(action.translations) < _PROMISING * problem.best.size:
        return start
    search = _new_search(leaders, sizes)
    for steps in _SHORT_RUN, _LONG_RUN:
        yield from _run(search, action, len(packed[0]), min(steps * len(leaders), _MAX_STEPS), rng)
        if search.counters[BEST_SIZE] * len(action.translations) < _PROMISING * problem.best.size:
            return start
        words = _expanded(leaders[search.best[: search.counters[BEST_PACKED]]], action)
        yield Packing(words[None, :MAX_WORDS], "orbits" if symmetry.order > 1 else "local")
        if len(words) == len(start) and symmetry.order > 1:
            break
    return words


def _points(symmetry: Symmetry, start: Words, rng: np.random.Generator, random: Random) -> tuple[Words, bool]:
    """Every even word, up to translations; or, in a large space, a sample. And whether it is the first."""
    n, (first, *places) = symmetry.length, symmetry.free_places
    if len(places) <= _ALL_POINTS_BITS:
        return span(from_integers([1 << first | 1 << place for place in places], n))[0], True
    # The words that a subgroup fixes have short orbits, which are the likeliest to be codes.
    flats = [(0, [1 << place for place in range(n)]), *(symmetry.fixed_words(random) for _ in range(3))]
    samples = [from_integers([word], n)[0] ^ _random_sums(steps, n, rng) for word, steps in flats]
    if len(start):
        flips = np.bitwise_xor.reduce(1 << rng.integers(n, size=(2, 1 << _SAMPLE_BITS)))
        samples.append(rng.choice(start, len(flips)) ^ flips)
    points = np.concatenate(samples)
    return points[weights(points[None]) % 2 == 0], False


def _random_sums(basis: list[int], length: int, rng: np.random.Generator) -> Words:
    if len(basis) <= _SAMPLE_BITS:
        return span(from_integers(basis, length))[0]
    tables = (span(from_integers(basis[first : first + 8], length))[0] for first in range(0, len(basis), 8))
    return np.bitwise_xor.reduce([rng.choice(table, 1 << _SAMPLE_BITS) for table in tables])


def _admitted(points: Words, action: kernels.Action, are_all: bool) -> Orbits:
    points, sizes = points.copy(), np.empty(len(points), np.int32)
    kept = kernels.admit(points, action, are_all, sizes)
    distinct = slice(kept) if are_all else np.unique(points[:kept], return_index=True)[1]
    return points[distinct], sizes[distinct]


def _easiest(others: Orbits, packed: Orbits, action: kernels.Action, rng: np.random.Generator) -> Orbits:
    """The orbits that are not packed, those that would push out least first."""
    affordable = _CALL_WORK / _PAIR_WORK / (len(packed[0]) * len(action.tables) * len(action.translations))
    order = rng.permutation(np.flatnonzero(~np.isin(others[0], packed[0])))[: int(affordable)]
    leaders, sizes = others[0][order], others[1][order]
    gains = sizes.copy()
    kernels.subtract_clashes(*packed, leaders, action, gains, np.empty(len(leaders), np.uint8))
    order = np.argsort(-gains, kind="stable")
    return leaders[order], sizes[order]


def _new_search(leaders: Words, sizes: NDArray[np.int32]) -> kernels.Search:
    count = len(leaders)
    barred_until, packed, best = np.zeros((3, count), np.int32)
    clashes, is_filled = np.empty((count, count), np.uint8), np.zeros(count, bool)
    counters = np.zeros(UPDATES + 1, np.int64)
    return kernels.Search(
        leaders, sizes, sizes.copy(), barred_until, clashes, is_filled, packed, best, counters
    )


def _run(
    search: kernels.Search, action: kernels.Action, forced: int, steps: int, rng: np.random.Generator
) -> Round:
    counters, count = search.counters, len(search.leaders)
    row_work = count * (_PAIR_WORK * len(action.tables) * len(action.translations) + 0.3)
    costs = np.zeros(len(counters))
    costs[[STEP, UPDATES, FILLED]] = 30 + 2 * _ENTRY_WORK * count, _ENTRY_WORK * count, row_work
    limit = costs @ counters + _RUN_WORK
    while (before := costs @ counters) < limit and counters[STEP] < forced + steps:
        last_step = min(counters[STEP] + int(_CALL_WORK / 4 / costs[STEP]), forced + steps)
        most_filled = counters[FILLED] + int(_CALL_WORK / row_work) + 1
        kernels.tabu_steps(search, action, forced, last_step, most_filled, rng)
        yield float(costs @ counters - before)


def _expanded(leaders: Words, action: kernels.Action) -> Words:
    """All the words of their orbits."""
    terms = [table[:, leaders >> 8 * byte & 255] for byte, table in enumerate(action.tables.swapaxes(0, 1))]
    return (np.unique(np.bitwise_xor.reduce(terms))[:, None] ^ action.translations).ravel()
