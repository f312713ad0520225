"""graph6 and sparse6, parsed by NetworkX: one graph on each line, and a colon before a sparse one."""

import re
from collections.abc import Iterator
from itertools import islice

from cavitas.errors import TooLarge
from cavitas.graphs.files.contents import chosen_index
from cavitas.graphs.files.formats import via_networkx
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

MAX_DENSE_VERTICES = 5_000  # graph6 has a bit for every pair
_MAX_SPARSE_BYTES = 15_000_000

_HEADER = rb"(?:>>(?:graph|sparse)6<<)?"
_CODE = re.compile(_HEADER + rb"(:?)(~~[?-~]{6}|~[?-}][?-~]{2}|[?-}])([?-~]*)")
_LINE = re.compile(rb"^[ \t]*" + _HEADER + rb"+([^#\s].*)", re.MULTILINE)
_STRAY = re.compile(rb"^[ \t]*+" + _HEADER + rb"+(?!#|:?[?-~]*[ \t]*$)", re.MULTILINE)
_NOT_A_CODE = "this is neither graph6 nor sparse6, which use only the characters from ? to ~"


def fits(line: bytes) -> bool:
    """Whether the line is a whole graph. Few words are: graph6 has just one length for each size."""
    code = _CODE.fullmatch(line)
    return code is not None and bool(code[1] or len(code[3]) == _dense_length(_vertex_count(code[2])))


def _vertex_count(size: bytes) -> int:
    digits = size[{1: 0, 4: 1, 8: 2}[len(size)] :]
    return sum((digit - 63) << 6 * place for place, digit in enumerate(reversed(digits)))


def _dense_length(n: int) -> int:
    return (n * (n - 1) // 2 + 5) // 6


def read(source: Source, index: int | None) -> Graph:
    import networkx as nx

    if stray := _STRAY.search(source.data):
        raise source.fault(source.line_at(stray.start()), _NOT_A_CODE)
    chosen = chosen_index(source, sum(1 for _ in _LINE.finditer(source.data)), index)
    found = next(islice(_LINE.finditer(source.data), chosen, None))
    line, text = source.line_at(found.start()), found[1].rstrip()
    if not (code := _CODE.fullmatch(text)):
        raise source.fault(line, _NOT_A_CODE)
    is_sparse, n, length = bool(code[1]), _vertex_count(code[2]), len(code[3])
    if not is_sparse and length != _dense_length(n):
        raise source.fault(line, f"graph6 needs {_dense_length(n)} characters for {n} vertices, not {length}")
    if n > (most := via_networkx.MAX_ELEMENTS if is_sparse else MAX_DENSE_VERTICES):
        raise TooLarge(source.locate(line, f"{n:,} vertices are more than this format's limit of {most:,}"))
    if length > _MAX_SPARSE_BYTES:
        raise TooLarge(source.locate(line, f"the limit for one graph is {_MAX_SPARSE_BYTES / 1e6:g} MB"))
    with via_networkx.parsing(source, "line", line):
        parsed = nx.from_sparse6_bytes(text) if is_sparse else nx.from_graph6_bytes(text)
    return via_networkx.from_networkx(source, parsed, range(n))


def write_dense(graph: Graph) -> Iterator[str]:
    import networkx as nx

    if graph.n > MAX_DENSE_VERTICES:
        raise TooLarge(f"the limit for graph6 is {MAX_DENSE_VERTICES:,} vertices; use sparse6")
    yield nx.to_graph6_bytes(via_networkx.to_networkx(graph, range(graph.n)), header=False).decode()


def write_sparse(graph: Graph) -> Iterator[str]:
    import networkx as nx

    yield nx.to_sparse6_bytes(via_networkx.to_networkx(graph, range(graph.n)), header=False).decode()
