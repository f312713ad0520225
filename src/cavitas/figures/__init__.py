"""Both papers' figures, and a numerical check of each main result."""

from cavitas.figures.api import make
from cavitas.figures.exhibit import Check, Exhibit

__all__ = ["Check", "Exhibit", "make"]
