"""Writes SCXML for ECMAScript engines. `else`, priorities, forks and joins become plain conditions and targets."""

from collections.abc import Iterable, Sequence

from lxml import etree

from mbtlab.core.errors import MbtError
from mbtlab.core.files.xml import Element
from mbtlab.core.logic.expr import Expr
from mbtlab.core.logic.script import javascript
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.writer import Writer, actions_text, declarations, rulings
from mbtlab.machines.formats.prose import identifiers
from mbtlab.machines.formats.scxml.content import OURS
from mbtlab.machines.model import Action, Assign, Machine, Output, Return, State
from mbtlab.machines.model.parts import ANY_EVENT, DONE, in_state

_W3C = "http://www.w3.org/2005/07/scxml"
# Words that an engine's language, or our own reader, would not take as a variable's name.
_RESERVED = (
    r"(?i)_\w*|in|and|or|not|true|false|always|else|null|nil|undefined|typeof|instanceof|break|case|catch|class|const"
    r"|Math|NaN|Infinity|empty|eq|ne|lt|le|gt|ge|div|mod"
    r"|continue|default|delete|do|enum|export|for|function|if|import|let|new|return|switch|this|throw|try|var|void|while|with"
)
_OUR_KINDS = {"region": "region", "choice": "choice", "end": "end", "fork": "choice", "join": "region"}
"""What a state of each kind is to be read back as."""
_ENGINE_EVENTS = ("done", "error")
"""An engine matches these with its own events too, such as `done.state.Form`."""


def write(machine: Machine) -> str:
    try:
        root = _Writer(machine).document()
    except ValueError:
        raise MbtError(gettext("A name holds a control character, which XML cannot. Rename it.")) from None
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)


