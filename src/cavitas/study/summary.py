"""`study.summarize`: what the results file holds of a study's grid, averaged over graphs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from cavitas.display import Displayed
from cavitas.study.averages import Average, average
from cavitas.study.grid.file import as_study
from cavitas.study.grid.study import Study
from cavitas.study.jobs import JOBS
from cavitas.study.series import PREDICTION, Series, plain
from cavitas.study.store.layout import Key
from cavitas.study.store.reading import Reader
from cavitas.study.task import DONE, Task

_ARRAYS = ("at", "mean", "stderr", "least", "most", "tasks", "missing")


@dataclass(frozen=True)
class Failure:
    """A task without a result. Its `status` is "failed" if the library refused it, and else "crashed"."""

    parameters: dict[str, Any]
    seed: int
    status: str
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Displayed):
    """Of the study's `tasks`, so many are `done`; the others are `failures`, or `pending`.

    Attributes:
        averages: For each setting and quantity, in the order of the grid.
        versions: The releases of Cavitas that computed the results.
        partial: Whether averages with missing tasks were taken over the rest.
    """

    _displayed = "job", "tasks", "done", "pending", "failures", "partial", "averages"

    job: str
    tasks: int
    done: int
    failures: tuple[Failure, ...]
    averages: tuple[Average, ...]
    versions: tuple[str, ...]
    partial: bool

    @property
    def pending(self) -> int:
        return self.tasks - self.done - len(self.failures)

    @cached_property
    def settings(self) -> dict[str, list[Any]]:
        """The values that each key of the settings takes, unless it is None throughout."""
        names = self.averages[0].setting if self.averages else ()
        values = {name: list(dict.fromkeys(each.setting[name] for each in self.averages)) for name in names}
        return {name: taken for name, taken in values.items() if taken != [None]}

    @property
    def quantities(self) -> list[str]:
        return list(dict.fromkeys(each.quantity for each in self.averages))

    def columns(self) -> dict[str, list[Any]]:
        """A tidy table, as `pandas.DataFrame` takes it."""
        names = (*self.settings, "quantity", "axis", *_ARRAYS, "standing")
        table: dict[str, list[Any]] = {name: [] for name in names}
        for each in self.averages:
            for name, column in table.items():
                value = each.setting[name] if name in self.settings else getattr(each, name)
                column += value.tolist() if name in _ARRAYS else [value] * len(each.at)
        return table

    def __repr__(self) -> str:
        counts = f"{self.done:,} tasks done, {len(self.failures):,} failed, {self.pending:,} pending"
        return f"<Summary of {self.job}: {counts}>"


class _Stored(NamedTuple):
    status: str
    message: str
    version: str
    series: Sequence[Series]


def summarize(study: Study | str | os.PathLike[str], *, partial: bool = False) -> Summary:
    """Average what has been saved, and run nothing. It may be called while the study runs.

    Args:
        study: A Study, or the name of a study file. Results outside its grid are ignored.
        partial: Where tasks are missing, average the rest instead of giving NaN. That is biased if the
            graphs that fail or take long differ from the others.
    """
    study = as_study(study)
    reader = Reader(study)
    key = reader.layout.key
    stored: dict[Key, _Stored | None] = dict.fromkeys(map(key, study.tasks()))
    for record in reader:
        if record.key in stored and ((earlier := stored[record.key]) is None or earlier.status != DONE):
            status, message, version = (record.cells[name] for name in ("status", "message", "version"))
            stored[record.key] = _Stored(
                status, message, version, reader.series(record) if status == DONE else ()
            )

    found = [each for each in stored.values() if each]
    failures = tuple(
        Failure(_parameters(task), task.seed, each.status, each.message)
        for task, each in zip(study.tasks(), stored.values(), strict=True)
        if each and each.status != DONE
    )
    main = next((each.series[0] for each in found if each.series), None)
    averages: list[Average] = []
    for family, members in study.graphs.families.items() if main else ():
        origins, drawn = list(members), family.ensemble is not None
        for point in study.points:
            setting = family._asdict() | dict(zip(JOBS[study.job].parameters, point, strict=True))
            results = [stored[key(task)] for task in study.tasks_of(origins, point)]
            averages += [
                average(setting, runs, study.repeats, drawn, partial) for runs in _by_quantity(results, main)
            ]
    versions = tuple(sorted({each.version for each in found}))
    return Summary(
        study.job, len(stored), len(found) - len(failures), failures, tuple(averages), versions, partial
    )


def _by_quantity(results: Sequence[_Stored | None], main: Any) -> Iterator[Sequence[Series | None]]:
    """Predictions are kept apart from the rest. A setting with no result shows the `main` quantity, empty."""
    runs: dict[tuple[str, bool], list[Series | None]] = {}
    for number, result in enumerate(results):
        for series in result.series if result else ():
            if (name := (series.quantity, series.standing == PREDICTION)) not in runs:
                runs[name] = [None] * len(results)
            runs[name][number] = series
    yield from runs.values() or [[plain(main.quantity, "", None)] * len(results)]


def _parameters(task: Task) -> dict[str, Any]:
    named = task.origin._replace(digest=None)._asdict() | task.arguments | {"repeat": task.repeat}
    return {name: value for name, value in named.items() if value is not None}
