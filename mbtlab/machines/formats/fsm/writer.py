"""Writes a machine as `.fsm` text."""

import re
from collections.abc import Callable, Collection, Iterator

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import BOOL, quote, spell
from mbtlab.core.logic.expr import Expr, Op, Var
from mbtlab.core.logic.show import show, show_name
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.labels import Label, says_refusal
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.model import Action, Assign, Machine, Output, State, Transition, Variable
from mbtlab.machines.model.parts import ROOT

_WORDS = r"[\w.]+(?:[ -][\w.]+)*"
_KEYWORD = rf"(?i)({ID} |(machine|states?|var|input|assume|priority|allow|reject|initial|final|hidden|internal)\b)"
_STEREOTYPES = {"choice": "choice", "fork": "fork", "join": "join", "history": "history", "deep history": "history*"}


def write(machine: Machine) -> str:
    return machine.source or "\n".join(Writer(machine).lines()) + "\n"


def name_text(name: str) -> str:
    return name if re.fullmatch(_WORDS, name) and not re.match(_KEYWORD, name) else quote(name)


def event_text(event: str) -> str:
    plain = re.fullmatch(rf"\*|{_WORDS}(\(\))?", event) and event.lower() not in ("else", "entry", "exit", "do")
    return event if plain else quote(event)


def state_text(machine: Machine, name: str) -> str:
    """How an arrow names a state."""
    state = machine.state.get(name)
    if state and state.kind == "end":
        return TERMINAL
    if state and state.is_history and name.startswith(state.parent + "[H"):
        return name_text(state.parent) + name.removeprefix(state.parent)
    return name_text(name)


def declaration(variable: Variable) -> str:
    head = f"{show_name(variable.name)}: {variable.domain}"
    if variable.initial is None:
        return f"input {head}"
    value = variable.initial
    return f"var {head} = {show_name(value) if isinstance(value, str) else spell(value)}"


def guard_text(machine: Machine, guard: Expr) -> str:
    """Where a file declares names, those that it does not declare must stand in quotes."""
    everything = (*machine.variables, *machine.inputs)
    strict = any(variable.declared for variable in everything)
    return show(_quoting(guard, {v.name for v in everything if strict and not v.declared}))


def actions_text(machine: Machine, actions: tuple[Action, ...]) -> str:
    names = {variable.name for variable in (*machine.variables, *machine.inputs)}
    return "; ".join(_action(machine, action, names) for action in actions)


def assignment_text(assignment: Assign, text: Callable[[Expr], str] = show) -> str:
    name, value = assignment
    if isinstance(value, Op) and value.op in ("+", "-") and getattr(value.args[0], "name", None) == name:
        return f"{show_name(name)} {value.op}= {text(value.args[1])}"
    return f"{show_name(name)} = {text(value)}"


def label_of(machine: Machine, t: Transition) -> Label:
    guard = "else" if t.otherwise else "" if t.guard is True else guard_text(machine, t.guard)
    return Label(event_text(t.event) if t.event else "", guard, actions_text(machine, t.actions))


def label_text(label: Label) -> str:
    parts = [label.event, label.guard and f"[{label.guard}]", label.action and f"/ {label.action}"]
    return " ".join(filter(None, parts))


