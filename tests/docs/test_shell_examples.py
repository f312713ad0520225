"""Every line of a page's `sh` blocks is run, in order and in one folder, or else is parsed."""

import re
import shlex
import tomllib
from collections import ChainMap
from importlib import import_module
from importlib.util import find_spec

import networkx as nx
import pytest

import cavitas as cv
from cavitas.cli.app import app, run
from tests.docs.pages import PAGES, ROOT, blocks, each_page

# A `cavitas` line that matches one of these is parsed, but not run.
ONLY_PARSED = {
    "needs a GPU": r"--device cuda",
    "needs a cluster": r"--scheduler",
    "takes minutes": r"^cavitas figures|# .*\bminutes?\b",
}
# A line that would take over five seconds is parsed as it stands, and run with these options changed.
SHORTER = {
    r"--seconds": {"--seconds": "0.2"},
    r"hamming entropy 10 4": {"--max-spheres": "12"},
    r"ising reconstruction": {"--eta": "0.5"},
    r"ising cut-conjecture": {"--graphs": "2", "--effort": "0.01"},
}

# The graph files that the pages ask the reader to bring, with their formats.
READERS_FILES = {"my-edges.txt": "edgelist", "friends.csv": "csv", "G22.txt": "gset", "4elt.graph": "metis"}


def lines_of(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if shlex.split(line, comments=True)]


def write_inputs(page, folder):
    for name, kind in READERS_FILES.items():
        cv.write_graph(cv.random_regular(24, 3, rng=1), folder / name, kind)
    (folder / "cubic.g6").write_bytes(4 * nx.to_graph6_bytes(nx.petersen_graph(), header=False))
    # The page's studies, under the names that its commands give them.
    names = dict.fromkeys(re.findall(r" ([\w-]+\.toml)", " ".join(lines_of(page))))
    for name, study in zip(names, blocks(page, "toml"), strict=True):
        (folder / name).write_text(study, encoding="utf-8")


def parse(arguments):
    """The function that a line would call."""
    return app.parse_args(arguments, exit_on_error=False, print_error=False)[0]


def shortened(line, arguments):
    changes = [options for pattern, options in SHORTER.items() if re.search(pattern, line)]
    arguments = list(arguments)
    for option, value in ChainMap(*changes).items():
        if option in arguments:
            arguments[arguments.index(option) + 1] = value
        else:
            arguments += [option, value]
    return arguments


def check_other_program(words):
    """These install, test or serve, so only what they name is checked."""
    match words:
        case ["make", target, *_]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
        case ["pip", "install", package]:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
            assert set(re.findall(r"\w+", package)) <= {"cavitas", *project["optional-dependencies"]}
        case ["python", "-m", "pytest", path]:
            assert (ROOT / path).exists()
        case ["python", "-m", "benchmarks", *names]:
            assert all(find_spec(f"benchmarks.{name}") for name in names)
        case ["python", "-m", study, _] if study.startswith("examples."):
            assert find_spec(f"{study}.__main__")
        case ["dask", command, *arguments]:
            pytest.importorskip("distributed")
            import_module(f"distributed.cli.dask_{command}").main.make_context(command, arguments)
        case _:
            pytest.fail(f"no rule checks the line {shlex.join(words)}")


@each_page("sh")
def test_examples_succeed(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)  # the seed that a command draws for itself
    write_inputs(page, tmp_path)
    for line in lines_of(page):
        program, *arguments = words = shlex.split(line, comments=True)
        if program != "cavitas":
            check_other_program(words)
            continue
        parse(arguments)
        if not any(re.search(pattern, line) for pattern in ONLY_PARSED.values()):
            status, (out, err) = run(shortened(line, arguments)), capsys.readouterr()
            assert status == 0 and out, f"{line}\n{err}"


def commands(group):
    for name in group:
        if not name.startswith("-"):
            yield from [group[name].default_command] if group[name].default_command else commands(group[name])


def test_every_command_has_an_example():
    words = [shlex.split(line, comments=True) for page in PAGES for line in lines_of(page)]
    assert set(commands(app)) <= {parse(arguments) for program, *arguments in words if program == "cavitas"}
