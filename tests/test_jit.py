import os
import subprocess
import sys
from typing import NamedTuple

import numba
import pytest

from cavitas.jit import methods


@methods
class Double(NamedTuple):
    value: int

    def scaled(self):
        return 2 * self.value


@methods
class Triple(NamedTuple):
    value: int

    def scaled(self):
        return 3 * self.value


class Foreign(NamedTuple):
    scaled: int


def test_methods_go_by_class_and_leave_other_tuples_alone():
    add = numba.njit(lambda first, second, third: first.scaled() + second.scaled() + third.scaled)
    assert add(Double(1), Triple(10), Foreign(100)) == 132


def run_kernel(folder, prelude="", **environment):
    """Compiles a kernel of its own, in a new process, and gives what that wrote to standard error."""
    (folder / "doubling.py").write_text(
        f"from cavitas.jit import kernel\n{prelude}\n"
        "def double(x): return 2 * x\n"
        "double.__module__ = 'cavitas.doubling'\n"
        "assert kernel(double)(4) == 8\n"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    command = [sys.executable, str(folder / "doubling.py")]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr


def test_each_processor_has_its_own_files_and_compiling_is_silent(tmp_path, monkeypatch):
    for name in "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES":
        monkeypatch.delenv(name, raising=False)
    assert run_kernel(tmp_path) == run_kernel(tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == ""
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_a_cached_kernel_runs_without_the_compiler(tmp_path):
    (tmp_path / "drawing.py").write_text(
        "import math, sys, numpy\n"
        "from cavitas.jit import kernel\n"
        "@kernel\n"
        "def draw(rng, values): return math.log1p(rng.random()) + values[0]\n"
        "print(draw(numpy.random.default_rng(1), numpy.ones(1)), 'numba.np.arraymath' in sys.modules)\n"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = (
        subprocess.check_output([sys.executable, tmp_path / "drawing.py"], env=environment, text=True).split()
        for _ in range(2)
    )
    assert first[0] == second[0] and (first[1], second[1]) == ("True", "False")


@pytest.mark.parametrize(
    ("refusing", "warns"), [("_CacheLocator.ensure_cache_path", True), ("IndexDataCacheFile.save", False)]
)
def test_kernels_run_where_nothing_can_be_cached(tmp_path, refusing, warns):
    prelude = f"from numba.core import caching\ndef refuse(*_): raise OSError\ncaching.{refusing} = refuse"
    assert ("NUMBA_CACHE_DIR" in run_kernel(tmp_path, prelude)) == warns
    assert not list(tmp_path.rglob("*.nbc"))
