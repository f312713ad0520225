import bz2
import contextlib
import csv
import io

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cavitas as cv
from tests.graphs.files.comparing import labelled
from tests.support import multigraphs

TRIANGLE = [(1, 2, 0.5), (1, 7, 2), (2, 7, -1)]


@pytest.mark.parametrize(
    "text",
    [
        "1 2 0.5\n2 7 -1\n7 1 2",
        "\ufeff1\t2\t0.5\r\n\r\n2\t7\t-1\r\n7\t1\t2\r\n",
        "1 2 .5\r2 7 -1\r7 1 +2\r",
        "# made by hand\n 1  2\t0.5 # first\n% more\n2 7 \N{MINUS SIGN}1\n7 1 2e0\n",
        "My graph, 2nd version\n\nSource,Target,Weight\n1,2,0.5\n2,7,-1\n,,\n7,1,2\n",
        "Roads from here to there\n1 2 0.5\n2 7 -1\n7 1 2\n",
        "Run 3 results\n1 2 0.5\n2 7 -1\n7 1 2\n",
        "Title;;\ni;j;J\n1;2;0,5\n2;7;-1\n7;1;2\n",
        '"weight","to","from"\n"0.5","2","1"\n"-1","7","2"\n"2","1","7"\n',
        ",source,target,weight\n0,1,2,0.5\n1,2,7,-1\n2,7,1,2\n",
        "Source,Target,Type,Id,Weight\n1,2,Undirected,0,0.5\n2,7,Undirected,1,-1\n7,1,Undirected,2,2\n",
        "1.0e+00 2.0e+00 5.0e-01\n2.0e+00 7.0e+00 -1.0e+00\n7.0e+00 1.0e+00 2.0e+00\n",
        "1 2 0.5\n2 1 0.5\n2 7 -1\n7 2 -1\n7 1 2\n",
        "1 2 {'weight': 0.5}\n2 7 {'a': 1, 'weight': -1}\n7 1 {'weight': np.float64(2.0)}\n",
        "# weight source target\n0.5 1 2\n-1 2 7\n2 7 1\n",
        "Weight\tSource node\tTarget node\n0.5\t1\t2\n-1\t2\t7\n2\t7\t1\n",
        "1,\t2,\t0.5\n2,\t7,\t-1\n7,\t1,\t2\n",
        '1,2,"0,5"\n2,7,-1\n7,1,2\n',
        "1\N{NO-BREAK SPACE}2 0.5\n2 7 -1\n7 1 2\n",
        "01 02 0.5\n02 07 -1\n07 01 2\n",
        "% sym weighted\n% 3 3 3\n1 2 0.5\n2 7 -1\n7 1 2\n",
        "# weight source target\n# saved today\n0.5 1 2\n-1 2 7\n2 7 1\n",
        "Unnamed: 0,source,target,weight\n0,1,2,0.5\n1,2,7,-1\n2,7,1,2\n",
        "1 2 {'J': 0.5}\n2 7 {'colour': 'red', 'J': -1}\n7 1 {'J': 2}\n",
        "1 2 {'weight': 0.5}\n2 7 {'weight': -1}\n7 1 {'weight': 2}\n",
        "# Nodes: 3 Edges: 6\n1 2 0.5\n1 7 2\n2 1 0.5\n2 7 -1\n7 1 2\n7 2 -1\n",
        "# Nodes: 3 Edges: 3\n1 2 0.5\n1 7 2\n2 1 0.5\n2 7 -1\n7 1 2\n7 2 -1\n",
        "7 3\n1 2 0.5\n2 7 -1\n7 1 2\n",
        "A Gset file\n7,3,\n1,2,0.5\n2,7,-1\n7,1,2\n",
    ],
)
def test_one_graph_as_people_save_it(read, text):
    assert labelled(read(text)) == TRIANGLE


@pytest.mark.parametrize(
    "text",
    [
        "ann bo\nbo cy\n",
        "from to\nann bo\nbo cy\n",
        "from,to,remark\nann,bo,old\nbo,cy,\n",
        "Friends of ann\nann,bo\nbo,cy\n",
        "who,whom,weight\nann,bo,1\nbo,cy,1",
    ],
)
def test_names_are_labels(read, text):
    assert labelled(read(text)) == [("ann", "bo", 1), ("bo", "cy", 1)]


