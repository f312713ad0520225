"""`read_code` and `write_code`: lists of words as people save them."""

import json
import os
import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import InputError
from cavitas.hamming.codes.code import Code, RepeatedWord
from cavitas.hamming.codes.fields import SEPARATORS
from cavitas.hamming.codes.rows import find_rows
from cavitas.hamming.codes.words import Bits
from cavitas.loading import Source, load
from cavitas.saving import write_whole

_Listing: TypeAlias = tuple[NDArray[np.int64], NDArray[np.bool_]]  # the line and the bits of each word

_OPENING = re.compile(rb"(?:.*\n){99}(.*\n)")
# A row's shape keeps only what decides how it splits into words. Most files have one shape.
_SHAPES = bytes.maketrans(b"0\t|'\"[](){}", b"1, ,,,,,,,,")


def read_code(path: str | os.PathLike[str], *, length: int | None = None, threads: int | None = None) -> Code:
    """Read a list of words: one on each line, with or without spaces or commas between the bits.

    Args:
        path: A UTF-8 text file, perhaps gzipped.
        length: Of a word. It is needed only if a line could be read in two ways, or has an empty cell.
        threads: For comparing the words.

    Raises:
        InputError: The file is missing, malformed or ambiguous, or repeats a word. The line is named.
    """
    length = None if length is None else checks.integer("the length", length, 1)
    source = load(Path(path))
    lines, bits = _in_bulk(source, length) or _row_by_row(source, length)
    try:
        return Code(cast(Bits, bits), lines=lines, threads=threads)
    except RepeatedWord as error:
        earlier, later = error.args
        word = "".join(map(str, bits[later].astype(int)))
        raise source.fault(lines[later], f"the word {word:.70} is already on line {lines[earlier]}") from None


def _row_by_row(source: Source, length: int | None) -> _Listing:
    source = source.as_text()
    if re.match(rb'\s*\{\s*"\w+"\s*:', source.data):
        source = _words_in_json(source)
    lines, rows = find_rows(source, allow_gaps=length is not None)
    _check_symbols(source, lines, rows)
    lines, words = _words(source, lines, rows, length)
    _check_lengths(source, lines, words, length)
    return np.array(lines), np.frombuffer(b"".join(words), np.uint8).reshape(len(words), -1) == ord("1")


def _in_bulk(source: Source, length: int | None) -> _Listing | None:
    """If, after an opening, all lines differ only in their bits, they are read as the last of that is."""
    if not (opening := _OPENING.match(source.data)):
        return None
    model = np.frombuffer(opening[1], np.uint8)
    size, extra = divmod(len(source.data) - opening.end(), len(model))
    rest = np.frombuffer(source.data, np.uint8, size * len(model), opening.end()).reshape(size, len(model))
    is_bit = (model | 1) == ord("1")
    if source.data[len(source.data) - extra :].strip() or opening[1].translate(None, b"01 \t,;\r\n"):
        return None
    if (
        not size
        or ((np.bitwise_or.reduce(rest) ^ np.bitwise_and.reduce(rest) | rest[0] ^ model) > is_bit).any()
    ):
        return None
    try:
        lines, bits = _row_by_row(replace(source, data=opening[0]), length)
    except InputError:
        return None
    if bits.shape[1] != is_bit.sum() or b"\r" in opening[1][:-2] or lines[-1] != len(opening[0].splitlines()):
        return None
    places = np.flatnonzero(is_bit)
    step = places[1] - places[0] if len(places) > 1 else 1
    evenly = slice(places[0], places[-1] + 1, step)
    every = np.empty((len(bits) + size, len(places)), bool)
    every[: len(bits)] = bits
    np.equal(rest[:, evenly if (np.diff(places) == step).all() else places], ord("1"), out=every[len(bits) :])
    return np.append(lines, lines[-1] + 1 + np.arange(size)), every


