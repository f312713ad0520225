"""Exact counts of codes on one core, beside the clique histogram of igraph's C library (0.10)."""

from functools import partial

from benchmarks.harness import mean_seconds, report, run_command
from benchmarks.peers import Missing
from benchmarks.peers.cliques import igraph_counts
from benchmarks.timing import once
from cavitas import hamming


def our_seconds(length: int, distance: int) -> float:
    return mean_seconds(lambda _: hamming.count_codes(length, distance, threads=1), range(5))


def main() -> None:
    hamming.count_codes(5, 2)
    for size in (7, 3), (8, 4):
        ours = our_seconds(*size)
        try:
            seconds, counts = once(partial(igraph_counts, *size))
            assert counts == hamming.count_codes(*size)
            peer = f"igraph {seconds:.1f} s: {seconds / ours:.0f}x"
        except Missing as advice:
            peer = f"{advice} for the peer"
        report(str(size), f"{ours:.4f} s, {peer}", "100x")
    for size in (6, 2), (10, 5), (20, 12):
        report(str(size), f"{our_seconds(*size):.4f} s")
    report("(8, 4), command line", f"{run_command('hamming count 8 4 --threads 1')[0]:.2f} s")
