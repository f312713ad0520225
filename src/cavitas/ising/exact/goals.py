"""What an exact sum is asked for, and what it may cost."""

from enum import Enum, auto
from typing import NamedTuple


class Goal(Enum):
    LOG_PARTITION = auto()
    MARGINALS = auto()
    LANDSCAPE = auto()


class Cost(NamedTuple):
    """Counted from the graph alone, so that it is the same on every machine."""

    work: float  # in nominal nanoseconds of one core
    memory: float  # in bytes

    def excess(self, limit: "Cost") -> float:
        """The factor by which it is over the limit; at most 1 if it is affordable."""
        return max(self.work / limit.work, self.memory / limit.memory)

    def __str__(self) -> str:
        return f"{self.work / 1e9:.3g} s and {self.memory / 1e9:.2g} GB"


LIMITS = {"auto": Cost(2e9, 1e9), "exact": Cost(3e11, 4e9)}