def transition_line(id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> str:
    """`label.bare_slash` asks for the course's arrow, which is used where it cannot be misread."""
    if rejects or target is None:
        unmarked = not (rejects or label.guard or label.action)
        return f"{id} {'reject ' * rejects}{source} : {label_text(label)}{' /' * unmarked}".strip()
    if (
        label.bare_slash
        and label.event
        and not re.search(r"/|(?<![=!<>])=(?!=)", label.guard + "/" * ("/" in label.action))
    ):
        parts = [label.event, label.guard or (label.action and "always"), label.action]
        return f"{id} {source} --[ {' / '.join(filter(None, parts))} ]--> {target}".strip()
    return f"{id} {source} --> {target} : {label_text(label)}".strip(" :")


def _quoting(expr: Expr, names: Collection[str]) -> Expr:
    if isinstance(expr, Op):
        return Op(expr.op, tuple(_quoting(arg, names) for arg in expr.args))
    return expr.name if isinstance(expr, Var) and expr.name in names else expr


def _action(machine: Machine, action: Action, names: Collection[str]) -> str:
    if isinstance(action, Output):
        words = re.findall(r"\w+", action.text)
        plain = re.fullmatch(rf"{_WORDS}(\(\))?", action.text) and "raise" not in words and not {*words} & {*names}
        return action.text if plain else quote(action.text)
    if not isinstance(action, Assign):
        return f"raise {event_text(action.event)}"
    return assignment_text(action, lambda value: guard_text(machine, value))


def declarations(machine: Machine, *, data: bool = True) -> Iterator[str]:
    """What a machine says beside its states and transitions."""
    if marked := [state.name for state in machine.states if state.hidden]:
        yield f"hidden: {', '.join(map(name_text, marked))}"
    if machine.internal:
        yield f"internal: {', '.join(map(name_text, machine.internal))}"
    everything = (*machine.variables, *machine.inputs)
    if data and any(v.declared for v in everything):  # then only prose can stay undeclared
        yield from (declaration(v) for v in everything if v.declared or v.initial is not None or v.domain != BOOL)
    yield from (f"assume {guard_text(machine, condition)}" for condition in machine.assumptions)


def rulings(machine: Machine) -> Iterator[str]:
    """Priorities and waivers, which name transitions by their ids."""
    yield from (f"priority {winner} > {loser}" for winner, loser in machine.priorities)
    for waiver in machine.waivers:
        what = f"{waiver.rule} {', '.join(map(name_text, waiver.elements))}"
        yield f"allow {what.strip()} : {waiver.reason}"


def check_whole(machine: Machine, notation: str) -> None:
    if machine.unread:
        what, line = machine.unread[0]
        raise MbtError(f"This machine cannot be written as {notation}, as {what} could not be interpreted.", line)


class Writer:
    """Walks a machine block by block. Notations that nest in the same way say each thing in their own words."""

    notation = "a .fsm file"

    def __init__(self, machine: Machine) -> None:
        check_whole(machine, self.notation)
        self.machine = machine
        self.held: dict[str, list[State]] = {}
        for state in machine.states:
            self.held.setdefault(state.parent, []).append(state)
        self._arrows: dict[str, list[Transition]] = {}
        for t in machine.transitions:
            target = machine.state[t.target]
            self._arrows.setdefault(target.parent if target.kind == "end" else self.home(t), []).append(t)
        self._heard = {t.event for t in machine.transitions}

    def lines(self) -> Iterator[str]:
        machine = self.machine
        if machine.name:
            yield f"machine {machine.name if re.fullmatch(_WORDS, machine.name) else quote(machine.name)}"
        if finals := [state.name for state in machine.states if state.final and state.kind != "end"]:
            yield f"final: {', '.join(map(name_text, finals))}"
        yield from declarations(machine)
        yield from self.block(machine.root)
        yield from rulings(machine)

    def block(self, outer: State) -> Iterator[str]:
        held = self.held.get(outer.name, [])
        yield from self.states(outer, [state for state in held if state.kind not in ("region", "end")])
        for index, region in enumerate(state for state in held if state.kind == "region"):
            if index:
                yield "--"
            yield from self.block(region)
        for state in held:
            for moment in ("entry", "exit"):
                if actions := self.actions(getattr(state, moment)):
                    yield from self.arrow("", state.name, None, Label(moment, action=actions))
            if state.is_history and state.initial:
                yield from self._default(state.name, state)
        if held and not outer.parallel:
            yield from self._default(ROOT, outer)
        if outer.name == ROOT:
            yield ""
        for t in self._arrows.get(outer.name, []):
            yield from self.arrow(t.id, t.source, *self.written(t), rejects=t.rejects)

    def home(self, t: Transition) -> str:
        """The block in which a transition is written."""
        return ROOT

    def states(self, outer: State, held: list[State]) -> Iterator[str]:
        named = [state for state in held if state_text(self.machine, state.name) == name_text(state.name)]
        if outer.name == ROOT and self.machine.is_flat:
            yield f"states: {', '.join(name_text(state.name) for state in named)}"
            named = [state for state in named if state.kind != "state"]
        for state in named:
            stereotype = self.stereotype(state)
            yield from self.nested(f"state {name_text(state.name)}" + f" <<{stereotype}>>" * bool(stereotype), state)

    def nested(self, head: str, state: State) -> Iterator[str]:
        if state.name in self.held:
            yield from (head + " {", *(f"  {line}" for line in self.block(state)), "}")
        else:
            yield head

    def arrow(self, id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> Iterator[str]:
        """With no source it is the initial arrow, and with no target it stays in its state."""
        start = state_text(self.machine, source) if source else TERMINAL
        yield transition_line(id, start, target and state_text(self.machine, target), label, rejects=rejects)

    def stereotype(self, state: State) -> str | None:
        if state.parallel and all(inner.kind != "region" for inner in self.held.get(state.name, [])):
            return "parallel"
        return _STEREOTYPES.get(state.kind)

    def actions(self, actions: tuple[Action, ...]) -> str:
        """An event that nothing listens for is not raised."""
        kept = tuple(a for a in actions if isinstance(a, Assign | Output) or a.event in self._heard)
        return actions_text(self.machine, kept)

    def written(self, t: Transition) -> tuple[str | None, Label]:
        """The target and label that read back as this transition."""
        machine = self.machine
        if len(t.targets) > 1 or (t.local and t.targets):
            raise self.inexpressible(f"{t.id}, which has several targets or stays inside its source", t.line)
        inner = [machine.tree[name] for name in machine.tree.inside(t.source)]
        if t.event is None and not t.on_completion and any(state.final for state in inner if state.parent == t.source):
            raise self.inexpressible(f"{t.id}, which leaves `{t.source}` without an event before it is done", t.line)
        label = label_of(machine, t)._replace(action=self.actions(t.actions))
        looks_refused = t.targets == (t.source,) and all(isinstance(a, Output) for a in t.actions)
        if t.event and looks_refused and any(map(says_refusal, t.actions)):
            if not machine.tree.is_leaf(t.source) or machine.state[t.source].entry or machine.state[t.source].exit:
                raise self.inexpressible(f"{t.id}, a valid self-loop whose output reads as a refusal", t.line)
            return None, label
        if t.targets and machine.state[t.target].kind == "end" and not label_text(label):
            label = Label(guard="always")
        return t.target if t.targets else None, label

    def inexpressible(self, what: str, line: int | None) -> MbtError:
        return MbtError(
            f"{self.notation[0].upper()}{self.notation[1:]} cannot express {what}. Flatten the machine first.", line
        )

    def _default(self, source: str, state: State) -> Iterator[str]:
        if len(state.initial) > 1:
            raise self.inexpressible("several initial states at once", state.line)
        target = state.initial[0] if state.initial else next(s.name for s in self.held[state.name] if not s.is_history)
        return self.arrow("", source, target, Label(action=self.actions(state.start)))
