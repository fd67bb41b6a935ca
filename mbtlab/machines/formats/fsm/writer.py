"""Writes a machine as `.fsm` text that reads back as the same machine.

The functions each write one thing: a name, a guard, a label, a line. They add quotes wherever the reader would take
the bare text for something else. `Writer` puts the lines in order.
"""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_lines
from mbtlab.core.logic.domain import BOOL, quote, spell
from mbtlab.core.logic.expr import Expr, Op, Var
from mbtlab.core.logic.show import show, show_name
from mbtlab.core.messages import N_, gettext
from mbtlab.machines.formats.fsm.reader import ID
from mbtlab.machines.formats.labels import Label, says_refusal
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.model import Action, Assign, Machine, Output, Raise, Return, State, Transition, Variable
from mbtlab.machines.model.parts import ROOT

# Text that needs no quotes, such as `Wait for card` or `log-in`.
_WORDS = r"[\w.]+(?:[ -][\w.]+)*"
# A start that would make the reader take a name for an id or a keyword.
_OPENERS = "machine|states?|var|input|assume|priority|allow|requirement|reject|initial|final|hidden|internal"
_KEYWORD = rf"(?i)({ID} |({_OPENERS})\b)"
_STEREOTYPES = {"choice": "choice", "fork": "fork", "join": "join", "history": "history", "deep history": "history*"}


def write(machine: Machine) -> str:
    """The text that the machine was read from, if it has one, so that comments and layout are kept."""
    return machine.source or "\n".join(Writer(machine).lines()) + "\n"


def name_text(name: str) -> str:
    """A name, in quotes if it needs them."""
    is_plain = re.fullmatch(_WORDS, name) and not re.match(_KEYWORD, name)
    return name if is_plain else quote(name)


def event_text(event: str) -> str:
    """An event, in quotes unless it is `*`, or words such as `tag card` or `start()` that are no keyword."""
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
    """`var tries: 0..3 = 0`, or `input amount: 0..100`."""
    head = f"{show_name(variable.name)}: {variable.domain}"
    if variable.initial is None:
        return f"input {head}"
    if variable.domain.kind == "text":
        return f"var {head} = {show(variable.initial)}"
    value = show_name(variable.initial) if isinstance(variable.initial, str) else spell(variable.initial)
    return f"var {head} = {value}"


def guard_text(machine: Machine, guard: Expr) -> str:
    """An expression as it is written. Where a file declares names, those that it does not must stand in quotes."""
    everything = (*machine.variables, *machine.inputs)
    undeclared = set()
    if any(variable.declared for variable in everything):
        undeclared = {variable.name for variable in everything if not variable.declared}
    return show(_with_quoted(guard, undeclared))


def actions_text(machine: Machine, actions: tuple[Action, ...]) -> str:
    names = {variable.name for variable in (*machine.variables, *machine.inputs)}
    return "; ".join(_action_text(machine, action, names) for action in actions)


def assignment_text(assignment: Assign, text: Callable[[Expr], str] = show) -> str:
    """`n = 0`, or `n += 1` for `n = n + 1`. `text` writes the value."""
    name, value = assignment
    if isinstance(value, Op) and value.op in ("+", "-"):
        first = value.args[0]
        if isinstance(first, Var) and first.name == name:
            return f"{show_name(name)} {value.op}= {text(value.args[1])}"
    return f"{show_name(name)} = {text(value)}"


def label_of(machine: Machine, transition: Transition) -> Label:
    """A transition's event, guard and actions, each as it is written."""
    if transition.otherwise:
        guard = "else"
    elif transition.guard is True:
        guard = ""
    else:
        guard = guard_text(machine, transition.guard)
    event = event_text(transition.event) if transition.event else ""
    return Label(event, guard, actions_text(machine, transition.actions))


def label_text(label: Label) -> str:
    """`event [guard] / action`, without the parts that are empty."""
    parts = [label.event] if label.event else []
    if label.guard:
        parts.append(f"[{label.guard}]")
    if label.action:
        parts.append(f"/ {label.action}")
    return " ".join(parts)


