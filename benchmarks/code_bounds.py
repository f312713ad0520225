"""Proved bounds on one core, beside passagemath's exact linear program, if SAGE_PYTHON is set."""

import os
import time

from benchmarks.harness import mean_seconds, report, run_command
from benchmarks.peers.delsarte import passagemath_delsarte
from cavitas import hamming
from cavitas.hamming.proved.api import _by_shortening
from cavitas.hamming.proved.delsarte import delsarte

_SHARED = (24, 8), (41, 7), (64, 12), (100, 20), (90, 31)


def cold_seconds(job, repeats=3):
    return mean_seconds(
        lambda _: (delsarte.cache_clear(), _by_shortening.cache_clear(), job()), range(repeats)
    )


def main() -> None:
    hamming.bounds(7, 3)
    for n, d in (*_SHARED, (256, 50), (256, 16), (320, 20)):
        repeats = 3 if n < 200 else 1
        alone = cold_seconds(lambda n=n, d=d: delsarte(n + d % 2, d + d % 2, False), repeats)
        every = cold_seconds(lambda n=n, d=d: hamming.bounds(n, d), repeats)
        figures = f"Delsarte {alone:.4f} s, every bound {every:.4f} s"
        if (n, d) in _SHARED and "SAGE_PYTHON" in os.environ:
            seconds, (optimum,) = passagemath_delsarte([(n, d)])
            assert hamming.bounds(n, d).certificates["delsarte"].verify() == optimum
            figures += f", passagemath {seconds:.3f} s: {seconds / alone:.0f}x, {seconds / every:.0f}x"
        report(str((n, d)), figures, "10x" if n == 100 else "")
    began = time.perf_counter()
    hamming.bounds(20_000, 2200)
    report("(20000, 2200), without the programs", f"{time.perf_counter() - began:.2f} s")
    for arguments in "100 20", "1-64":
        report(
            f"cavitas hamming bounds {arguments}", f"{run_command('hamming bounds ' + arguments)[0]:.2f} s"
        )
