"""Messages per second beside pgmax, on one core. PGMAX_PYTHON names an interpreter that has pgmax."""

import gc
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

import cavitas as cv
from benchmarks.harness import report
from benchmarks.peers.beliefs import pgmax, pgmax_python

# A spin glass, so that no run ends early by converging. Both programs damp by a half.
BETA, DAMPING = 4.0, 0.5
CASES = ((10**4, 3, 2000), (10**4, 10, 1000), (10**6, 3, 20), (10**6, 10, 8))  # n, degree, iterations


def ours(graph: cv.Graph, fields: np.ndarray) -> Callable[[int], None]:
    def run(iterations: int) -> None:
        with suppress(cv.NotConverged):
            cv.ising.belief_propagation(
                graph, BETA, field=fields, start="random", damping=DAMPING, max_iterations=iterations
            )
            raise RuntimeError("it converged early, so the count of messages is wrong")

    return run


def measure(program: str, n: int, degree: int, iterations: int) -> None:
    """Prints millions of messages per second, the seconds of a whole job, and the peak gigabytes."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rng = np.random.default_rng(1)
    edges = cv.random_regular(n, degree, rng=rng).edges
    graph, fields = cv.Graph(n, edges, rng.choice([-1, 1], len(edges))), 0.1 * rng.normal(size=n)
    del edges
    began = time.process_time()
    run = ours(graph, fields) if program == "ours" else pgmax(graph, BETA, fields, DAMPING)
    set_up = time.process_time() - began

    def seconds(count: int) -> float:
        gc.collect()  # the exception that ended the last run still holds its arrays
        began = time.process_time()
        run(count)
        return time.process_time() - began

    # Our set-up is part of every call, so it is measured apart. pgmax compiles once for each count.
    seconds(1 if program == "ours" else iterations)
    overhead = seconds(1) if program == "ours" else 0.0
    count = 10 * iterations if program == "ours" else iterations
    each = (seconds(count + bool(overhead)) - overhead) / count
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )
    print(n * degree / each / 1e6, set_up + overhead + 100 * each, peak)


def in_new_process(python: str, *arguments: object) -> list[float]:
    command = [python, "-m", __name__, *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command, text=True).split()]


def main() -> None:
    for case in CASES:
        rate, whole, peak = in_new_process(sys.executable, "ours", *case)
        peer_rate, peer_whole, peer_peak = in_new_process(pgmax_python(), "pgmax", *case)
        figures = f"{rate:.0f} million/s, pgmax {peer_rate:.0f}: {rate / peer_rate:.1f}x"
        report(f"n = {case[0]}, degree {case[1]}", figures, "5x" if case[0] == 10**4 else "3x")
        figures = f"{whole:.3g} s and {peak:.2f} GB, pgmax {peer_whole:.3g} s and {peer_peak:.2f} GB"
        report("  set-up and 100 iterations", figures, "1 GB")


if __name__ == "__main__":
    measure(sys.argv[1], *map(int, sys.argv[2:]))
