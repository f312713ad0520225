import io
import warnings
from xml.sax.saxutils import quoteattr

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cavitas as cv

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
NODES = '<node id="a"/><node id="b"/>'
KEY = '<key id="w" attr.name="weight" attr.type="double"/>'
DRAWING = '<data key="art"> <y:ShapeNode><y:NodeLabel>7</y:NodeLabel><y:edge/></y:ShapeNode> </data>'
# Ways to write the same text.
SPELLINGS = st.sampled_from(["{}", " {}\n", "<![CDATA[{}]]>", "<!-- 9 -->{}", "&nothing;{}"])


def document(body, keys=KEY, prolog=""):
    return f'{prolog}<graphml xmlns="{NAMESPACE}">\n{keys}<graph>\n{body}</graph></graphml>'


def weighted(text):
    return f'{NODES}<edge source="a" target="b"><data key="w">{text}</data></edge>'


@st.composite
def documents(draw):
    """Edges run towards later nodes, so that none is another's opposite. Parts come in any order."""
    kind = draw(st.sampled_from(["int", "long", "float", "double", "string"]))
    numbers = st.integers(-99, 99) if kind in ("int", "long") else st.floats(-1e300, 1e300)
    texts = st.builds(str.format, SPELLINGS, numbers)
    default = draw(st.just("") | texts.map("<default>{}</default>".format))
    parts = [
        f'<key id="w" for="edge" attr.name="weight" attr.type="{kind}">{default}</key>',
        '<key id="v" for="node" attr.name="weight" attr.type="int"><default>8</default></key>',
        '<key id="on" for="edge" attr.name="on" attr.type="boolean"/>',
        '<key id="art" for="node" yfiles.type="nodegraphics"/>',
    ]
    for _ in range(draw(st.integers(1, 2))):
        names = draw(
            st.lists(st.text("ab <&\"'é", min_size=1, max_size=3), min_size=1, max_size=5, unique=True)
        )
        ids = [quoteattr(name) for name in names]
        in_nodes = st.sampled_from(["", DRAWING, '<data key="v">3</data>', '<port name="p"/><desc>4</desc>'])
        in_edges = st.sampled_from(["", '<data key="on">True</data>']) | texts.map(
            '<data key="w">{}</data>'.format
        )
        body = [f"<node id={name}>{draw(in_nodes)}</node>" for name in ids]
        for ends in draw(st.lists(st.tuples(*[st.integers(0, len(ids) - 1)] * 2), max_size=8)):
            contents = draw(in_edges) + draw(in_edges)
            edge = f"<edge source={ids[min(ends)]} target={ids[max(ends)]}>{contents}</edge>"
            body.insert(draw(st.integers(0, len(body))), edge)
        parts.append('<graph edgedefault="undirected">{}</graph>'.format("\n".join(body)))
    root = f'<graphml xmlns="{NAMESPACE}" xmlns:y="http://www.yworks.com/xml/graphml">'
    return f'<!DOCTYPE graphml [<!ENTITY nothing "">]>{root}{"".join(draw(st.permutations(parts)))}</graphml>'


@given(documents())
def test_graphs_are_those_of_networkx_in_its_order(read, text):
    with warnings.catch_warnings(action="ignore"):  # of ports
        expected = list(nx.GraphMLReader(force_multigraph=True)(io.BytesIO(text.encode())))
    for index, other in enumerate(expected):
        graph = read(text, "graphml", index=index)
        edges = other.edges(data="weight", default=other.graph["edge_default"].get("weight", 1))
        assert graph.labels == tuple(other)
        assert [[graph.labels[end] for end in edge] for edge in graph.edges] == [[u, v] for u, v, _ in edges]
        assert graph.weights.tolist() == [float(weight) for _, _, weight in edges]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(NODES + "<node/>"), "a node has no id"),
        (document(NODES + '<edge source="a"/>'), "an edge ends at None"),
        (document(NODES + "<hyperedge/>"), "has hyperedges"),
        (document('<node id="a" yfiles.foldertype="group"/>'), "a graph of its own"),
        (document(weighted("<b><graph/></b>")), "a graph of its own"),
        (document(weighted("2"), ""), "the key 'w', which is no key's id"),
        (document(weighted("2"), KEY.replace("double", "real")), "the unknown type 'real'"),
        (document(weighted("2.5"), KEY.replace("double", "int")), "the type int, but the value '2.5'"),
        (document(weighted("2,5"), KEY.replace("double", "string")), "the weight '2,5' of the edge from 'a'"),
        (document(weighted("true"), KEY.replace("double", "boolean")), "the weight True"),
        (document(weighted("")), "the weight ''"),
        (document(NODES, KEY.replace("/>", "><default/></key>")), "the type double, but the value ''"),
        (document(weighted("<v>2.5</v>")), "'weight' holds markup"),
        (
            document(weighted("2"), KEY + '<key id="w" for="node" attr.name="size"/>'),
            "two keys have the id 'w'",
        ),
        (document('<include xmlns="http://www.w3.org/2001/XInclude"/>'), "included files are not read"),
        (
            document('<node id="Andr&eacute;"/>', prolog='<!DOCTYPE graphml SYSTEM "a.dtd">'),
            "undefined entity",
        ),
        (document(weighted("1&x;")), "line 3: .* undefined entity"),
        (
            document(weighted("1&x;"), prolog='<!DOCTYPE graphml SYSTEM "a.dtd">'),
            "line 3: .* undefined entity",
        ),
        (
            document(weighted("1&x;"), prolog='<!DOCTYPE graphml [<!ENTITY x SYSTEM "digits.txt">]>'),
            "line 3: .* undefined entity",
        ),
        (document(NODES, prolog='<?xml version="1.0" encoding="rune"?>'), "line 1: cannot read this XML"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(cv.InputError, match=rf"graph\.graphml.*{message}"):
        read(text, "graphml")


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_used(read, encoding):
    text = document('<node id="é"/>', prolog=f'<?xml version="1.0" encoding="{encoding}"?>')
    assert read(text.encode(encoding), "graphml").labels == ("é",)


def test_an_edge_outside_the_namespace_is_kept(read):
    assert len(read(document(NODES + '<edge xmlns="" source="a" target="b"/>'), "graphml").edges) == 1


def test_only_the_chosen_graph_is_judged(read):
    text = document(weighted(2) + '</graph><graph edgedefault="directed"><node><graph/></node><hyperedge/>')
    assert read(text, "graphml", index=0).weights.tolist() == [2]
