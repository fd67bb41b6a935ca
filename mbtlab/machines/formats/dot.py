"""Automata in Graphviz's DOT, as learning tools write them: Mealy machines, and also Moore machines and DFAs."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, product

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import split, unquote
from mbtlab.machines.formats.builder import MAX_TRANSITIONS, MachineBuilder
from mbtlab.machines.formats.prose import distinct, like, loose_label, names_of
from mbtlab.machines.model import Machine, Output
from mbtlab.machines.model.tree import MAX_NESTING

Attributes = dict[str, Span]
_TOKEN = re.compile(
    r'(?ms)(?:\s++|//[^\n]*|^#[^\n]*|/\*.*?\*/)*+("(?:[^"\\]++|\\.)*+"|-[->]|-?[\w.\x80-\U0010ffff]+|.|\Z)'
)
_NOTHING = ("", "ε", "eps", "epsilon", "λ")


def read(source: Source) -> Machine:
    graph = _Graph(source.text)
    builder = MachineBuilder(graph.name if len(graph.name) > 1 else "", file=source.file, foreign=True)
    entered = {target for _, target, _ in graph.edges}
    markers = {id for id, look in graph.nodes.items() if id not in entered and _is_marker(id, look)}
    titles = {id: _title(look) for id, look in graph.nodes.items() if id not in markers}
    names = names_of({id: "" if title.isdigit() else title for id, (title, _) in titles.items()})
    for id, (_, output) in titles.items():
        final = graph.nodes[id].get("shape") == "doublecircle" or graph.nodes[id].get("peripheries") == "2"
        builder.state(like(id, names[id]), final=final, entry=[Output(output)] * bool(output))
    starts = list(dict.fromkeys(names[target] for source, target, _ in graph.edges if source in markers))
    edges = [edge for edge in graph.edges if edge[0] not in markers and "invis" not in edge[2].get("style", "")]
    if not names:
        raise MbtError("This graph has no nodes.")
    builder.initial(*starts[:1] or [next(iter(names.values()))])
    if not starts:
        builder.note(
            f"with no arrow from a node such as `__start0`, the machine starts at `{next(iter(names.values()))}`"
        )
    elif starts[1:]:
        builder.unread(f"the second initial state `{starts[1]}`", None, steers=True)
    if clipped := next((look[key] for *_, look in edges for key in ("lhead", "ltail") if key in look), None):
        builder.unread("an edge of a cluster", clipped.line, steers=True)
    is_labelled = any(_lines(look) for *_, look in edges)
    own = distinct(f"{names[source]} to {names[target]}" for source, target, _ in edges)
    for (tail, head, look), event in zip(edges, own, strict=True):
        start = like(tail, names[tail])
        if is_labelled:
            _transitions(builder, start, names[head], look)
        else:
            builder.transition(start, names[head], event)
    return builder.build(literal=True)


def _transitions(builder: MachineBuilder, source: Span, target: str, look: Attributes) -> None:
    lines = _lines(look)
    if re.search(r"(^|\s)\[.*]", " ".join(lines).partition("/")[0]) or (lines[1:] and lines[-1].startswith("/")):
        event, guard, action, _ = loose_label(like(source, " ".join(lines)))
        builder.transition(source, target, unquote(event), guard=guard, action=action)
        return
    if look.get("label", "").startswith("<") and len(lines) == 2 and "/" not in lines[0]:
        pairs = [(lines[0], lines[1])]
    else:
        pairs = [line.partition(" / " if " / " in line else "/")[::2] for line in lines or [""]]
    for inputs, output in pairs:
        for event in dict.fromkeys(split(inputs, r" \| |,") if inputs.strip(", ") else [inputs.strip()]):
            said = [Output(output.strip())] * bool(output.strip())
            builder.transition(source, target, None if event in _NOTHING else event, action=said)


def _is_marker(id: str, look: Attributes) -> bool:
    """Whether the node is only there for the initial arrow to come from."""
    unseen = look.get("shape") in ("none", "plain", "plaintext") and "".join(_lines(look)).lower() in ("", "start")
    return id.startswith("__start") or unseen or look.get("shape") == "point" or "invis" in look.get("style", "")


def _title(look: Attributes) -> tuple[str, str]:
    """A node's name, and its output in a Moore machine."""
    text = " ".join(_lines(look))
    name, _, output = text.strip("{ }").partition("|") if "record" in look.get("shape", "") else (text, "", "")
    return name.strip(), output.strip()


