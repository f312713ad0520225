"""Studies: planning, running and summarizing them."""

import csv
import hashlib
import itertools
import tomllib
from importlib import import_module

import cavitas as cv
from benchmarks.everything.case import Case, close, given
from benchmarks.everything.inputs import fresh_path, study_file
from cavitas import ising, study


def _tables(graphs):
    return {"graph": {"nodes": 12, "degree": 5, "count": graphs}, "parameters": {"beta": [0.15, 0.55, 0.95]}}


def _plain_tasks(tables):
    """Each with a seed that depends on nothing else."""
    grid = itertools.product(range(tables["graph"]["count"]), tables["parameters"]["beta"])
    return [(task, int.from_bytes(hashlib.sha256(repr(task).encode()).digest()[:8])) for task in grid]


def _means(summary):
    return [average.mean[0] for average in summary.averages if average.quantity == "log_z"]


def _run(graphs):
    return _means(study.run(study_file(graphs), workers=1))


def _plain_run(graphs):
    path, totals = study_file(graphs), {}
    with path.with_suffix(".csv").open("w", buffering=1, newline="") as file:
        for (index, beta), seed in _plain_tasks(tomllib.loads(path.read_text())):
            value = ising.log_partition(cv.random_regular(12, 5, rng=index), beta, rng=seed).value
            csv.writer(file).writerow([index, beta, seed, value])
            totals[beta] = totals.get(beta, 0) + value / graphs
    return list(totals.values())


def _finished(graphs):
    study.run(path := study_file(graphs), workers=1)
    return (path,)


def _pandas_summary(path):
    rows = import_module("pandas").read_csv(path.with_suffix(".results.csv"))
    return rows.groupby(["quantity", "beta"]).value.agg(["mean", "sem", "min", "max"])["mean"]["log_z"]


CASES = [
    Case(
        "study.Study",
        lambda graphs: len(
            list(study.Study("ising.log_partition", fresh_path("a.csv"), **_tables(graphs)).tasks())
        ),
        {"Python": lambda graphs: len(_plain_tasks(_tables(graphs)))},
        given("listing 3 tasks for each of {:,} graphs", (4,), (7000,)),
    ),
    Case(
        "study.read_study",
        lambda path: len(study.read_study(path)),
        {"tomllib": lambda path: len(_plain_tasks(tomllib.loads(path.read_text())))},
        {f"{5 * count:,} tasks": lambda count=count: (study_file(count),) for count in (4, 7000)},
    ),
    Case(
        "study.summarize",
        lambda path: _means(study.summarize(path)),
        {"pandas": _pandas_summary},
        {f"{5 * count:,} tasks": lambda count=count: _finished(count) for count in (4, 500)},
    ),
    Case(
        "study.run",
        _run,
        {"a loop": _plain_run},
        {f"{5 * count:,} tasks": (count,) for count in (4, 120)},
        close(0.01),  # the graphs differ
        is_overhead=True,
    ),
]
