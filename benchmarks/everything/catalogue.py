"""All cases, and the public names that must each have one."""

import dataclasses
import inspect
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import cavitas
from benchmarks.everything.case import Case
from cavitas.cli.app import app

AREAS = (
    "graphs",
    "sums",
    "chains",
    "structure",
    "cuts",
    "spheres",
    "messages",
    "codes",
    "studies",
    "plots",
    "figures",
    "commands",
)


def all_cases() -> list[Case]:
    return [case for area in AREAS for case in import_module(f"{__package__}.{area}").CASES]


def public_names() -> set[str]:
    """Functions and classes as in `ising.sample`, and commands as in `cavitas ising sample`."""
    return {*_working_names(cavitas, ""), *_sampler_names(), *_commands(app, "cavitas")}


def uncovered(cases: list[Case]) -> list[str]:
    return sorted(public_names() - {case.name for case in cases})


def _working_names(module: Any, prefix: str) -> Iterator[str]:
    for name in module.__all__:
        if inspect.ismodule(member := getattr(module, name)):
            yield from _working_names(member, f"{prefix}{name}.")
        elif _does_work(member):
            yield prefix + name


def _does_work(member: Any) -> bool:
    """Errors do not, nor do results: dataclasses that only store their fields, timed with what makes them."""
    if not inspect.isclass(member):
        return callable(member)
    if dataclasses.is_dataclass(member):
        return "__post_init__" in vars(member) or not member.__dataclass_params__.init
    return not issubclass(member, Exception)


def _sampler_names() -> Iterator[str]:
    try:
        yield from _working_names(import_module("cavitas.dimod"), "dimod.")
    except ModuleNotFoundError:  # its case is then reported as skipped
        yield "dimod.CavitasSampler"


def _commands(group: Any, words: str) -> Iterator[str]:
    if group.default_command:
        yield words
    for name in group:
        if not name.startswith("-"):
            yield from _commands(group[name], f"{words} {name}")
