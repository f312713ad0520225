import base64
import csv
import io
import json
import re
from functools import partial

import matplotlib
import numpy as np
import pytest

import cavitas as cv
from cavitas import figures, hamming, ising
from cavitas.cli import app
from cavitas.figures import api, catalog
from cavitas.figures.exhibit import Panel, Pen, Series, Setting, measured
from cavitas.figures.page import page
from cavitas.parallel import progress_listener

BUILDERS = {name: build for paper in catalog.PAPERS for name, build in paper.exhibits.items()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures") / "new" / "folder"
    return folder, figures.make(folder, quick=True, rng=1)


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))


@pytest.mark.parametrize("name", BUILDERS)
def test_each_exhibit_agrees_and_is_written(made, name):
    folder, exhibits = made
    assert exhibits[name].checks and exhibits[name].verdict == "agrees"
    for kind, start in ("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml"):
        assert (folder / f"{name}.{kind}").read_bytes().startswith(start)
    drawn = [series for panel in exhibits[name].panels for series in panel.series]
    rows = rows_of(folder / f"{name}.csv")
    assert [float(row["y"]) for row in rows] == np.concatenate([series.y for series in drawn]).tolist()
    assert all(not row["stderr"] for row in rows if row["standing"] == "prediction")


def test_figure_1_has_the_known_values(made):
    rows = [row for row in rows_of(made[0] / "ising-figure-1.csv") if row["standing"] == "prediction"]
    curve = {float(row["x"]): float(row["y"]) for row in rows}
    assert (curve[0], curve[1]) == pytest.approx((np.log(2) + 5 * np.log((1 + np.exp(0.32)) / 2), 1.6))


def test_the_page_holds_everything_that_it_shows(made):
    folder, exhibits = made
    text = (folder / "index.html").read_text(encoding="utf-8")
    links = re.findall(r'(?:src|href)="([^"]*)"', text)
    assert all(link.startswith(("data:", "#")) for link in links)
    inside = {base64.b64decode(link.partition(",")[2]) for link in links}
    assert all(
        (folder / f"{name}.{kind}").read_bytes() in inside for name in exhibits for kind in ("svg", "csv")
    )
    assert "--seed 1 --quick" in text
    assert text.count("Test: ") == sum(len(exhibit.checks) for exhibit in exhibits.values())


def hotter(function, graph, beta, **options):
    return function(graph, 0.8 * beta, **options)


def much_hotter(function, graph, beta, **options):
    return function(graph, 0.5 * beta, **options)


def antiferromagnet_twice(function, *arguments, **options):
    result = function(*arguments, **options)
    return ising.CutSum(result.beta, result.k, result.antiferromagnet, result.antiferromagnet, result.tree)


def a_little_hotter(function, graph, beta, **options):
    return function(graph, 0.93 * beta, **options)


def chain_at_another_distance(function, length, distance, spheres, method):
    return function(length, distance + (method == "chain"), spheres, method=method)


@pytest.mark.parametrize(
    ("name", "module", "function", "fault"),
    [
        ("ising-figure-1", ising, "landscape", hotter),
        ("ising-figure-2", ising, "landscape", hotter),
        ("ising-theorem-1.1", ising, "landscape", hotter),
        ("ising-corollary-1.2", ising, "zdeborova_boettcher", antiferromagnet_twice),
        ("ising-corollary-1.2", ising, "zdeborova_boettcher", much_hotter),
        ("ising-corollary-1.3", ising, "landscape", hotter),
        ("ising-theorem-1.6", ising, "sample", hotter),
        ("ising-theorem-1.7", ising, "phase_ordering", a_little_hotter),
        ("hamming-figure-3", hamming, "frozen_deviations", lambda real, *given: real(*given)[::-1]),
        ("hamming-figure-4", hamming, "overlap_exponent", lambda real, *given: 1.02 * real(*given)),
        ("hamming-exact-chain", hamming, "chain_bp", lambda real, n, d, size: real(n, d, min(size, 3))),
        ("hamming-naive-chain", hamming, "entropy", chain_at_another_distance),
    ],
)
def test_a_wrong_computation_disagrees(name, module, function, fault, monkeypatch):
    monkeypatch.setattr(module, function, partial(fault, getattr(module, function)))
    assert BUILDERS[name](Setting(True, np.random.default_rng(2), 1)).verdict == "disagrees"


def noisy(setting):
    series = measured("$x < 1$", [1, 2], setting.rng.random(2), [0.1, 0.1], Pen("red"))
    check = figures.Check("<b>", "a & b", "none", True)
    return figures.Exhibit(
        "Noise", "", [Panel("x", "y", [series, Series("line", [1], [2], Pen("red"))])], [check]
    )


def stuck(_setting):
    if listener := progress_listener.get():
        listener("sampling", 0.5)
    raise cv.NotConverged("the chains are stuck")


@pytest.fixture
def small_catalog(monkeypatch):
    papers = (catalog.Paper("Short", "A paper", "", {"first": noisy, "second": noisy}),)
    monkeypatch.setattr(api, "PAPERS", papers)
    monkeypatch.setitem(page.__globals__, "PAPERS", papers)
    return papers[0].exhibits


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_stated_seed_repeats_every_byte(small_catalog, tmp_path):
    figures.make(tmp_path / "a", rng=np.random.default_rng(5))
    text = (tmp_path / "a" / "index.html").read_text(encoding="utf-8")
    with matplotlib.rc_context({"savefig.bbox": "tight"}):  # a user's own settings
        figures.make(tmp_path / "b", rng=int(re.search(r"--seed (\d+)", text)[1]), threads=1)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert "&lt;b&gt;" in text and "a &amp; b" in text


def test_a_failure_is_reported_and_leaves_no_stale_picture(small_catalog, tmp_path, capsys):
    assert app.run(["figures", str(tmp_path), "--seed", "3"]) == 0
    assert "second" in capsys.readouterr().out
    small_catalog["first"] = stuck
    assert app.run(["figures", str(tmp_path), "--json"]) == 3
    out, err = capsys.readouterr()
    verdicts = {name: exhibit["verdict"] for name, exhibit in json.loads(out)["exhibits"].items()}
    assert verdicts == {"first": "not converged", "second": "agrees"} and "first" in err
    assert {name.split(".")[0] for name in contents(tmp_path)} == {"index", "second"}
    assert "the chains are stuck" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_progress_names_the_stage(small_catalog, tmp_path):
    small_catalog["first"], reports = stuck, []
    token = progress_listener.set(lambda activity, fraction: reports.append(activity))
    try:
        figures.make(tmp_path)
    finally:
        progress_listener.reset(token)
    assert reports == ["1 of 2, first", "1 of 2, first: sampling", "2 of 2, second"]


@pytest.mark.parametrize("name", ["index.html", "first.csv"])
def test_other_files_are_never_overwritten(small_catalog, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(cv.InputError, match=f"{name} would be overwritten"):
        figures.make(tmp_path)
    assert contents(tmp_path) == {name: b"mine"}
    with pytest.raises(cv.InputError, match="cannot use"):
        figures.make(tmp_path / name)