def _lines(look: Attributes) -> list[str]:
    text: str = look.get("label") or look.get("xlabel", "")
    if text.startswith("<"):
        text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\b[^<>]*>|</tr>", "\n", text[1:-1])))
    else:
        text = re.sub(r"\\(.)", lambda match: "\n" if match[1] in "nlr" else "" if match[1] == "N" else match[1], text)
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


class _Graph:
    """The nodes and edges of a DOT file. An HTML value keeps its angle brackets."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[Span, Attributes] = {}
        self.edges: list[tuple[Span, Span, Attributes]] = []
        self._tokens = _tokens(text)
        self._next = next(self._tokens)
        self._accept("strict")
        if not self._accept("digraph"):
            raise MbtError("A state machine in DOT starts with `digraph`.", self._next)
        self.name = "" if self._next == "{" else self._id()
        self._block({"node": {}, "edge": {}}, 0)
        if self._next:
            raise MbtError("Something follows the graph. Keep one graph in a file.", self._next)

    def _block(self, outer: dict[str, Attributes], depth: int) -> list[Span]:
        if depth > MAX_NESTING:
            raise MbtError(f"Subgraphs nest more than {MAX_NESTING} deep.", self._next)
        self._expect("{")
        defaults, held = {sort: dict(look) for sort, look in outer.items()}, list[Span]()
        while not self._accept("}"):
            if sort := self._accept("node", "edge", "graph"):
                defaults.setdefault(sort, {}).update(self._attributes())
            elif not self._accept(";", ","):
                ends = [self._nodes(defaults, depth)]
                while self._accept("->"):
                    ends.append(self._nodes(defaults, depth))
                look = self._attributes()
                for node in ends[0] * (len(ends) == 1):
                    self.nodes[node].update(look)
                for tails, heads in pairwise(ends):
                    if len(self.edges) + len(tails) * len(heads) > MAX_TRANSITIONS:
                        raise MbtError(f"This graph has more than {MAX_TRANSITIONS:,} edges.", self._next)
                    self.edges += [(*pair, defaults["edge"] | look) for pair in product(tails, heads)]
                held += [node for nodes in ends for node in nodes]
        return held

    def _nodes(self, defaults: dict[str, Attributes], depth: int) -> list[Span]:
        """One end of an edge. A graph's own attribute, such as `rankdir=LR`, gives no node."""
        if self._accept("subgraph") or self._next == "{":
            if self._next != "{":
                self._id()
            return self._block(defaults, depth + 1)
        nodes = [self._id()]
        if self._accept("="):
            return [self._id()][:0]
        while mark := self._accept(":", ","):
            if mark == ",":
                nodes.append(self._id())
        nodes = [node or like(node, "__start") for node in nodes]
        for node in nodes:
            self.nodes.setdefault(node, dict(defaults["node"]))
        return nodes

    def _attributes(self) -> Attributes:
        found = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._id()
                self._expect("=")
                found[str(key)] = self._id(is_value=True)
                self._accept(",", ";")
        return found

    def _id(self, *, is_value: bool = False) -> Span:
        token = self._next
        if not re.match(r'(?s)".|<.|-?[\w.]|[^\x00-\x7f]', token):
            raise MbtError(f"DOT needs a name here, not {f'`{token}`' if token else 'the end of the file'}.", token)
        self._next = next(self._tokens)
        if not token.startswith('"'):
            return token
        text = token[1:-1].replace("\\\n", "").replace('\\"', '"')
        while self._accept("+") and self._next.startswith('"'):
            text, self._next = text + self._next[1:-1], next(self._tokens)
        return like(token, "\\" * text.startswith("<") + text if is_value else text.strip())

    def _accept(self, *words: str) -> str:
        if (word := self._next.lower()) not in words:
            return ""
        self._next = next(self._tokens)
        return word

    def _expect(self, mark: str) -> None:
        if not self._accept(mark):
            raise MbtError(f"DOT needs `{mark}` here.", self._next)


def _tokens(text: str) -> Iterator[Span]:
    """Then empty ones for ever."""
    position, line = 0, 1
    while match := _TOKEN.match(text, position):
        start, end = match.span(1)
        line += text.count("\n", position, start)
        if match[1] == "/" and text.startswith("/*", start):
            raise MbtError("This comment is never closed.", line)
        if match[1] == "<":
            depth = 0
            for bracket in re.compile("[<>]").finditer(text, start):
                depth += 1 if bracket[0] == "<" else -1
                if not depth:
                    end = bracket.end()
                    break
        yield Span.at(text[start:end], line)
        line += text.count("\n", start, end)
        position = end
