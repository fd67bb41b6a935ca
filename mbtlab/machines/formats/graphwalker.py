"""GraphWalker's JSON. The tester picks the edge, and vertices that share a state are one state."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.requirements import with_requirements
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.logic.expr import all_of
from mbtlab.core.logic.scan import masked, without_comments
from mbtlab.core.messages import gettext
from mbtlab.core.model import Requirement
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.labels import assigned_name
from mbtlab.machines.formats.prose import distinct, names_of
from mbtlab.machines.formats.scripts import LONE_EQUALS, action_of, guard_of, reworded, statements_of
from mbtlab.machines.formats.vocabulary import Code
from mbtlab.machines.model import Machine

START = "(start)"
"""The state that an edge with no source vertex leaves."""
_MOST_COMPARED = 8
"""More edges than this with one source and name are taken to overlap, without asking the solver."""

# JSON up to its next brace, comment or end. Texts are skipped whole, since they may hold either.
_UP_TO_BRACE_OR_COMMENT = re.compile(
    r'(?s)(?P<before>(?:[^"{}/]++|"(?:[^"\\]++|\\.)*+"?|/(?![/*]))*+)'
    r"(?:(?P<brace>[{}]|\Z)|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z)))"
)
# A name in code, or a text, which is matched so as to skip it.
_WORD = re.compile(r""""[^"]*"|'[^']*'|[\w.]+""")


class _Element(NamedTuple):
    """A JSON object that knows its line."""

    fields: dict[str, Any]
    line: int

    def text(self, key: str) -> Span:
        """The text of a field, which is empty if the field is missing."""
        value = self.fields.get(key)
        if isinstance(value, (list, _Element)):
            raise MbtError(gettext("`{key}` holds text in a GraphWalker model.", key=key), self.line)
        return Span.at("" if value is None else tidy(str(value)).strip(), self.line)

    def items(self, key: str, sort: type) -> list[Any]:
        """The list in a field, whose items must all be of this sort: `str` or `_Element`."""
        value = self.fields.get(key) or []
        if isinstance(value, list) and all(isinstance(item, sort) for item in value):
            return value
        if sort is str:
            raise MbtError(gettext("`{key}` holds a list of texts in a GraphWalker model.", key=key), self.line)
        raise MbtError(gettext("`{key}` holds a list of objects in a GraphWalker model.", key=key), self.line)

    def actions(self) -> list[Span]:
        """Each statement of its scripts, in our own language."""
        scripts = map(tidy, self.items("actions", str))
        return [action_of(statement, self.line) for script in scripts for statement in statements_of(script)]

    def requirements(self) -> list[str]:
        """Their ids. GraphWalker's editor leaves several in one text, with commas between them."""
        value = self.fields.get("requirements")
        listed = value if isinstance(value, list) else [value]
        texts = [str(item) for item in listed if isinstance(item, str | float)]  # `2.1` may stand without quotes
        ids = (" ".join(tidy(id).split()) for text in texts for id in text.split(","))
        return [id for id in ids if id]

    def guard(self) -> Span:
        """Its guard in our own language, or as `Code` if it cannot be said there."""
        code = self.text("guard")
        if LONE_EQUALS.search(masked(without_comments(code), brackets=False)):  # it assigns
            return Code.called("", code, self.line)
        return guard_of(code) if code else code


class _VertexKey(NamedTuple):
    """An id is unique only within one of the file's models, which are numbered from 0."""

    model: int
    id: str


class _Edge(NamedTuple):
    model: int
    element: _Element
    source: str
    target: str


def read(source: Source) -> Machine:
    top = _parse(source.text)
    if not isinstance(top, _Element) or not top.items("models", _Element):
        raise MbtError(gettext("This JSON is no GraphWalker model, which has a list `models`."))
    graph = _Graph(top, source.file)
    # An edge's name is its event, unless two of one name can be enabled together: the tester must be able to pick
    # either. Whether guards overlap is known only from a first machine, in which they have their types.
    unguarded = graph.unguarded_rivals()
    machine = graph.machine(unguarded)
    overlapping = set(_overlapping_rivals(machine))
    if overlapping:
        machine = graph.machine(unguarded | overlapping)
    return with_requirements(machine, graph.requirements(machine))


