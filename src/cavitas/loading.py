"""Reading a user's file, perhaps gzipped, and faults that name its line."""

import gzip
import io
import os
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from cavitas.errors import InputError, TooLarge

MAX_FILE_BYTES = 2_000_000_000
# What follows # in a spreadsheet's error, such as #N/A or #REF!. That is a fault in its row, not a comment.
SPREADSHEET_ERROR = rb"N/A|[A-Z/0]+[!?]"
_LEAST_PIECE_BYTES = 2**16
_GZIP_MAGIC = b"\x1f\x8b"
_NOT_TEXT = "this is not UTF-8 text, plain or gzipped; unpack the file, or save it as UTF-8 text"


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    def locate(self, line: int | None, message: str) -> str:
        return f"{self.name}, line {line}: {message}" if line else f"{self.name}: {message}"

    def fault(self, line: int | None, message: str) -> InputError:
        return InputError(self.locate(line, message))

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def as_text(self) -> Self:
        """Checked to be UTF-8, with plain spaces, and a plain newline after every line."""
        if (
            self.data.isascii()
            and self.data.endswith(b"\n")
            and not (b"\r" in self.data or b"\0" in self.data)
        ):
            return self
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), "utf-8-sig").read()
        except UnicodeDecodeError as error:
            raise self.fault(error.object.count(b"\n", 0, error.start) + 1, _NOT_TEXT) from None
        if "\0" in text:
            raise self.fault(self.line_at(self.data.index(b"\0")), _NOT_TEXT)
        # Files that were joined keep a byte-order mark at each joint.
        text = text.replace("\N{BYTE ORDER MARK}", "").replace("\N{NO-BREAK SPACE}", " ")
        return replace(self, data=(text if text.endswith("\n") else text + "\n").encode())


def load(path: Path) -> Source:
    """The bytes of a file, expanded if it is gzipped."""
    pieces, total = list[bytes](), 0
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP_MAGIC) else file
            # A plain file comes in one piece, which needs no copy.
            piece_bytes = min(max(os.fstat(file.fileno()).st_size, _LEAST_PIECE_BYTES), MAX_FILE_BYTES + 1)
            while piece := stream.read(piece_bytes):
                pieces.append(piece)
                if (total := total + len(piece)) > MAX_FILE_BYTES:
                    raise TooLarge(f"{path} holds more than the limit of {MAX_FILE_BYTES / 1e9:g} GB of text")
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path}: the gzip data is cut short or damaged") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return Source(str(path), b"".join(pieces))