def test_vertices_may_have_the_names_of_columns(read):
    assert len(read("u v\nv w\nw u\n").edges) == 3


def test_quotes_protect_separators(read):
    graph = read('source,target\n"Doe, J",5" disk\n"say ""hi""", "Doe, J"\n')
    assert graph.labels == ("Doe, J", '5" disk', 'say "hi"')
    assert read('"New York" Oslo 0,5\nOslo Rome 2\n').labels == ("New York", "Oslo", "Rome")


def test_numbers_of_any_size_are_labels(read):
    for big in 10**9, 2**63 - 1, 2**63, 10**25:
        assert read(f"u v\n{big} 5\n5 {big - 1}\n").labels == (5, big - 1, big)
    assert read("-3 4\n4 -5\n").labels == (-5, -3, 4)


def test_snap_counts_add_isolated_vertices(read):
    assert read("# Nodes: 4 Edges: 2\n0 1\n1 3\n").degrees.tolist() == [1, 2, 0, 1]
    assert read("# Nodes: 4 Edges: 1\n2 3\n").labels == range(1, 5)


@pytest.mark.parametrize(
    "name", [str, "{}000000007".format, "v{}".format, lambda v: "é" * (v % 50) + f"_{v}"]
)
def test_a_file_of_many_blocks_agrees_with_networkx(read, tmp_path, name):
    rng = np.random.default_rng(0)
    edges = cv.erdos_renyi(6000, 5, rng=rng).edges.tolist()
    rows = [f"{name(u + 1)} {name(v + 1)} {rng.normal()}\n" for u, v in edges]
    rows[9000:9000] = ["# a remark\n", "\n"]
    graph = read("".join(rows))
    expected = nx.read_weighted_edgelist(tmp_path / "graph.txt", nodetype=type(graph.labels[0]))
    assert labelled(graph) == labelled(cv.as_graph(expected))
    with pytest.raises(cv.InputError, match=f"line {len(rows) + 1}: the weight 'x'"):
        read("".join(rows) + f"{name(1)} {name(2)} x")


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(1, 2)), min_size=1, max_size=7))
def test_the_rule_for_directions_against_counting(read, rows):
    def weights(tail, head):
        return sorted(w for u, v, w in rows if (u, v) == (tail, head))

    text = "u v w\n" + "".join(f"{u} {v} {w}\n" for u, v, w in rows)
    if any(weights(v, u) and weights(u, v) != weights(v, u) for u, v, _ in rows):
        with pytest.raises(cv.InputError, match="other direction"):
            read(text)
    else:
        expected = [(min(u, v), max(u, v), w) for u, v, w in rows if u <= v or not weights(v, u)]
        assert labelled(read(text)) == sorted(expected)


@given(
    st.lists(st.tuples(*[st.text('ab ,;"é', max_size=20).map("x{}y".format)] * 2), min_size=1, max_size=8),
    st.sampled_from(",;\t "),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_that_the_csv_module_writes(read, pairs, separator, quoting):
    rows, text = [sorted(pair) for pair in pairs], io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("source", "target"), *rows])
    assert labelled(read(text.getvalue())) == sorted((*row, 1) for row in rows)


def test_repeats_in_one_direction_are_parallel_edges(read):
    assert labelled(read("0 1\n0 1\n1 1\n1 1\n")) == [(0, 1, 1), (0, 1, 1), (1, 1, 1), (1, 1, 1)]


