"""From what a file calls its vertices to the numbers 0 .. n-1."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.fields import Fields, Indices, Words, spare_bits
from cavitas.graphs.files.bulk.numerals import digits, to_number

_LONG = 0xFF  # starts the key of a long name; UTF-8 never has this byte
_MIXER = 0x9E3779B97F4A7C15
_BATCH = 2**15
_PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,99}")
_ROUNDED = re.compile(r"\d\.\d{1,5}E\+1[1-5]")  # how Excel shows and saves 12 digits or more


class Vertices(NamedTuple):
    """Numbers are put in ascending order, names in order of appearance."""

    labels: Sequence[Hashable]
    ends: Indices  # for each field, the index of its label


class NotPlain(Exception):
    """A vertex is not a whole number from 0 up in its one plain spelling."""


class PlainNumbers:
    """Collects vertices as long as they are plain numbers."""

    def __init__(self) -> None:
        self._batches: list[Indices] = []

    def add(self, fields: Fields) -> None:
        values, valid = digits(fields)
        padded = (fields.characters.take(fields.starts) == ord("0")) & (fields.lengths > 1)
        if not valid.all() or padded.any() or values.max() >= 2**63:
            raise NotPlain
        self._batches.append(values.view(np.int64))

    def vertices(self) -> Vertices:
        numbers = np.concatenate(self._batches)
        self._batches.clear()
        return _numbered(numbers)


def _numbered(numbers: Indices) -> Vertices:
    """Overwrites the numbers, to save memory."""
    least, most = int(numbers.min()), int(numbers.max())
    numbers -= least
    if most - least > 4 * len(numbers):
        firsts, ends = _distinct([numbers.view(np.uint64)])
        return _in_ascending_order(numbers[firsts] + least, ends)
    occurs = np.zeros(most - least + 1, bool)
    occurs[numbers] = True
    if occurs.all():
        return Vertices(range(least, most + 1), numbers)
    ranks = occurs.cumsum(dtype=np.int32) - 1
    for start in range(0, len(numbers), _BATCH):
        numbers[start : start + _BATCH] = ranks.take(numbers[start : start + _BATCH])
    return Vertices((np.flatnonzero(occurs) + least).tolist(), numbers)


def _in_ascending_order(numbers: NDArray[Any], ends: Indices) -> Vertices:
    labels, ranks = np.unique(numbers, return_inverse=True)
    return Vertices(labels.tolist(), ranks.take(ends))


class Names:
    """Collects names as keys of a few words, which NumPy can hash and compare."""

    def __init__(self, most_words: int) -> None:
        self._most_words = most_words
        self._long_names: dict[str, int] = {}
        self._batches: list[list[Words]] = []

    def add(self, fields: Fields) -> None:
        """A key is the name's bytes, or for a long name its place in a dictionary."""
        lengths = fields.lengths.copy()
        long = np.flatnonzero(lengths > 8 * self._most_words)
        lengths[long] = 0
        words = []
        for skipped in range(0, max(lengths.max(), 1), 8):
            spare = spare_bits(lengths - skipped)
            words.append(fields.words_at(np.minimum(fields.starts + skipped, fields.ends)) << spare >> spare)
        known = self._long_names
        words[0][long] = [known.setdefault(name, len(known)) << 8 | _LONG for name in fields[long].strings()]
        self._batches.append(words)

    def vertices(self) -> Vertices:
        keys = [
            np.concatenate([words[at] if at < len(words) else 0 * words[0] for words in self._batches])
            for at in range(max(map(len, self._batches)))
        ]
        self._batches.clear()
        firsts, ends = _distinct(keys)
        words = np.column_stack([key[firsts] for key in keys]).astype("<u8")
        long = np.flatnonzero(words[:, 0] & 0xFF == _LONG)
        words[long] = 0
        characters = np.column_stack([words.view(np.uint8), np.full(len(words), ord("\n"), np.uint8)])
        names = characters[characters != 0].tobytes().decode().split("\n")[:-1]
        for index, name in zip(long.tolist(), self._long_names, strict=True):
            names[index] = name
        return Vertices(names, ends)


