import csv
import gzip
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import cavitas as cv
from tests.graphs.files.comparing import labelled, numbered
from tests.support import gaussian, multigraphs

LOSSES = {
    "txt": {"isolated"},
    "csv.gz": {"isolated"},
    "tsv": {"isolated"},
    "gset": set(),
    "graph": {"loops", "parallel", "unusual weights"},
    "dimacs": set(),
    "mtx": {"parallel", "zero weights"},
    "graphml": set(),
    "gml": set(),
    "g6": {"weights", "loops", "parallel"},
    "s6": {"weights"},
}


def features(graph):
    n, edges = numbered(graph)
    has = {
        "isolated": len({end for u, v, _ in edges for end in (u, v)}) < n,
        "loops": any(u == v for u, v, _ in edges),
        "parallel": len({(u, v) for u, v, _ in edges}) < len(edges),
        "weights": any(w != 1 for *_, w in edges),
        "zero weights": any(w == 0 for *_, w in edges),
        "unusual weights": any(w < 1 or w % 1 for *_, w in edges),
    }
    return {name for name in has if has[name]}


@pytest.mark.parametrize("suffix", LOSSES)
@settings(max_examples=20)
@given(multigraphs(6))
def test_a_graph_reads_back_or_is_refused(tmp_path, suffix, graph):
    pairs = sorted({(min(pair), max(pair)) for pair in graph.edges.tolist() if pair[0] != pair[1]})
    counted = cv.Graph(graph.n, pairs, np.arange(1, len(pairs) + 1))
    for version in graph, cv.Graph(graph.n, graph.edges), cv.Graph(graph.n, pairs), counted:
        (path := tmp_path / f"graph.{suffix}").unlink(missing_ok=True)
        if features(version) & LOSSES[suffix]:
            with pytest.raises(cv.InputError, match="cannot hold"):
                cv.write_graph(version, path)
            assert not path.exists()
        else:
            cv.write_graph(version, path)
            assert numbered(cv.read_graph(path)) == numbered(version)


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "graphml", "gml"])
@given(st.lists(st.text("av01 ,;|\"'#%=-.{}&<é\n", max_size=4), min_size=3, max_size=3, unique=True))
def test_labels_read_back_or_are_refused(tmp_path, suffix, names):
    graph, path = cv.Graph(3, [(0, 1), (1, 2)], labels=names), tmp_path / f"graph.{suffix}"
    try:
        cv.write_graph(graph, path)
    except cv.InputError as error:
        assert "cannot hold" in str(error)
        assert suffix != "gml"
    else:
        copy = cv.read_graph(path)
        assert labelled(cv.Graph(copy.n, copy.edges, labels=[*map(str, copy.labels)])) == labelled(graph)


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "graphml", "gml"])
def test_usual_labels_are_kept(tmp_path, suffix):
    for labels in ["Doe, J", 'the "é"', "@home"], [str((0, 0)), str((0, 1)), str((1, 1))], [70, -5, 10**12]:
        graph = cv.Graph(3, [(0, 1), (2, 1)], labels=labels)
        cv.write_graph(graph, tmp_path / f"graph.{suffix}")
        assert labelled(cv.read_graph(tmp_path / f"graph.{suffix}")) == labelled(graph)


@pytest.mark.parametrize(
    ("suffix", "peer"),
    [
        ("txt", lambda path: nx.read_weighted_edgelist(path, nodetype=int)),
        (
            "txt.gz",
            lambda path: nx.read_weighted_edgelist(
                gzip.decompress(path.read_bytes()).splitlines(), nodetype=int
            ),
        ),
        ("mtx", scipy.io.mmread),
        ("graphml", lambda path: nx.read_graphml(path, node_type=int)),
        ("gml", lambda path: nx.read_gml(path, label="id")),
    ],
)
def test_other_programs_read_our_files(tmp_path, suffix, peer):
    graph = gaussian(nx.petersen_graph())
    cv.write_graph(graph, tmp_path / f"graph.{suffix}")
    assert labelled(peer(tmp_path / f"graph.{suffix}")) == labelled(graph)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("gset", "4 2\n1 2 5\n2 4 7\n"),
        ("metis", "4 2 001\n2 5\n1 5 4 7\n\n2 7\n"),
        ("dimacs", "p edge 4 2\ne 1 2 5\ne 2 4 7\n"),
        ("mtx", "%%MatrixMarket matrix coordinate real symmetric\n4 4 2\n2 1 5\n4 2 7\n"),
    ],
)
def test_the_text_of_numbered_formats(tmp_path, format, text):
    cv.write_graph(cv.Graph(4, [(0, 1), (3, 1)], [5, 7]), tmp_path / "graph", format)
    assert (tmp_path / "graph").read_text() == text


def test_labels_are_dropped_only_on_request(tmp_path):
    graph, path = nx.les_miserables_graph(), tmp_path / "novel.graph"
    with pytest.raises(cv.InputError, match="labels; renumber"):
        cv.write_graph(graph, path)
    cv.write_graph(graph, path, renumber=True)
    assert numbered(cv.read_graph(path)) == numbered(graph)
    with pytest.raises(cv.InputError, match="same as text"):
        cv.write_graph(cv.Graph(2, [(0, 1)], labels=[1, "1"]), tmp_path / "graph.gml")


def test_names_are_not_formulas(tmp_path):
    names = ["=SUM(A1:A2)", "@a", "+b", "'-c"]
    cv.write_graph(cv.Graph(4, [(0, 1), (1, 2), (2, 3)], labels=names), path := tmp_path / "graph.csv")
    assert {cell[0] for row in csv.reader(path.read_text().splitlines()[1:]) for cell in row} == {"'"}
    assert list(cv.read_graph(path).labels) == names


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_disk(path, contents):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "graph.txt").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(cv.InputError, match="No space left"):
        cv.write_graph(nx.path_graph(3), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("graph.xyz", None, "cannot tell a format"),
        ("graph", "dot", "one of"),
        ("no/graph.txt", None, "cannot write"),
    ],
)
def test_bad_destinations(tmp_path, name, format, message):
    with pytest.raises(cv.InputError, match=message):
        cv.write_graph(nx.path_graph(3), tmp_path / name, format)


@pytest.mark.parametrize("first", [0, 950, -50, 2**63 - 101, 2**63 - 50])
def test_numbered_rows_are_spelled_as_python_spells_them(tmp_path, first):
    edges = [(vertex * 7 % 101, vertex) for vertex in range(101)] * 200  # more than one batch
    weights = ["0", "-0", "1e-300", "-2.5", "3"] * 4040
    rows = [f"{first + min(e)},{first + max(e)},{w}" for e, w in zip(edges, weights, strict=True)]
    for labels in range(first, first + 101), list(range(first, first + 101)):
        graph = cv.Graph(101, edges, list(map(float, weights)), labels=labels)
        cv.write_graph(graph, path := tmp_path / "graph.csv")
        assert path.read_text().split("\n") == ["source,target,weight", *rows, ""]
