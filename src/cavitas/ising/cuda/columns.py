"""Replicas that live on the GPU: how they get there, run, are measured, and come back."""

from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import cuda
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.cuda import kernels, schedules
from cavitas.ising.cuda.translation import launch
from cavitas.lanes.random import STATE_WORDS
from cavitas.lanes.vector import PART_LANES

# The shape of a launch follows from the job alone, so that a seed means the same on every GPU.
WARP, MOST_THREADS, MOST_BLOCKS = 32, 256, 2048
_ENOUGH_BLOCKS = 512
_MOVES_FOR_EACH_THREAD = 8  # in a phase, before a column is cut into slices, which costs launches
_VERTICES_FOR_EACH_STRAND = 16
_MOVES_IN_A_STEP = 1 << 28  # of whole words, between two reports of progress
_READS_IN_A_ROW = 1 << 19  # by one thread in a step: nothing interrupts a launch
_RANDOM_SITES_AT_ONCE = 1 << 20
_RECORD_BYTES = 1 << 26


class Rule(NamedTuple):
    exchanges: bool
    sequential: bool
    scales: NDArray[np.float64]  # these three as in `kernels.Heat`
    field: float
    coins: NDArray[Any]


def _upload(array: NDArray[Any], dtype: Any = None) -> Any:
    return cuda.to_device(np.ascontiguousarray(array, dtype))


def _lists(couplings: Couplings) -> kernels.Lists:
    offsets, neighbours = (_upload(array, np.int32) for array in (couplings.offsets, couplings.neighbours))
    strengths, negative = _upload(couplings.strengths), _upload(couplings.negative)
    fields = _upload(couplings.fields)
    return kernels.Lists(offsets, neighbours, strengths, negative, fields, couplings.counted_degree)


def coins_by_part(uphill: NDArray[np.uint64]) -> NDArray[np.int64]:
    """From `uphill_coins` [word, parity, pass, ..., part] to a row for each part of each word."""
    by_part = np.moveaxis(uphill, -1, 1)
    return by_part.reshape(-1, *by_part.shape[2:4], np.prod(by_part.shape[4:])).view(np.int64)


