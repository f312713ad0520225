"""`read_study`: a study from a TOML file, with errors that name the line."""

import os
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from cavitas.errors import CavitasError, InputError
from cavitas.loading import load
from cavitas.study.grid.axes import check_keys, under
from cavitas.study.grid.study import Study

_KEYS = ("job", "results", "seed", "repeats", "graph", "parameters")
_LINE = re.compile(r"""\s*(?:\[+\s*["']?(?P<table>[\w-]+)["']?\s*[].]|["']?(?P<key>[\w-]+)["']?\s*[=.])""")


def read_study(path: str | os.PathLike[str]) -> Study:
    """The names in the file are relative to its folder. Results go to NAME.results.csv unless it says so.

    Raises:
        InputError: The file, or a graph file that it names, is missing or wrong.
        TooLarge: The study is past the limits.
    """
    path = Path(path)
    source = load(path).as_text()
    text = source.data.decode()
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise source.fault(None, f"this is not valid TOML: {error}") from None
    try:
        _check_placement(document)
        check_keys(document, _KEYS, "a key of a study", ("job",))
        return Study(**{"results": f"{path.stem}.results.csv", **document}, folder=path.parent)
    except CavitasError as error:
        raise type(error)(source.locate(_line(text, getattr(error, "place", ())), str(error))) from None


def _check_placement(document: dict[str, Any]) -> None:
    """In TOML, a key that is added at the end of the file belongs to the last table."""
    for name in ("graph", "parameters"):
        for key in ("job", "results", "repeats"):
            if isinstance(document.get(name), dict) and key in document[name]:
                with under(name, 0, key):
                    raise InputError(f"{key} must stand at the top of the file, before any table")


def _line(text: str, place: tuple[str | int, ...]) -> int | None:
    """Of the key at a place such as ("graph", 0, "nodes"), or else of its table. `tomllib` keeps no lines."""
    lines: dict[tuple[str | int, ...], int] = {}
    table: tuple[str | int, ...] = ()
    seen: Counter[str] = Counter()
    for number, line in enumerate(text.split("\n"), 1):
        if (match := _LINE.match(line)) and (name := match["table"]):
            table = (name, seen[name])
            seen[name] += 1
            lines.setdefault(table[:1], number)
            lines[table] = number
        elif match:
            lines.setdefault((*table, match["key"]), number)
    return next((lines[place[:end]] for end in range(len(place), 0, -1) if place[:end] in lines), None)


def as_study(study: Study | str | os.PathLike[str]) -> Study:
    if not isinstance(study, Study | str | os.PathLike):
        raise InputError(f"expected a Study or the name of a study file, not {type(study).__name__}")
    return study if isinstance(study, Study) else read_study(study)