def _parse(text: str) -> object:
    """The JSON, with each object as an `_Element`. GraphWalker's parser allows comments, and so does this."""
    text, object_lines = _scan(text)
    lines = iter(object_lines)
    try:
        return json.loads(
            text, object_hook=lambda fields: _Element(fields, next(lines, 1)), parse_int=str, strict=False
        )
    except json.JSONDecodeError as error:
        problem = gettext("This is not valid JSON: {reason}.", reason=error.msg)
        raise MbtError(problem, Span.at("", error.lineno, error.colno)) from None
    except RecursionError:
        raise MbtError(gettext("This JSON nests too deeply to be a GraphWalker model.")) from None


def _scan(text: str) -> tuple[str, list[int]]:
    """The text with spaces for its comments, and the line on which each object opens.

    The lines are in the order in which the objects close, which is how the decoder hands them over.
    """
    pieces = []
    still_open: list[int] = []
    closed: list[int] = []
    line = 1
    for match in _UP_TO_BRACE_OR_COMMENT.finditer(text):
        line += match[0].count("\n")
        if match["brace"] == "{":
            still_open.append(line)
        elif match["brace"] == "}" and still_open:
            closed.append(still_open.pop())
        if match["comment"]:
            pieces.append(match["before"] + re.sub(r".", " ", match["comment"]))
        else:
            pieces.append(match[0])
    return "".join(pieces), closed


class _Graph:
    """The vertices and edges of all the models in a file, which together make one machine."""

    def __init__(self, top: _Element, file: str | None) -> None:
        self._file = file
        self._models = top.items("models", _Element)
        self._name = top.text("name") or self._models[0].text("name")
        self._vertices: dict[_VertexKey, _Element] = {}
        for number, model in enumerate(self._models):
            for vertex in model.items("vertices", _Element):
                id = vertex.text("id") or vertex.text("name") or f"line {vertex.line}"
                self._vertices[_VertexKey(number, id)] = vertex
        self._states = _state_names(self._vertices)
        self._edges: list[_Edge] = []
        for number, model in enumerate(self._models):
            for edge in model.items("edges", _Element):
                source = self._state_at(number, edge, "sourceVertexId")
                target = self._state_at(number, edge, "targetVertexId")
                self._edges.append(_Edge(number, edge, source, target))
        assigned = Counter(name for model in self._models for name in _assigned_in(model))
        self._private = {name for name, models in assigned.items() if models > 1 and not name.startswith("global.")}
        """The names of variables that several models each have for themselves."""

    def unguarded_rivals(self) -> set[int]:
        """The indices of the edges that share a vertex and a name with another, where one of them has no guard."""
        cells = [(edge.source, edge.element.text("name")) for edge in self._edges]
        uses = Counter((source, name) for source, name in cells if name)
        unguarded = {cell for cell, edge in zip(cells, self._edges, strict=True) if not edge.element.text("guard")}
        return {index for index, cell in enumerate(cells) if uses[cell] > 1 and cell in unguarded}

    def machine(self, rivals: Collection[int]) -> Machine:
        """The machine. The edges numbered in `rivals` get an event each, though they share a name."""
        builder = MachineBuilder(self._name, file=self._file, foreign=True, floats=True)
        for key, vertex in self._vertices.items():
            builder.state(Span.at(self._states[key], vertex.line), entry=self._actions(key.model, vertex))
        self._add_edges(builder, rivals)

        # The file shows a shared state once for each vertex, and does not show the added start.
        builder.also_drawn(states=len(self._states) - len(set(self._states.values())))
        if any(edge.source == START for edge in self._edges):
            builder.also_drawn(states=-1)
        setup = [action for number, model in enumerate(self._models) for action in self._actions(number, model)]
        if not self._states:
            raise MbtError(gettext("This model has no vertices."), self._models[0].line)
        return builder.initial(self._start(builder), action=setup).build(literal=True)

    def requirements(self, machine: Machine) -> list[Requirement]:
        """Those of the vertices and edges. The machine has a transition for each edge, in their order."""
        tagged = [(vertex, self._states[key]) for key, vertex in self._vertices.items()]
        tagged += [(edge.element, made.id) for edge, made in zip(self._edges, machine.transitions, strict=True)]
        return [Requirement(id, (name,), "", element.line) for element, name in tagged for id in element.requirements()]

    def _add_edges(self, builder: MachineBuilder, rivals: Collection[int]) -> None:
        """Add a transition for each edge. Its event is its name, or a tag if it has none, or both if it has rivals."""
        uses = Counter(edge.element.text("id") for edge in self._edges)
        for index, (model, edge, source, target) in enumerate(self._edges):
            id, name = edge.text("id"), edge.text("name")
            is_unique = uses[id] == 1
            tag = id if is_unique and 0 < len(id) < 12 else f"edge {index + 1}"  # a UUID is too long to read
            builder.transition(
                Span.at(source, edge.line),
                target,
                f"{name} ({tag})" if index in rivals else name or tag,
                guard=self._scoped(model, edge.guard()),
                action=self._actions(model, edge),
                id=id if is_unique and re.fullmatch(ID, id) else None,
            )

    def _start(self, builder: MachineBuilder) -> str:
        """The initial state: a start element that is a vertex, or the source of one that is an edge."""
        elements = [_VertexKey(number, model.text("startElementId")) for number, model in enumerate(self._models)]
        elements = [key for key in elements if key.id]
        starts = [self._states[key] for key in elements if key in self._states]
        starts += [edge.source for edge in self._edges if (edge.model, edge.element.text("id")) in elements]
        if not starts:
            has_edge_from_nowhere = any(edge.source == START for edge in self._edges)
            start = START if has_edge_from_nowhere else next(iter(self._states.values()))
            builder.note(gettext("with no start element, the machine starts at `{state}`", state=start))
            return start
        if len(set(starts)) > 1:
            what = gettext("the start element of each model but the one at `{state}`", state=starts[0])
            builder.unread(what, None, steers=True)
        return starts[0]

    def _state_at(self, model: int, edge: _Element, end: str) -> str:
        """The state at one end of an edge, `sourceVertexId` or `targetVertexId`. Only the source may be missing."""
        key = _VertexKey(model, edge.text(end))
        if key in self._states:
            return self._states[key]
        if end == "sourceVertexId":
            return START
        problem = gettext(
            "The edge `{edge}` needs the id of a vertex as its `{key}`, not `{id}`.",
            edge=edge.text("id"),
            key=end,
            id=key.id,
        )
        raise MbtError(problem, edge.line)

    def _actions(self, model: int, element: _Element) -> list[Span]:
        return [self._scoped(model, action) for action in element.actions()]

    def _scoped(self, model: int, code: Span) -> Span:
        """Each model has its own variables, so a name that several assign gets the model's in front."""
        if not self._private:
            return code
        prefix = re.sub(r"\W+", "_", self._models[model].text("name")).lstrip("0123456789") or f"model{model + 1}"
        scoped = _WORD.sub(lambda word: f"{prefix}.{word[0]}" if word[0] in self._private else word[0], code)
        return reworded(code, scoped)


