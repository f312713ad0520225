"""Writing an edge list, with labels that read back."""

import re
from collections.abc import Iterator

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.printing import are_integers
from cavitas.graphs.files.formats.edge_list import counts
from cavitas.graphs.files.formats.edge_list.reader import FORMULA, read
from cavitas.graphs.files.rows.edge_rows import write_edge_rows
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_NEEDS_QUOTES = re.compile(r'[ ,;|"{}]')


def write(graph: Graph, separator: str) -> Iterator[str]:
    """Spaces go with SNAP's counts, which other programs skip; commas and tabs with a row of column names."""
    columns = ["source", "target", "weight"] if graph.is_weighted else ["source", "target"]
    heading = (counts.snap_comment(graph) if separator == " " else separator.join(columns)) + "\n"
    is_numbered = are_integers(graph.labels)
    cells = graph.labels if is_numbered else [_cell(str(label), separator) for label in graph.labels]
    rows = write_edge_rows(graph, cells, weighted=graph.is_weighted, separator=separator)
    pieces = [heading, *rows]
    if not is_numbered:
        _check_reads_back(graph, "".join(pieces))
    yield from pieces


def _cell(name: str, separator: str) -> str:
    if _CONTROL.search(name):
        raise _cannot_hold(f"the label {name!r:.40}")
    if separator != " " and FORMULA.match(name):
        name = f"'{name}"
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


def _check_reads_back(graph: Graph, text: str) -> None:
    """Names can look like comments, headers or numbers. Reading them is the one sure test."""
    try:
        copy = read(Table(Source("the file", text.encode())))
    except InputError as error:
        raise _cannot_hold(f"these labels, which would not read back ({error})") from None
    if lost := set(map(str, graph.labels)).difference(map(str, copy.labels)):
        raise _cannot_hold(f"the label {min(lost)!r:.40}")
    if len(copy.edges) != len(graph.edges):
        raise _cannot_hold("labels that look like comments or column names")


def _cannot_hold(what: str) -> InputError:
    return InputError(f"an edge list cannot hold {what}; renumber the vertices, or use gml")
