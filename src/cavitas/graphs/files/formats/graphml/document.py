"""One pass of expat over a GraphML file, which keeps the keys and the parts of one graph as text."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from cavitas.errors import InputError
from cavitas.loading import Source

NO_EDGE = -1  # the owner of a node's or the graph's data
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_INCLUDE = "http://www.w3.org/2001/XInclude}include"
_ENTITY = re.compile(rb"<!--.*?-->|<!\[CDATA\[.*?]]>|&([A-Za-z_][\w.-]*);", re.DOTALL)  # outside those two
_ELEMENTS = ("graph", "node", "edge", "hyperedge", "data", "key", "default")


class Key(NamedTuple):
    attributes: dict[str, str]
    defaults: list[str]


@dataclass
class Document:
    """All but `root`, `keys` and `graphs` describe the chosen graph."""

    root: str = ""
    keys: list[Key] = field(default_factory=list)
    graphs: int = 0
    directed: bool = False
    is_nested: bool = False
    has_hyperedges: bool = False
    nodes: list[str | None] = field(default_factory=list)
    ends: list[str | None] = field(default_factory=list)  # the source and the target of each edge in turn
    # Of each data element: its key, the index of its edge, and its text, or None if it holds markup.
    data_keys: list[str | None] = field(default_factory=list)
    data_owners: list[int] = field(default_factory=list)
    data_texts: list[str | None] = field(default_factory=list)


def parse(source: Source, index: int) -> Document:
    try:
        return _Scanner(source, index).scan()
    except expat.ExpatError as error:
        raise source.fault(error.lineno, _malformed(expat.ErrorString(error.code))) from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:  # from its encoding
        raise source.fault(1, f"cannot read this XML: {error}") from None


def _malformed(reason: str) -> str:
    return f"this XML is malformed or cut short: {reason}"


class _Scanner:
    """expat's handlers. They run for every element, so they only collect, and the usual cases come first."""

    def __init__(self, source: Source, index: int) -> None:
        self._source, self._index = source, index
        self._document = Document()
        self._parser = expat.ParserCreate(namespace_separator="}", intern=None)
        self._names: dict[str, str] = {}
        self._open: list[str | None] = []  # the enclosing elements; None for those that are passed over
        self._text: list[str] = []
        self._entities = {"amp", "apos", "gt", "lt", "quot"}

    def scan(self) -> Document:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start_root, self._end
        parser.ExternalEntityRefHandler = self._refuse_entity
        parser.SkippedEntityHandler = lambda _, is_in_dtd: None if is_in_dtd else self._refuse_entity()
        parser.EntityDeclHandler = lambda name, *_: self._entities.add(name)
        parser.EndDoctypeDeclHandler = self._check_entities
        try:
            parser.Parse(self._source.data, True)
        finally:
            del self._parser  # whose handlers refer to this, and would keep the lists alive
        return self._document

    def _refuse_entity(self, *_: str | None) -> NoReturn:
        """Other files are never opened, and expat would leave out their text without a word."""
        reason = expat.errors.XML_ERROR_UNDEFINED_ENTITY
        raise self._source.fault(self._parser.CurrentLineNumber, _malformed(reason))

    def _check_entities(self) -> None:
        """Under an external DTD, expat would drop an unknown entity from an attribute without a word."""
        for found in _ENTITY.finditer(self._source.data):
            if found[1] and found[1].decode() not in self._entities:
                line = self._source.data.count(b"\n", 0, found.start()) + 1
                raise self._source.fault(line, _malformed(expat.errors.XML_ERROR_UNDEFINED_ENTITY))

    def _start_root(self, tag: str, _: dict[str, str]) -> None:
        """Some programs write no namespace, or an older one."""
        namespace, _separator, self._document.root = tag.rpartition("}")
        prefixes = f"{namespace}}}", f"{_NAMESPACE}}}", ""
        self._names = {prefix + name: name for prefix in prefixes for name in _ELEMENTS}
        self._names[_INCLUDE] = "include"
        self._open.append("root")
        self._parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parent, document = self._names.get(tag), self._open[-1], self._document
        if name == "edge" and parent == "graph":
            document.ends += attributes.get("source"), attributes.get("target")
            if "directed" in attributes:
                document.directed |= attributes["directed"] in ("true", "1")
        elif name == "data" and parent in ("edge", "node", "graph"):
            document.data_keys.append(attributes.get("key"))
            document.data_owners.append(len(document.ends) // 2 - 1 if parent == "edge" else NO_EDGE)
            self._parser.CharacterDataHandler = self._text.append
        elif name == "node" and parent == "graph":
            document.nodes.append(attributes.get("id"))
            document.is_nested |= attributes.get("yfiles.foldertype") == "group"
        else:
            name = self._start_other(name, parent, attributes)
        self._open.append(name)

    def _start_other(self, name: str | None, parent: str | None, attributes: dict[str, str]) -> str | None:
        """Returns the name, unless the element is passed over."""
        document = self._document
        if parent in ("data", "default"):  # markup, such as yEd's drawings, ends the text
            self._end_text(parent, has_markup=True)
            self._open[-1] = None
        match parent, name:
            case "root", "key":
                document.keys.append(Key(attributes, []))
                return name
            case "key", "default":
                self._parser.CharacterDataHandler = self._text.append
                return name
            case "root", "graph":
                document.graphs += 1
                if document.graphs == self._index + 1:
                    document.directed = attributes.get("edgedefault") == "directed"
                    return name
            case _, "graph":
                document.is_nested |= self._open[1] == "graph"
            case (("root" | "graph"), "include"):
                raise self._source.fault(self._parser.CurrentLineNumber, "included files are not read")
            case "graph", "hyperedge":
                document.has_hyperedges = True
        return None

    def _end(self, _: str) -> None:
        if (name := self._open.pop()) in ("data", "default"):
            self._end_text(name, has_markup=False)

    def _end_text(self, name: str, *, has_markup: bool) -> None:
        self._parser.CharacterDataHandler = None
        text = "".join(self._text)
        self._text.clear()
        if name == "data":
            self._document.data_texts.append(None if has_markup else text)
        else:
            self._document.keys[-1].defaults.append(text)
