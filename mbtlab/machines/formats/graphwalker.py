"""GraphWalker's JSON. The tester picks the edge, and vertices that share a state are one state."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.logic.expr import all_of
from mbtlab.core.logic.scan import masked, without_comments
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.labels import assigned_name
from mbtlab.machines.formats.prose import distinct, names_of
from mbtlab.machines.formats.scripts import LONE_EQUALS, action_of, guard_of, reworded, statements_of
from mbtlab.machines.formats.vocabulary import Code
from mbtlab.machines.model import Machine

START = "(start)"


class _Element(NamedTuple):
    """A JSON object that knows its line."""

    fields: dict[str, Any]
    line: int

    def text(self, key: str) -> Span:
        value = self.fields.get(key)
        if isinstance(value, (list, _Element)):
            raise MbtError(f"`{key}` holds text in a GraphWalker model.", self.line)
        return Span.at("" if value is None else tidy(str(value)).strip(), self.line)

    def items(self, key: str, sort: type) -> list[Any]:
        value = self.fields.get(key) or []
        if not isinstance(value, list) or not all(isinstance(item, sort) for item in value):
            raise MbtError(
                f"`{key}` holds a list of {'texts' if sort is str else 'objects'} in a GraphWalker model.", self.line
            )
        return value

    def actions(self) -> list[Span]:
        scripts = map(tidy, self.items("actions", str))
        return [action_of(statement, self.line) for script in scripts for statement in statements_of(script)]

    def guard(self) -> Span:
        code = self.text("guard")
        if LONE_EQUALS.search(masked(without_comments(code), brackets=False)):  # it assigns
            return Code.called("", code, self.line)
        return guard_of(code) if code else code


class _Edge(NamedTuple):
    model: int
    element: _Element
    source: str
    target: str


def read(source: Source) -> Machine:
    top = _parse(source.text)
    if not isinstance(top, _Element) or not top.items("models", _Element):
        raise MbtError("This JSON is no GraphWalker model, which has a list `models`.")
    graph = _Graph(top, source.file)
    machine = graph.machine(plain := graph.unguarded_rivals())
    guarded = set(_rivals(machine))
    return graph.machine(plain | guarded) if guarded else machine


def _parse(text: str) -> object:
    """GraphWalker's parser allows comments. Objects close in the order in which the decoder hands them over."""
    opened: list[int] = []
    closed: list[int] = []
    line = 1

    def scan(match: re.Match[str]) -> str:
        nonlocal line
        line += match[0].count("\n")
        if match[1] == "{":
            opened.append(line)
        elif match[1] == "}" and opened:
            closed.append(opened.pop())
        return (
            match[0]
            if match[1] is not None
            else match[0][: match.start(2) - match.start()] + re.sub(r".", " ", match[2])
        )

    text = re.sub(
        r'(?s)(?:[^"{}/]++|"(?:[^"\\]++|\\.)*+"?|/(?![/*]))*+(?:([{}]|\Z)|(//[^\n]*|/\*.*?(?:\*/|\Z)))', scan, text
    )
    lines = iter(closed)
    try:
        return json.loads(
            text, object_hook=lambda fields: _Element(fields, next(lines, 1)), parse_int=str, strict=False
        )
    except json.JSONDecodeError as error:
        raise MbtError(f"This is not valid JSON: {error.msg}.", Span.at("", error.lineno, error.colno)) from None
    except RecursionError:
        raise MbtError("This JSON nests too deeply to be a GraphWalker model.") from None


