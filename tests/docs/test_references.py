"""What the pages point to exists: files, headings, functions and tests."""

import re
import tomllib
from functools import reduce

import pytest

import cavitas
from tests.docs.pages import PAGES, ROOT, each_page, prose

PAPERS = [ROOT / "docs" / f"{name}-paper.md" for name in ("ising", "hamming")]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the repository."""
    for target in re.findall(r"\]\(([^):\s]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


@each_page()
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links(PAGES[0])}


def is_public(name):
    *owners, last = name.split(".")
    owner = reduce(getattr, owners, cavitas)
    return hasattr(owner, last) or last in getattr(owner, "__dataclass_fields__", ())


@pytest.mark.parametrize("page", PAPERS, ids=lambda page: page.name)
def test_each_item_of_a_paper_names_functions_and_tests_that_exist(page):
    rows = re.findall(r"^\| (?!In the paper).* \|(.*)\|(.*)\|$", prose(page), re.MULTILINE)
    assert rows
    for row in rows:
        functions, tests = (re.findall("`(.*?)`", cell) for cell in row)
        assert functions and tests, row
        assert all(map(is_public, functions)), functions
        for path, name in (test.split("::") for test in tests):
            assert f"\ndef {name}(" in (ROOT / path).read_text(encoding="utf-8"), f"{path}::{name}"


def test_the_citation_is_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
