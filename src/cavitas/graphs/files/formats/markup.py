"""What GraphML and GML have in common: a limit, weights as attributes, and a declared direction."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.graphs.files.bulk.fields import Indices
from cavitas.graphs.files.bulk.numerals import to_number
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

MAX_BYTES = 200_000_000  # each element becomes several Python objects
_DIRECTED = "the file declares a directed graph, so save it as an undirected one"


def check_size(source: Source, name: str) -> None:
    if len(source.data) > MAX_BYTES:
        limit = f"{MAX_BYTES / 1e6:g} MB"
        raise TooLarge(source.locate(None, f"the limit for {name} is {limit}; an edge list can be larger"))


def weights(
    source: Source, values: list[Any] | None, nodes: Sequence[Hashable], edges: Indices
) -> NDArray[np.float64] | None:
    """The edges' values, of any type, as finite numbers. `nodes` are the file's ids, for the message."""
    if values is None:
        return None
    numbers = np.array([value if type(value) is float else _number(str(value)) for value in values], float)
    if (faulty := np.flatnonzero(~np.isfinite(numbers))).size:
        value, (tail, head) = values[faulty[0]], edges[faulty[0]]
        edge = f"the edge from {nodes[tail]!r:.40} to {nodes[head]!r:.40}"
        raise source.fault(None, f"the weight {value!r:.40} of {edge} is not a finite number")
    return numbers


def _number(text: str) -> float:
    number = to_number(text.strip())
    return math.nan if number is None or "," in text else number


def graph(
    source: Source,
    labels: Sequence[Hashable],
    edges: Indices,
    weights: NDArray[np.float64] | None,
    *,
    directed: bool,
) -> Graph:
    """`directed` is what the file declares. Either way, an edge listed in both directions is one edge."""
    return Listing(source, labels, edges, weights, None).graph(if_one_way=_DIRECTED if directed else None)
