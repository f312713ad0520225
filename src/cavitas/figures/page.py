"""One HTML page that needs no other file: pictures and data are inside it."""

import base64
import re
from collections.abc import Mapping
from html import escape

from cavitas import __version__
from cavitas.figures.catalog import PAPERS
from cavitas.figures.exhibit import Check, Exhibit

SIGNATURE = '<meta name="generator" content="Cavitas'

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 58rem; margin: auto;
  padding: 1rem; }
h2 { margin-top: 3rem; border-bottom: 2px solid; } h3 { margin-top: 2.5rem; }
img { width: 100%; } a { color: #005a8c; } small { display: block; color: #555; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem .35rem 0;
  border-bottom: 1px solid #ccc; }
section td:first-child { width: 38%; } td:last-child { width: 6rem; }
.agrees { color: #00694d; } .not { color: #b34700; font-weight: bold; }
@media print { section { break-inside: avoid; } }
"""


def page(
    exhibits: Mapping[str, Exhibit], files: Mapping[str, Mapping[str, bytes]], seed: int, quick: bool
) -> str:
    """`files` holds those of each exhibit, by kind."""
    command = f"cavitas figures DIR --seed {seed}" + " --quick" * quick
    contents = "".join(
        f'<tr><td>{paper.short_name}<td><a href="#{name}">{escape(exhibits[name].title)}</a>'
        f"<td>{_verdict(exhibits[name].verdict)}"
        for paper in PAPERS
        for name in paper.exhibits
    )
    chapters = "".join(
        f"<h2>{escape(paper.title)}</h2>\n<p>{_prose(paper.convention)}</p>\n"
        + "".join(section(name, exhibits[name], files[name]) for name in paper.exhibits)
        for paper in PAPERS
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
{SIGNATURE} {__version__}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Two papers, checked by Cavitas</title>
<link rel="icon" href="data:,">
<style>{_STYLE}</style>
<h1>Two papers, checked by Cavitas</h1>
<p>Made by Cavitas {__version__} with <code>{command}</code>. Bars show two standard errors, and ±
is followed by one. The papers state limits, and these runs are finite: agreement is evidence, not proof.</p>
<p>Both papers have misprints, which the manual of Cavitas lists. Equations are cited by number,
and computed in their corrected form.</p>
<table><tr><th>Paper<th>Exhibit<th>Outcome{contents}</table>
{chapters}</html>
"""


def section(name: str, exhibit: Exhibit, files: Mapping[str, bytes]) -> str:
    title = escape(exhibit.title)
    if exhibit.failure:
        body = f'<p class="not">Nothing is shown, because {escape(exhibit.failure)}.</p>'
    else:
        picture, data = _link("image/svg+xml", files["svg"]), _link("text/csv", files["csv"])
        body = (
            f'<img alt="{title}" src="{picture}">\n'
            f'<p>{_prose(exhibit.method)} <a download="{name}.csv" href="{data}">Data (CSV)</a></p>\n'
            f"<table><tr><th>Expected<th>Measured<th>Outcome{''.join(map(_row, exhibit.checks))}</table>"
        )
    return f'<section id="{name}">\n<h3>{title}</h3>\n{body}\n</section>\n'


def _row(check: Check) -> str:
    source = "" if check.in_paper else "<small>Our expectation, not the paper's</small>"
    return (
        f"<tr><td>{_prose(check.expected)}{source}<td>{_prose(check.measured)}"
        f"<small>Test: {escape(check.test)}</small><td>{_verdict('agrees' if check.agrees else 'disagrees')}"
    )


def _prose(text: str) -> str:
    """With subscripts, and with no break inside an equation."""
    return re.sub(r" ([=±/]) ", r"&nbsp;\1&nbsp;", re.sub(r"_(\w)", r"<sub>\1</sub>", escape(text)))


def _verdict(text: str) -> str:
    return f'<span class="{"agrees" if text == "agrees" else "not"}">{text}</span>'


def _link(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
