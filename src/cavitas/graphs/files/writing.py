"""`write_graph`: picks a format, and refuses one that would change the graph."""

import gzip
import os
from pathlib import Path

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.printing import are_integers
from cavitas.graphs.files.catalog import FORMATS, checked_name, name_by_suffix
from cavitas.graphs.graph import Graph, GraphLike, as_graph
from cavitas.saving import write_whole


def write_graph(
    graph: GraphLike, path: str | os.PathLike[str], format: str | None = None, *, renumber: bool = False
) -> None:
    """Write a graph, replacing the file in one step. A name that ends in .gz is gzipped.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        path: The file.
        format: One of those of `read_graph`. By default it is told from the suffix.
        renumber: Drop the labels, and number the vertices in their order.

    Raises:
        InputError: The format would lose weights, loops, parallel edges, isolated vertices or labels, or the
            file cannot be written.
        TooLarge: The graph is past the format's limit.
    """
    graph, path = as_graph(graph), Path(path)
    name = written_format(path, format)
    if renumber:
        graph = Graph(graph.n, graph.edges, graph.weights)
    _check_holds(name, graph)
    contents = b"".join(piece.encode() for piece in FORMATS[name].write(graph))
    write_whole(path, gzip.compress(contents, 4, mtime=0) if path.suffix.lower() == ".gz" else contents)


def written_format(path: Path, format: str | None) -> str:
    if format is not None:
        return checked_name(format)
    if name := name_by_suffix(path):
        return name
    suffixes = " ".join(format.suffixes.split()[0] for format in FORMATS.values())
    raise InputError(
        f"cannot tell a format from the name {path}; give one, or end the name in one of {suffixes}"
    )


def _check_holds(name: str, graph: Graph) -> None:
    format = FORMATS[name]
    if lost := [feature.name for feature in format.lacks if feature.is_in(graph)]:
        raise InputError(
            f"the format {name} cannot hold this graph's {' or '.join(lost)}; gset and graphml can"
        )
    if not format.keeps_labels and not _is_counted(graph):
        raise InputError(
            f"the format {name} cannot hold this graph's labels; renumber the vertices, or use csv or graphml"
        )
    if not are_integers(graph.labels) and len(set(map(str, graph.labels))) < graph.n:
        raise InputError("two labels are the same as text, such as 1 and '1'; renumber the vertices")


def _is_counted(graph: Graph) -> bool:
    """Whether the labels only count the vertices, from 0 or from 1."""
    counts = range(graph.n), range(1, graph.n + 1)
    return graph.labels in counts or any(graph.labels == tuple(count) for count in counts)