def _words_in_json(source: Source) -> Source:
    try:
        return replace(source, data=json.dumps(json.loads(source.data)["words"]).encode())
    except (ValueError, KeyError, RecursionError):
        raise source.fault(None, 'a JSON object must be complete, and have the key "words"') from None


def _check_symbols(source: Source, lines: list[int], rows: list[bytes]) -> None:
    if b"".join(rows).translate(None, b"01" + SEPARATORS):
        for line, row in zip(lines, rows, strict=True):
            if others := row.translate(None, b"01" + SEPARATORS):
                advice = "; if this line is a title, start it with #" if line == lines[0] else ""
                raise source.fault(line, f"the symbol {others.decode()[0]!r} is neither 0 nor 1{advice}")


def _words(
    source: Source, lines: list[int], rows: list[bytes], length: int | None
) -> tuple[list[int], list[bytes]]:
    text = b"\n".join(rows)
    shapes, bits = text.translate(_SHAPES).split(b"\n"), text.translate(None, SEPARATORS).split(b"\n")
    steps = {}
    for shape in dict.fromkeys(shapes):
        try:
            steps[shape] = _word_length(shape, length, len(rows) == 1)
        except InputError as error:
            raise source.fault(lines[shapes.index(shape)], str(error)) from None
    if all(step == shape.count(b"1") for shape, step in steps.items()):
        return lines, bits
    split = [
        (line, row[start : start + steps[shape]])
        for line, row, shape in zip(lines, bits, shapes, strict=True)
        for start in range(0, len(row), steps[shape])
    ]
    return [line for line, _ in split], [word for _, word in split]


def _word_length(shape: bytes, length: int | None, is_alone: bool) -> int:
    """How many of a row's bits make one word."""
    widths = list(map(len, re.findall(rb"1+", shape)))
    total, inside = sum(widths), shape.strip(b" ,;")
    if length:
        ends = set(accumulate(widths))
        return length if total % length == 0 and ends.issuperset(range(length, total, length)) else total
    if b";" in inside and re.search(rb"1[ ,]+1", inside):
        raise InputError("do the semicolons end words, or groups of bits? Give the length of a word")
    if len(set(widths)) > 1 and b"," in inside:
        raise InputError(
            f"the columns differ in width; if all {total} bits are one word, give the length of a word"
        )
    if len(widths) == 1 or len(set(widths)) > 1 or widths[0] == 1:
        return total
    if is_alone and b"," in inside:
        return widths[0]
    raise InputError(
        f"is this one word of {total} bits, or {len(widths)} words of {widths[0]}? Give the length of a word"
    )


def _check_lengths(source: Source, lines: list[int], words: list[bytes], length: int | None) -> None:
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    counts = np.bincount(lengths)
    expected = length or int(lengths[(counts[lengths] == counts.max()).argmax()])
    if (odd := np.flatnonzero(lengths != expected)).size:
        standard = "not" if length else f"but the one on line {lines[(lengths == expected).argmax()]} has"
        stripped = len(odd) > 1 and all(word.startswith(b"1") or word == b"0" for word in words)
        advice = "; a spreadsheet may have dropped the leading zeros" * stripped
        raise source.fault(
            lines[odd[0]], f"this word has {lengths[odd[0]]} bits, {standard} {expected}{advice}"
        )


def write_code(code: Code, path: str | os.PathLike[str]) -> None:
    """Write one word on each line, replacing the file in one step.

    A name that ends in .csv gets a column for each bit, so that a spreadsheet keeps the leading zeros.
    """
    if not code.length:
        raise InputError("a word of no bits cannot be written")
    is_csv = Path(path).suffix.lower() == ".csv"
    text = np.full((code.size, 2 * code.length if is_csv else code.length + 1), ord(","), np.uint8)
    text[:, : -1 : 1 + is_csv], text[:, -1] = code.words + ord("0"), ord("\n")
    header = ",".join(f"bit_{place + 1}" for place in range(code.length)) + "\n" if is_csv else ""
    write_whole(Path(path), header.encode() + text.tobytes())