def test_gset_keeps_isolated_vertices(read):
    assert list(read("4 1\n1 3 1\n").labels) == [1, 2, 3, 4]
    assert read("4 0\n", format="gset").n == 4
    assert [len(read("3 2\n1 2\n1 3\n", format=name).edges) for name in ("gset", "edgelist")] == [2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no edges"),
        ("source target\n", "no edges"),
        ("0 1\n1 2\n2\n", "line 3: expected 2 fields, but found 1"),
        ("0 1 1\n1 2\n2 3 1\n", "line 2: expected 3 fields"),
        ("0 1 2 3\n", "line 1: an edge is two vertices"),
        ("0,1\n,2\n", "line 2: a field is empty"),
        ("0 1 1\n\n1 2 nan\n", "line 3: the weight 'nan'"),
        ("0 1 1\n1 2 1e999\n", "line 2: the weight '1e999'"),
        ("a b 1\nb c x\nc d 1\n", "line 2: the weight 'x'"),
        ("a b x\nb c 1\nc d 1\n", "line 1"),
        ("0 1\n1 2\n2 3x\n", "line 3: vertices are numbered here, but '3x'"),
        ("O 1 1\n1 2 1\n2 3 1\n", "line 1"),
        ("source,target\n#N/A,2\n1,2\n", "line 2: vertices are numbered here"),
        ("source,target,weight\na,b,NaN\nb,c,1\nc,d,1\n", "line 2: the weight 'NaN'"),
        ("target,weight\na,1\nb,2\n", "line 1: cannot tell which column"),
        ("0 1\n1 2.5\n", "line 2: vertices are numbered here"),
        ("0;1;1,234\n1;2;5\n", "line 1: the comma in '1,234'"),
        ("0 1 1\n1 2 1\n1 0 2\n", "line 3: this edge is on line 1 in the other direction"),
        ("0 1\n0 1\n1 0\n", "line 3: this edge is on line 2"),
        ("source,target,year\n0,1,2020\n", "line 1: is the column 'year' the weight"),
        ("person friend\nann bo\nbo cy\n", "line 1: is this a header or an edge"),
        ("3 2\n1 2\n2 3\n", "line 1: is this an edge, or the numbers"),
        ("800 1600\n", "line 1: is this an edge, or the numbers"),
        ("4 3\n1 2 1\n2 3 1\n", "line 1: this Gset header announces 3 edges, but 2 follow"),
        ("4 2\n1 2 1\n0 3 1\n", "line 3: vertex 0 is outside"),
        ("0 1\n1 2\n".encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("0;1;0,5\n1;2;1.234\n", "line 2: the weights '0,5' and '1.234' mark decimals differently"),
        ("1 2\n01 3\n", "line 2: are '1' and '01' one vertex or two"),
        ("3 3 2\n2 1 1\n3 1 1\n", "line 1: is this an edge, or the numbers"),
        ("# source target year\n0 1 2020\n", "line 1: is the column 'year' the weight"),
        ("start end\nstart a\na end\n", "line 1: is this a header or an edge"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 1: is this a header or an edge"),
        ("source,target\na,b\nsource,target\nb,c\n", "line 3: this row repeats the header"),
        ("ann bo\nbo cy 1\ncy di 2\n", "line 1: is this a title, or an edge"),
        ("source,target\na,b\nb,#N/A\n", "line 3: '#N/A' is a spreadsheet's error"),
        ("source,target\na,#b\n#b,c\n", "line 3: is this a comment or an edge"),
        ('source,target\na,b\nb,"c d\n', "line 3: a field opens with a quote"),
        ("0,0 0,1\n0,1 1,1\n", "what separates the fields"),
        ("source,target,weight\n3,2,\n1,2,1\n2,3,1\n", "line 2: expected 3 fields"),
        ("Gene A\tGene B\tYear\n1\t2\t2020\n", "line 1: cannot tell which column"),
        ("u,v\na,\u00e9\ne\u0301,b\n", "line 3: .* accents encoded differently"),
        ("gi|5,gi|6\n", "what separates the fields"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", "line 1: this comment announces 3 edges, but 2 follow"),
        ("# Nodes: 2 Edges: 2\n1 2\n2 3\n", "line 1: this comment announces 2 vertices"),
        ("# Nodes: 3 Edges: 1\n1 9\n", "line 1: this comment announces 3 vertices"),
        ("0 1 {'J': 2, 'value': 3}\n", "is 'J' or 'value' the weight"),
        ("0 1 {'weight': 3}\n1 2 {'weight': 2", "line 2: expected 3 fields"),
        ("source,target\n#a,b\nb,c\n", "line 2: is this a comment or an edge"),
        ("a %b\n%b c\nc a\n", "line 2: is this a comment or an edge"),
        ("source,target\na,Room # 5\na,Room # 6\n", "line 2: does # start a comment, or belong to 'Room'"),
        ("source\ttarget\nx\tC\nx\tC #\n", "line 3: does # start a comment"),
        ("0,1\n5,6\n6,7\n", "line 1: is this a header or an edge"),
        ("0,1,2\na,b,0.5\nb,c,1\n", "line 1: is this a header or an edge"),
        ("0,1,2\n0,2,0.5\n1,2,0.25\n2,3,1.5\n", "line 1: is this a header or an edge"),
        ("10 9\n1 2\n2 3\n9 10\n", "line 1: is this an edge, or the numbers"),
        ("# From node\tTo node\tYear\n1\t2\t2020\n", "line 1: is the column 'Year' the weight"),
        ("# source target time(s)\n1 2 55\n", "line 1: is the column 'time.s.' the weight"),
        ("% sym unweighted\n% 5 4 4\n1 2\n2 3\n", "line 2: this comment announces 5 edges, but 2 follow"),
        ("u,v\n1.23457E+11,5\n1.23457E+11,6\n", "line 2: a spreadsheet has rounded"),
        ("9.007199254740993e15 1\n", "line 1: vertices are numbered here"),
        ("1 -> 2\n2 -> 3\n", "without arrows, brackets or colons"),
        ("(0, 1)\n(0, 2)\n(1, 2)\n", "without arrows, brackets or colons"),
        ("0: 1 2\n1: 0 2\n2: 0 1\n", "without arrows, brackets or colons"),
        ("| source | target |\n|---|---|\n| a | b |\n", "without arrows, brackets or colons"),
        ("graph { a -- b; b -- c }\n", "Graphviz"),
        ("graph G\n{\na -- b;\n}\n", "Graphviz"),
        (" *Vertices 3\n*Edges\n1 2\n", "Pajek"),
        ("*Vertices 3\n*Edges\n1 2\n", "Pajek"),
        ("% bip unweighted\n1 1\n1 2\n", "bipartite"),
        ("3 2\n2\n1 3\n2\n", "looks like a METIS file"),
        (b"0 1\n1 caf\xe9\n", "line 2: this is not UTF-8"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(cv.InputError, match=rf"graph\.txt.*{message}"):
        read(text)


def test_a_huge_header_is_refused(read):
    with pytest.raises(cv.TooLarge, match="line 1: 1,000,000,000,000 vertices"):
        read("1000000000000 1\n1 2 1\n")


def test_missing_files_and_folders(tmp_path):
    for path in tmp_path / "absent.txt", tmp_path:
        with pytest.raises(cv.InputError, match="cannot read"):
            cv.read_graph(path)


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
def test_files_from_networkx(tmp_path, write):
    source = nx.les_miserables_graph()
    write(source, tmp_path / "graph.edges")
    assert labelled(cv.read_graph(tmp_path / "graph.edges")) == labelled(cv.as_graph(source))


@given(
    multigraphs(),
    st.sampled_from([" ", "\t", ",", ";", ", ", "|"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.booleans(),
)
def test_written_graphs_read_back(read, graph, separator, newline, as_gset):
    rows = [
        (u + 1, v + 1, w)
        for (u, v), w in zip(np.sort(graph.edges).tolist(), graph.weights.tolist(), strict=True)
    ]
    header = (graph.n, len(rows)) if as_gset else ("u", "v", "w")
    if rows:
        assert labelled(
            read(newline.join(separator.join(map(str, row)) for row in [header, *rows]))
        ) == sorted(rows)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*'012 ,;\t\n\n#"-.{}e\0', "u", "v", "weight", "9" * 30, "é"]), max_size=25).map(
        "".join
    )
)
def test_any_text_gives_a_graph_or_a_cavitas_error(read, text):
    for name in None, "gset":
        with contextlib.suppress(cv.CavitasError):
            assert read(text, format=name).n >= 1


def test_joined_files_keep_their_vertices(read):
    assert read("a b\nb c\n".encode("utf-8-sig") + "c a\n".encode("utf-8-sig")).labels == ("a", "b", "c")


def test_other_archives_must_be_unpacked(read):
    with pytest.raises(cv.InputError, match="unpack the file"):
        read(bz2.compress(b"0 1\n"))


def test_plain_comments_among_names(read):
    graph = read('#made,by,me\nu,v,w\na,"Room # 5",1 # near\n# a,c,3\n#next\na,b,2\n')
    assert labelled(graph) == [("Room # 5", "a", 1), ("a", "b", 2)]


@pytest.mark.parametrize("n", [4, 300])
@pytest.mark.parametrize("write", [nx.write_adjlist, nx.write_multiline_adjlist])
def test_adjacency_lists_from_networkx_are_refused(tmp_path, write, n):
    write(nx.path_graph(n), tmp_path / "graph.txt")
    with pytest.raises(cv.InputError, match="line"):
        cv.read_graph(tmp_path / "graph.txt")
