"""Many pieces of one text, held as offsets so that NumPy can work on all of them at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.int64]
Words: TypeAlias = NDArray[np.uint64]
Mask: TypeAlias = NDArray[np.bool_]

# A text has this at both ends, so that whole words can be read around any field.
MARGIN = b"\0" * 32


@dataclass(frozen=True)
class Fields:
    text: bytes
    starts: Indices
    ends: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.text, self.starts[chosen], self.ends[chosen])

    @property
    def characters(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.text, np.uint8)

    @cached_property
    def lengths(self) -> Indices:
        return self.ends - self.starts

    def string(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]].decode()

    def strings(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end].decode() for start, end in spans]

    def words_at(self, offsets: Indices) -> Words:
        """The eight bytes from each offset, the first one lowest."""
        aligned = np.frombuffer(self.text, "<u8", len(self.text) // 8)  # NumPy gathers others far more slowly
        places, shifts = offsets >> 3, (offsets << 3 & 63).view(np.uint64)
        words, following = aligned.take(places), aligned[1:].take(places)
        words >>= shifts
        following <<= np.subtract(64, shifts, out=shifts)
        words |= following
        return words

    def find(self, marks: bytes) -> Indices:
        """The offset of the first of these characters in each field, or else of the field's end."""
        present = [self.characters == mark for mark in marks if mark in self.text]
        if not present:
            return self.ends
        found = np.flatnonzero(np.logical_or.reduce(present))
        if len(found) == len(self) and ((self.starts <= found) & (found < self.ends)).all():
            return found
        return np.minimum(np.append(found, len(self.text))[found.searchsorted(self.starts)], self.ends)


def spare_bits(lengths: Indices) -> Words:
    """How many bits of a word lie outside a field of each length."""
    bits = np.minimum(lengths, 8)
    bits *= -8
    bits += 64
    return bits.view(np.uint64)
