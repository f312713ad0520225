"""A text file as rows of fields, each row with its line number."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from cavitas.graphs.files.bulk.fields import MARGIN, Fields, Indices, Mask
from cavitas.graphs.files.bulk.numerals import to_number
from cavitas.graphs.files.rows.separators import QUOTED, find_separator
from cavitas.loading import SPREADSHEET_ERROR, Source

SAMPLE_ROWS = 200
BLOCK_BYTES = 2**18  # the arrays for one block stay in the processor's cache
_SAMPLE_BYTES = 2**13

COMMENT_LINE = re.compile(rb'\n[ \t]*"?(?:#(?!%b)|%%|//).*' % SPREADSHEET_ERROR)
_COMMENT_AFTER = re.compile(rb'#(?<=[ \t]#)(?:[ \t][^"\n]*)?(?=\n)')
_BLANKS = b" \t"
_STAND_INS = b"\xfe\xff"  # for separators inside quotes; UTF-8 never has these bytes


def may_have_comments(text: bytes) -> bool:
    """Far quicker than a pattern."""
    return b"#" in text or b"%" in text or b"/" in text


class Row(NamedTuple):
    line: int
    fields: list[str]

    @property
    def numbers(self) -> int:
        return len(self.fields) - list(map(to_number, self.fields)).count(None)

    @property
    def starts_with_number(self) -> bool:
        return to_number(self.fields[0]) is not None

    @property
    def counts(self) -> list[int]:
        """The fields if they are all whole numbers from 0 up; otherwise nothing."""
        values = [to_number(field) for field in self.fields]
        whole = [value for value in values if isinstance(value, int) and value >= 0]
        return whole if whole == values else []


@dataclass(frozen=True)
class Block:
    """Consecutive rows. Each has `widths` fields from the index `firsts`, and at least one."""

    fields: Fields
    firsts: Indices
    widths: Indices
    lines: Indices

    def columns(self, *indices: int) -> Fields:
        """These fields of every row, row by row."""
        return self.fields[np.column_stack([self.firsts + index for index in indices]).ravel()]

    def first_rows(self, count: int) -> list[Row]:
        lines, firsts, widths = (array[:count].tolist() for array in (self.lines, self.firsts, self.widths))
        strings = self.fields[: firsts[-1] + widths[-1]].strings()
        rows = zip(lines, firsts, widths, strict=True)
        return [Row(line, strings[first : first + width]) for line, first, width in rows]


class Table:
    """Blank lines and comments are skipped. The separator is the one that the first rows use."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.fault = source.fault
        lines = (
            line for _, text in self._texts(1, _SAMPLE_BYTES) for line in text.split(b"\n") if line.strip()
        )
        self.separator = find_separator(source, list(islice(lines, SAMPLE_ROWS)))

    @cached_property
    def sample(self) -> list[Row]:
        rows: list[Row] = []
        for block in self.blocks(1, _SAMPLE_BYTES):
            rows += block.first_rows(SAMPLE_ROWS - len(rows))
            if len(rows) == SAMPLE_ROWS:
                break
        return rows

    @property
    def untitled(self) -> list[Row]:
        """The sample, from its first row that starts with a number."""
        start = next((index for index, row in enumerate(self.sample) if row.starts_with_number), SAMPLE_ROWS)
        return self.sample[start:]

    def counts_header(self, lengths: Container[int], expected: str) -> Row:
        """The row of counts that a format starts with, under any titles."""
        row = next(iter(self.untitled), None)
        if row is None or len(row.counts) not in lengths:
            raise self.fault(row.line if row else None, f"expected {expected}")
        return row

    def offset(self, line: int) -> int:
        offset = 0
        for _ in range(line - 1):
            offset = self.source.data.index(b"\n", offset) + 1
        return offset

    def blocks(self, first_line: int, size: int = BLOCK_BYTES) -> Iterator[Block]:
        for line, text in self._texts(first_line, size):
            if (block := self._block(line, text)).lines.size:
                yield block

    def _texts(self, line: int, size: int) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, after a newline and without comments, each with the number of its first."""
        data, start = self.source.data, self.offset(line)
        while start < len(data):
            end = data.find(b"\n", start + size) + 1 or len(data)
            text = b"\n" + data[start:end]
            if may_have_comments(text):
                text = _COMMENT_AFTER.sub(b"", COMMENT_LINE.sub(b"\n", text))
            yield line, text
            start, line = end, line + int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n"))) - 1

    def _block(self, line: int, text: bytes) -> Block:
        fields, line_ends = self._split_quoted(line, text) if b'"' in text else self._split(text)
        filled = fields.ends > fields.starts
        firsts = np.append(0, line_ends[:-1])
        if filled.all():
            return Block(fields, firsts, line_ends - firsts, line + np.arange(len(firsts)))
        if self.separator:  # empty fields count, except at the end of a row
            line_ends = np.maximum.accumulate(filled * np.arange(1, len(fields) + 1))[line_ends - 1]
        else:
            before = np.append(0, filled.cumsum())
            fields, firsts, line_ends = fields[filled], before[firsts], before[line_ends]
        rows = np.flatnonzero(line_ends > firsts)
        return Block(fields, firsts[rows], (line_ends - firsts)[rows], line + rows)

    def _split(self, text: bytes, *, pair_quotes: bool = False) -> tuple[Fields, Indices]:
        """All fields, empty ones too, and how many there are up to the end of each line."""
        text = b"".join([MARGIN, text, MARGIN])
        characters = np.frombuffer(text, np.uint8)
        is_cut = np.zeros(len(text), bool)
        for mark in self.separator or _BLANKS:
            if mark in text:
                is_cut |= characters == mark
        if pair_quotes:
            is_cut &= ~np.logical_xor.accumulate(characters == ord('"'))
        cuts = np.flatnonzero(is_cut | (characters == ord("\n")))
        fields = Fields(text, cuts[:-1] + 1, cuts[1:])
        line_ends = np.flatnonzero(characters.take(fields.ends) == ord("\n")) + 1
        return _trimmed(fields) if self.separator else fields, line_ends

    def _split_quoted(self, line: int, text: bytes) -> tuple[Fields, Indices]:
        """Quotes that only enclose fields pair up in order. Any others need a pattern, which is slower."""
        fields, line_ends = self._split(text, pair_quotes=True)
        opens, closes = (fields.characters[at] == ord('"') for at in (fields.starts, fields.ends - 1))
        quoted = opens & closes & (fields.lengths > 1)
        if 2 * quoted.sum() == text.count(b'"'):
            inner = Fields(fields.text, fields.starts + quoted, fields.ends - quoted)
            return _trimmed(inner), line_ends

        marks = self.separator or _BLANKS
        stand_ins = _STAND_INS[: len(marks)]
        hide, restore = bytes.maketrans(marks, stand_ins), bytes.maketrans(stand_ins, marks)

        def contents(match: re.Match[bytes]) -> bytes:
            if match[1] is None:
                number = line + text.count(b"\n", 1, match.start())
                raise self.fault(number, "a field opens with a quote, but does not end with one")
            return match[1].strip().replace(b'""', b'"').translate(hide)

        field = rb'(?<=[\n%b]) *(?:%b *(?=[\n%b])|")' % (marks, QUOTED, marks)
        fields, line_ends = self._split(re.sub(field, contents, text))
        return Fields(fields.text.translate(restore), fields.starts, fields.ends), line_ends


def _trimmed(fields: Fields) -> Fields:
    if b" " not in fields.text and b"\t" not in fields.text:
        return fields
    starts, ends = fields.starts.copy(), fields.ends.copy()

    def is_blank(offsets: Indices) -> Mask:
        found = fields.characters.take(offsets)
        return (found == ord(" ")) | (found == ord("\t"))

    for edge, inside, step in (starts, 0, 1), (ends, -1, -1):
        padded = np.flatnonzero(is_blank(edge + inside))
        while (padded := padded[starts[padded] < ends[padded]]).size:
            edge[padded] += step
            padded = padded[is_blank(edge[padded] + inside)]
    return Fields(fields.text, starts, ends)
