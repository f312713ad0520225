"""The README and the manual, as text."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [code for marked, code in _FENCED.findall(page.read_text(encoding="utf-8")) if marked == language]


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def each_page(language=None):
    """Runs a test for each `page`, or for those with a block in this language."""
    pages = [page for page in PAGES if language is None or blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)
