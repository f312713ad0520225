"""The contents of a file, and faults that name it."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cavitas.errors import InputError, TooLarge
from cavitas.graphs.graph import check_size

MAX_FILE_BYTES = 2_000_000_000
_GZIP_MAGIC = b"\x1f\x8b"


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

    def check_size(self, line: int | None, n: int, edges: int) -> None:
        """Refuse counts that are past the limits, before anything is allocated for them."""
        if n < 1:
            raise self.fault(line, "the graph has no vertices")
        try:
            check_size(n, edges)
        except TooLarge as error:
            raise TooLarge(self.locate(line, str(error))) from None

    def pick(self, count: int, index: int | None) -> int:
        """Which of the file's graphs to read."""
        if not count:
            raise self.fault(None, "the file holds no graph")
        if index is None and count > 1:
            raise self.fault(None, f"the file holds {count:,} graphs; give an index from 0 to {count - 1}")
        if index is not None and index >= count:
            raise self.fault(None, f"there is no graph with index {index}; the last is {count - 1}")
        return index or 0

    def as_text(self) -> Self:
        """Checked to be UTF-8, with plain spaces, and a plain newline after every line."""
        data = self.data.removeprefix(codecs.BOM_UTF8)
        if not data.isascii():
            try:
                data.decode()
            except UnicodeDecodeError as error:
                raise self._not_text(error.start) from None
            data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")
        if b"\0" in data:
            raise self._not_text(data.index(b"\0"))
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return type(self)(self.name, data if data.endswith(b"\n") else data + b"\n")

    def _not_text(self, offset: int) -> InputError:
        return self.fault(self.line_at(offset), "this is not UTF-8 text; save the file as UTF-8")


def load(path: Path) -> Source:
    """The bytes of a file, expanded if it is gzipped."""
    with _naming_failures(path):
        size = path.stat().st_size
        _check_bytes(path, size)
        with path.open("rb") as file:
            data = file.read(size or MAX_FILE_BYTES + 1)  # a pipe has no size
        _check_bytes(path, len(data))
        return Source(str(path), _expand(path, data) if data.startswith(_GZIP_MAGIC) else data)


def _expand(path: Path, packed: bytes) -> bytes:
    modest = MAX_FILE_BYTES // 10
    with gzip.open(io.BytesIO(packed)) as file:
        if len(data := file.read(modest)) < modest:
            return data
        # Only expanding tells the size. Seeking does so without keeping anything.
        size = file.seek(MAX_FILE_BYTES + 1)
        _check_bytes(path, size)
        file.seek(0)
        return file.read(size)


def _check_bytes(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{path} holds more than the limit of {MAX_FILE_BYTES / 1e9:g} GB of text")


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{path}: the gzip data is cut short or damaged") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
