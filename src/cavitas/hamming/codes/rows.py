"""The rows of a file of words, without what people write around them."""

import re
from typing import Any

from cavitas.hamming.codes.fields import FIELD, SEPARATORS, cells, counts_up
from cavitas.hamming.codes.titles import count_titles
from cavitas.loading import SPREADSHEET_ERROR, Source

_COMMENT = re.compile(rb"(#(?!%b)|%%|//|```).*" % SPREADSHEET_ERROR)
# Of a bit that was saved as a float, such as 1.000e+00.
_FLOAT_TAIL = re.compile(rb"(?<=[01])(?<![\w.][01])(\.0*([eE][-+]?0+)?|[eE][-+]?0+)(?![\w.])")
_BINARY_PREFIX = re.compile(rb"\b0[bB](?=[01])")
_INDEX_NAMES = (b"", b"id", b"index")
_SAME_DIGITS = bytes.maketrans(b"023456789", b"1" * 9)


def find_rows(source: Source, *, allow_gaps: bool) -> tuple[list[int], list[bytes]]:
    """The line and text of each row, without comments, titles and the numbers of rows."""
    data = source.data
    others = data.translate(None, b"01\n" + SEPARATORS)
    for pattern, marks in (_COMMENT, b"#%/`"), (_FLOAT_TAIL, b".eE"), (_BINARY_PREFIX, b"bB"):
        if any(mark in others for mark in marks):
            data = pattern.sub(b"", data)
    texts = data.split(b"\n")
    lines = [line for line, text in enumerate(texts, 1) if text.strip(SEPARATORS)]
    rows = [texts[line - 1] for line in lines]
    if not rows:
        raise source.fault(None, "the file holds no words")
    start = count_titles(rows)
    names = _column_names(rows[start - 1], rows[start]) if start else []
    lines, rows = lines[start:], rows[start:]
    if not allow_gaps:
        _check_cells(source, lines, rows, names)
    rows = _without_numbers(rows, bool(names) and names[0].lower() in _INDEX_NAMES)
    if any(b"".join(rows).count(closer) > 1 for closer in (b"]", b")", b"}")):
        return _bracketed(lines, rows)
    return lines, rows


def _column_names(title: bytes, row: bytes) -> list[bytes]:
    """Empty unless the title is a header: it names every column in use, except perhaps the first."""
    names, values = cells(title), cells(row)
    if len(names) != len(values) or len(_filled(values)) < 2:
        return []
    return names if set(_filled(values)) <= {0, *_filled(names)} else []


def _check_cells(source: Source, lines: list[int], rows: list[bytes], names: list[bytes]) -> None:
    """An empty cell within the table may be a lost bit; closing the gap would give another code."""
    layouts = b"\n".join(rows).translate(_SAME_DIGITS).split(b"\n")
    distinct = {layout: _filled(cells(layout)) for layout in dict.fromkeys(layouts)}
    tabular = {layout: filled for layout, filled in distinct.items() if len(filled) > 1}
    named, left = set(_filled(names)), min((filled[0] for filled in tabular.values()), default=0)
    for layout, filled in tabular.items():
        if gaps := named.union(range(left, filled[-1])).difference(filled):
            raise source.fault(
                lines[layouts.index(layout)],
                f"column {min(gaps) + 1} is empty; if no bit is missing, give the length of a word",
            )


def _filled(values: list[bytes]) -> list[int]:
    return [place for place, value in enumerate(values) if value]


def _without_numbers(rows: list[bytes], has_index_header: bool) -> list[bytes]:
    def firsts(some: list[bytes]) -> list[Any]:
        return [FIELD.search(row) for row in some]

    has_index = has_index_header and all(cells(row)[0] for row in rows)
    if has_index or counts_up([first[0] for first in firsts(rows[:3])]):
        found = firsts(rows)
        labels = [first[0] for first in found]
        rests = [row[first.end() :] for row, first in zip(rows, found, strict=True)]
        are_numbers = len(set(labels)) == len(labels) if has_index else counts_up(labels)
        if are_numbers and all(map(FIELD.search, rests)):
            return rests
    return rows


def _bracketed(lines: list[int], rows: list[bytes]) -> tuple[list[int], list[bytes]]:
    """Where words are in brackets, each ends at its bracket: several may share a line, or one fill many."""
    starts: list[int] = []
    words: list[bytes] = []
    is_open = False
    for line, row in zip(lines, rows, strict=True):
        for index, piece in enumerate(re.split(rb"[\])}]", row)):
            is_open &= index == 0
            if is_open:
                words[-1] += b" " + piece
            elif piece.strip(SEPARATORS):
                starts.append(line)
                words.append(piece)
                is_open = bool(re.search(rb"[\[({]", piece))
    return starts, words
