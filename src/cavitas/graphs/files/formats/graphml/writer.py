"""Writing GraphML."""

import io
import re
from collections.abc import Iterator

from cavitas.errors import InputError
from cavitas.graphs.files.formats import via_networkx
from cavitas.graphs.graph import Graph

_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def write(graph: Graph) -> Iterator[str]:
    import networkx as nx

    names = [str(label) for label in graph.labels]
    if faulty := next(filter(_NOT_IN_XML.search, names), None):
        raise InputError(f"GraphML cannot hold the label {faulty!r:.40}; renumber, or use GML")
    text = io.BytesIO()
    nx.write_graphml_xml(via_networkx.to_networkx(graph, names), text)
    yield text.getvalue().decode()
