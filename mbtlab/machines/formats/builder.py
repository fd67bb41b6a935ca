"""The one builder of state machines, for every reader and for Python callers.

Parts come in any order, and a name's type is known only when every use has been seen. So guards and actions wait as
text in a `Vocabulary`, which hands out a number, a handle, for each. `build` has them parsed and typed all together,
and puts each in the place of its handle.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, Self

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.expr import variables
from mbtlab.core.logic.show import ELSE
from mbtlab.core.messages import gettext
from mbtlab.core.model import Requirement, Unread, Waiver
from mbtlab.machines.formats.labels import says_refusal
from mbtlab.machines.formats.vocabulary import Settled, Vocabulary
from mbtlab.machines.model import Action, Assign, Machine, Output, Raise, Return, State, Transition
from mbtlab.machines.model.parts import ANY_EVENT, ROOT, Invariant, StateKind

MAX_STATES = 20_000
MAX_TRANSITIONS = 100_000
MAX_RIVALS = 300
"""How many transitions may leave one state on one event."""

Actions = str | Iterable[str | Action]
"""Text with `;` between actions, or a list of such texts and of finished outputs and raised events."""


class _Draft(NamedTuple):
    """A transition whose guard and actions are still handles, and whose id may be empty."""

    transition: Transition
    guard: int | None
    actions: list[int]
    copy_of: int | None


class MachineBuilder:
    """Collects a machine's parts in any order. Guards and actions are text, as in a `.fsm` file.

    Args:
        name: The machine's title.
        file, foreign, floats, loose: For a reader of a file; see `__init__`.

    >>> MachineBuilder("Lamp").transition("Off", "On", "press").transition("On", "Off", "press").build()
    <machine Lamp: 2 states, 2 transitions, 1 event>
    """

    def __init__(
        self,
        name: str = "",
        *,
        file: str | None = None,
        foreign: bool = False,
        floats: bool = False,
        loose: bool = False,
    ) -> None:
        """With `foreign`, a guard or action that cannot be read is noted and left unknown, not refused.

        With `floats`, so is arithmetic that the file's own engine would round. With `loose`, the text was written
        for people, so a value needs no capital: `result == ok` beside `result == failed`.
        """
        self.name = name
        self.foreign = foreign
        self.aside = ""
        """What stands before a line of `.fsm` in the file's own notation, such as the mark of a comment."""
        self._file = file
        self._vocabulary = Vocabulary(foreign=foreign, floats=floats, loose=loose)

        self._states = {ROOT: State(ROOT)}
        self._behaviour: dict[tuple[str, str], list[int]] = {}
        """Handles of actions, by state and moment: `entry`, `exit` or `start`."""
        self._drafts: list[_Draft] = []
        self._line_of_id: dict[str, int | None] = {}
        self._rivals = Counter[tuple[str, str | None]]()
        """How many transitions there are, by source and event."""
        self._priorities: list[tuple[str | int, str | int]] = []
        self._assumptions: list[int] = []
        self._invariants: dict[int, str] = {}
        """The text of each, by its handle."""
        self._choices: list[tuple[str, ...]] = []
        self._internal: list[str] = []
        self._waivers: list[Waiver] = []
        self._requirements: list[Requirement] = []

        # What the report says about the reading of another tool's file.
        self._partial = False
        self._notes: list[str] = []
        self._extra_states = 0
        self._extra_transitions = 0

    def state(
        self,
        name: str,
        *,
        parent: str | None = None,
        kind: StateKind | None = None,
        parallel: bool | None = None,
        final: bool | None = None,
        hidden: bool | None = None,
        entry: Actions = "",
        exit: Actions = "",
    ) -> Self:
        """Add a state, or say more about one. What is not given stays as it was."""
        key = _name(name)
        if len(self._states) > MAX_STATES:
            problem = gettext(
                "A machine may have at most {most:,} states. Use variables, or split it.", most=MAX_STATES
            )
            raise MbtError(problem, name)
        given: dict[str, Any] = {"kind": kind, "parallel": parallel, "final": final, "hidden": hidden}
        if parent is not None:
            given["parent"] = _name(parent) if parent else ROOT
            if parent and given["parent"] not in self._states:
                self.state(parent)
        known = self._states.get(key) or State(key, line=Span.of(name).line)
        changes = {field: value for field, value in given.items() if value is not None}
        self._states[key] = replace(known, **changes) if changes else known
        if entry:
            self._add_behaviour(key, "entry", entry)
        if exit:
            self._add_behaviour(key, "exit", exit)
        return self

    def initial(self, *states: str, of: str = ROOT, action: Actions = "") -> Self:
        """Where the machine starts, or where a composite state or a history leads by default."""
        for name in states:
            self.state(name)
        if of:
            self.state(of)
        owner = self._states[_name(of) if of else ROOT]
        names = tuple(map(_name, states))
        if owner.initial and owner.initial != names:
            problem = gettext("`{state}` is the initial state already. Keep one.", state=owner.initial[0])
            raise MbtError(problem, states[0])
        self._states[owner.name] = replace(owner, initial=names)
        self._add_behaviour(owner.name, "start", action)
        return self

    def setup(self, action: Actions) -> Self:
        """Add to what happens before the initial state is entered."""
        self._add_behaviour(ROOT, "start", action)
        return self

    def transition(
        self,
        source: str,
        target: str | Iterable[str] | None,
        event: str | None = None,
        *,
        guard: str = "",
        action: Actions = "",
        id: str | None = None,
        local: bool = False,
        rejects: bool = False,
        bare_slash: bool = False,
        copy_of: int | None = None,
    ) -> Self:
        """Add a transition, and the states that it names.

        Args:
            source: The state that it leaves.
            target: The state or states that it enters. With None it stays put, without exit and entry.
            event: With None it fires as soon as it can.
            guard: A condition, or `else`.
            action: What it does, with `;` between actions.
            id: By default the next free one of `T1`, `T2`, ….
            local: It does not leave its composite source.
            rejects: It is a negative transition; see `reject`.
            bare_slash: It was written as the course's arrow, where a slash may have been meant as a division.
            copy_of: Where one arrow carries several events, what `count` was before the first was added.
        """
        targets = [target] if isinstance(target, str) else list(target or ())
        for name in (source, *targets):
            self.state(name)
        line = Span.of(source).line
        if self.count >= MAX_TRANSITIONS:
            problem = gettext("A machine may have at most {most:,} transitions. Split it.", most=MAX_TRANSITIONS)
            raise MbtError(problem, line)
        if id:
            self._reserve_id(id, line)

        otherwise = guard.strip().lower() in ELSE
        transition = Transition(
            str(id or ""),
            _name(source),
            tuple(map(_name, targets)),
            _name(event) if event else None,
            otherwise=otherwise,
            rejects=rejects,
            local=local,
            line=line,
        )
        self._count_rival(transition)

        if bare_slash:
            self._vocabulary.note_slashes(guard, action if isinstance(action, str) else "")
        condition = self._vocabulary.condition(guard) if guard.strip() and not otherwise else None
        self._drafts.append(_Draft(transition, condition, self._vocabulary.actions(action), copy_of))
        return self

    def reject(self, state: str, event: str, *, guard: str = "", output: Actions = "", id: str | None = None) -> Self:
        """A negative transition. The event `*` fills the state's blank cells."""
        if not event or (event == ANY_EVENT and guard):
            raise MbtError(gettext("Write `reject State : event [guard]`, or `reject State : *` with no guard."), state)
        return self.transition(state, None, event, guard=guard, action=output, id=id, rejects=True)

    def var(self, name: str, domain: str, initial: object = None) -> Self:
        """Declare a variable, as in `var("tries", "0..3", 0)`. With no initial value it has its type's default."""
        self._vocabulary.declare(_name(name), domain, initial, at=name, is_input=False)
        return self

    def input(self, name: str, domain: str) -> Self:
        """Declare a value that the tester picks at each step, as in `input("amount", "0..100")`."""
        self._vocabulary.declare(_name(name), domain, None, at=name, is_input=True)
        return self

    def const(self, name: str, value: object) -> Self:
        """Name a number, as in `const("LIMIT", 700)`, before any type that uses it."""
        self._vocabulary.define(_name(name), value, at=name)
        return self

    def invariant(self, condition: str) -> Self:
        """State what must hold of the variables and states after every step. The lint checks it."""
        self._invariants[self._vocabulary.condition(condition)] = condition
        return self

    def either(self, *ids: str) -> Self:
        """Leave it to the system which of these transitions fires."""
        if len(set(ids)) < 2 or not all(ids):
            raise MbtError(gettext("Name two transitions or more, as in `either T4, T5`."), ids[0] if ids else None)
        self._choices.append(tuple(dict.fromkeys(ids)))
        return self

    def assume(self, condition: str) -> Self:
        """State a condition that the inputs always meet."""
        self._assumptions.append(self._vocabulary.condition(condition))
        return self

    def priority(self, winner: str | int, loser: str | int) -> Self:
        """Each transition is named by its id, or by what `count` was before it was added."""
        self._priorities.append((winner, loser))
        return self

    def internal(self, event: str) -> Self:
        """Mark an event as one that a test cannot cause."""
        self._internal.append(event)
        return self

    def allow(self, waiver: str) -> Self:
        """Waive a finding: `allow("guard-gap Paused : the reason")`."""
        self._waivers.append(parse_waiver(waiver))
        return self

    def requirement(self, text: str) -> Self:
        """Tie a requirement to transitions and states: `requirement("REQ-12 : T1, Paid : its words")`."""
        self._requirements.append(parse_requirement(text))
        return self

    def unread(self, what: str, line: int | None, *, steers: bool = False) -> Self:
        """Note a construct of another tool that has no meaning here. One that `steers` may change the flow."""
        self._vocabulary.unread.append(Unread(what, line))
        self._partial |= steers
        return self

    def note(self, assumption: str) -> Self:
        """Say in the report how something was understood."""
        self._notes.append(assumption)
        return self

    def also_drawn(self, states: int = 0, transitions: int = 0) -> Self:
        """Count what the file shows but the machine does not have, or the other way round."""
        self._extra_states += states
        self._extra_transitions += transitions
        return self

    def is_parallel(self, state: str) -> bool:
        return self._states[state].parallel

    @property
    def count(self) -> int:
        """How many transitions there are so far."""
        return len(self._drafts)

    def build(self, *, literal: bool = False, dotted_events: bool = False) -> Machine:
        """The finished machine.

        Args:
            literal: Nothing is implied. Without it, a self-loop that outputs `refused` is a `reject`, and a transition
                with no event waits until its composite source is done.
            dotted_events: As in SCXML, the event `a` stands for `a.b` too.
        """
        events = {draft.transition.event for draft in self._drafts if draft.transition.event}
        settled = self._vocabulary.settle([name for name in self._states if name != ROOT], events)
        states = dict(self._states)
        for (name, moment), handles in self._behaviour.items():
            behaviour: dict[str, Any] = {moment: settled.actions_of(handles)}
            states[name] = replace(states[name], **behaviour)
        transitions = self._finished_transitions(settled, literal=literal)
        for event in self._internal:
            if _name(event) not in events:
                problem = gettext("No transition has the event `{event}`.", event=event)
                raise MbtError(problem + did_you_mean(event, events), event)
        machine = Machine(
            name=str(self.name),
            file=self._file,
            root=states.pop(ROOT),
            states=tuple(states.values()),
            transitions=tuple(transitions),
            variables=settled.variables,
            inputs=settled.inputs,
            assumptions=tuple(settled.conditions[handle] for handle in self._assumptions),
            constants=tuple(self._vocabulary.constants.items()),
            invariants=tuple(self._finished_invariants(settled)),
            choices=tuple(self._checked_choices(transitions)),
            priorities=tuple(self._priority_pairs(transitions)),
            internal=tuple(map(_name, self._internal)),
            waivers=tuple(self._waivers),
            assumed=(*dict.fromkeys(self._notes), *settled.assumed),
            unread=tuple(dict.fromkeys(self._vocabulary.unread)),
            dotted_events=dotted_events,
            partial=self._partial,
            also_drawn=(self._extra_states, self._extra_transitions),
            aside=self.aside,
        )
        return with_requirements(machine, self._requirements)

    def _add_behaviour(self, state: str, moment: str, actions: Actions) -> None:
        self._behaviour.setdefault((state, moment), []).extend(self._vocabulary.actions(actions))

    def _reserve_id(self, id: str, line: int | None) -> None:
        """Note where a transition's id is used, and refuse a second use."""
        if id not in self._line_of_id:
            self._line_of_id[str(id)] = line
            return
        first_line = self._line_of_id[id]
        if first_line:
            problem = gettext("The id `{id}` is used already on line {line}.", id=id, line=first_line)
        else:
            problem = gettext("The id `{id}` is used already.", id=id)
        raise MbtError(problem + " " + gettext("Give each transition its own."), id)

    def _count_rival(self, transition: Transition) -> None:
        """Limit the transitions of one state and event, since the lint compares each pair of them."""
        cell = transition.source, transition.event
        self._rivals[cell] += 1
        if self._rivals[cell] > MAX_RIVALS:
            problem = gettext(
                "`{state}` has more than {most} transitions for one event. Join their guards.",
                state=transition.source,
                most=MAX_RIVALS,
            )
            raise MbtError(problem, transition.line)

    def _finished_transitions(self, settled: Settled, *, literal: bool) -> list[Transition]:
        """Give each draft its id, its guard and actions, and what its form implies."""
        can_complete = self._states_that_complete()
        free_ids = (f"T{number}" for number in count(1) if f"T{number}" not in self._line_of_id)
        finished: list[Transition] = []
        for draft in self._drafts:
            transition = draft.transition
            actions = settled.actions_of(draft.actions)
            if transition.rejects and not all(isinstance(action, Output | Return) for action in actions):
                problem = gettext("A `reject` changes nothing, so it takes an output but no other action.")
                raise MbtError(problem, transition.line)
            is_refusal = not literal and _is_refusal(transition, actions)
            finished.append(
                replace(
                    transition,
                    id=transition.id or next(free_ids),
                    guard=True if draft.guard is None else settled.conditions[draft.guard],
                    actions=actions,
                    targets=() if is_refusal else transition.targets,
                    rejects=transition.rejects or is_refusal,
                    on_completion=not literal and transition.event is None and transition.source in can_complete,
                    copy_of=None if draft.copy_of is None else finished[draft.copy_of].id,
                )
            )
        return finished

    def _states_that_complete(self) -> set[str]:
        """The composite states that hold a final state, directly or in one of their regions."""
        found = set()
        for state in self._states.values():
            if not state.final:
                continue
            outer = self._states[state.parent]
            while outer.name != ROOT and outer.name not in found:
                found.add(outer.name)
                is_region = outer.kind == "region" or self._states[outer.parent].parallel
                if not is_region:
                    break
                outer = self._states[outer.parent]
        return found

    def _finished_invariants(self, settled: Settled) -> Iterator[Invariant]:
        inputs = {one.name for one in settled.inputs}
        for handle, text in self._invariants.items():
            condition = settled.conditions[handle]
            for var in variables(condition):
                if var.name in inputs or var.unknown:
                    problem = gettext(
                        "An invariant is about variables and states, and `{name}` is neither. "
                        "For what holds of the inputs, write `assume`.",
                        name=var.name,
                    )
                    raise MbtError(problem, text)
            yield Invariant(condition, Span.of(text).line)

    def _checked_choices(self, transitions: list[Transition]) -> Iterator[tuple[str, ...]]:
        """The transitions of each `either` share their source and event, and are in no other."""
        by_id = {transition.id: transition for transition in transitions}
        taken: set[str] = set()
        for ids in self._choices:
            for id in ids:
                if id not in by_id:
                    raise MbtError(gettext("No transition has the id `{id}`.", id=id) + did_you_mean(id, by_id), id)
                if id in taken:
                    raise MbtError(gettext("{id} is on two `either` lines. Join them.", id=id), id)
                taken.add(id)
                if (by_id[id].source, by_id[id].event) != (by_id[ids[0]].source, by_id[ids[0]].event):
                    problem = gettext(
                        "{first} and {second} never compete: `either` is between transitions of one state and event.",
                        first=ids[0],
                        second=id,
                    )
                    raise MbtError(problem, id)
            yield tuple(map(str, ids))

    def _priority_pairs(self, transitions: list[Transition]) -> Iterator[tuple[str, str]]:
        """The ids of each priority's winner and loser, which must share their source and event."""
        by_id = {transition.id: transition for transition in transitions}

        def find(reference: str | int) -> Transition:
            if isinstance(reference, int):
                return transitions[reference]
            if reference not in by_id:
                problem = gettext("No transition has the id `{id}`.", id=reference)
                raise MbtError(problem + did_you_mean(reference, by_id), reference)
            return by_id[reference]

        for first, second in self._priorities:
            winner, loser = find(first), find(second)
            if (winner.source, winner.event) != (loser.source, loser.event):
                problem = gettext(
                    "{winner} and {loser} never compete: a priority is between transitions of one state and one event.",
                    winner=winner.id,
                    loser=loser.id,
                )
                raise MbtError(problem, first if isinstance(first, str) else None)
            yield winner.id, loser.id


def _name(text: str) -> str:
    """A name as plain text in Unicode's normal form, so that two ways to type it are one name."""
    if not isinstance(text, str) or not text.strip():
        problem = gettext("A name is some text, not {value!r}.", value=text)
        raise MbtError(problem, text if isinstance(text, str) else None)
    return str(text) if text.isascii() else tidy(text)


def _is_refusal(transition: Transition, actions: tuple[Action, ...]) -> bool:
    """The handout's form of a negative transition: a self-loop that only says that it refuses."""
    if transition.targets != (transition.source,) or transition.event in (None, ANY_EVENT):
        return False
    has_effect = any(isinstance(action, Assign | Raise) for action in actions)
    return not has_effect and any(map(says_refusal, actions))
