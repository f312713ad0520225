"""Measurements kept in a file of JSON lines, so that a long study can be stopped and continued."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

Record = dict[str, Any]


def measured(path: Path, measure: Callable[..., Record], tasks: Sequence[Record]) -> list[Record]:
    """Each task with its results. Those that the file lacks are measured, and added to it."""
    saved = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    done = {tuple(record[name] for name in tasks[0]): record for record in saved}
    for number, task in enumerate(tasks, 1):
        if (key := tuple(task.values())) not in done:
            print(f"{number} of {len(tasks)}: {task}", flush=True)
            done[key] = task | {name: _rounded(value) for name, value in measure(**task).items()}
            with path.open("a") as file:
                print(json.dumps(done[key], separators=(",", ":")), file=file)
    return [done[tuple(task.values())] for task in tasks]


def _rounded(value: Any) -> Any:
    return np.round(value, 3).tolist() if isinstance(value, float | np.ndarray) else value


def run_study(
    name: str,
    measure: Callable[..., Record],
    tasks: Sequence[Record],
    tables: Callable[[list[Record]], list[str]],
    plot: Callable[[list[Record]], Figure],
) -> None:
    """A study's command line."""
    parser = argparse.ArgumentParser(prog=f"python -m examples.{name}")
    parser.add_argument("folder", type=Path, help=f"for {name}.jsonl, which is continued, and {name}.png")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    records = measured(folder / f"{name}.jsonl", measure, tasks)
    print(*tables(records), sep="\n\n")
    plot(records).savefig(folder / f"{name}.png", dpi=130)
