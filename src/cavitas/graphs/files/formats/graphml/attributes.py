"""GraphML's keys and data: every value must have its declared type, and one attribute may be the weight."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from cavitas.graphs.files.formats.graphml.document import NO_EDGE, Document, Key
from cavitas.graphs.files.rows.column_names import weight_attribute
from cavitas.loading import Source

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_TYPES: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: _TRUTHS[text.lower()],
    "int": int,
    "long": int,
    "integer": int,  # Gephi's
    "float": float,
    "double": float,
    "string": str,
    "yfiles": str,
}


class _Attribute(NamedTuple):
    name: str
    type: str

    def value(self, source: Source, text: str) -> Any:
        try:
            return _TYPES[self.type](text)
        except (KeyError, ValueError):
            message = f"the attribute {self.name!r:.40} has the type {self.type}, but the value {text!r:.40}"
            raise source.fault(None, message) from None


def edge_weights(source: Source, document: Document) -> list[Any] | None:
    """What each edge gives as its weight, which need not be a number. None if no attribute is the weight."""
    attributes, defaults = _declared(source, document.keys)
    values = []
    for key, text in zip(document.data_keys, document.data_texts, strict=True):
        if key not in attributes:
            raise source.fault(None, f"some data has the key {key!r:.40}, which is no key's id")
        values.append(text and attributes[key].value(source, text))

    def of_edges() -> Iterator[tuple[str | None, int, Any]]:
        data = zip(document.data_keys, document.data_owners, values, strict=True)
        return ((key, edge, value) for key, edge, value in data if edge != NO_EDGE)

    present = {attributes[key].name for key in {key for key, _, _ in of_edges()}}
    if not (name := weight_attribute(source, present.union(defaults))):
        return None
    weights = [defaults.get(name, 1)] * (len(document.ends) // 2)
    for key, edge, value in of_edges():
        if attributes[key].name == name:
            if value is None:
                raise source.fault(None, f"an edge's {name!r:.40} holds markup, not a number")
            weights[edge] = value
    return weights


def _declared(source: Source, keys: list[Key]) -> tuple[dict[str | None, _Attribute], dict[str, Any]]:
    """The attribute of each key's id, and the edges' defaults by name."""
    attributes, edge_defaults = dict[str | None, _Attribute](), {}
    for given, defaults in keys:
        if "yfiles.type" in given:
            attribute = _Attribute(given.get("attr.name", given["yfiles.type"]), "yfiles")
        else:
            attribute = _Attribute(
                given.get("attr.name", given.get("id", "")), given.get("attr.type", "string")
            )
        if attribute.type not in _TYPES:
            message = f"the attribute {attribute.name!r:.40} has the unknown type {attribute.type!r:.40}"
            raise source.fault(None, message)
        if attributes.setdefault(given.get("id"), attribute) != attribute:
            raise source.fault(None, f"two keys have the id {given.get('id')!r:.40}")
        if defaults:
            default = attribute.value(source, defaults[0])
            if given.get("for", "all") in ("edge", "all"):
                edge_defaults[attribute.name] = default
    return attributes, edge_defaults
