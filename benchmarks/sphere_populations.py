"""The sampled entropy of hard spheres against the exact one, and beside a plain NumPy population."""

import time

import numpy as np

from benchmarks.baselines.spheres import numpy_population
from benchmarks.harness import mean_seconds, report
from cavitas import hamming


def main() -> None:
    hamming.entropy(5, 3, 4, method="sampled")
    for size in (6, 2), (8, 4), (7, 3):
        exact = hamming.entropy_curve(*size).value
        worst = max(
            np.abs(hamming.entropy_curve(*size, method="sampled", rng=seed).value - exact).max()
            for seed in range(10)
        )
        curves = [hamming.entropy_curve(*size, method="sampled", rng=seed, tol=0.02) for seed in range(200)]
        covered = np.mean([(np.abs(curve.value - exact) <= 2 * curve.stderr)[3:] for curve in curves])
        report(f"{size}, largest error in 10 runs", f"{worst:.3f}", "0.02")
        report("  coverage over 200 seeds, tol 0.02", f"{covered:.1%}", "92-98%")

    ours = mean_seconds(
        lambda seed: hamming.entropy_curve(7, 3, method="sampled", rng=seed, threads=1), range(10)
    )
    error = np.mean(
        [hamming.entropy_curve(7, 3, method="sampled", rng=seed).stderr.max() for seed in range(10)]
    )
    began = time.perf_counter()
    runs = np.array([numpy_population(7, 3, 16, 20_000, seed) for seed in range(200)])
    peer = (time.perf_counter() - began) / len(runs) * (runs.std(axis=0).max() / error) ** 2
    report(
        f"(7, 3) to stderr {error:.4f}, one core",
        f"{ours:.2f} s, NumPy {peer:.0f} s: {peer / ours:.0f}x",
        "20x",
    )
