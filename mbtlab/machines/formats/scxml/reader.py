"""Reads SCXML's states and transitions.

In SCXML a transition has event descriptors, and `a` matches `a.b` too. A machine's events match whole, so each element
becomes one transition for each event that it matches. Where several apply, document order becomes priorities.
"""

import re
from itertools import pairwise

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files import xml
from mbtlab.core.files.source import Source
from mbtlab.core.files.xml import Element, attribute, children, tag
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import Statements
from mbtlab.machines.formats.outline import Outline
from mbtlab.machines.formats.scxml.content import OURS, Content, has_floats
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import ANY_EVENT, DONE, ROOT, StateKind

_STATES = ("state", "parallel", "final", "history")
_MAX_PREFIXES = 50

Rivals = dict[str | None, list[int]]
"""For each event, the builder's numbers of one state's transitions, in document order."""


def read(source: Source) -> Machine:
    root = xml.parse(source)
    if tag(root) != "scxml":
        sentences = [gettext("An SCXML file starts with <scxml>, not <{tag}>.", tag=tag(root))]
        if tag(root) == "definitions":
            sentences.append(gettext("Name a process .bpmn, and a decision .dmn."))
        elif tag(root) == "pnml":
            sentences.append(gettext("Name a net .pnml."))
        raise MbtError(" ".join(sentences), xml.line(root))
    for other in [*root.iter("{*}content", "{*}editorinfo")]:  # a machine that this one invokes, and Qt's layout
        other.clear()
    return _Reader(root, source.file).read()


