import contextlib
import gzip
import io
import subprocess
import sys

import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import cavitas as cv
from cavitas import loading
from tests.graphs.files.comparing import labelled, numbered
from tests.support import multigraphs, public_data

MATRIX = "%%MatrixMarket matrix "
NODES = '<node id="1"/><node id="2"/><node id="3"/><node id="4"/>'
GML_NODES = "node [id 1] node [id 2] node [id 3] node [id 4]"


def graphml(body, keys="", direction="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{direction}">{body}</graph></graphml>'


def edge(tail, head, weight=None):
    data = "" if weight is None else f'<data key="w">{weight}</data>'
    return f'<edge id="e" source="{tail}" target="{head}">{data}</edge>'


WEIGHT_KEY = '<key id="w" attr.name="Weight" attr.type="double"><default>5</default></key>'

# The path 1 - 2 - 4, with weights 5 and 7, and the isolated vertex 3.
SAMPLES = [
    ("gset", "4 2\n1 2 5\n4 2 7\n"),
    ("graph", "% a path\n4 2 1\n2 5\n1 5 4 7\n% next\n\n2 7\n"),
    ("graph", "4 2 111 2\n1 9 9 2 5\n1 9 9 1 5 4 7\n\n1 0 0\n1 9 9 2 7\n\n"),
    ("txt", "c a path\np edge 4 2\nn 1 9\ne 1 2 5\nc next\n E\t4 2 7\n"),
    ("col", "p col 4 4\ne 1 2 5\ne 2 1 5\ne 2 4 7\ne 4 2 7\n"),
    ("gr", "p sp 4 4\na 1 2 5\na 2 1 5\na 2 4 7\na 4 2 7\n"),
    ("txt", MATRIX + "coordinate real symmetric\n% a path\n4 4 3\n2 1 5,0\n4 2 7\n3 3 0\n"),
    ("mtx", MATRIX + "coordinate integer general\n4 4 2\n1 2 5\n2 4 7\n"),
    ("mtx", MATRIX.upper() + "COORDINATE REAL GENERAL\n4 4 4\n1 2 5\n2 1 5\n2 4 7\n4 2 7\n"),
    ("mtx", MATRIX + "array real symmetric\n4 4\n0\n5\n0\n0\n0\n0\n7\n0\n0\n0\n"),
    ("xml", graphml(NODES + edge(1, 2) + edge(4, 2, 7), WEIGHT_KEY)),
    ("xml", graphml(NODES + edge(1, 2) + edge(2, 1) + edge(4, 2, 7) + edge(2, 4, 7), WEIGHT_KEY, "directed")),
    (
        "txt",
        f'Creator "graph ["\ngraph\n[ {GML_NODES}\n'
        "edge [source 1 target 2 value 50e-01] edge [source 4 target 2 value 7] ]\n",
    ),
]
SAVINGS = {
    "as is": str.encode,
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "with no last newline": lambda text: text.rstrip().encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("suffix", "text"), SAMPLES)
def test_one_graph_in_every_format(read, suffix, text, saving):
    graph = read(SAVINGS[saving](text), suffix + ".gz" * (saving == "gzipped"))
    assert (list(graph.labels), labelled(graph)) == ([1, 2, 3, 4], [(1, 2, 5), (2, 4, 7)])


@pytest.mark.parametrize(("suffix", "text"), SAMPLES)
def test_a_file_cut_short_is_never_another_graph(read, suffix, text):
    for length in range(len(text) // 2, len(text)):
        with contextlib.suppress(cv.InputError):
            assert labelled(read(text[:length], suffix)) == [(1, 2, 5), (2, 4, 7)]


@settings(max_examples=200)
@given(
    st.sampled_from([*SAMPLES, ("g6", ">>graph6<<DQc\n"), ("s6", ":Fa@x^\n")]),
    st.integers(0, 400),
    st.integers(0, 3),
    st.sampled_from(["", *'019 \n-~?:"[]<%é', "9" * 25, "1e999", "graph [", "e 1"]),
)
def test_a_damaged_file_gives_a_graph_or_a_cavitas_error(read, sample, place, removed, inserted):
    suffix, text = sample
    place %= len(text)
    with contextlib.suppress(cv.CavitasError):
        assert read(text[:place] + inserted + text[place + removed :], suffix).n >= 1


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("graph", "1 2 0.5\n", "line 1: expected a METIS header"),
        ("graph", "3 2\n2\n1 3\n", "line 1: this METIS header announces 2 edges, so 4 neighbours, but 3"),
        ("graph", "3 2\n2\n1 3\n1\n", "line 3: the edge from 2 to 3 is listed in one direction only"),
        ("graph", "2 1\n1\n0\n", "line 3: the neighbour '0' is not a vertex from 1 to 2"),
        ("graph", "2 1\n1\n2\n", "line 2: vertex 1 lists itself"),
        ("graph", "2 1 1\n2 5\n1\n", "line 3: a weight that the METIS header announces is missing"),
        ("graph", "2 1 1\n2 5\n1 6\n", "line 3: this edge is on line 2 in the other direction"),
        ("graph", "3 1\n\n2\n\n1\n", "line 5: the METIS header announces only 3 vertices"),
        ("clq", "e 1 2\n", "expected a DIMACS line"),
        ("clq", "c\np edge 3 2\ne 1 2\n", "line 2: this DIMACS line announces 2 edges, but 1 follow"),
        ("clq", "p edge 3 1\ne 1 2\ne 2 3\n", "line 1: this DIMACS line announces 1 edges, but 2 follow"),
        ("clq", "p edge 3 1\nc\ne 1 4\n", "line 3: vertex 4 is outside"),
        ("clq", "p edge 2 1\ne 1 2\np edge 2 0\n", "line 3: a second graph"),
        ("txt", "p cnf 2 1\n1 2 0\n", "line 1: the DIMACS problem 'cnf'"),
        ("txt", "p sp 2 1\na 1 2 3\n", "line 2: .* one direction only"),
        ("mtx", "2 2 1\n1 2 3\n", "line 1: expected a line such as"),
        ("mtx", MATRIX + "coordinate real skew-symmetric\n2 2 0\n", "line 1: a graph needs a real"),
        ("mtx", MATRIX + "coordinate real general\n2 3 0\n", "line 2: an adjacency matrix must be square"),
        ("mtx", MATRIX + "coordinate real general\n2 2 2\n1 2 1\n", "line 2: this line announces 2 entries"),
        (
            "mtx",
            MATRIX + "coordinate pattern general\n3 3 2\n1 2\n3 1\n",
            "line 3: .* symmetric or triangular",
        ),
        ("mtx", MATRIX + "coordinate pattern general\n2 2 1\n1 2 9\n", "line 3: expected 2 fields"),
        ("xml", "<?xml version='1.0'?>\n<graphml>\n<graph>", "line 3: this XML is malformed or cut short"),
        ("xml", "<?xml version='1.0'?><gexf/>", "'gexf', not GraphML"),
        ("xml", graphml(NODES + edge(1, 9)), "ends at '9', which is no node's id"),
        ("xml", graphml(NODES + NODES), "2 nodes have the id '1'"),
        ("xml", graphml('<node id="1"><graph/></node>'), "a graph of its own"),
        ("xml", graphml(NODES + edge(1, 2), direction="directed"), "declares a directed graph"),
        ("xml", graphml(NODES + edge(1, 2, "NaN"), WEIGHT_KEY), "the weight nan of the edge from '1' to '2'"),
        ("xml", graphml(""), "no vertices"),
        ("gml", f"graph [ {GML_NODES}", "malformed or cut short"),
        ("gml", f"graph [ directed 1 {GML_NODES} edge [source 1 target 2] ]", "declares a directed graph"),
        (
            "gml",
            f"graph [ {GML_NODES} edge [source 1 target 2 J 1 value 2] ]",
            "is 'J' or 'value' the weight",
        ),
        ("g6", "DQ\n", "line 1: graph6 needs 2 characters for 5 vertices, not 1"),
        ("g6", "My graphs\nDQc\n", "line 1: this is neither"),
        ("g6", "\n", "holds no graph"),
        ("gz", gzip.compress(b"0 1\n1 2\n", mtime=0)[:-5], "gzip data is cut short"),
    ],
)
def test_faults_are_named(read, suffix, text, message):
    with pytest.raises(cv.InputError, match=rf"graph\.{suffix}.*{message}"):
        read(text, suffix)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "# Nodes: 1000000000000 Edges: 1\n1 2\n"),
        ("graph", "1000000000000 0\n"),
        ("graph", "5 1000000000000\n"),
        ("clq", "p edge 1000000000000 0\n"),
        ("mtx", MATRIX + "array real general\n1000000000000 1000000000000\n"),
        ("s6", ":~~}~~~~~\n"),
    ],
)
def test_huge_headers_are_refused(read, suffix, text):
    with pytest.raises(cv.TooLarge, match=r"line \d: .* limit"):
        read(text, suffix)


