"""Time to a landscape with stderr 0.01."""

import cavitas as cv
from benchmarks.baselines.kawasaki import scalar_landscape
from benchmarks.harness import mean_seconds, report, run_command


def our_seconds(graph: cv.Graph, beta: float, runs: int, threads: int = 1) -> float:
    return mean_seconds(lambda seed: cv.ising.landscape(graph, beta, rng=seed, threads=threads), range(runs))


def main() -> None:
    graph = cv.random_regular(1000, 10, rng=1)
    our_seconds(graph, 0.32, 1)
    one, two, scalar = (
        our_seconds(graph, 0.32, 20),
        our_seconds(graph, 0.32, 20, 2),
        scalar_landscape(graph, 0.32).seconds,
    )
    report(
        "n = 1000, degree 10, beta 0.32", f"{one:.3f} s, scalar {scalar:.0f} s: {scalar / one:.0f}x", "300x"
    )
    report("  two cores", f"{two:.3f} s: {one / two:.2f}x", "1.7x")
    command = "ising landscape --nodes 1000 --degree 10 --beta 0.32 --seed 1 --threads 1"
    report("  command line", f"{mean_seconds(lambda _: run_command(command), range(3)):.2f} s")
    larger = our_seconds(cv.random_regular(10_000, 10, rng=1), 0.32, 2)
    report(
        "n = 10000, degree 10, beta 0.32", f"{larger:.1f} s: {larger / one:.0f} times n = 1000", "under 100"
    )
    for n, degree, beta in (1000, 3, 1.0), (2000, 6, 0.45), (500, 4, -0.6):
        other = cv.random_regular(n, degree, rng=9)
        ours, scalar = our_seconds(other, beta, 3), scalar_landscape(other, beta).seconds
        report(
            f"n = {n}, degree {degree}, beta {beta}",
            f"{ours:.3f} s, scalar {scalar:.0f} s: {scalar / ours:.0f}x",
        )