class _Reader:
    def __init__(self, root: Element, file: str | None) -> None:
        self._root = root
        self._builder = MachineBuilder(attribute(root, "name"), file=file, foreign=True, floats=has_floats(root))
        self._is_ours = root.get(OURS + "semantics") == "fsm"
        """Then events match whole, and the order of transitions settles nothing."""
        self._names = {root: Span(ROOT)}
        """The name of each element that is a state."""
        self._name_of_id: dict[str, Span] = {}
        self._add_states(root)

        self._event_of_id = {event.get("id", ""): event.get("name", "") for event in root.iter(OURS + "event")}
        """The real names of the events that our writer had to rename."""
        self._all_descriptors = dict.fromkeys(
            descriptor for element in root.iter("{*}transition") for descriptor in self._descriptors(element)
        )
        self._matching = self._events_by_descriptor()
        self._content = Content(root, self._builder, self._heard_as)

    def read(self) -> Machine:
        """Add the data, then what each state holds, then the lines of `.fsm` that our writer left."""
        setup = list(self._content.declare())
        for script in children(self._root, "script"):
            setup += self._content.action(script)
        self._builder.setup(setup)
        for element in self._names:
            self._fill(element)
        statements = Statements(Outline(self._builder))
        for element in self._root.iter(OURS + "line"):
            if line := (element.text or "").replace("\n", " ").strip():
                statements.take(Span.at(line, xml.line(element)))
        return self._builder.build(literal=True, dotted_events=not self._is_ours)

    def _add_states(self, outer: Element) -> None:
        """Add all the states inside an element, at any depth. One without an id gets a name such as `state 3`."""
        for element in children(outer, *_STATES):
            sort, line = tag(element), xml.line(element)
            id = attribute(element, "id") or Span.at(f"{sort} {len(self._names)}", line)
            if id in self._name_of_id:
                raise MbtError(gettext("The id `{id}` is used twice. Give each state its own.", id=id), id)
            if sort == "history" and tag(outer) == "scxml":
                raise MbtError(gettext("A <history> belongs inside the <state> whose history it is."), line)
            name = Span.at(element.get(OURS + "name") or id, line)
            self._names[element] = self._name_of_id[id] = name
            self._builder.state(
                name,
                parent=self._names[outer],
                kind=_kind_of(element),
                parallel=sort == "parallel",
                final=sort == "final" or element.get(OURS + "final") == "true",
                hidden=element.get(OURS + "hidden") == "true",
            )
            self._add_states(element)

    def _events_by_descriptor(self) -> dict[str, list[str]]:
        """The events that each descriptor matches.

        The events are the descriptors themselves, and `done.state.…` for each state that has a final one inside.
        """
        events = [one for one in self._all_descriptors if not re.match(r"done\.state(\.|$)", one)]
        can_finish = [name for element, name in self._names.items() if name != ROOT and _holds_final(element)]
        events += sorted(DONE + name for name in can_finish)
        matching: dict[str, list[str]] = {}
        for event in events:
            for descriptor in self._descriptors_matching(event):
                matching.setdefault(descriptor, []).append(event)
        return matching

    def _fill(self, element: Element) -> None:
        """Add what a state's element says, other than its children: where it starts, its actions and transitions."""
        name, builder, content = self._names[element], self._builder, self._content
        if targets := self._targets(element, "initial"):
            builder.initial(*targets, of=name)
        if element.get("src"):
            builder.unread(gettext("the file `{name}`", name=element.get("src")), xml.line(element), steers=True)
        rivals: Rivals = {}
        for child in element:
            sort = tag(child)
            if sort == "initial":
                for arrow in children(child, "transition"):
                    self._add_default(name, arrow)
            elif sort == "transition" and tag(element) == "history":
                self._add_default(name, child)
            elif sort == "transition" and name != ROOT:
                self._add_transitions(name, child, rivals)
            elif sort == "onentry" and name != ROOT:
                builder.state(name, entry=content.actions(child))
            elif sort == "onexit" and name != ROOT:
                builder.state(name, exit=content.actions(child))
            elif child.tag == OURS + "start":
                builder.setup(content.actions(child))
            else:
                self._note_if_unread(child, is_at_top=name == ROOT)
        if not self._is_ours:
            for in_order in rivals.values():
                for winner, loser in pairwise(in_order):
                    builder.priority(winner, loser)

    def _note_if_unread(self, element: Element, *, is_at_top: bool) -> None:
        """Note an element that has an effect which we cannot follow, or that stands where it has no meaning."""
        sort, line = tag(element), xml.line(element)
        if sort == "invoke":
            runs_code = any(len(finalize) > 0 for finalize in children(element, "finalize"))
            self._builder.unread("<invoke>", line, steers=runs_code)
        elif sort in ("include", "transition", "onentry", "onexit") or (sort == "script" and not is_at_top):
            self._builder.unread(f"<{sort}>", line, steers=True)
        elif sort == "donedata":
            self._builder.unread("<donedata>", line)

    def _add_default(self, state: str, arrow: Element) -> None:
        """Add where a composite state or a history leads by default."""
        if targets := self._targets(arrow, "target"):
            self._builder.initial(*targets, of=state, action=self._content.actions(arrow))

    def _add_transitions(self, source: str, element: Element, rivals: Rivals) -> None:
        """Add one transition for each event that the element matches, and list each among its `rivals`."""
        builder, line = self._builder, xml.line(element)
        descriptors = self._descriptors(element)
        for error in filter(self._matches_engine_error, descriptors):
            builder.unread(gettext("when the engine raises `{event}`", event=error), line, steers=True)
        matched = dict.fromkeys(event for one in descriptors for event in self._matching.get(one, [one]))
        # Those that are written come first, as the first transition stands for them all.
        events: list[str | None] = [*sorted(matched, key=lambda event: event not in descriptors)]
        targets = self._targets(element, "target")
        is_local = self._is_local(element, targets)
        guard = self._content.condition(element)
        actions = self._content.actions(element)
        first = builder.count
        for event in events or [None]:
            is_first = builder.count == first
            rivals.setdefault(event, []).append(builder.count)
            builder.transition(
                Span.at(source, line),
                targets,
                event,
                guard=guard,
                action=actions,
                id=element.get(OURS + "id") if is_first else None,
                local=is_local,
                rejects=element.get(OURS + "rejects") == "true" and bool(event) and not targets,
                copy_of=None if is_first else first,
            )

    def _is_local(self, transition: Element, targets: list[str]) -> bool:
        """`type="internal"` counts only if the source is a <state> that holds all the targets."""
        if transition.get("type") != "internal" or not targets:
            return False
        source = next(transition.iterancestors())
        inside = {self._names.get(inner) for inner in source.iterdescendants()}
        return tag(source) == "state" and inside.issuperset(targets)

    def _matches_engine_error(self, descriptor: str) -> bool:
        """Whether it names one of the engine's own errors. A bare `error` does, where there is code to cause one."""
        if descriptor == "error":
            return self._content.may_fail and not self._is_ours
        return bool(re.match(r"error\.(execution|communication|platform)\b", descriptor))

    def _targets(self, element: Element, key: str) -> list[str]:
        """The names of the states whose ids an attribute lists."""
        ids = attribute(element, key).split()
        for id in ids:
            if id not in self._name_of_id:
                problem = gettext("`{key}` names `{id}`, but no state has that id.", key=key, id=id)
                raise MbtError(problem, xml.line(element))
        return [self._name_of_id[id] for id in ids]

    def _descriptors(self, transition: Element) -> list[str]:
        """A transition's event descriptors, with real names for ids. `a.*` and `a.` are the same as `a`."""
        descriptors = []
        for word in attribute(transition, "event").split():
            if word.startswith(DONE):
                id = word.removeprefix(DONE)
                word = DONE + self._name_of_id.get(id, id)
            descriptors.append(self._event_of_id.get(word) or word.removesuffix(".*").rstrip(".") or ANY_EVENT)
        return descriptors

    def _descriptors_matching(self, event: str) -> list[str]:
        """The descriptors that would match an event, longest first: `a.b`, `a`, `*`."""
        if self._is_ours:
            return [event]
        dots = min(event.count("."), _MAX_PREFIXES)
        prefixes = [event.rsplit(".", cut)[0] for cut in range(1, dots + 1)]
        return list(dict.fromkeys([event, *prefixes, ANY_EVENT]))

    def _heard_as(self, raised: str) -> str | None:
        """The machine's event that a raised one counts as: the longest written descriptor that matches it."""
        for descriptor in self._descriptors_matching(self._event_of_id.get(raised, raised)):
            if descriptor in self._all_descriptors:
                return descriptor
        return None


def _holds_final(state: Element) -> bool:
    return next(state.iterdescendants("{*}final"), None) is not None


def _kind_of(state: Element) -> StateKind | None:
    """The kind that our writer noted, or that of a history. None for a plain state."""
    kinds: tuple[StateKind, ...] = ("region", "choice", "end")
    for kind in kinds:
        if state.get(OURS + "kind") == kind:
            return kind
    if tag(state) == "history":
        return "deep history" if state.get("type") == "deep" else "history"
    return None
