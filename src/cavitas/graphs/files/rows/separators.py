"""Which character separates the fields of a table."""

import re
from statistics import mode

from cavitas.graphs.files.rows.column_names import ends_among
from cavitas.loading import Source

QUOTED = rb'"((?:[^"\n]|"")*)"'
_MARKS = (b"\t", b";", b"|", b",")  # the likeliest first, where a line has several
_HEADER_WITHIN = 20  # lines, and columns
_SPACED_NUMBERS = re.compile(rb"\s*[-+.\deE]+\s+[-+.\deE]+(\s|$)")
_SPACED_WITH_DECIMAL_COMMA = re.compile(rb"[^\s,]+ +[^\s,]+ +[-+]?\d+,\d+\s*$")
# Such as `0,0 0,1` or `gi|5,gi|6`: three fields, or two names with a mark in each.
_PART = rb"[^\s,;|]+"
_TWO_WAYS = re.compile(rb"%b([,;|])%b(?!\1)( +|,)%b\1%b(\2\S+)?\s*$" % ((_PART,) * 4))


def find_separator(source: Source, lines: list[bytes]) -> bytes | None:
    """The header's, if the lines under it have it too; otherwise the commonest. None is any run of blanks."""
    text = b"\n".join(lines)
    if not any(mark in text for mark in _MARKS):
        return None
    unquoted = re.sub(rb"(?<=[,;|])[ \t]+", b"", re.sub(QUOTED, b"x", text)).split(b"\n")
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        mark = _vote(unquoted[index])
        if _is_header(line, unquoted[index:], mark):
            return mark
    votes = [_vote(line) for line in unquoted if not _TWO_WAYS.match(line)]
    if b"\t" in votes and all(b"\t" in line for line in lines):
        return b"\t"  # the names of the columns may hold spaces
    if votes:
        return mode(reversed(votes))
    example = lines[0].decode()
    raise source.fault(None, f"what separates the fields of {example!r:.60}? Put quotes around the names")


def _is_header(line: bytes, from_there: list[bytes], mark: bytes | None) -> bool:
    if not ends_among([name.decode() for name in line.split(mark, _HEADER_WITHIN)]):
        return False
    widths = {len(later.split(mark)) for later in from_there}
    return min(widths) > 1 if mark else len(widths) == 1


def _vote(line: bytes) -> bytes | None:
    if (_SPACED_NUMBERS.match(line) and b"\t\t" not in line) or _SPACED_WITH_DECIMAL_COMMA.match(line):
        return None
    return next((mark for mark in _MARKS if mark in line.rstrip()), None)
