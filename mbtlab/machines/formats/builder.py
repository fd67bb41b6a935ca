"""The one builder of state machines, for every reader and for Python callers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, Self

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.source import tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.show import ELSE
from mbtlab.core.model import Unread, Waiver
from mbtlab.machines.formats.labels import says_refusal
from mbtlab.machines.formats.vocabulary import Vocabulary
from mbtlab.machines.model import Action, Assign, Machine, Output, Raise, State, Transition
from mbtlab.machines.model.parts import ANY_EVENT, ROOT, StateKind

MAX_STATES, MAX_TRANSITIONS, MAX_RIVALS = 20_000, 100_000, 300

Actions = str | Iterable[str | Action]
"""Text with `;` between actions, or a list of such texts and of finished outputs and raised events."""


class MachineBuilder:
    """Collects a machine's parts in any order. Guards and actions are text, as in a `.fsm` file.

    Args:
        name: The machine's title.
        file, foreign, floats: For a reader of a file; see `__init__`.

    >>> MachineBuilder("Lamp").transition("Off", "On", "press").transition("On", "Off", "press").build()
    <machine Lamp: 2 states, 2 transitions, 1 event>
    """

    def __init__(self, name: str = "", *, file: str | None = None, foreign: bool = False, floats: bool = False) -> None:
        """With `foreign`, a guard or action that cannot be read is noted and left unknown, not refused.

        With `floats`, so is arithmetic that the file's own engine would round.
        """
        self.name, self._file, self.foreign = name, file, foreign
        self.aside = ""
        self._partial = False
        self._notes: list[str] = []
        self._also_drawn = 0, 0
        self._words = Vocabulary(foreign=foreign, floats=floats)
        self._states = {ROOT: State(ROOT)}
        self._behaviour: dict[tuple[str, str], list[int]] = {}
        self._transitions: list[tuple[Transition, int | None, list[int]]] = []
        self._ids: dict[str, int | None] = {}
        self._rivals = Counter[tuple[str, str | None]]()
        self._copies: dict[int, int] = {}
        self._priorities: list[tuple[str | int, str | int]] = []
        self._assumptions: list[int] = []
        self._internal: list[str] = []
        self._waivers: list[Waiver] = []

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
        """Add a state, or say more about one."""
        key = _name(name)
        if len(self._states) > MAX_STATES:
            raise MbtError(f"A machine may have at most {MAX_STATES:,} states. Use variables, or split it.", name)
        given: dict[str, Any] = {"kind": kind, "parallel": parallel, "final": final, "hidden": hidden}
        if parent is not None:
            given["parent"] = parent and _name(parent)
            if parent and given["parent"] not in self._states:
                self.state(parent)
        known = self._states.get(key) or State(key, line=Span.of(name).line)
        changes = {field: value for field, value in given.items() if value is not None}
        self._states[key] = replace(known, **changes) if changes else known
        for moment, actions in (("entry", entry), ("exit", exit)):
            if actions:
                self._behaviour.setdefault((key, moment), []).extend(self._words.actions(actions))
        return self

    def initial(self, *states: str, of: str = ROOT, action: Actions = "") -> Self:
        """Where the machine starts, or where a composite state or a history leads by default."""
        for name in (*states, *filter(None, [of])):
            self.state(name)
        key, names = of and _name(of), tuple(map(_name, states))
        if (known := self._states[key].initial) and known != names:
            raise MbtError(f"`{known[0]}` is the initial state already. Keep one.", states[0])
        self._states[key] = replace(self._states[key], initial=names)
        self._behaviour.setdefault((key, "start"), []).extend(self._words.actions(action))
        return self

    def setup(self, action: Actions) -> Self:
        """Add to what happens before the initial state is entered."""
        self._behaviour.setdefault((ROOT, "start"), []).extend(self._words.actions(action))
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
        """With no target it stays put, without exit and entry. `copy_of` is an earlier `count`."""
        targets = [target] if isinstance(target, str) else list(target or ())
        for name in (source, *targets):
            self.state(name)
        line = Span.of(source).line
        if self.count >= MAX_TRANSITIONS:
            raise MbtError(f"A machine may have at most {MAX_TRANSITIONS:,} transitions. Split it.", line)
        if id:
            if id in self._ids:
                where = f" on line {self._ids[id]}" if self._ids[id] else ""
                raise MbtError(f"The id `{id}` is used already{where}. Give each transition its own.", id)
            self._ids[str(id)] = line
        otherwise = guard.strip().lower() in ELSE
        draft = Transition(
            str(id or ""),
            _name(source),
            tuple(map(_name, targets)),
            _name(event) if event else None,
            otherwise=otherwise,
            rejects=rejects,
            local=local,
            line=line,
        )
        self._rivals[draft.source, draft.event] += 1
        if self._rivals[draft.source, draft.event] > MAX_RIVALS:
            raise MbtError(f"`{source}` has more than {MAX_RIVALS} transitions for one event. Join their guards.", line)
        if bare_slash:
            self._words.note_slashes(guard, action if isinstance(action, str) else "")
        if copy_of is not None:
            self._copies[self.count] = copy_of
        condition = self._words.condition(guard) if guard.strip() and not otherwise else None
        self._transitions.append((draft, condition, self._words.actions(action)))
        return self

    def reject(self, state: str, event: str, *, guard: str = "", output: Actions = "", id: str | None = None) -> Self:
        """A negative transition. The event `*` fills the state's blank cells."""
        if not event or (event == ANY_EVENT and guard):
            raise MbtError("Write `reject State : event [guard]`, or `reject State : *` with no guard.", state)
        return self.transition(state, None, event, guard=guard, action=output, id=id, rejects=True)

    def var(self, name: str, domain: str, initial: object = None) -> Self:
        self._words.declare(_name(name), domain, initial, at=name, is_input=False)
        return self

    def input(self, name: str, domain: str) -> Self:
        self._words.declare(_name(name), domain, None, at=name, is_input=True)
        return self

    def assume(self, condition: str) -> Self:
        self._assumptions.append(self._words.condition(condition))
        return self

    def priority(self, winner: str | int, loser: str | int) -> Self:
        """Each transition is named by its id, or by what `count` was before it was added."""
        self._priorities.append((winner, loser))
        return self

    def internal(self, event: str) -> Self:
        self._internal.append(event)
        return self

    def allow(self, waiver: str) -> Self:
        """Waive a finding: `allow("guard-gap Paused : the reason")`."""
        self._waivers.append(parse_waiver(waiver))
        return self

    def unread(self, what: str, line: int | None, *, steers: bool = False) -> Self:
        """Note a construct of another tool that has no meaning here. One that `steers` may change the flow."""
        self._words.unread.append(Unread(what, line))
        self._partial |= steers
        return self

    def note(self, assumption: str) -> Self:
        """Say in the report how something was understood."""
        self._notes.append(assumption)
        return self

    def also_drawn(self, states: int = 0, transitions: int = 0) -> Self:
        """Count what the file shows but the machine does not have, or the other way round."""
        self._also_drawn = self._also_drawn[0] + states, self._also_drawn[1] + transitions
        return self

    def is_parallel(self, state: str) -> bool:
        return self._states[state].parallel

    @property
    def count(self) -> int:
        """How many transitions there are so far."""
        return len(self._transitions)

    def build(self, *, literal: bool = False, dotted_events: bool = False) -> Machine:
        """With `literal`, nothing is implied by a self-loop's output or by a missing event."""
        events = {draft.event for draft, _, _ in self._transitions if draft.event}
        words = self._words.settle([name for name in self._states if name], events)
        states = dict(self._states)
        for (name, moment), handles in self._behaviour.items():
            behaviour: dict[str, Any] = {moment: words.done(handles)}
            states[name] = replace(states[name], **behaviour)
        ending = self._states_that_end()
        fresh = (name for number in count(1) if (name := f"T{number}") not in self._ids)
        transitions: list[Transition] = []
        for index, (draft, condition, handles) in enumerate(self._transitions):
            actions = words.done(handles)
            refusal = not literal and draft.targets == (draft.source,) and _is_refusal(draft, actions)
            if draft.rejects and not all(isinstance(action, Output) for action in actions):
                raise MbtError("A `reject` changes nothing, so it takes an output but no other action.", draft.line)
            transitions.append(
                replace(
                    draft,
                    id=draft.id or next(fresh),
                    guard=True if condition is None else words.conditions[condition],
                    actions=actions,
                    targets=() if refusal else draft.targets,
                    rejects=draft.rejects or refusal,
                    on_completion=not literal and draft.event is None and draft.source in ending,
                    copy_of=transitions[self._copies[index]].id if index in self._copies else None,
                )
            )
        for event in self._internal:
            if _name(event) not in events:
                raise MbtError(f"No transition has the event `{event}`.{did_you_mean(event, events)}", event)
        return Machine(
            name=str(self.name),
            file=self._file,
            root=states.pop(ROOT),
            states=tuple(states.values()),
            transitions=tuple(transitions),
            variables=words.variables,
            inputs=words.inputs,
            assumptions=tuple(words.conditions[handle] for handle in self._assumptions),
            priorities=tuple(self._priority_pairs(transitions)),
            internal=tuple(map(_name, self._internal)),
            waivers=tuple(self._waivers),
            assumed=(*dict.fromkeys(self._notes), *words.assumed),
            unread=tuple(dict.fromkeys(self._words.unread)),
            dotted_events=dotted_events,
            partial=self._partial,
            also_drawn=self._also_drawn,
            aside=self.aside,
        )

    def _states_that_end(self) -> set[str]:
        """The composite states that hold a final state."""
        found = set()
        for state in self._states.values():
            if state.final:
                outer = self._states[state.parent]
                while outer.name and outer.name not in found:
                    found.add(outer.name)
                    if outer.kind != "region" and not self._states[outer.parent].parallel:
                        break
                    outer = self._states[outer.parent]
        return found

    def _priority_pairs(self, transitions: list[Transition]) -> Iterator[tuple[str, str]]:
        by_id = {t.id: t for t in transitions}
        for pair in self._priorities:
            for name in pair:
                if isinstance(name, str) and name not in by_id:
                    raise MbtError(f"No transition has the id `{name}`.{did_you_mean(name, by_id)}", name)
            first, second = (by_id[name] if isinstance(name, str) else transitions[name] for name in pair)
            if (first.source, first.event) != (second.source, second.event):
                raise MbtError(
                    f"{first.id} and {second.id} never compete: a priority is between transitions of one "
                    "state and one event.",
                    pair[0] if isinstance(pair[0], str) else None,
                )
            yield first.id, second.id


def _name(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise MbtError(f"A name is some text, not {text!r}.", text if isinstance(text, str) else None)
    return str(text) if text.isascii() else tidy(text)


def _is_refusal(draft: Transition, actions: tuple[Action, ...]) -> bool:
    """The handout's form of a negative transition: a self-loop that only says that it refuses."""
    changes = any(isinstance(action, Assign | Raise) for action in actions)
    return draft.event not in (None, ANY_EVENT) and not changes and any(map(says_refusal, actions))