class _Writer(Writer):
    """States go by their numbers in the machine's tree, where the root is 0. Names that are no valid ids get one."""

    notation = "SCXML"

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._tree = machine.tree
        self._is_from_scxml = machine.dotted_events
        """Then its names are ids already, and its order and event descriptors are kept."""
        states = [state.name for state in self._tree.states[1:]]
        if self._is_from_scxml and not any(" " in name for name in states):
            self._state_ids = {name: name for name in states}
        else:
            self._state_ids = identifiers(states)
        self._variables = (*machine.variables, *machine.inputs)
        self._data_ids = identifiers((variable.name for variable in self._variables), _RESERVED)
        self._event_ids = {} if self._is_from_scxml else identifiers(machine.events)
        self._state_tests = {in_state(name).name: f"In('{id}')" for name, id in self._state_ids.items()}

    def document(self) -> Element:
        """The <scxml> element, with all that it holds."""
        root = etree.Element(f"{{{_W3C}}}scxml", nsmap={None: _W3C, "mbt": OURS[1:-1]})  # type: ignore[dict-item]
        _set(root, version="1.0", datamodel="ecmascript", name=self.machine.name)
        if not self._is_from_scxml:
            _set(root, our_semantics="fsm")
        _set(root, our_format="2")
        for name, id in self._event_ids.items():
            if id != name:
                _set(etree.SubElement(root, OURS + "event"), id=id, name=name)
        for line in self._fsm_lines():
            etree.SubElement(root, OURS + "line").text = line
        if self._variables:
            self._add_data(_add(root, "datamodel"))
        self._fill(root, 0)
        return root

    def _fsm_lines(self) -> list[str]:
        """What SCXML cannot say. Hidden states get an attribute instead, and priorities become conditions."""
        lines = list(self.row_fillers())
        lines += [line for line in declarations(self.machine, data=False) if not line.startswith("hidden:")]
        lines += [line for line in rulings(self.machine) if line.startswith(("allow", "either", "requirement"))]
        return lines

    def _add_data(self, datamodel: Element) -> None:
        """Add a <data> for each variable and input. An input starts at its type's default."""
        for variable in self._variables:
            id = self._data_ids[variable.name]
            value = variable.domain.default if variable.initial is None else variable.initial
            data = _add(datamodel, "data", id=id, expr=self._code(value))
            if id != variable.name:
                _set(data, our_name=variable.name)
            if variable.initial is None:
                _set(data, our_input=str(variable.domain))
            else:
                _set(data, our_var=str(variable.domain))

    def _fill(self, element: Element, number: int) -> None:
        """Put into a state's element where it starts, its actions, its transitions, and the states inside it."""
        tree = self._tree
        state = tree.states[number]
        self._add_start(element, number)
        if state.entry:
            self._add_actions(_add(element, "onentry"), state.entry)
        if state.exit:
            self._add_actions(_add(element, "onexit"), state.exit)
        if self._is_from_scxml:
            self._add_original_transitions(element, state)
        else:
            self._add_transitions(element, number)
        if tree.below[number]:
            for inner, ancestors in enumerate(tree.ancestors):  # not `tree.children`, which leaves out histories
                if ancestors and ancestors[0] == number:
                    self._fill(self._add_state(element, inner), inner)

    def _add_start(self, element: Element, number: int) -> None:
        """Say where a state starts, or a history by default. That takes a <transition> if it has actions."""
        state = self._tree.states[number]
        is_root = number == 0
        target = self._id_list(self._start_of(number))
        if state.is_history:
            self._add_actions(_add(element, "transition", target=target), state.start)
        elif state.start and not is_root:
            self._add_actions(_add(_add(element, "initial"), "transition", target=target), state.start)
        elif not state.parallel:
            _set(element, initial=target)
        if state.start and is_root:  # <scxml> may hold no <initial>
            self._add_actions(etree.SubElement(element, OURS + "start"), state.start)

    def _start_of(self, number: int) -> Sequence[str]:
        """A state's initial states, or else its first child. A history with no default starts as its parent does."""
        tree = self._tree
        state = tree.states[number]
        if state.initial:
            return state.initial
        if state.is_history:
            number = tree.number[state.parent]
            of_parent = [name for name in tree.states[number].initial if not tree[name].is_history]
            if of_parent:
                return of_parent
        return [tree.states[child].name for child in tree.children[number][:1]]

    def _add_state(self, outer: Element, number: int) -> Element:
        """Add a state's empty element. What its tag cannot say goes into attributes of ours."""
        state = self._tree.states[number]
        id = self._state_ids[state.name]
        # A <final> may have no children or transitions, and may not be a region.
        has_more = self._tree.below[number] or self.machine.chart.groups[number] or self._tree[state.parent].parallel
        fits_final = state.final and not has_more
        if state.is_history:
            element = _add(outer, "history", id=id, type="deep" if state.kind == "deep history" else "")
        elif state.parallel:
            element = _add(outer, "parallel", id=id)
        else:
            element = _add(outer, "final" if fits_final else "state", id=id)
        return _set(
            element,
            our_name=state.name if id != state.name else "",
            our_kind=_OUR_KINDS.get(state.kind, ""),
            our_final=_flag(state.final and not fits_final),
            our_hidden=_flag(state.hidden),
        )

    def _add_transitions(self, element: Element, number: int) -> None:
        """Add a state's transitions as the chart has them, where `else`, priorities, forks and joins are resolved."""
        for event, group in self.machine.chart.groups[number].items():
            for arc in group.arcs:
                transition = _add(
                    element,
                    "transition",
                    event=self._event_id(event) if event else "",
                    cond=self._condition(event, arc.enabled),
                    target=self._id_list(self._tree.states[target].name for target in arc.targets),
                    type="internal" if arc.targets and arc.scope == number else "",
                    our_id=arc.id,
                    our_rejects=_flag(arc.rejects),
                )
                self._add_actions(transition, arc.actions)

    def _add_original_transitions(self, element: Element, state: State) -> None:
        """Add a state's transitions as they were read from SCXML: in order, with one element for each arrow."""
        leaving = self.machine.leaving.get(state.name, [])
        for first in leaving:
            if first.copy_of:
                continue
            events = [one.event for one in leaving if first.id in (one.id, one.copy_of) and one.event]
            transition = _add(
                element,
                "transition",
                event=self._descriptors(events),
                cond="" if first.guard is True else self._code(first.guard),
                target=self._id_list(first.targets),
                type="internal" if first.local else "",
            )
            self._add_actions(transition, first.actions)

    def _descriptors(self, events: list[str]) -> str:
        """The fewest descriptors that match these events: `a` matches `a.b` too, and `*` matches all."""
        if ANY_EVENT in events:
            return ANY_EVENT
        prefixes = tuple(f"{event}." for event in events)
        return " ".join(self._event_id(event) for event in events if not event.startswith(prefixes))

    def _event_id(self, event: str) -> str:
        """An event as it is written. `done.state.…` ends in the state's id."""
        state = event.removeprefix(DONE)
        if event.startswith(DONE) and state in self._state_ids:
            return DONE + self._state_ids[state]
        return self._event_ids.get(event, event)

    def _id_list(self, states: Iterable[str]) -> str:
        return " ".join(self._state_ids[name] for name in states)

    def _add_actions(self, element: Element, actions: Iterable[Action]) -> None:
        for action in actions:
            if isinstance(action, Assign):
                _add(element, "assign", location=self._data_ids[action.name], expr=self._code(action.value))
            elif isinstance(action, Output):
                _add(element, "log", label=action.text)
            elif isinstance(action, Return):
                written = actions_text(self.machine, (action,))
                _add(element, "log", label="return", expr=self._code(action.value), our_action=written)
            else:  # `*` is no event's name, so one that only `*` matches is raised in its place
                _add(element, "raise", event=self._event_id(action.event).replace(ANY_EVENT, "_other"))

    def _condition(self, event: str | None, guard: Expr) -> str:
        """A transition's `cond`. For an event called `done` or `error`, it also tests the whole name."""
        code = "" if guard is True else self._code(guard)
        name = self._event_id(event) if event else ""
        if name not in _ENGINE_EVENTS:
            return code
        is_named = f"_event.name === '{name}'"
        return f"{is_named} && ({code})" if code else is_named

    def _code(self, expr: Expr) -> str:
        """An expression in JavaScript, with ids for the names of variables and states."""
        return javascript(expr, lambda name: self._state_tests.get(name) or self._data_ids.get(name, name))


def _flag(is_set: bool) -> str:
    """The value of an attribute that is left out unless it is true."""
    return "true" if is_set else ""


def _add(parent: Element, sort: str, **attributes: str) -> Element:
    """Add a child in SCXML's namespace, with attributes as `_set` takes them."""
    return _set(etree.SubElement(parent, f"{{{_W3C}}}{sort}"), **attributes)


def _set(element: Element, **attributes: str) -> Element:
    """Set attributes. Empty values are left out, and `our_` stands for our namespace."""
    for key, value in attributes.items():
        if value:
            element.set(key.replace("our_", OURS), value)
    return element
