"""Parses Graphviz's DOT into nodes and edges, by recursive descent. Subgraphs leave only their nodes and defaults."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MAX_TRANSITIONS
from mbtlab.machines.formats.prose import like
from mbtlab.machines.model.tree import MAX_NESTING

Attributes = dict[str, Span]
"""An HTML value keeps its angle brackets."""
Defaults = dict[str, Attributes]
"""The attributes that `node [...]` and `edge [...]` have set so far."""

# Space and comments, and then the token: a quoted text, an edge's arrow, a word or number, any other sign, or the end.
_TOKEN = re.compile(
    r'(?ms)(?:\s++|//[^\n]*|^#[^\n]*|/\*.*?\*/)*+("(?:[^"\\]++|\\.)*+"|-[->]|-?[\w.\x80-\U0010ffff]+|.|\Z)'
)
# The start of a token that can be a name: quoted, HTML, a word or a number.
_NAME = re.compile(r'(?s)".|<.|-?[\w.]|[^\x00-\x7f]')
_ANGLE_BRACKET = re.compile("[<>]")


class Edge(NamedTuple):
    tail: Span
    head: Span
    attributes: Attributes


class Graph:
    """The name, nodes and edges of a DOT file."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[Span, Attributes] = {}
        self.edges: list[Edge] = []
        self._tokens = _tokens(text)
        self._next = next(self._tokens)
        self._accept("strict")
        if not self._accept("digraph"):
            raise MbtError(gettext("A state machine in DOT starts with `digraph`."), self._next)
        self.name = "" if self._next == "{" else self._id()
        self._block({"node": {}, "edge": {}}, depth=0)
        if self._next:
            raise MbtError(gettext("Something follows the graph. Keep one graph in a file."), self._next)

    def _block(self, outer_defaults: Defaults, depth: int) -> list[Span]:
        """Read `{ … }`, and give the nodes that it names. The defaults that it sets end with it."""
        if depth > MAX_NESTING:
            raise MbtError(gettext("Subgraphs nest more than {most} deep.", most=MAX_NESTING), self._next)
        self._expect("{")
        defaults = {sort: dict(attributes) for sort, attributes in outer_defaults.items()}
        named: list[Span] = []
        while not self._accept("}"):
            if sort := self._accept("node", "edge", "graph"):
                defaults.setdefault(sort, {}).update(self._attributes())
            elif not self._accept(";", ","):
                named += self._statement(defaults, depth)
        return named

    def _statement(self, defaults: Defaults, depth: int) -> list[Span]:
        """Read `a [attributes]`, or a chain such as `a -> {b c} -> d [attributes]`, and give its nodes."""
        chain = [self._nodes(defaults, depth)]
        while self._accept("->"):
            chain.append(self._nodes(defaults, depth))
        attributes = self._attributes()
        if len(chain) == 1:
            for node in chain[0]:
                self.nodes[node].update(attributes)
        for tails, heads in pairwise(chain):
            if len(self.edges) + len(tails) * len(heads) > MAX_TRANSITIONS:
                raise MbtError(gettext("This graph has more than {most:,} edges.", most=MAX_TRANSITIONS), self._next)
            self.edges += [Edge(tail, head, defaults["edge"] | attributes) for tail, head in product(tails, heads)]
        return [node for nodes in chain for node in nodes]

    def _nodes(self, defaults: Defaults, depth: int) -> list[Span]:
        """Read one end of an edge: a subgraph, or nodes with commas between them."""
        if self._accept("subgraph") or self._next == "{":
            if self._next != "{":
                self._id()  # the subgraph's name
            return self._block(defaults, depth + 1)
        nodes = [self._id()]
        if self._accept("="):  # it was the graph's own attribute, such as `rankdir=LR`
            self._id()
            return []
        while mark := self._accept(":", ","):
            if mark == ",":
                nodes.append(self._id())
        nodes = [node or like(node, "__start") for node in nodes]  # `"" -> s0` is an initial arrow
        for node in nodes:
            self.nodes.setdefault(node, dict(defaults["node"]))
        return nodes

    def _attributes(self) -> Attributes:
        """Read any number of `[key=value, …]`."""
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._id()
                self._expect("=")
                attributes[str(key)] = self._id(is_value=True)
                self._accept(",", ";")
        return attributes

    def _id(self, *, is_value: bool = False) -> Span:
        """Read a name or a value, without its quotes. `"a" + "b"` is one."""
        token = self._next
        if not token:
            raise MbtError(gettext("DOT needs a name here, not the end of the file."), token)
        if not _NAME.match(token):
            raise MbtError(gettext("DOT needs a name here, not `{token}`.", token=token), token)
        self._advance()
        if not token.startswith('"'):
            return token
        text = token[1:-1].replace("\\\n", "").replace('\\"', '"')
        while self._accept("+") and self._next.startswith('"'):
            text += self._next[1:-1]
            self._advance()
        if not is_value:
            return like(token, text.strip())
        if text.startswith("<"):  # escaped, so that it is not taken for HTML
            text = "\\" + text
        return like(token, text)

    def _advance(self) -> None:
        self._next = next(self._tokens)

    def _accept(self, *words: str) -> str:
        """Take the next token and give it in lower case, if it is one of these. Otherwise give an empty text."""
        word = self._next.lower()
        if word not in words:
            return ""
        self._advance()
        return word

    def _expect(self, mark: str) -> None:
        if not self._accept(mark):
            raise MbtError(gettext("DOT needs `{mark}` here.", mark=mark), self._next)


def _tokens(text: str) -> Iterator[Span]:
    """Each token with its line, and after the last one, empty ones for ever."""
    position, line = 0, 1
    while match := _TOKEN.match(text, position):
        start, end = match.span(1)
        line += text.count("\n", position, start)
        if match[1] == "/" and text.startswith("/*", start):
            raise MbtError(gettext("This comment is never closed."), line)
        if match[1] == "<":
            end = _end_of_html(text, start)
        yield Span.at(text[start:end], line)
        line += text.count("\n", start, end)
        position = end


def _end_of_html(text: str, start: int) -> int:
    """The position after the `>` that matches the `<` at `start`. If none does, the `<` is a token alone."""
    depth = 0
    for bracket in _ANGLE_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "<" else -1
        if depth == 0:
            return bracket.end()
    return start + 1
