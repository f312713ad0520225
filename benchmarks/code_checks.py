"""The distances within a code on one core, beside a blocked NumPy `bitwise_count`; and reading its file."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.baselines.codes import numpy_distance, packed
from benchmarks.harness import mean_seconds, report, run_command
from cavitas import hamming

_BLOCKS = (8, 4096), (32, 2048), (16, 16384), (128, 1024)


def random_words(size, length):
    return np.random.default_rng(0).integers(2, size=(size, length), dtype=np.uint8)


def our_seconds(bits, repeats=1):
    return mean_seconds(lambda _: hamming.Code(bits, threads=1).distance, range(repeats))


def beside_numpy(size, goal=""):
    """NumPy is granted the best of several shapes of block."""
    bits, found = random_words(size, 64), []
    words = packed(bits)
    block = min(
        _BLOCKS, key=lambda shape: mean_seconds(lambda _: numpy_distance(words[:30_000], *shape), [0])
    )
    peer = mean_seconds(lambda _: found.append(numpy_distance(words, *block)), [0])
    assert found == [hamming.Code(bits).distance]
    ours = our_seconds(bits, 3)
    report(
        f"Distance, {size:,} words of 64 bits", f"{ours:.4f} s, NumPy {peer:.3f} s: {peer / ours:.1f}x", goal
    )


def main() -> None:
    hamming.check_code(random_words(10_000, 64))
    with tempfile.TemporaryDirectory() as folder:  # first, since a child's peak memory counts its parent's
        hamming.write_code(hamming.Code(random_words(100_000, 64)), path := Path(folder) / "code.txt")
        seconds, gigabytes = run_command(f"hamming check {path} --threads 1")
        report("cavitas hamming check, 100,000 words", f"{seconds:.2f} s, {gigabytes:.2f} GB")
    beside_numpy(3000)
    beside_numpy(100_000, "10x")
    for size, length in (100_000, 200), (1_000_000, 64):
        report(
            f"Distance, {size:,} words of {length} bits", f"{our_seconds(random_words(size, length)):.2f} s"
        )
    with tempfile.TemporaryDirectory() as folder:
        for size in 100_000, 1_000_000:
            hamming.write_code(hamming.Code(random_words(size, 64)), path := Path(folder) / f"{size}.csv")
            ours = mean_seconds(lambda _, path=path: hamming.read_code(path), [0])
            peer = mean_seconds(
                lambda _, path=path: np.loadtxt(path, np.uint8, delimiter=",", skiprows=1), [0]
            )
            report(
                f"Reading {size:,} words, CSV",
                f"{ours:.2f} s, numpy.loadtxt {peer:.2f} s: {peer / ours:.1f}x",
            )
