"""GraphML. NetworkX parses it; what NetworkX would drop or invent without a word is refused here."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.vertices import numbers_if_all_are
from cavitas.graphs.files.contents import chosen_index
from cavitas.graphs.files.formats import via_networkx
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

_NAMESPACE = "{http://graphml.graphdrawing.org/xmlns}"
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def read(source: Source, index: int | None) -> Graph:
    from networkx.readwrite.graphml import GraphMLReader

    via_networkx.check_markup_size(source, "GraphML")
    root = _parse(source)
    graphs = root.findall(f"{_NAMESPACE}graph")
    element = graphs[chosen_index(source, len(graphs), index)]
    edges = _checked_edges(source, element)
    directed = element.get("edgedefault") == "directed"
    element.set("edgedefault", "directed")
    for number, edge in enumerate(edges):
        directed |= edge.attrib.pop("directed", None) in ("true", "1")
        edge.set("id", str(number))  # parallel edges with the same id would become one
    for key in root.iter(f"{_NAMESPACE}key"):
        key.attrib.setdefault("attr.name", key.get("id", ""))
        if key.get("for", "all") == "all":
            key.set("for", "edge")  # or its default would be ignored
    with via_networkx.parsing(source, "GraphML"):
        reader = GraphMLReader(force_multigraph=True, edge_key_type=str)
        parsed = reader.make_graph(element, *reader.find_graphml_keys(root))
    return via_networkx.from_networkx(source, parsed, numbers_if_all_are(parsed), directed=directed)


def _parse(source: Source) -> ElementTree.Element:
    try:
        root = ElementTree.fromstring(source.data)
    except ElementTree.ParseError as error:
        raise source.fault(
            error.position[0], f"this XML is malformed or cut short: {ErrorString(error.code)}"
        ) from None
    except (LookupError, ValueError) as error:
        raise source.fault(1, f"cannot read this XML: {error}") from None
    namespace, _, name = root.tag.rpartition("}")
    if name != "graphml":
        raise source.fault(None, f"this XML is {name!r:.40}, not GraphML")
    if f"{namespace}}}" != _NAMESPACE:
        for element in root.iter():
            element.tag = _NAMESPACE + element.tag.removeprefix(f"{namespace}}}")
    return root


def _checked_edges(source: Source, graph: ElementTree.Element) -> list[ElementTree.Element]:
    if graph.find(f".//{_NAMESPACE}graph") is not None:
        raise source.fault(None, "a node holds a graph of its own; ungroup the nodes")
    nodes = Counter(node.get("id") for node in graph.findall(f"{_NAMESPACE}node"))
    if None in nodes:
        raise source.fault(None, "a node has no id")
    for name, count in nodes.items():
        if count > 1:
            raise source.fault(None, f"{count} nodes have the id {name!r:.40}")
    edges = graph.findall(f"{_NAMESPACE}edge")
    for edge in edges:
        for end in edge.get("source"), edge.get("target"):
            if end not in nodes:
                raise source.fault(None, f"an edge ends at {end!r:.40}, which is no node's id")
    return edges


def write(graph: Graph) -> Iterator[str]:
    import networkx as nx

    names = [str(label) for label in graph.labels]
    if faulty := next(filter(_NOT_IN_XML.search, names), None):
        raise InputError(f"GraphML cannot hold the label {faulty!r:.40}; renumber, or use GML")
    text = io.BytesIO()
    nx.write_graphml_xml(via_networkx.to_networkx(graph, names), text)
    yield text.getvalue().decode()