def test_the_limit_applies_to_expanded_text(read, monkeypatch):
    monkeypatch.setattr(loading, "MAX_FILE_BYTES", 1000)
    assert len(read(gzip.compress(b"1 1\n" * 250)).edges) == 250
    for contents in b"1 1\n" * 251, gzip.compress(b"1 1\n" * 251):
        with pytest.raises(cv.TooLarge, match="limit"):
            read(contents)


@pytest.mark.parametrize(
    "text",
    [
        "A_\n\n:Bd\n",
        "graph [ node [id 1] node [id 2] ]\ngraph [ node [id 1] node [id 2] node [id 3] ]",
        '<graphml><graph><node id="a"/><node id="b"/></graph>'
        '<graph><node id="a"/><node id="b"/><node id="c"/></graph></graphml>',
    ],
)
def test_one_of_several_graphs_must_be_picked(read, text):
    with pytest.raises(cv.InputError, match="holds 2 graphs; give an index from 0 to 1"):
        read(text)
    assert [read(text, index=index).n for index in (0, 1)] == [2, 3]
    with pytest.raises(cv.InputError, match="no graph with index 2"):
        read(text, index=2)


def test_the_examples_in_the_definition_of_graph6(read):
    assert labelled(read("DQc")) == [(0, 2, 1), (0, 4, 1), (1, 3, 1), (3, 4, 1)]
    assert labelled(read(":Fa@x^")) == [(0, 1, 1), (0, 2, 1), (1, 2, 1), (5, 6, 1)]


