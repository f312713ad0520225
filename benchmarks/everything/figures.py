"""The papers' figures, beside their computation without pictures and files."""

import numpy as np

from benchmarks.everything.case import Case
from benchmarks.everything.inputs import fresh_path
from cavitas import figures
from cavitas.figures.catalog import PAPERS
from cavitas.figures.exhibit import Setting


def _made():
    return len(figures.make(fresh_path("figures"), quick=True, rng=1))


def _computed():
    setting = Setting(True, np.random.default_rng(1), 1)
    return len([build(setting) for paper in PAPERS for build in paper.exhibits.values()])


CASES = [Case("figures.make", _made, {"no files": _computed}, {"small sizes": ()}, is_overhead=True)]
