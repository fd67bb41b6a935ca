"""Writes SCXML for ECMAScript engines. `else`, priorities, forks and joins become plain conditions and targets."""

from collections.abc import Iterable, Iterator

from lxml import etree

from mbtlab.core.errors import MbtError
from mbtlab.core.files.xml import Element
from mbtlab.core.logic.expr import Expr
from mbtlab.core.logic.script import javascript
from mbtlab.machines.formats.fsm.writer import Writer, declarations, name_text, rulings, transition_line
from mbtlab.machines.formats.prose import identifiers
from mbtlab.machines.formats.scxml.content import OURS
from mbtlab.machines.model import Action, Assign, Machine, Output, State
from mbtlab.machines.model.parts import ANY_EVENT, DONE, in_state

_W3C = "http://www.w3.org/2005/07/scxml"
_RESERVED = (
    r"(?i)_\w*|in|and|or|not|true|false|always|else|null|nil|undefined|typeof|instanceof|break|case|catch|class|const"
    r"|Math|NaN|Infinity|empty|eq|ne|lt|le|gt|ge|div|mod"
    r"|continue|default|delete|do|enum|export|for|function|if|import|let|new|return|switch|this|throw|try|var|void|while|with"
)
_ENGINE_EVENTS = ("done", "error")
"""An engine matches these with its own events too, such as `done.state.Form`."""


def write(machine: Machine) -> str:
    try:
        root = _Writer(machine).root
    except ValueError:
        raise MbtError("A name holds a control character, which XML cannot. Rename it.") from None
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)