def _state_names(vertices: dict[_VertexKey, _Element]) -> dict[_VertexKey, str]:
    """The state that each vertex stands for. Vertices with one `sharedState` take the name of the first."""
    first_of_shared: dict[str, _VertexKey] = {}
    owner_of = {}
    for key, vertex in vertices.items():
        shared = vertex.text("sharedState")
        owner_of[key] = first_of_shared.setdefault(shared, key) if shared else key
    owners = list(dict.fromkeys(owner_of.values()))
    unique_ids = dict(zip(owners, distinct(owner.id for owner in owners), strict=True))
    names = names_of({id: vertices[owner].text("name") for owner, id in unique_ids.items()})
    return {key: names[unique_ids[owner]] for key, owner in owner_of.items()}


def _assigned_in(model: _Element) -> set[str]:
    """The names that a model's own actions, and those of its vertices and edges, assign to."""
    names = set()
    for element in (model, *model.items("vertices", _Element), *model.items("edges", _Element)):
        for action in element.actions():
            # The text of an assignment that became `Code` is just its variable.
            name = str(action) if isinstance(action, Code) else assigned_name(action)
            if name:
                names.add(name)
    return names


def _overlapping_rivals(machine: Machine) -> Iterator[int]:
    """The indices of the edges that share a vertex and a name, where two of them can be enabled together."""
    cells: dict[tuple[str, str], list[int]] = {}
    for index, transition in enumerate(machine.transitions):
        if transition.event:
            cells.setdefault((transition.source, transition.event), []).append(index)
    for indices in cells.values():
        if len(indices) < 2:
            continue
        from mbtlab.core.logic.solver import solve  # most files never need it

        pairs = combinations([machine.transitions[index].guard for index in indices], 2)
        if len(indices) > _MOST_COMPARED or any(solve(all_of(pair)).possible is not False for pair in pairs):
            yield from indices
