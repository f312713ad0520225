"""One thing has one name in every command."""

from collections import defaultdict

import pytest

from cavitas.cli.app import app

HOMONYMS = {"--order", "FILE"}
COMPANIONS = {
    "--k": {"--eta"},
    "--format": {"--index", "--graph-seed", "--nodes", "--degree"},
    "--seconds": {"--seed", "--threads"},
    "--plot": {"--out", "--json"},
}


def commands(parent=app, path=""):
    if parent.default_command:
        yield path.strip(), parent
    for name in parent:
        if not name.startswith("-"):
            yield from commands(parent[name], f"{path} {name}")


def options(command):
    return [argument for argument in command.assemble_argument_collection() if argument.show]


def test_an_option_has_one_meaning_and_one_group():
    uses = defaultdict(set)
    for _, command in commands():
        for option in options(command):
            meaning = option.parameter.help.split(". ")[0].removesuffix(".")
            uses[option.name].add((meaning, *(group.name for group in option.parameter.group)))
    assert {name for name, meanings in uses.items() if len(meanings) > 1} == HOMONYMS
    assert not {name for name in uses if name + "s" in uses}


def test_options_come_with_their_companions():
    for name, command in commands():
        names = {spelling for option in options(command) for spelling in option.names}
        assert "--json" in names, name
        for option in names & COMPANIONS.keys():
            assert COMPANIONS[option] <= names, name


@pytest.mark.parametrize(
    "arguments",
    [
        "ising landscape --nodes 6 --degree 3 --beta 1",
        "ising rate-function --nodes 6 --degree 3 --beta 1",
        "ising zdeborova-boettcher --nodes 6 --degree 3 --beta 1",
        "ising mixing --nodes 6 --degree 3 --beta 1 --gaps-only",
        "ising planted --nodes 6 --degree 3 --beta 1",
        "ising max-cut --nodes 6 --degree 3",
        "hamming entropy 4 2 --spheres 3",
        "hamming find 4 2",
    ],
)
def test_a_result_reports_what_it_depends_on(cavitas, arguments):
    family, name, *_ = arguments.split()
    names = {option.name.removeprefix("--") for option in options(app[family][name])}
    result = cavitas(f"{arguments} --seed 7 --json").json()
    assert names & {"seed", "seconds", "device", "method", "beta", "field", "eta", "k"} <= result.keys()
    assert ("beta" in result, "k" in result) == ("J" in result, "eta" in result)
    assert result["seed"] == 7 and "seed 7)" in cavitas(f"{arguments} --seed 7").out