class _Writer(Writer):
    notation = "SCXML"

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._tree, self._dotted = machine.tree, machine.dotted_events
        states = [state.name for state in self._tree.states[1:]]
        self._ids = (
            {name: name for name in states} if self._dotted and " " not in "".join(states) else identifiers(states)
        )
        self._data = identifiers((v.name for v in (*machine.variables, *machine.inputs)), _RESERVED)
        self._active = {in_state(name).name: f"In('{id}')" for name, id in self._ids.items()}
        self._events = identifiers([] if self._dotted else machine.events)
        self.root = root = etree.Element(f"{{{_W3C}}}scxml", nsmap={None: _W3C, "mbt": OURS[1:-1]})  # type: ignore[dict-item]
        _set(root, version="1.0", datamodel="ecmascript", name=machine.name, our_semantics="fsm" * (not self._dotted))
        _set(root, our_format="2")
        for name, id in self._events.items():
            if id != name:
                _set(etree.SubElement(root, OURS + "event"), id=id, name=name)
        fillers = (t for t in machine.transitions if t.fills_row)
        lines = [transition_line("", name_text(t.source), None, self.written(t)[1], rejects=True) for t in fillers]
        lines += [line for line in declarations(machine, data=False) if not line.startswith("hidden:")]
        for line in (*lines, *(line for line in rulings(machine) if line.startswith("allow"))):
            etree.SubElement(root, OURS + "line").text = line
        self._declare()
        self._fill(root, 0)

    def _declare(self) -> None:
        if self._data:
            model = _add(self.root, "datamodel")
            for v in (*self.machine.variables, *self.machine.inputs):
                id, value = self._data[v.name], v.domain.default if v.initial is None else v.initial
                domain = {"our_input" if v.initial is None else "our_var": str(v.domain)}
                _add(model, "data", id=id, expr=self._code(value), our_name=v.name * (id != v.name), **domain)

    def _fill(self, element: Element, number: int) -> None:
        tree, state = self._tree, self._tree.states[number]
        inside = [n for n, around in enumerate(tree.ancestors) if around[:1] == (number,)] if tree.below[number] else []
        first = state.initial or [tree.states[n].name for n in tree.children[number][:1]]
        if state.is_history:
            parent = tree.ancestors[number][0]
            default = [name for name in tree.states[parent].initial if not tree[name].is_history]
            first = state.initial or default or [tree.states[tree.children[parent][0]].name]
            self._content(_add(element, "transition", target=self._targets(first)), state.start)
        elif state.start and number:
            self._content(_add(_add(element, "initial"), "transition", target=self._targets(first)), state.start)
        elif not state.parallel:
            _set(element, initial=self._targets(first))
        if state.start and not number:
            self._content(etree.SubElement(element, OURS + "start"), state.start)
        for sort, actions in (("onentry", state.entry), ("onexit", state.exit)):
            if actions:
                self._content(_add(element, sort), actions)
        for attributes, actions in self._dotted_arrows(state) if self._dotted else self._arrows_of(number):
            self._content(_add(element, "transition", **attributes), actions)
        for inner in inside:
            self._fill(self._state(element, inner), inner)

    def _state(self, outer: Element, number: int) -> Element:
        tree, state = self._tree, self._tree.states[number]
        is_final = state.final and not (
            tree.below[number] or self.machine.chart.groups[number] or tree[state.parent].parallel
        )
        sort = "history" if state.is_history else "parallel" if state.parallel else "final" if is_final else "state"
        kind = {"fork": "choice", "join": "region"}.get(state.kind, state.kind)
        return _add(
            outer,
            sort,
            id=self._ids[state.name],
            type="deep" * (state.kind == "deep history"),
            our_name=state.name * (self._ids[state.name] != state.name),
            our_kind=kind * (kind in ("region", "choice", "end")),
            our_final="true" * (state.final and not is_final),
            our_hidden="true" * state.hidden,
        )

    def _arrows_of(self, number: int) -> Iterator[tuple[dict[str, str], tuple[Action, ...]]]:
        tree = self._tree
        for event, group in self.machine.chart.groups[number].items():
            for arc in group.arcs:
                yield (
                    {
                        "event": self._event(event) if event else "",
                        "cond": self._condition(event, arc.enabled),
                        "target": self._targets(tree.states[target].name for target in arc.targets),
                        "type": "internal" * (bool(arc.targets) and arc.scope == number),
                        "our_id": arc.id,
                        "our_rejects": "true" * arc.rejects,
                    },
                    arc.actions,
                )

    def _dotted_arrows(self, state: State) -> Iterator[tuple[dict[str, str], tuple[Action, ...]]]:
        """A machine that came from SCXML keeps its order, and has one element for the events of one arrow."""
        leaving = self.machine.leaving.get(state.name, [])
        for t in (t for t in leaving if not t.copy_of):
            events = [other.event for other in leaving if t.id in (other.id, other.copy_of) and other.event]
            shortest = [e for e in events if not any(e.startswith(f"{other}.") for other in events)]
            yield (
                {
                    "event": ANY_EVENT if ANY_EVENT in events else " ".join(map(self._event, shortest)),
                    "cond": "" if t.guard is True else self._code(t.guard),
                    "target": self._targets(t.targets),
                    "type": "internal" * t.local,
                },
                t.actions,
            )

    def _event(self, event: str) -> str:
        if event.startswith(DONE) and event.removeprefix(DONE) in self._ids:
            return DONE + self._ids[event.removeprefix(DONE)]
        return self._events.get(event, event)

    def _targets(self, names: Iterable[str]) -> str:
        return " ".join(self._ids[name] for name in names)

    def _content(self, element: Element, actions: Iterable[Action]) -> None:
        for action in actions:
            if isinstance(action, Assign):
                _add(element, "assign", location=self._data[action.name], expr=self._code(action.value))
            elif isinstance(action, Output):
                _add(element, "log", label=action.text)
            else:
                _add(element, "raise", event=self._event(action.event).replace(ANY_EVENT, "_other"))

    def _condition(self, event: str | None, guard: Expr) -> str:
        code = "" if guard is True else self._code(guard)
        name = self._event(event) if event else ""
        if name not in _ENGINE_EVENTS:
            return code
        is_named = f"_event.name === '{name}'"
        return f"{is_named} && ({code})" if code else is_named

    def _code(self, expr: Expr) -> str:
        return javascript(expr, lambda name: self._active.get(name) or self._data.get(name, name))


def _add(parent: Element, sort: str, **attributes: str) -> Element:
    return _set(etree.SubElement(parent, f"{{{_W3C}}}{sort}"), **attributes)


def _set(element: Element, **attributes: str) -> Element:
    """Empty values are left out, and `our_` stands for our namespace."""
    for key, value in attributes.items():
        if value:
            element.set(key.replace("our_", OURS), value)
    return element
