"""Measurements kept in a file of JSON lines, so that a long study can be stopped and continued."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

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
