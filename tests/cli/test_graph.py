import io
from pathlib import Path

import networkx as nx
import pytest

import cavitas as cv
from tests.graphs.files.comparing import labelled, numbered


def test_a_description(cavitas):
    Path("graph.txt").write_text("6 5\n1 2 1\n1 2 -2\n2 3 1\n3 3 4\n4 5 1\n")
    facts = cavitas("graph graph.txt --json").json()
    assert facts == {
        "version": cv.__version__,
        "file": "graph.txt",
        "n": 6,
        "edges": 5,
        "degrees": {"min": 0, "mean": pytest.approx(10 / 6), "max": 3},
        "weights": {"min": -2, "mean": 1, "max": 4},
        "loops": 1,
        "parallel_edges": 1,
        "isolated_vertices": 1,
        "components": 3,
        "largest_component": 3,
        "independent_cycles": 2,
    }
    out = cavitas("graph graph.txt").out
    assert "6 vertices, 5 weighted edges" in out
    assert "-2 to 4, mean 1" in out


@pytest.mark.parametrize(
    ("ensemble", "draw", "degree"),
    [
        ("regular", cv.random_regular, 3),
        ("configuration", cv.configuration_model, 3),
        ("erdos-renyi", cv.erdos_renyi, 2.5),
        ("erdos-renyi", cv.erdos_renyi, 0),
    ],
)
def test_the_reported_seed_gives_the_written_graph(cavitas, ensemble, draw, degree):
    seed = cavitas(f"graph --nodes 30 --degree {degree} --ensemble {ensemble} --out g.gset --json").json()[
        "seed"
    ]
    assert numbered(cv.read_graph("g.gset")) == numbered(draw(30, degree, rng=seed))


def test_a_chain_of_conversions(cavitas):
    novel = nx.les_miserables_graph()
    nx.write_gml(novel, "a.gml")
    for step in "a.gml --out b.csv.gz", "b.csv.gz --out c --to GraphML", "c --out d.graph --renumber":
        assert cavitas(f"graph {step}").status == 0
    assert labelled(nx.read_graphml("c")) == labelled(novel)
    assert numbered(cv.read_graph("d.graph")) == numbered(nx.read_graphml("c"))


def test_other_commands_pick_a_graph_too(cavitas):
    Path("two.g6").write_text("A_\nBw\n")
    assert cavitas("ising landscape two.g6 --index 1 --beta 1 --json").json()["graph"]["edges"] == 3


def test_labels_cannot_drive_the_terminal(cavitas):
    Path("graph.csv").write_text("source,target\na\x1b[2J,b\n")
    status, out, _ = cavitas("graph graph.csv")
    assert (status, "\x1b" in out, "\\x1b[2J" in out) == (0, False, True)


def test_labels_on_a_terminal_that_lacks_their_letters(cavitas, monkeypatch):
    Path("graph.csv").write_text("source,target\nZoë,Al\n", encoding="utf-8")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(shown := io.BytesIO(), encoding="ascii"))
    assert cavitas("graph graph.csv").status == 0
    assert b"Zo\\xeb" in shown.getvalue()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either"),
        ("graph.csv --ensemble erdos-renyi", "no FILE"),
        ("graph.csv --format dot", "format must be one of"),
        ("graph.csv --index 1", "no graph with index 1"),
        ("graph.csv --to gml", "need --out"),
        ("graph.csv --out graph.csv", "overwrite the input"),
        ("graph.csv --out graph.json", "cannot tell a format"),
        ("graph.csv --out graph.g6", "cannot hold this graph's weights"),
        ("graph.csv --out graph.gset", "labels; renumber"),
        ("--nodes 10 --degree 2.5", "whole number"),
        ("--nodes 1e12 --degree 3 --ensemble erdos-renyi", "limit"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cavitas, arguments, message):
    Path("graph.csv").write_text("a,b,2\n")
    status, out, err = cavitas(f"graph {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert [path.read_text() for path in Path().iterdir()] == ["a,b,2\n"]