def _distinct(keys: list[Words]) -> tuple[Indices, Indices]:
    """Where each distinct key first occurs, in that order; and for every key, which of those it is."""
    firsts = _first_occurrences(keys, _MIXER)
    is_first = firsts == np.arange(len(firsts), dtype=np.int32)
    return np.flatnonzero(is_first), (is_first.cumsum(dtype=np.int32) - 1).take(firsts).astype(np.int64)


def _first_occurrences(keys: list[Words], mixer: int) -> NDArray[np.int32]:
    """The earliest key in each slot of a hash table keeps it. The others try again, with another hash."""
    count = len(keys[0])
    bits = max(count.bit_length() - 2, 8)
    owners = np.full(2**bits, count, np.int32)
    firsts, lost = np.empty(count, np.int32), np.zeros(count, bool)
    for start in range(0, count, _BATCH):
        batch = slice(start, min(start + _BATCH, count))
        hashes = np.zeros(batch.stop - start, np.uint64)
        for key in keys:
            hashes = (hashes ^ key[batch]) * mixer
            hashes ^= hashes >> 32
        slots = (hashes * mixer >> 64 - bits).view(np.int64)
        np.minimum.at(owners, slots, np.arange(start, batch.stop, dtype=np.int32))
        firsts[batch] = found = owners.take(slots)
        for key in keys:
            lost[batch] |= key.take(found) != key[batch]
    if (again := np.flatnonzero(lost)).size:
        firsts[again] = again[_first_occurrences([key[again] for key in keys], mixer * _MIXER % 2**64)]
    return firsts


def _are_mostly_numbers(names: Sequence[Any], ends: Indices) -> bool:
    """Whether over half of the ends have a number for a name."""
    suspects = [index for index, name in enumerate(names) if not name[0].isalpha()]
    numeric = [index for index in suspects if to_number(names[index]) is not None]
    return bool(numeric) and 2 * np.bincount(ends, minlength=len(names))[numeric].sum() > len(ends)


def numbers_if_most_are(vertices: Vertices, fault_at_end: Callable[[int, str], InputError]) -> Vertices:
    """Among numbers, which may be spelled 7.0 or 007, a name is a slip rather than a vertex."""
    if not isinstance(vertices.labels[0], str) or not _are_mostly_numbers(*vertices):
        return vertices
    numbers: list[int] = []
    spellings: dict[int, str] = {}

    def fault(message: str) -> InputError:
        return fault_at_end(int((vertices.ends == len(numbers)).argmax()), message)

    for name in map(str, vertices.labels):
        number = to_number(name)
        if number is None or (
            isinstance(number, float) and (number % 1 or abs(number) >= 2**53 or "," in name)
        ):
            raise fault(f"vertices are numbered here, but {name!r:.40} is no vertex number")
        if _ROUNDED.fullmatch(name):
            raise fault(f"a spreadsheet has rounded the vertex number {name!r}; save the column as text")
        if name.isdigit() and (other := spellings.setdefault(int(number), name)) != name:
            raise fault(f"are {other!r} and {name!r} one vertex or two? Spell each number in one way")
        numbers.append(int(number))
    fit = max(map(abs, numbers)) < 2**63
    return _in_ascending_order(np.array(numbers, np.int64 if fit else object), vertices.ends)


def numbers_if_all_are(labels: Iterable[Hashable]) -> list[Hashable]:
    """For formats that can only name vertices: '7' is 7 if every name is such a number."""
    names = list(labels)
    are_numbers = all(isinstance(name, str) and _PLAIN_INTEGER.fullmatch(name) for name in names)
    return [int(str(name)) for name in names] if are_numbers else names