def test_parallel_edges_survive_markup_that_does_not_announce_them(read):
    assert len(read(graphml(NODES + edge(1, 2) * 2)).edges) == 2
    assert len(read(f"graph [ {GML_NODES} {'edge [source 1 target 2] ' * 2}]").edges) == 2


def test_dimacs_may_count_edges_that_it_lists_twice(read):
    assert labelled(read("p edge 2 1\ne 1 2\ne 2 1\n")) == [(1, 2, 1)]


def test_gml_labels_count_if_they_tell_nodes_apart(read):
    assert read('graph [ node [id 0 label "Zoë"] node [id 1 label "Al"] ]').labels == ("Zoë", "Al")
    assert read('graph [ node [id 5 label "Al"] node [id 6 label "Al"] ]').labels == (5, 6)


@given(multigraphs(), st.sampled_from(["general", "symmetric"]), st.booleans())
def test_matrices_that_scipy_writes(read, graph, symmetry, is_dense):
    upper = scipy.sparse.coo_array((graph.weights, graph.edges.T), shape=(graph.n, graph.n))
    matrix, text = upper + upper.T, io.BytesIO()
    scipy.io.mmwrite(text, matrix.toarray() if is_dense else matrix, symmetry=symmetry)
    assert numbered(read(text.getvalue())) == numbered(matrix)


@given(multigraphs())
def test_metis_from_lists_of_neighbours(read, graph):
    simple = nx.empty_graph(graph.n)
    simple.add_edges_from((u, v) for u, v in graph.edges.tolist() if u != v)
    lines = [" ".join(str(other + 1) for other in simple[vertex]) for vertex in simple]
    assert numbered(read("\n".join([f"{graph.n} {simple.size()}", *lines]), "graph")) == numbered(simple)