def transition_line(id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> str:
    """The statement for a transition. With no target it is an internal one. The id may be empty."""
    if rejects:
        return f"{id} reject {source} : {label_text(label)}".strip()
    if target is None:
        line = f"{id} {source} : {label_text(label)}"
        if not (label.guard or label.action):
            line += " /"  # which tells it from a list such as `final: A`
        return line.strip()
    if label.bare_slash and _fits_course_arrow(label):
        parts = [label.event]
        if label.action:
            parts += [label.guard or "always", label.action]
        elif label.guard:
            parts.append(label.guard)
        return f"{id} {source} --[ {' / '.join(parts)} ]--> {target}".strip()
    return f"{id} {source} --> {target} : {label_text(label)}".strip(" :")


def _fits_course_arrow(label: Label) -> bool:
    """In `--[ event / guard / action ]-->`, a slash looks like a separator, and a guard with `=` like an action."""
    has_slash = "/" in label.guard or "/" in label.action
    has_lone_equals = re.search(r"(?<![=!<>])=(?!=)", label.guard)
    return bool(label.event) and not has_slash and not has_lone_equals


def _with_quoted(expr: Expr, names: Collection[str]) -> Expr:
    """The expression with these variables turned into texts, which `show` puts in quotes."""
    if isinstance(expr, Op):
        return Op(expr.op, tuple(_with_quoted(arg, names) for arg in expr.args))
    if isinstance(expr, Var) and expr.name in names:
        return expr.name
    return expr


def _action_text(machine: Machine, action: Action, variables: Collection[str]) -> str:
    if isinstance(action, Assign):
        return assignment_text(action, lambda value: guard_text(machine, value))
    if isinstance(action, Return):
        return f"return {guard_text(machine, action.value)}"
    if isinstance(action, Raise):
        return f"raise {event_text(action.event)}"
    # An output needs quotes if it has punctuation, or a word that makes it look like another action.
    words = set(re.findall(r"\w+", action.text))
    is_plain = re.fullmatch(rf"{_WORDS}(\(\))?", action.text) and "raise" not in words and words.isdisjoint(variables)
    has_declarations = machine.constants or any(one.declared for one in (*machine.variables, *machine.inputs))
    if has_declarations and action.text.startswith("return"):  # or it might be computed
        return quote(action.text)
    return action.text if is_plain else quote(action.text)


def declarations(machine: Machine, *, data: bool = True) -> Iterator[str]:
    """What a machine says beside its states and transitions. `data` asks for the variables and inputs too."""
    hidden = [state.name for state in machine.states if state.hidden]
    if hidden:
        yield _list_line("hidden", hidden)
    if machine.internal:
        yield _list_line("internal", machine.internal)
    yield from constant_lines(machine)
    everything = (*machine.variables, *machine.inputs)
    if data and any(variable.declared for variable in everything):
        # Once one name is declared, all must be, but for a condition in prose such as "card is valid".
        for variable in everything:
            is_prose = not variable.declared and variable.initial is None and variable.domain == BOOL
            if not is_prose:
                yield declaration(variable)
    for condition in machine.assumptions:
        yield f"assume {guard_text(machine, condition)}"
    yield from invariant_lines(machine)


def constant_lines(machine: Machine) -> list[str]:
    return [f"const {show_name(name)} = {spell(value)}" for name, value in machine.constants]


def invariant_lines(machine: Machine) -> list[str]:
    return [f"invariant {guard_text(machine, invariant.condition)}" for invariant in machine.invariants]


def choice_lines(machine: Machine) -> list[str]:
    return [f"either {', '.join(ids)}" for ids in machine.choices]


def _list_line(key: str, names: Collection[str]) -> str:
    return f"{key}: {', '.join(map(name_text, names))}"


def rulings(machine: Machine) -> Iterator[str]:
    """Choices, priorities, waivers and requirements, which name transitions by their ids."""
    yield from choice_lines(machine)
    yield from (f"priority {winner} > {loser}" for winner, loser in machine.priorities)
    for waiver in machine.waivers:
        what = f"{waiver.rule} {', '.join(map(name_text, waiver.elements))}"
        yield f"allow {what.strip()} : {waiver.reason}"
    yield from requirement_lines(machine.requirements)


class Written(NamedTuple):
    """A transition as it is written. With no target it stays in its state."""

    target: str | None
    label: Label


class Writer:
    """Walks a machine block by block. Subclasses write other notations, and say each thing in their own words."""

    notation = N_("a .fsm file")
    """What messages call the notation."""

    def __init__(self, machine: Machine) -> None:
        if machine.unread:
            what, line = machine.unread[0]
            problem = gettext(
                "This machine cannot be written as {notation}, as {what} could not be interpreted.",
                notation=gettext(self.notation),
                what=what,
            )
            raise MbtError(problem, line)
        self.machine = machine
        self.children: dict[str, list[State]] = {}
        """The states directly inside each state that has any."""
        for state in machine.states:
            self.children.setdefault(state.parent, []).append(state)
        self._transitions_in: dict[str, list[Transition]] = {}
        for transition in machine.transitions:
            target = machine.state[transition.target]
            # `[*]` means the end of the block in which it is written.
            block = target.parent if target.kind == "end" else self.home(transition)
            self._transitions_in.setdefault(block, []).append(transition)
        self._handled_events = {transition.event for transition in machine.transitions}

    def lines(self) -> Iterator[str]:
        """The whole text: declarations, states and transitions, and then priorities and waivers."""
        machine = self.machine
        if machine.name:
            title = machine.name if re.fullmatch(_WORDS, machine.name) else quote(machine.name)
            yield f"machine {title}"
        finals = [state.name for state in machine.states if state.final and state.kind != "end"]
        if finals:
            yield _list_line("final", finals)
        yield from declarations(machine)
        yield from self.block(machine.root)
        yield from rulings(machine)

    def block(self, outer: State) -> Iterator[str]:
        """All that stands inside a state, or at the top for the root."""
        children = self.children.get(outer.name, [])
        yield from self.states(outer, [state for state in children if state.kind not in ("region", "end")])
        regions = [state for state in children if state.kind == "region"]
        for index, region in enumerate(regions):
            if index > 0:
                yield "--"
            yield from self.block(region)

        for state in children:
            yield from self.entry_and_exit(state)
            if state.is_history and state.initial:
                yield from self._default_arrow(state.name, state)
        if children and not outer.parallel:
            yield from self._default_arrow(ROOT, outer)
        if outer.name == ROOT:
            yield ""

        for transition in self._transitions_in.get(outer.name, []):
            target, label = self.written(transition)
            yield from self.arrow(transition.id, transition.source, target, label, rejects=transition.rejects)

    def home(self, transition: Transition) -> str:
        """The state in whose block a transition is written."""
        return ROOT

    def states(self, outer: State, children: list[State]) -> Iterator[str]:
        """Declare the states inside `outer`. A flat machine lists them on one line."""
        # A history that arrows call `Name[H]` needs no declaration.
        named = [state for state in children if state_text(self.machine, state.name) == name_text(state.name)]
        if outer.name == ROOT and self.machine.is_flat:
            yield _list_line("states", [state.name for state in named])
            named = [state for state in named if state.kind != "state"]
        for state in named:
            head = f"state {name_text(state.name)}"
            if stereotype := self.stereotype(state):
                head += f" <<{stereotype}>>"
            yield from self.nested(head, state)

    def nested(self, head: str, state: State) -> Iterator[str]:
        """A state's declaration, followed by its indented block if it has one."""
        if state.name not in self.children:
            yield head
            return
        yield head + " {"
        for line in self.block(state):
            yield f"  {line}"
        yield "}"

    def entry_and_exit(self, state: State) -> Iterator[str]:
        """The lines `State : entry / action` and `State : exit / action`, where there are such actions."""
        for moment, actions in (("entry", state.entry), ("exit", state.exit)):
            if text := self.actions(actions):
                yield from self.arrow("", state.name, None, Label(moment, action=text))

    def arrow(self, id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> Iterator[str]:
        """The lines for one arrow. With no source it is the initial one, and with no target it stays in its state."""
        start = state_text(self.machine, source) if source else TERMINAL
        end = state_text(self.machine, target) if target else None
        yield transition_line(id, start, end, label, rejects=rejects)

    def row_fillers(self) -> Iterator[str]:
        """The lines `reject State : *`, which other notations carry as they are."""
        for transition in self.machine.transitions:
            if transition.fills_row:
                label = self.written(transition).label
                id = transition.id if transition.id in self.machine.required_elements() else ""
                yield transition_line(id, name_text(transition.source), None, label, rejects=True)

    def stereotype(self, state: State) -> str | None:
        """The word between `<<` and `>>`. A parallel state needs none if `--` divides it into regions."""
        if state.parallel and all(inner.kind != "region" for inner in self.children.get(state.name, [])):
            return "parallel"
        return _STEREOTYPES.get(state.kind)

    def actions(self, actions: tuple[Action, ...]) -> str:
        """The actions as text. To raise an event that nothing handles is left out: it would read back as an output."""
        kept = [action for action in actions if not isinstance(action, Raise) or action.event in self._handled_events]
        return actions_text(self.machine, tuple(kept))

    def written(self, transition: Transition) -> Written:
        """The target and label that read back as this transition."""
        self._check_expressible(transition)
        machine = self.machine
        label = label_of(machine, transition)._replace(action=self.actions(transition.actions))
        if _looks_like_refusal(transition):
            # An internal transition does the same, provided that leaving and entering the state does nothing.
            source = machine.state[transition.source]
            if not machine.tree.is_leaf(source.name) or source.entry or source.exit:
                problem = N_("{notation} cannot express {id}, a valid self-loop whose output reads as a refusal.")
                raise self.inexpressible(problem, transition.line, id=transition.id)
            return Written(None, label)
        if not transition.targets:
            return Written(None, label)
        if machine.state[transition.target].kind == "end" and not label_text(label):
            label = Label(guard="always")  # a bare `A --> [*]` would only make A final
        return Written(transition.target, label)

    def inexpressible(self, problem: str, line: int | None, **places: str) -> MbtError:
        """The error for what this notation cannot say. `problem` is a marked message with the place `{notation}`."""
        sentence = gettext(problem, notation=gettext(self.notation), **places)
        advice = gettext("Flatten the machine first.")
        return MbtError(f"{sentence[0].upper()}{sentence[1:]} {advice}", line)

    def _check_expressible(self, transition: Transition) -> None:
        """Refuse the transitions that only SCXML can say."""
        tree, source = self.machine.tree, transition.source
        if len(transition.targets) > 1 or (transition.local and transition.targets):
            problem = N_("{notation} cannot express {id}, which has several targets or stays inside its source.")
            raise self.inexpressible(problem, transition.line, id=transition.id)
        if transition.event is None and not transition.on_completion:
            inside = [tree[name] for name in tree.inside(source)]
            if any(state.final and state.parent == source for state in inside):
                problem = N_(
                    "{notation} cannot express {id}, which leaves `{state}` without an event before it is done."
                )
                raise self.inexpressible(problem, transition.line, id=transition.id, state=source)

    def _default_arrow(self, source: str, state: State) -> Iterator[str]:
        """The arrow to where `state` starts. It comes from `[*]` if `source` is the root, and else from a history."""
        if len(state.initial) > 1:
            raise self.inexpressible(N_("{notation} cannot express several initial states at once."), state.line)
        if state.initial:
            target = state.initial[0]
        else:
            target = next(child.name for child in self.children[state.name] if not child.is_history)
        return self.arrow("", source, target, Label(action=self.actions(state.start)))


def _looks_like_refusal(transition: Transition) -> bool:
    """Whether the reader would take it for a `reject`: it is a self-loop that only outputs a word such as `refused`."""
    if not transition.event or transition.targets != (transition.source,):
        return False
    only_outputs = all(isinstance(action, Output) for action in transition.actions)
    return only_outputs and any(map(says_refusal, transition.actions))
