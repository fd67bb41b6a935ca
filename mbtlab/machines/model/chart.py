"""A machine's control flow, without its data: which arcs compete, and what taking some of them does.

The rules are those of the SCXML algorithm (W3C, appendix D). Sets of states are bit masks, as in `tree`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

from mbtlab.core.logic.expr import substitute, variables
from mbtlab.core.stepping import Hop
from mbtlab.machines.model.arcs import Arc, Group, compile_groups, completed, plain_group
from mbtlab.machines.model.parts import DONE, Action, Raise, Transition, in_state
from mbtlab.machines.model.tree import ONLY_ROOT, Tree, first_member, holds, mask_of, members

_MOST_KEPT = 1_000_000
"""Offers are remembered for so many active states in all."""

History = tuple[int, ...]
"""For each history state, the mask of the states that it remembers."""


class Plan(NamedTuple):
    """The effect of taking some arcs together."""

    active: int
    history: History
    actions: tuple[Action, ...]
    fired: tuple[str, ...]
    hops: tuple[Hop, ...]


class Chart:
    def __init__(self, tree: Tree, transitions: Sequence[Transition], priorities: Iterable[tuple[str, str]]) -> None:
        self.tree = tree
        self.groups = compile_groups(tree, transitions, priorities)
        self.transient = tree.mask(state.name for state in tree.states if state.kind in ("choice", "fork"))
        """The states in which a step may not end."""
        self.restless = self.transient | mask_of(number for number, own in enumerate(self.groups) if None in own)
        """The states that may be left without an event."""
        self._row_rejects = {tree.number[t.source]: t for t in transitions if t.fills_row}
        self._events = {t.event for t in transitions}
        self._histories = [number for number, state in enumerate(tree.states) if state.is_history]

        arcs = [arc for own in self.groups for group in own.values() for arc in group.arcs]
        read = set(variables(*(arc.enabled for arc in arcs)))
        self.watched = {
            in_state(state.name).name: number
            for number, state in enumerate(tree.states)
            if in_state(state.name) in read
        }
        """The states whose being active some guard reads, by the name under which it does."""
        self._resumed_inside = {
            target
            for arc in arcs
            for target in arc.targets
            if tree.states[target].is_history and holds(tree.subtree(tree.parent(target)), arc.scope)
        }
        """The history states that an arc can reach without leaving the state that they belong to."""
        self._plans: dict[tuple[int, History, tuple[Arc, ...]], Plan] = {}
        self._offers: dict[int, dict[str | None, list[Group]]] = {}

    def patched(self, transitions: Sequence[Transition], priorities: Iterable[tuple[str, str]]) -> Chart:
        """A copy in which these transitions replace all that their states had for their events.

        None of them may touch a fork or a join, whose arrows are compiled together.
        """
        twin = copy(self)
        twin.groups = list(self.groups)
        for source, event in {(self.tree.number[t.source], t.event) for t in transitions}:
            cell = [t for t in transitions if self.tree.number[t.source] == source and t.event == event]
            twin.groups[source] = twin.groups[source] | {event: plain_group(self.tree, cell, priorities)}
        twin._plans = {}
        twin._offers = {}
        return twin

    def offers(self, active: int) -> dict[str | None, list[Group]]:
        """For each event, the groups of the active states, inner ones first."""
        if active not in self._offers:
            if len(self._offers) * active.bit_count() > _MOST_KEPT:
                self._offers.clear()
            found: dict[str | None, list[Group]] = {}
            deepest_first = sorted(members(active), key=lambda number: -len(self.tree.ancestors[number]))
            for number in deepest_first:
                for event, group in self.groups[number].items():
                    found.setdefault(event, []).append(group)
            self._offers[active] = found
        return self._offers[active]

    def row_reject(self, active: int) -> Transition | None:
        """The innermost `reject *` of these states, which answers every event that has no transition."""
        rejects = [self._row_rejects[number] for number in members(active) if number in self._row_rejects]
        return rejects[-1] if rejects else None

    def start(self) -> Plan:
        """The effect of entering the machine."""
        history = (0,) * len(self._histories)
        entered, actions = self._enter(ONLY_ROOT, history, staying=0)
        hop = Hop(left=(), entered=self.tree.names(entered & ~ONLY_ROOT))
        return Plan(entered, history, tuple(actions), fired=(), hops=(hop,))

    def plan(self, active: int, history: History, arcs: tuple[Arc, ...]) -> Plan:
        """The effect of taking those of these arcs that do not conflict."""
        key = active, history, arcs
        if key not in self._plans:
            self._plans[key] = self._microstep(active, history, self._without_conflicts(active, arcs))
        return self._plans[key]

    def is_done(self, number: int, active: int) -> bool:
        """Whether each region of this state is in a final state."""
        here = {in_state(name).name: True for name in self.tree.names(active)}
        return substitute(completed(self.tree, number), here) is True

    def _exits(self, arc: Arc, active: int) -> int:
        """The active states that the arc leaves."""
        return active & self.tree.below[arc.scope] if arc.targets else 0

    def _without_conflicts(self, active: int, arcs: tuple[Arc, ...]) -> list[Arc]:
        """Of two arcs that leave the same state, the inner one wins, or else the earlier."""
        kept: list[Arc] = []
        for arc in arcs:
            clashing = [other for other in kept if self._exits(arc, active) & self._exits(other, active)]
            if all(other.source in self.tree.ancestors[arc.source] for other in clashing):
                kept = [other for other in kept if other not in clashing]
                kept.append(arc)
        return kept

    def _microstep(self, active: int, history: History, arcs: list[Arc]) -> Plan:
        tree = self.tree

        # Leave states, inner ones first.
        left = 0
        for arc in arcs:
            left |= self._exits(arc, active)
        history = self._recorded(history, active, left)
        actions: list[Action] = []
        for number in reversed(list(members(left))):
            actions += tree.states[number].exit

        # Take the arcs.
        for arc in arcs:
            actions += arc.actions

        # Enter states, outer ones first.
        wanted = 0
        for arc in arcs:
            wanted |= self._down_to(arc.targets, arc.scope, history, actions)
        staying = active & ~left
        entered, entry_actions = self._enter(wanted, history, staying)

        hops = tuple(
            Hop(tree.names(self._exits(arc, active)), tree.names(entered & tree.below[arc.scope]))
            for arc in arcs
            if arc.targets
        )
        fired = tuple(name for arc in arcs for name in arc.ids)
        return Plan(staying | entered, self._tidied(history, entered), (*actions, *entry_actions), fired, hops)

    def _recorded(self, history: History, active: int, left: int) -> History:
        """The history after each state that is being left has noted where it was."""
        return tuple(
            self._to_remember(number, active) if holds(left, self.tree.parent(number)) else remembered
            for number, remembered in zip(self._histories, history, strict=True)
        )

    def _tidied(self, history: History, entered: int) -> History:
        """Forget what will be overwritten before it can be read, so that configurations that behave alike are equal."""
        tidied = list(history)
        for index, number in enumerate(self._histories):
            if holds(entered, self.tree.parent(number)) and number not in self._resumed_inside:
                tidied[index] = 0
        return tuple(tidied)

    def _to_remember(self, history_state: int, active: int) -> int:
        """A deep history keeps all that is active in its parent, and a shallow one only the top level."""
        tree = self.tree
        parent = tree.parent(history_state)
        if tree.states[history_state].kind == "deep history":
            return active & tree.below[parent]
        kept = 0
        candidates = list(tree.children[parent])
        while candidates:
            child = candidates.pop()
            if holds(active, child):
                kept |= 1 << child
                if tree.states[child].kind == "region":  # a region is no level of its own
                    candidates += tree.children[child]
        return kept

    def _down_to(self, targets: Iterable[int], scope: int, history: History, actions: list[Action]) -> int:
        """The targets and the states between them and `scope`.

        A history state stands for what it remembers, or else for its default, whose actions are added to `actions`.
        """
        tree = self.tree
        found = 0
        for target in targets:
            found |= mask_of(tree.ancestors[target]) & tree.below[scope]
            if not tree.states[target].is_history:
                found |= 1 << target
            elif remembered := history[self._histories.index(target)]:
                found |= remembered
            else:
                actions += tree.states[target].start
                found |= self._down_to(self._history_default(target), scope, history, actions)
        return found

    def _history_default(self, history_state: int) -> list[int]:
        """Where it leads while it remembers nothing: its own arrow, its parent's initial one, or the first child."""
        tree = self.tree
        parent = tree.parent(history_state)
        names = tree.states[history_state].initial or tree.states[parent].initial
        return [tree.number[name] for name in names if not tree[name].is_history] or tree.children[parent][:1]

    def _enter(self, wanted: int, history: History, staying: int) -> tuple[int, list[Action]]:
        """Enter the wanted states and their defaults, outer ones first. Gives all that is entered, and the actions."""
        tree = self.tree
        entered = 0
        actions: list[Action] = []
        while pending := wanted & ~entered:
            number = first_member(pending)
            entered |= 1 << number
            state = tree.states[number]
            children = tree.children[number]
            actions += state.entry
            if state.parallel:
                wanted |= mask_of(children)
            elif children and not wanted & tree.below[number]:
                # Nothing inside it is a target, so its initial arrow is taken.
                actions += state.start
                initial = [tree.number[name] for name in state.initial] or children[:1]
                wanted |= self._down_to(initial, number, history, actions)
            if state.final:
                actions += self._done_events(number, staying | entered)
        return entered, actions

    def _done_events(self, final_state: int, active: int) -> list[Action]:
        """The `done.state` events that entering a final state raises, of those that some transition waits for."""
        raised: list[Action] = []
        for outer in self.tree.ancestors[final_state]:
            if not self.is_done(outer, active):
                break
            event = DONE + self.tree.states[outer].name
            if event in self._events:
                raised.append(Raise(event))
        return raised
