"""The sampled entropy of hard spheres against the exact one, and beside a plain NumPy population."""

import time

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import mean_seconds, report
from cavitas import hamming


def numpy_population(
    length: int, distance: int, spheres: int, members: int, seed: int
) -> NDArray[np.float64]:
    """ln Z_1 .. ln Z_spheres: resample by free volume, then add a sphere on a uniform free point."""
    rng, points = np.random.default_rng(seed), np.arange(1 << length)
    clear = np.bitwise_count(points[:, None] ^ points) >= distance
    free, logs = np.ones((members, len(points)), bool), []
    for _ in range(spheres):
        volumes = free.sum(axis=1)
        logs.append(np.log(volumes.mean()))
        parents = rng.choice(members, members, p=volumes / volumes.sum())
        free, ranks = free[parents], rng.integers(volumes[parents])
        free &= clear[(free.cumsum(axis=1, dtype=np.uint8) > ranks[:, None].astype(np.uint8)).argmax(axis=1)]
    return np.cumsum(logs)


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