def test_tables_load_no_heavy_library(tmp_path):
    (path := tmp_path / "graph.txt").write_text("a b 0.5\n")
    script = "import sys, cavitas; cavitas.read_graph(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert {"numba", "networkx", "scipy", "numpy"}.intersection(modules) == {"numpy"}


@pytest.mark.parametrize(
    ("name", "n", "m"),
    [
        ("gset/G1.txt", 800, 19176),
        ("gset/G11.txt", 800, 1600),
        ("gset/G14.txt", 800, 4694),
        ("gset/G22.txt", 2000, 19990),
        ("gset/G43.txt", 1000, 9990),
        ("gset/G55.txt", 5000, 12498),
        ("gset/G70.txt", 10000, 9999),
        ("walshaw/add20.graph", 2395, 7462),
        ("walshaw/data.graph", 2851, 15093),
        ("walshaw/3elt.graph", 4720, 13722),
        ("walshaw/uk.graph", 4824, 6837),
        ("walshaw/add32.graph", 4960, 9462),
        ("walshaw/4elt.graph", 15606, 45878),
        ("formats/hamming6-4.clq", 64, 704),
        ("formats/chesapeake.mtx", 39, 170),
        ("formats/lesmis.graph", 77, 254),
        ("formats/lesmis.graphml", 77, 254),
        ("formats/karate.gml", 34, 78),
        ("formats/ca-GrQc.txt", 5242, 14496),
    ],
)
def test_public_graphs(name, n, m):
    graph = cv.read_graph(public_data(name))
    assert (graph.n, len(graph.edges)) == (n, m)


@pytest.mark.parametrize(("name", "count"), [("graphs.g6", 1894), ("cubic-vt-first60.s6", 60)])
def test_public_collections(name, count):
    path = public_data(f"formats/{name}")
    with pytest.raises(cv.InputError, match=f"holds {count:,} graphs"):
        cv.read_graph(path)
    expected = nx.read_graph6(path) if name.endswith("g6") else nx.read_sparse6(path)
    for index in range(0, count, 59):
        assert numbered(cv.read_graph(path, index=index)) == numbered(expected[index])


def test_undirected_markup_may_list_both_directions(read):
    assert labelled(read(graphml(NODES + edge(1, 2) + edge(2, 1)))) == [(1, 2, 1)]
    edges = "edge [source 1 target 2] edge [source 2 target 1] edge [source 4 target 3]"
    assert labelled(read(f"graph [ directed 0 {GML_NODES} {edges} ]")) == [(1, 2, 1), (3, 4, 1)]
    with pytest.raises(cv.InputError, match="other direction, with another weight"):
        read(graphml(NODES + edge(1, 2, 3) + edge(2, 1, 4), WEIGHT_KEY))
    with pytest.raises(cv.InputError, match="declares a directed graph"):
        read(graphml(NODES + '<edge source="1" target="2" directed="true"/>'))


def test_unsigned_matrices(read):
    assert labelled(read(MATRIX + "coordinate unsigned-integer symmetric\n2 2 1\n2 1 3\n")) == [(1, 2, 3)]


@pytest.mark.parametrize("opening", ["*Vertices 3\n", "*Vertices\n\n 3\n", "1 2\n" * 500 + "*vertices 3\n"])
def test_a_signature_is_found_among_rows_of_numbers(read, opening):
    with pytest.raises(cv.InputError, match="a Pajek file"):
        read(opening + "1 2\n2 3\n" * 50)


def test_rows_under_long_comments_keep_their_lines(read):
    text = "3 3\n" + ("# " + "long " * 1000 + "\n") * 4 + "1 2 1\n2 3 1\n"
    assert labelled(read(text + "1 3 5\n")) == [(1, 2, 1), (1, 3, 5), (2, 3, 1)]
    with pytest.raises(cv.InputError, match="line 8: vertex 4 is outside"):
        read(text + "1 4 5\n")
