"""`read_graph`: opens a file and decides its format."""

import os
from pathlib import Path

from cavitas import checks
from cavitas.errors import InputError, TooLarge
from cavitas.graphs.files import gset
from cavitas.graphs.files.edge_list import read_edge_list
from cavitas.graphs.files.table import Table
from cavitas.graphs.graph import Graph

MAX_FILE_BYTES = 2_000_000_000

_READERS = {"edgelist": read_edge_list, "gset": gset.read_gset}
# These could pass for an edge list, and give the wrong graph.
_OTHER_SUFFIXES = {".clq", ".col", ".g6", ".gml", ".graph", ".graphml", ".metis", ".mtx", ".s6"}


def read_graph(path: str | os.PathLike[str], *, format: str | None = None) -> Graph:
    """Read an edge list or a Gset file. The graph's `labels` are the file's names for the vertices.

    Args:
        path: A UTF-8 text file.
        format: "edgelist" or "gset"; by default it is told from the contents.

    Raises:
        InputError: The file is missing, malformed or ambiguous. The message names the line.
        TooLarge: The file, or the graph that it announces, is past the limits.
    """
    if format is not None:
        checks.choice("format", format, tuple(_READERS))
    table = Table(str(path), _read_text(Path(path)))
    return _READERS[format](table) if format else _read_any(table)


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise TooLarge(f"{path} is larger than the limit of {MAX_FILE_BYTES / 1e9:g} GB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def _read_any(table: Table) -> Graph:
    if Path(table.name).suffix.lower() in _OTHER_SUFFIXES or table.text.startswith("%%MatrixMarket"):
        raise table.fault(None, "this looks like another format; only edge lists and Gset files are read")
    opening = gset.opening_rows(table)
    if len(opening) == 2 and gset.header_counts(opening[0]) and len(opening[1].fields) == 3:
        return gset.read_gset(table)
    return read_edge_list(table, may_have_counts=True)
