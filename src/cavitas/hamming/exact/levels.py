"""Counts codes word by word, keeping one code of each symmetry class and the number of tuples it stands for.

Once few points are left free around a code, all of its extensions are counted at once.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.hamming.exact.independent_sets import count_independent_sets, matching_polynomials
from cavitas.hamming.exact.normal_form import normalize
from cavitas.hamming.geometry import Space
from cavitas.jit import inline, kernel
from cavitas.lanes.scalar import popcount
from cavitas.parallel import Task, run_tasks

_FEW_POINTS = 44
_MAX_CLASSES = 20_000_000
_STEP_POINTS, _STEP_CODES = 1 << 24, 256


class _Workspace(NamedTuple):
    free: NDArray[np.int32]
    neighbours: NDArray[np.int64]
    scratch: NDArray[np.int64]  # for `normalize`, and the stack of `count_independent_sets`
    children: NDArray[np.int32]  # [row, word]
    origins: NDArray[np.int64]  # [row]: the parent, and how many of its children this one stands for


@inline
def _find_free(words: NDArray[np.int32], length: int, distance: int, free: NDArray[np.int32]) -> int:
    count = 0
    for point in range(1 << length):
        free[np.uint64(count)] = point
        count += popcount(point) >= distance
    for word in words[1:]:
        candidates, count = count, 0
        for index in range(candidates):
            free[np.uint64(count)] = point = free[index]
            count += popcount(point ^ word) >= distance
    return count


@inline
def _orbit_size(point: int, length: int, same_as_next: int) -> int:
    """Under the exchanges of equal columns; 0 unless the point is its orbit's first, with its ones lowest."""
    if (point >> 1) & ~point & same_as_next:
        return 0
    size, run, zeros = 1, 0, 0
    for place in range(length):
        run += 1
        if not point >> place & 1:
            zeros += 1
            size = size * run // zeros
        if not same_as_next >> place & 1:
            run, zeros = 0, 0
    return size


@kernel
def _visit(
    codes: NDArray[np.int32],
    length: int,
    distance: int,
    branch: bool,
    matchings: NDArray[np.int64],
    work: _Workspace,
    extensions: NDArray[np.int64],
) -> tuple[int, int]:
    """Give each code either its children, or its extensions[code, words added].

    Returns the numbers of codes visited and of children made; it stops early if there is no room for more.
    """
    size, made = codes.shape[1], 0
    for parent in range(len(codes)):
        words = codes[parent]
        free = work.free[: _find_free(words, length, distance, work.free)]
        if not branch:
            extensions[parent, 1] = len(free)
        elif len(free) <= _FEW_POINTS:
            for i in range(len(free)):
                clashes = 0
                for j in range(len(free)):
                    clashes |= int(popcount(free[i] ^ free[j]) < distance) << j
                work.neighbours[i] = clashes ^ (1 << i)
            count_independent_sets(work.neighbours[: len(free)], matchings, work.scratch, extensions[parent])
        else:
            same_as_next, before = (1 << (length - 1)) - 1, made
            for word in words:
                same_as_next &= ~(word ^ (word >> 1))
            for point in free:
                orbit = _orbit_size(point, length, same_as_next)
                if orbit:
                    if made == len(work.children):
                        return parent, before
                    for index in range(size):
                        work.children[made, index] = words[index]
                    work.children[made, size] = point
                    normalize(work.children[made], length, work.scratch)
                    work.origins[made, 0], work.origins[made, 1] = parent, orbit
                    made += 1
    return len(codes), made


class _Level:
    """The classes of one size. Its results are sums of integers, so it may be split in any way."""

    def __init__(self, space: Space, classes: dict[bytes, int], branch: bool) -> None:
        self.space, self.branch = space, branch
        self.codes = np.frombuffer(bytearray(b"".join(classes)), np.int32).reshape(len(classes), -1)
        self.weights = list(classes.values())
        self.matchings = matching_polynomials(_FEW_POINTS)

    def task(self, share: range, children: defaultdict[bytes, int], extensions: NDArray[np.object_]) -> Task:
        n, size = self.space.length, self.codes.shape[1]
        step, room = max(1, min(_STEP_CODES, _STEP_POINTS >> n)), 1 << min(n + 4, 15)
        points, neighbours, scratch = (
            np.empty(1 << n, np.int32),
            np.empty(64, np.int64),
            np.empty((64, 64), np.int64),
        )
        start = share.start
        while start < share.stop:
            work = _Workspace(
                points,
                neighbours,
                scratch,
                np.empty((room, size + 1), np.int32),
                np.empty((room, 2), np.int64),
            )
            codes = self.codes[start : min(start + step, share.stop)]
            counts = np.zeros((len(codes), _FEW_POINTS + 1), np.int64)
            visited, made = _visit(codes, n, self.space.distance, self.branch, self.matchings, work, counts)
            room *= 1 if visited else 4
            weights = self.weights[start : start + visited]
            used = np.flatnonzero(counts.any(axis=0))
            extensions[used] += np.array(weights, object) @ counts[:visited, used].astype(object)
            keys = work.children[:made].view(f"V{4 * (size + 1)}").ravel().tolist()
            for key, (parent, orbit) in zip(keys, work.origins[:made].tolist(), strict=True):
                children[key] += weights[parent] * orbit
            if len(children) > _MAX_CLASSES:
                raise TooLarge("the exact count outgrew its limit on memory; use the method 'sampled'")
            start += visited
            yield (start - share.start) / len(share)


def count_packings(space: Space, most: int, threads: int) -> list[int]:
    """Z_N for labelled spheres, from N = 0 to `most` >= 2 or until no more fit."""
    packings = defaultdict(int, {0: 1})
    classes, size = {bytes(4): space.points}, 1
    while classes:
        packings[size] += sum(classes.values())
        level = _Level(space, classes, size + 1 < most)
        bounds = np.linspace(0, len(classes), min(threads, len(classes) // 64 + 1) + 1).astype(int)
        children: list[defaultdict[bytes, int]] = [defaultdict(int) for _ in bounds[1:]]
        extensions = np.zeros((len(children), _FEW_POINTS + 1), object)
        tasks = [
            level.task(range(*bounds[i : i + 2]), children[i], extensions[i]) for i in range(len(children))
        ]
        run_tasks(f"counting codes of {size + 1} words", tasks, threads)
        for added, count in enumerate(extensions.sum(axis=0)[1:], 1):
            packings[size + added] += math.factorial(added) * count
        classes, size = children[0], size + 1
        for others in children[1:]:
            for key, weight in others.items():
                classes[key] += weight
    return [packings[size] for size in sorted(packings) if size <= most and packings[size]]
