"""`read_graph`: opens a file and decides its format."""

import os
import re
from itertools import islice
from pathlib import Path

from cavitas import checks
from cavitas.errors import CavitasError, InputError
from cavitas.graphs.files.catalog import FORMATS, checked_name, name_by_suffix, single
from cavitas.graphs.files.formats import dimacs, edge_list, graph6, gset, matrix_market, metis
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph
from cavitas.loading import Source, load

_OPENING_BYTES = 2**16
_IN_NUMERIC_ROWS = b"0123456789 \n\t.,-+e"
_TWO_LINES = re.compile(rb".*\s*.*")
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!--|!DOCTYPE|graphml|gexf)")
_SIGNATURES = {
    "mtx": matrix_market.BANNER,
    "dimacs": dimacs.PROBLEM,
    "gml": re.compile(rb"^[ \t]*graph\s*\[", re.MULTILINE),
    "graph6": re.compile(rb"\A\s*>>(graph|sparse)6<<"),
}
# These could pass for an edge list under a title, and give the wrong graph.
_NOT_READ = {
    "a Pajek file": re.compile(rb"^[ \t]*\*vertices\s+\d", re.IGNORECASE | re.MULTILINE),
    "a Graphviz file": re.compile(rb"^(strict )?(di)?graph\b.*\s*\{([ \t]*$|.*-[->])", re.MULTILINE),
    "JSON": re.compile(rb'\A\s*(\{\s*"|\[\s*[\[{])'),
    "a bipartite KONECT file, which numbers each side from 1": re.compile(rb"\A% bip "),
}


def read_graph(path: str | os.PathLike[str], format: str | None = None, *, index: int | None = None) -> Graph:
    """Read a graph. Its `labels` are the file's names for the vertices.

    Args:
        path: A UTF-8 text file, perhaps gzipped.
        format: "edgelist", "csv", "tsv", "snap", "gset", "metis", "dimacs", "mtx", "graphml", "gml",
            "graph6" or "sparse6". By default it is told from the contents and the suffix.
        index: Which graph to read, from 0, if the file holds several.

    Raises:
        InputError: The file is missing, malformed or ambiguous. The message names the line.
        TooLarge: The file, or the graph that it announces, is past the limits.
    """
    name = None if format is None else checked_name(format)
    index = None if index is None else checks.integer("index", index, 0)
    source = load(Path(path))
    by_suffix = name_by_suffix(source.name)
    if name == "graphml" or (name is None and (by_suffix == "graphml" or _XML.match(source.data))):
        return FORMATS["graphml"].read(source, index)  # XML states its own encoding
    source = source.as_text()
    name = name or _name_by_signature(source) or _name_unless_table(source, by_suffix)
    return FORMATS[name].read(source, index) if name else single(_read_table)(source, index)


def _name_by_signature(source: Source) -> str | None:
    opening = source.data[:_OPENING_BYTES]
    # The patterns are slow over rows of numbers. A signature ends within a line of something else.
    if last_lines := _TWO_LINES.match(opening, len(opening.rstrip(_IN_NUMERIC_ROWS))):
        opening = opening[: last_lines.end()]
    for description, signature in _NOT_READ.items():
        if signature.search(opening):
            raise source.fault(None, f"this looks like {description}; save it as an edge list or as GraphML")
    return next((name for name, signature in _SIGNATURES.items() if signature.search(opening)), None)


def _name_unless_table(source: Source, by_suffix: str | None) -> str | None:
    """Suffixes such as .txt say nothing: they are used for Gset and graph6 as much as for edge lists."""
    if by_suffix not in (None, "edgelist", "csv", "tsv", "snap"):
        return by_suffix
    lines = [line[0].strip() for line in islice(re.finditer(rb"\S.*", source.data), 2)]
    return "graph6" if lines and all(map(graph6.fits, lines)) else None


def _read_table(table: Table) -> Graph:
    """Nothing marks an edge list, a Gset file or a METIS file but the shape of its rows."""
    try:
        return gset.read(table) if gset.fits(table) else edge_list.read(table, may_have_counts=True)
    except InputError:
        if not all(len(row.fields) == 2 for row in table.untitled) and _is_metis(table):
            raise table.fault(None, "this looks like a METIS file; if so, give the format metis") from None
        raise


def _is_metis(table: Table) -> bool:
    try:
        metis.read(table)
    except CavitasError:
        return False
    return True