class Columns:
    """Each of `words` [vertex, part] gives its parts as columns. The couplings `gauged` measure them."""

    def __init__(
        self,
        couplings: Couplings,
        gauged: Couplings,
        rule: Rule,
        words: list[NDArray[np.uint64]],
        rng: np.random.Generator,
    ) -> None:
        self._couplings, self._rng, self._words = couplings, rng, words
        self._n, self._count = len(couplings.fields), sum(word.shape[1] for word in words)
        self._lists = _lists(couplings)
        self._gauge = self._lists if gauged is couplings else _lists(gauged)
        self._total_strength = gauged.strengths.sum() / 2
        self._heat = kernels.Heat(_upload(rule.scales), rule.field, _upload(rule.coins))
        self._kernel = kernels.run_exchanges if rule.exchanges else kernels.run_flips
        self._repeats, self._next = rule.sequential, 0  # the sweep of the schedule that is due
        if rule.exchanges:
            self._use(schedules.exchange_sweeps(couplings, rng))
        else:
            self._use(schedules.coloured_sweep(couplings) if rule.sequential else self._random_sweeps())

        widest = int(np.diff(self._schedule.bounds).max())
        self._threads = int(np.clip(WARP * -(-widest // WARP), WARP, MOST_THREADS))
        crowded = widest > _MOVES_FOR_EACH_THREAD * self._threads
        self._slices = self._slices_for(widest // self._threads) if crowded else 1
        self._blocks = min(self._count * self._slices, MOST_BLOCKS)
        self._sweeps_in_a_step = self._step_length()
        self._generators = _upload(
            rng.integers(2**64, size=(self._blocks * self._threads, STATE_WORDS), dtype=np.uint64)
        )
        self.upload()

    def upload(self) -> None:
        self._spins = _upload(np.vstack([word.T for word in self._words]).view(np.int64))

    def download(self) -> None:
        """Into the words that the columns came from."""
        columns = self._spins.copy_to_host().view(np.uint64)
        for word in self._words:
            word[:], columns = columns[: word.shape[1]].T, columns[word.shape[1] :]

    def sweep(self, sweeps: int) -> Iterator[int]:
        """Yields the number of sweeps done after each step."""
        done = 0
        while done < sweeps:
            held = len(self._schedule.sweeps) - 1
            if self._next == held and not self._repeats:
                self._use(self._random_sweeps())
            step = min(sweeps - done, self._sweeps_in_a_step, sweeps if self._repeats else held - self._next)
            starts, first = self._schedule.sweeps, self._next % held
            laps, last = divmod(first + step, held)
            self._launch(int(starts[first]), int(laps * starts[-1] + starts[last] - starts[first]))
            self._next, done = first + step, done + step
            if done < sweeps:
                cuda.synchronize()
                yield done

    def record(
        self, draws: int, every: int, progress: float, shifts: NDArray[np.float64] | None = None
    ) -> Generator[float, None, NDArray[np.float64]]:
        """Sums [draw, sum, lane] after every so many sweeps, for as many of the draws as make one step.

        shifts[direction, lane] ask for flip rates. It yields `progress`. ALIGNMENT comes back as the
        strength of the edges whose ends differ.
        """
        slices = self._slices_for(self._n // (kernels.STRANDS * _VERTICES_FOR_EACH_STRAND))
        shape = self._count, slices, kernels.SUMS, PART_LANES
        blocks = min(self._count * slices, MOST_BLOCKS)
        room = _RECORD_BYTES // (8 * int(np.prod(shape)))
        draws = min(draws, max(1, min(room, self._sweeps_in_a_step // max(every, 1))))
        records = cuda.device_array((draws, *shape))
        strands = cuda.device_array((blocks, kernels.STRANDS, *shape[2:]))
        by_column = _upload(
            (np.empty((2, 0)) if shifts is None else shifts).reshape(2, -1, PART_LANES).swapaxes(0, 1)
        )
        for draw in range(draws):
            yield from (progress for _ in self.sweep(every))
            launch(
                kernels.measure,
                blocks,
                MOST_THREADS,
                self._gauge,
                self._spins,
                by_column,
                strands,
                records,
                draw,
            )
        sums = records.copy_to_host().sum(axis=2).swapaxes(1, 2).reshape(draws, kernels.SUMS, -1)
        sums[:, kernels.ALIGNMENT] = self._total_strength / 2 - sums[:, kernels.ALIGNMENT] / 4
        yield progress
        return sums

    def _step_length(self) -> int:
        """In sweeps. The work of all threads limits it, and on a small graph that of the slowest one."""
        degrees = np.diff(self._couplings.offsets).astype(np.int64)
        reads = (4 + degrees) * np.where(degrees <= self._couplings.counted_degree, 1, PART_LANES)
        moves = self._count * int(reads.sum()) // 4
        in_a_row = int(self._schedule.sweeps[1]) * int(reads.max())
        return max(1, min(_MOVES_IN_A_STEP // moves, _READS_IN_A_ROW // in_a_row))

    def _slices_for(self, most: int) -> int:
        return max(1, min(most, _ENOUGH_BLOCKS // self._count))

    def _random_sweeps(self) -> schedules.Schedule:
        return schedules.random_sweeps(
            self._couplings, int(np.clip(_RANDOM_SITES_AT_ONCE // self._n, 1, 64)), self._rng
        )

    def _use(self, schedule: schedules.Schedule) -> None:
        self._schedule, self._next = schedule, 0
        self._phases = kernels.Phases(*map(_upload, (*schedule.moves, schedule.bounds)))

    def _launch(self, first: int, count: int) -> None:
        fixed = self._lists, self._heat, self._phases, self._spins, self._generators, self._slices
        spans = (
            [(first, count)] if self._slices == 1 else [(phase, 1) for phase in range(first, first + count)]
        )
        for phase, length in spans:
            launch(
                self._kernel,
                self._blocks,
                self._threads,
                *fixed,
                phase % int(self._schedule.sweeps[-1]),
                length,
            )
