"""Bounds on codes, and finding, checking, reading and writing them."""

import math

import numpy as np

from benchmarks.baselines import codes as plain
from benchmarks.everything.case import Case, Sized, equal, given
from benchmarks.everything.inputs import code_file, fresh_path, words
from benchmarks.peers.delsarte import passagemath_delsarte
from cavitas import hamming


def _same_bounds(ours, optima):
    return ours == [math.floor(optimum) for optimum in optima]


def _split_lines(path):
    lines = path.read_bytes().split()
    return np.frombuffer(b"".join(lines), np.uint8).reshape(len(lines), -1) - ord("0")


def _write(code):
    hamming.write_code(code, path := fresh_path("code.txt"))
    return path


def _plain_write(code):
    text = np.full((code.size, code.length + 1), ord("\n"), np.uint8)
    np.add(code.words, ord("0"), out=text[:, :-1])
    (path := fresh_path("code.txt")).write_bytes(text)
    return path


def _sizes(make, large):
    return {
        f"{size:,} words of {length} bits": lambda size=size, length=length: (make(size, length),)
        for size, length in ((45, 19), (large, 47))
    }


CASES = [
    Case(
        "hamming.bounds",
        lambda *space: [hamming.bounds(*space).delsarte],
        {"passagemath": lambda *space: passagemath_delsarte([space])},
        given("({}, {})", (19, 6), (58, 14)),
        _same_bounds,
    ),
    Case(
        "hamming.bounds_table",
        lambda first, last, d: [
            entry.delsarte for entry in hamming.bounds_table(range(first, last + 1), [d])
        ],
        {"passagemath": lambda first, last, d: passagemath_delsarte((n, d) for n in range(first, last + 1))},
        given("lengths {} to {}, distance {}", (18, 21, 10), (29, 44, 12)),
        _same_bounds,
    ),
    Case(
        "hamming.find_code: lexicode",
        lambda *space: hamming.find_code(*space, method="lexicode").size,
        {"NumPy": lambda *space: len(plain.lexicode(*space))},
        given("({}, {})", (11, 5), (22, 7)),
    ),
    Case(
        "hamming.find_code: search",
        Sized(lambda size, *space: hamming.find_code(*space, size=size, rng=1).size),
        {"NumPy, tabu": lambda *space: plain.tabu_size(*space, steps=1000)},
        given("({}, {})", (17, 9), (18, 9)),
        lambda ours, theirs: ours >= theirs,
    ),
    Case(
        "hamming.Code",
        lambda bits: hamming.Code(bits).distance,
        {"NumPy": lambda bits: plain.numpy_distance(plain.packed(bits), 32, 2048)},
        _sizes(words, 40_000),
    ),
    Case(
        "hamming.check_code",
        lambda bits: hamming.check_code(bits).pairs,
        {"NumPy": lambda bits: plain.numpy_pairs(plain.packed(bits), bits.shape[1])},
        _sizes(words, 25_000),
    ),
    Case(
        "hamming.read_code",
        lambda path: hamming.read_code(path).words,
        {"NumPy": _split_lines},
        _sizes(code_file, 400_000),
        equal,
    ),
    Case(
        "hamming.write_code",
        _write,
        {"NumPy": _plain_write},
        _sizes(lambda *shape: hamming.Code(words(*shape)), 400_000),
        lambda first, second: first.read_bytes() == second.read_bytes(),
    ),
]