class _Graph:
    def __init__(self, top: _Element, file: str | None) -> None:
        self._file, self._models = file, top.items("models", _Element)
        self._name = top.text("name") or self._models[0].text("name")
        self._vertices: dict[tuple[int, str], _Element] = {}
        for number, model in enumerate(self._models):
            for vertex in model.items("vertices", _Element):
                self._vertices[number, vertex.text("id") or vertex.text("name") or f"line {vertex.line}"] = vertex
        first: dict[object, tuple[int, str]] = {}
        homes = {key: first.setdefault(v.text("sharedState") or key, key) for key, v in self._vertices.items()}
        ids = dict(zip(first.values(), distinct(id for _, id in first.values()), strict=True))
        names = names_of({id: self._vertices[key].text("name") for key, id in ids.items()})
        self._states = {key: names[ids[home]] for key, home in homes.items()}
        self._edges = [
            _Edge(
                number, edge, self._state(number, edge, "sourceVertexId"), self._state(number, edge, "targetVertexId")
            )
            for number, model in enumerate(self._models)
            for edge in model.items("edges", _Element)
        ]
        assigned = Counter(name for number in range(len(self._models)) for name in self._assigned(number))
        self._private = {name for name, models in assigned.items() if models > 1 and not name.startswith("global.")}

    def unguarded_rivals(self) -> set[int]:
        """The edges that share a vertex and a name with another, where one of them has no guard."""
        cells = [(edge.source, edge.element.text("name")) for edge in self._edges]
        uses = Counter(cell for cell in cells if cell[1])
        unguarded = {cell for cell, edge in zip(cells, self._edges, strict=True) if not edge.element.text("guard")}
        return {index for index, cell in enumerate(cells) if uses[cell] > 1 and cell in unguarded}

    def machine(self, rivals: Collection[int]) -> Machine:
        """The edges numbered in `rivals` get an event each, though they share a name."""
        builder = MachineBuilder(self._name, file=self._file, foreign=True, floats=True)
        for (number, id), vertex in self._vertices.items():
            entry = [self._scoped(number, action) for action in vertex.actions()]
            builder.state(Span.at(self._states[number, id], vertex.line), entry=entry)
        builder.also_drawn(states=len(self._states) - len({*self._states.values()}))
        uses = Counter(edge.element.text("id") for edge in self._edges)
        for index, (number, edge, source, target) in enumerate(self._edges):
            id, name = edge.text("id"), edge.text("name")
            called = id if 0 < len(id) < 12 and uses[id] == 1 else f"edge {index + 1}"
            builder.transition(
                Span.at(source, edge.line),
                target,
                f"{name} ({called})" if index in rivals else name or called,
                guard=self._scoped(number, edge.guard()),
                action=[self._scoped(number, action) for action in edge.actions()],
                id=id if uses[id] == 1 and re.fullmatch(ID, id) else None,
            )
        builder.also_drawn(states=-any(edge.source == START for edge in self._edges))
        setup = [
            self._scoped(number, action) for number, model in enumerate(self._models) for action in model.actions()
        ]
        if not self._states:
            raise MbtError("This model has no vertices.", self._models[0].line)
        return builder.initial(self._start(builder), action=setup).build(literal=True)

    def _start(self, builder: MachineBuilder) -> str:
        starts = {(number, id) for number, model in enumerate(self._models) if (id := model.text("startElementId"))}
        found = [self._states[key] for key in sorted(starts) if key in self._states]
        found += [edge.source for edge in self._edges if (edge.model, edge.element.text("id")) in starts]
        if len({*found}) > 1:
            builder.unread(f"the start element of each model but the one at `{found[0]}`", None, steers=True)
        if not found:
            found = [edge.source for edge in self._edges if edge.source == START] or [*self._states.values()]
            builder.note(f"with no start element, the machine starts at `{found[0]}`")
        return found[0]

    def _state(self, model: int, edge: _Element, key: str) -> str:
        id = edge.text(key)
        if (model, id) not in self._states and key == "sourceVertexId":
            return START
        if (model, id) not in self._states:
            raise MbtError(
                f"The edge `{edge.text('id')}` needs the id of a vertex as its `{key}`, not `{id}`.", edge.line
            )
        return self._states[model, id]

    def _assigned(self, number: int) -> set[str]:
        model = self._models[number]
        elements = (model, *model.items("vertices", _Element), *model.items("edges", _Element))
        return {name for element in elements for action in element.actions() if (name := _assigned_by(action))}

    def _scoped(self, number: int, code: Span) -> Span:
        """Each model has its own variables, so a name that several assign gets the model's in front."""
        if not self._private:
            return code
        model = re.sub(r"\W+", "_", self._models[number].text("name")).lstrip("0123456789") or f"model{number + 1}"
        words = re.compile(r""""[^"]*"|'[^']*'|[\w.]+""")
        return reworded(code, words.sub(lambda m: f"{model}.{m[0]}" if m[0] in self._private else m[0], code))


def _assigned_by(action: Span) -> str | None:
    return str(action) if isinstance(action, Code) else assigned_name(action)


def _rivals(machine: Machine) -> Iterator[int]:
    """The edges that share a vertex and a name with another, and can be enabled together with it."""
    cells: dict[tuple[str, str], list[int]] = {}
    for index, t in enumerate(machine.transitions):
        if t.event:
            cells.setdefault((t.source, t.event), []).append(index)
    for indices in cells.values():
        if len(indices) > 1:
            from mbtlab.core.logic.solver import solve

            guards = [machine.transitions[index].guard for index in indices]
            if len(guards) > 8 or any(solve(all_of(pair)).possible is not False for pair in combinations(guards, 2)):
                yield from indices
