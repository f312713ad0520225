"""Times a case on one input, beside each of its peers."""

import math
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks.everything.case import Case, Search, Sized
from benchmarks.peers import Missing
from benchmarks.timing import Timed, once, typical

_SEEDS = range(3)
_PATIENCE, _LEAST_PATIENCE = 4, 0.5  # a search gives up at this multiple of the peer's time, or these seconds


@dataclass
class Row:
    """Times are processor seconds. `wall` is the least wall time of our runs, and shows idle waiting."""

    job: str
    input: str
    is_overhead: bool
    ours: float | None = None
    peer: str = ""
    theirs: float | None = None
    checked: bool = False
    work: float | None = None
    wall: float | None = None
    skipped: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def ratio(self) -> float | None:
        return None if self.ours is None or self.theirs is None else self.theirs / self.ours


def run_case(case: Case, label: str) -> Row:
    row = Row(case.job, label, case.is_overhead)
    try:
        given = case.inputs[label]
        _race(case, given() if callable(given) else given, label != next(iter(case.inputs)), row)
    except ModuleNotFoundError as error:
        row.skipped.append(f"the job (install {error.name})")
    except Exception as error:
        traceback.print_exc()
        row.failures.append(f"{type(error).__name__}: {error}")
    return row


def _race(case: Case, arguments: tuple, is_warm: bool, row: Row) -> None:
    """After the first input, all code is loaded."""
    fixed = None if isinstance(case.ours, Search | Sized) else _own(case.ours, arguments, row)
    outcomes = []
    for name, peer in case.peers.items():
        try:
            theirs = typical(partial(peer, *arguments), is_warm, _forget)
        except (Missing, ModuleNotFoundError) as error:
            advice = str(error) if isinstance(error, Missing) else f"install {error.name}"
            row.skipped.append(f"{name} ({advice})")
            continue
        if theirs.answer is None:
            continue
        ours = fixed or _catch_up(case.ours, theirs, arguments, row)
        if case.agree and not case.agree(ours.answer, theirs.answer):
            answers = f"ours {ours.answer!s:.200}, theirs {theirs.answer!s:.200}"
            row.failures.append(f"{name} disagrees: {' '.join(answers.split())}")
        outcomes.append((theirs.seconds / ours.seconds, name, ours.seconds, theirs.seconds))
    if outcomes:
        _, row.peer, row.ours, row.theirs = min(outcomes)
        row.checked = case.agree is not None or isinstance(case.ours, Search)
    elif row.skipped:
        row.ours = fixed and fixed.seconds
    else:
        row.failures.append("every peer declines this input")
    if case.work:
        row.work = typical(partial(case.work, *arguments), before=_forget).seconds


def _own(job: Callable[..., Any], arguments: tuple, row: Row) -> Timed:
    def watched() -> Timed:
        began, run = time.perf_counter(), once(partial(job, *arguments))
        row.wall = min(row.wall or math.inf, time.perf_counter() - began)
        return run

    return typical(watched, before=_forget)


def _catch_up(job: Any, theirs: Timed, arguments: tuple, row: Row) -> Timed:
    """A search that gives up takes for ever."""
    if isinstance(job, Sized):
        return _own(job.run, (theirs.answer, *arguments), row)
    budget, seconds = job.least, 0.0
    job.quality(256 * budget, 0, *arguments)  # loads the kernels of its later stages
    while seconds < max(_PATIENCE * theirs.seconds, _LEAST_PATIENCE):
        runs = [once(partial(job.quality, budget, seed, *arguments)) for seed in _SEEDS]
        seconds, quality = map(statistics.median, zip(*runs, strict=True))
        if quality >= theirs.answer:
            return Timed(seconds, quality)
        if budget > 2**16 * job.least:
            break
        budget *= 2
    return Timed(math.inf, quality)


def _forget() -> None:
    """Empties the caches of `hamming`, which would answer a repeated call without working."""
    for name, module in list(sys.modules.items()):
        if name.startswith("cavitas.hamming"):
            for key, member in vars(module).items():
                if hasattr(member, "cache_clear") and "kernels" not in key:
                    member.cache_clear()
