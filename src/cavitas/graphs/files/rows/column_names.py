"""The usual names for the parts of an edge. Case, spaces and punctuation do not matter."""

import re
from collections.abc import Iterable, Sequence

from cavitas.loading import Source

_PUNCTUATION = re.compile(r"[\W_]")
_END = "(node|vertex|id)?(id)?"
SOURCE = re.compile(f"(source|src|from|start|tail){_END}|(node|vertex|id|[uvn])[1a]|[ui]")
TARGET = re.compile(f"(target|tgt|dst|dest|destination|to|end|head){_END}|(node|vertex|id|[uvn])[2b]|[vj]")
WEIGHT = re.compile("(edge)?(weights?|value|coupling|strength|sign)|[wj](ij)?")
BOOKKEEPING = re.compile("|id|index|label|type|unnamed0")


def is_called(usual: re.Pattern[str], name: str) -> bool:
    return bool(usual.fullmatch(_PUNCTUATION.sub("", name.lower())))


def ends_among(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the source and the target, if both have usual names."""
    words = [(index, name) for index, name in enumerate(names) if not name.isdigit()]
    sources, targets = (
        [index for index, name in words if is_called(usual, name)] for usual in (SOURCE, TARGET)
    )
    return (sources[0], targets[0]) if sources and targets else None


def weight_attribute(source: Source, attributes: Iterable[str]) -> str | None:
    """Which of the edges' attributes is the weight, if any."""
    names = sorted({name for name in attributes if is_called(WEIGHT, name)})
    if "weight" in names:
        return "weight"
    if len(names) > 1:
        raise source.fault(None, f"is {names[0]!r} or {names[1]!r} the weight? Name one of them 'weight'")
    return names[0] if names else None
