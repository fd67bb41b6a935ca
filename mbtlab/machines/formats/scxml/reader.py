"""Reads SCXML's states and transitions."""

import re
from itertools import pairwise

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files import xml
from mbtlab.core.files.source import Source
from mbtlab.core.files.xml import Element, attribute, children, tag
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import Statements
from mbtlab.machines.formats.outline import Outline
from mbtlab.machines.formats.scxml.content import OURS, Content, has_floats
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import ANY_EVENT, DONE, ROOT

_STATES = ("state", "parallel", "final", "history")


def read(source: Source) -> Machine:
    root = xml.parse(source)
    if tag(root) != "scxml":
        advice = {"definitions": " Name a process .bpmn, and a decision .dmn.", "pnml": " Name a net .pnml."}
        raise MbtError(
            f"An SCXML file starts with <scxml>, not <{tag(root)}>.{advice.get(tag(root), '')}", xml.line(root)
        )
    for other in [*root.iter("{*}content", "{*}editorinfo")]:  # a machine that this one invokes, and Qt's layout
        other.clear()
    return _Reader(root, source.file).machine


class _Reader:
    def __init__(self, root: Element, file: str | None) -> None:
        builder = MachineBuilder(attribute(root, "name"), file=file, foreign=True, floats=has_floats(root))
        self._builder = builder
        self._is_ours = root.get(OURS + "semantics") == "fsm"
        """Then events match whole, and the order of transitions settles nothing."""
        self._names = {root: Span(ROOT)}
        self._by_id: dict[str, Span] = {}
        self._name_states(root)
        self._true_events = {e.get("id", ""): e.get("name", "") for e in root.iter(OURS + "event")}
        descriptors = dict.fromkeys(d for element in root.iter("{*}transition") for d in self._descriptors(element))
        self._heard = {*descriptors}
        endings = sorted(
            DONE + self._names[e]
            for e in self._names
            if e is not root and any(True for _ in e.iterdescendants("{*}final"))
        )
        self._matching: dict[str, list[str]] = {}
        for event in (*(d for d in descriptors if not re.match(r"done\.state(\.|$)", d)), *endings):
            for descriptor in self._prefixes(event):
                self._matching.setdefault(descriptor, []).append(event)
        self._content = Content(root, builder, self._heard_as)
        setup = [*self._content.declare(), *(a for s in children(root, "script") for a in self._content.action(s))]
        builder.setup(setup)
        for element in self._names:
            self._fill(element)
        statements = Statements(Outline(builder))
        for element in root.iter(OURS + "line"):
            if line := " ".join((element.text or "").split("\n")).strip():
                statements.take(Span.at(line, xml.line(element)))
        self.machine = builder.build(literal=True, dotted_events=not self._is_ours)

    def _name_states(self, outer: Element) -> None:
        for element in children(outer, *_STATES):
            sort, line = tag(element), xml.line(element)
            id = attribute(element, "id") or Span.at(f"{sort} {len(self._names)}", line)
            if id in self._by_id:
                raise MbtError(f"The id `{id}` is used twice. Give each state its own.", id)
            self._names[element] = self._by_id[id] = name = Span.at(element.get(OURS + "name") or id, line)
            is_final = sort == "final" or element.get(OURS + "final") == "true"
            self._builder.state(name, parent=self._names[outer], parallel=sort == "parallel", final=is_final)
            if sort == "history":
                if tag(outer) == "scxml":
                    raise MbtError("A <history> belongs inside the <state> whose history it is.", line)
                self._builder.state(name, kind="deep history" if element.get("type") == "deep" else "history")
            self._builder.state(name, hidden=element.get(OURS + "hidden") == "true")
            for kind in ("region", "choice", "end"):
                if element.get(OURS + "kind") == kind:
                    self._builder.state(name, kind=kind)
            self._name_states(element)

    def _fill(self, element: Element) -> None:
        name, builder, content = self._names[element], self._builder, self._content
        if targets := self._targets(element, "initial"):
            builder.initial(*targets, of=name)
        if element.get("src"):
            builder.unread(f"the file `{element.get('src')}`", xml.line(element), steers=True)
        rivals: dict[str | None, list[int]] = {}
        for child in element:
            sort, line = tag(child), xml.line(child)
            if sort == "initial" or (sort == "transition" and tag(element) == "history"):
                for arrow in [child] if sort == "transition" else children(child, "transition"):
                    if targets := self._targets(arrow, "target"):
                        builder.initial(*targets, of=name, action=content.actions(arrow))
            elif sort == "transition" and name:
                self._transition(name, child, rivals)
            elif sort in ("onentry", "onexit") and name:
                actions = content.actions(child)
                builder.state(name, entry=actions * (sort == "onentry"), exit=actions * (sort == "onexit"))
            elif child.tag == OURS + "start":
                builder.setup(content.actions(child))
            elif sort == "invoke":
                builder.unread("<invoke>", line, steers=any(len(inner) for inner in children(child, "finalize")))
            elif sort in ("include", "transition", "onentry", "onexit") or (sort == "script" and name):
                builder.unread(f"<{sort}>", line, steers=True)
            elif sort == "donedata":
                builder.unread("<donedata>", line)
        for in_order in rivals.values() if not self._is_ours else ():
            for winner, loser in pairwise(in_order):
                builder.priority(winner, loser)

    def _transition(self, source: str, element: Element, rivals: dict[str | None, list[int]]) -> None:
        """One transition for each event that the element matches. Document order settles overlaps."""
        descriptors = self._descriptors(element)
        for failure in filter(self._hears_engine, descriptors):
            self._builder.unread(f"when the engine raises `{failure}`", xml.line(element), steers=True)
        matched = dict.fromkeys(event for d in descriptors for event in self._matching.get(d, [d]))
        events: list[str | None] = [*sorted(matched, key=lambda event: event not in descriptors)]
        targets = self._targets(element, "target")
        local = element.get("type") == "internal" and tag(holder := next(element.iterancestors())) == "state"
        local = local and {*targets} <= {self._names.get(inner) for inner in holder.iterdescendants()}
        first, guard, actions = self._builder.count, self._content.condition(element), self._content.actions(element)
        for event in events or [None]:
            rivals.setdefault(event, []).append(self._builder.count)
            self._builder.transition(
                Span.at(source, xml.line(element)),
                targets,
                event,
                guard=guard,
                action=actions,
                id=element.get(OURS + "id") if self._builder.count == first else None,
                local=local and bool(targets),
                rejects=element.get(OURS + "rejects") == "true" and bool(event) and not targets,
                copy_of=first if self._builder.count > first else None,
            )

    def _hears_engine(self, descriptor: str) -> bool:
        """A bare `error` matches the engine's errors too, where there is code to cause one."""
        if descriptor == "error":
            return self._content.may_fail and not self._is_ours
        return bool(re.match(r"error\.(execution|communication|platform)\b", descriptor))

    def _targets(self, element: Element, key: str) -> list[str]:
        for id in (ids := attribute(element, key).split()):
            if id not in self._by_id:
                raise MbtError(f"`{key}` names `{id}`, but no state has that id.", xml.line(element))
        return [self._by_id[id] for id in ids]

    def _descriptors(self, element: Element) -> list[str]:
        words = attribute(element, "event").split()
        words = [DONE + self._by_id.get(w[len(DONE) :], w[len(DONE) :]) if w.startswith(DONE) else w for w in words]
        return [self._true_events.get(word) or word.removesuffix(".*").rstrip(".") or ANY_EVENT for word in words]

    def _prefixes(self, event: str) -> list[str]:
        """The descriptors that match an event, longest first."""
        if self._is_ours:
            return [event]
        return list(
            dict.fromkeys(
                [event, *(event.rsplit(".", cut)[0] for cut in range(1, min(event.count("."), 50) + 1)), ANY_EVENT]
            )
        )

    def _heard_as(self, event: str) -> str | None:
        return next((d for d in self._prefixes(self._true_events.get(event, event)) if d in self._heard), None)
