"""A machine's control flow, without its data: which arrows compete, and what taking some of them does.

The rules are those of the SCXML algorithm (W3C, appendix D).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, all_of, any_of, conditions, defined, none_of, substitute, variables
from mbtlab.machines.model.parts import DONE, Action, Raise, Transition, in_state
from mbtlab.machines.model.tree import Tree, members

_MOST_KEPT = 1_000_000
"""Offers are remembered for so many active states in all."""

History = tuple[int, ...]
"""What each history state remembers."""


@dataclass(eq=False)
class Arc:
    """What fires as one: a transition, or all the arrows out of a fork or through a join."""

    id: str
    ids: tuple[str, ...]
    source: int
    targets: tuple[int, ...]
    actions: tuple[Action, ...]
    rejects: bool
    scope: int
    """It leaves every active state below this one."""
    enabled: Expr
    """Its guard, with `else` and priorities worked in."""


class Group(NamedTuple):
    """The arcs of one state and event."""

    source: int
    arcs: list[Arc]
    defined: Expr
    """When none of their guards divides by zero."""
    guards: tuple[tuple[str, Expr, tuple[Expr, ...]], ...]


class Plan(NamedTuple):
    """The effect of taking some arcs together."""

    active: int
    history: History
    actions: tuple[Action, ...]
    fired: tuple[str, ...]
    hops: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]


class Chart:
    def __init__(self, tree: Tree, transitions: Sequence[Transition], priorities: Iterable[tuple[str, str]]) -> None:
        self.tree = tree
        self._transitions = transitions
        self._histories = [number for number, state in enumerate(tree.states) if state.is_history]
        self._heard = {t.event for t in transitions}
        self._plans: dict[tuple[int, History, tuple[Arc, ...]], Plan] = {}
        self._offers: dict[int, dict[str | None, list[Group]]] = {}
        self.transient = tree.mask(s.name for s in tree.states if s.kind in ("choice", "fork"))
        self.row_rejects = {tree.number[t.source]: t for t in transitions if t.fills_row}
        self.groups: list[dict[str | None, Group]] = [{} for _ in tree.states]
        self._check()
        self._compile(priorities)
        self.restless = self.transient | sum(1 << n for n, groups in enumerate(self.groups) if None in groups)
        """The states that may be left without an event."""
        read = {v for groups in self.groups for g in groups.values() for a in g.arcs for v in variables(a.enabled)}
        self.watched = [(in_state(s.name).name, n) for n, s in enumerate(tree.states) if in_state(s.name) in read]
        """The states whose being active some guard reads."""
        self._resumed_inside = {
            target
            for groups in self.groups
            for group in groups.values()
            for arc in group.arcs
            for target in arc.targets
            if tree.states[target].is_history and tree.ancestors[target][0] in (arc.scope, *tree.ancestors[arc.scope])
        }

    def offers(self, active: int) -> dict[str | None, list[Group]]:
        """For each event, the groups of the active states, inner ones first."""
        if active not in self._offers:
            if len(self._offers) * active.bit_count() > _MOST_KEPT:
                self._offers.clear()
            found: dict[str | None, list[Group]] = {}
            for number in sorted(members(active), key=lambda n: (-len(self.tree.ancestors[n]), n)):
                for event, group in self.groups[number].items():
                    found.setdefault(event, []).append(group)
            self._offers[active] = found
        return self._offers[active]

    def start(self) -> Plan:
        history = (0,) * len(self._histories)
        entered, actions = self._enter(1, history, 0)
        return Plan(entered, history, tuple(actions), (), (((), self.tree.names(entered & ~1)),))

    def plan(self, active: int, history: History, arcs: tuple[Arc, ...]) -> Plan:
        key = active, history, arcs
        if key not in self._plans:
            self._plans[key] = self._plan(active, history, self._without_conflicts(active, arcs))
        return self._plans[key]

    def is_done(self, number: int, active: int) -> bool:
        here = {in_state(name).name: True for name in self.tree.names(active)}
        return substitute(self._completed(number), here) is True

    def _exits(self, arc: Arc, active: int) -> int:
        return active & self.tree.below[arc.scope] if arc.targets else 0

    def _without_conflicts(self, active: int, arcs: tuple[Arc, ...]) -> list[Arc]:
        """Of two arcs that leave the same state, the inner one wins, or else the earlier."""
        kept: list[Arc] = []
        for arc in arcs:
            clashing = [other for other in kept if self._exits(arc, active) & self._exits(other, active)]
            if all(other.source in self.tree.ancestors[arc.source] for other in clashing):
                kept = [*(other for other in kept if other not in clashing), arc]
        return kept

    def _plan(self, active: int, history: History, arcs: list[Arc]) -> Plan:
        tree = self.tree
        left = sum(self._exits(arc, active) for arc in arcs)
        history = tuple(
            self._memory(number, active) if left >> tree.ancestors[number][0] & 1 else old
            for number, old in zip(self._histories, history, strict=True)
        )
        actions = [action for number in reversed(list(members(left))) for action in tree.states[number].exit]
        actions += [action for arc in arcs for action in arc.actions]
        wanted = 0
        for arc in arcs:
            wanted |= self._paths(arc.targets, arc.scope, history, actions)
        entered, on_entry = self._enter(wanted, history, active & ~left)
        history = tuple(  # what is about to be overwritten is forgotten, so that equal configurations meet
            0 if entered >> tree.ancestors[number][0] & 1 and number not in self._resumed_inside else old
            for number, old in zip(self._histories, history, strict=True)
        )
        hops = tuple(
            (tree.names(self._exits(arc, active)), tree.names(entered & tree.below[arc.scope]))
            for arc in arcs
            if arc.targets
        )
        fired = tuple(name for arc in arcs for name in arc.ids)
        return Plan(active & ~left | entered, history, (*actions, *on_entry), fired, hops)

    def _memory(self, number: int, active: int) -> int:
        tree, parent = self.tree, self.tree.ancestors[number][0]
        if tree.states[number].kind == "deep history":
            return active & tree.below[parent]
        todo, kept = list(tree.children[parent]), 0
        while todo:
            if active >> (child := todo.pop()) & 1:
                kept |= 1 << child
                todo += tree.children[child] if tree.states[child].kind == "region" else []
        return kept

    def _paths(self, targets: Iterable[int], scope: int, history: History, actions: list[Action]) -> int:
        """The targets and the states between them and `scope`, with each history state resolved."""
        tree, found = self.tree, 0
        for target in targets:
            found |= sum(1 << number for number in tree.ancestors[target]) & tree.below[scope]
            state = tree.states[target]
            if not state.is_history:
                found |= 1 << target
            elif remembered := history[self._histories.index(target)]:
                found |= remembered
            else:
                actions += state.start
                parent = tree.ancestors[target][0]
                default = [tree.number[name] for name in state.initial or tree.states[parent].initial]
                default = [number for number in default if not tree.states[number].is_history]
                found |= self._paths(default or tree.children[parent][:1], scope, history, actions)
        return found

    def _enter(self, wanted: int, history: History, staying: int) -> tuple[int, list[Action]]:
        """Enter the wanted states and their defaults, outer ones first."""
        tree, entered = self.tree, 0
        actions: list[Action] = []
        while pending := wanted & ~entered:
            number = next(members(pending))
            entered |= 1 << number
            state, children = tree.states[number], tree.children[number]
            actions += state.entry
            if state.parallel:
                wanted |= sum(1 << child for child in children)
            elif children and not wanted & tree.below[number]:
                actions += state.start
                default = [tree.number[name] for name in state.initial] or children[:1]
                wanted |= self._paths(default, number, history, actions)
            if state.final:
                for outer in tree.ancestors[number]:
                    event = DONE + tree.states[outer].name
                    if not self.is_done(outer, staying | entered):
                        break
                    if event in self._heard:
                        actions.append(Raise(event))
        return entered, actions

    def _check(self) -> None:
        tree = self.tree
        for state in tree.states:
            home = state.parent if state.is_history else state.name
            for name in state.initial:
                if home not in tree.lineage(name)[1:]:
                    raise MbtError(f"The initial state `{name}` does not lie inside `{home}`.", state.line)
            if state.is_history and tree.is_leaf(home):
                raise MbtError(f"`{home}` has no states inside it, so it has no history.", state.line)
        for t in self._transitions:
            kind = tree[t.source].kind
            if kind in ("choice", "fork") and t.event:
                raise MbtError(
                    f"An arrow out of the {kind} `{t.source}` takes no event. Write a guard in brackets, "
                    f"as in `[{t.event}]`, on a choice.",
                    t.line,
                )
            if kind == "fork" and (t.guard is not True or t.otherwise):
                raise MbtError(f"Every arrow out of the fork `{t.source}` is taken, so it has no guard.", t.line)

    def _compile(self, priorities: Iterable[tuple[str, str]]) -> None:
        bundles: dict[tuple[int, str | None], list[tuple[Transition, Arc]]] = {}
        for t in self._transitions:
            if arc := self._arc(t):
                bundles.setdefault((arc.source, t.event), []).append((t, arc))
        above: dict[str, list[str]] = {}
        for winner, loser in priorities:
            above.setdefault(loser, []).append(winner)
        for (source, event), bundle in bundles.items():
            others = none_of(arc.enabled for t, arc in bundle if not t.otherwise)
            own = {t.id: all_of([arc.enabled, others if t.otherwise else True]) for t, arc in bundle}
            for t, arc in bundle:
                winners = list(above.get(t.id, ()))
                for winner in winners:
                    winners += [name for name in above.get(winner, ()) if name not in winners]
                arc.enabled = all_of([own[t.id], none_of(own.get(name, False) for name in winners)])
            guards = tuple((t.id, t.guard, conditions(t.guard)) for t, _ in bundle if conditions(t.guard))
            safe = all_of(defined(t.guard) for t, _ in bundle)
            self.groups[source][event] = Group(source, [arc for _, arc in bundle], safe, guards)

    def _arc(self, t: Transition) -> Arc | None:
        """The arc that this transition heads, if it heads one."""
        tree = self.tree
        kind = tree[t.source].kind
        into_join = bool(t.targets) and tree[t.target].kind == "join"
        if t.fills_row or (into_join and t.id not in tree.waits):
            return None
        parts, sources, targets, waiting = [t], [t.source], list(t.targets), []
        if into_join:
            targets = [tree.waits[t.id].name]
        if kind == "fork":
            parts = [other for other in self._transitions if other.source == t.source]
            targets = [name for part in parts for name in part.targets]
            if t is not parts[0]:
                return None
        elif kind == "join":
            arrivals = [other for other in self._transitions if t.source in other.targets]
            if not arrivals:
                return None
            sources = [tree.waits[a.id].name if a.id in tree.waits else a.source for a in arrivals]
            parts = [*(a for a in arrivals if a.id not in tree.waits), t]
            waiting = [  # arrows from one region are alternatives
                any_of(in_state(other) for other in sources if not tree.orthogonal(name, other)) for name in sources
            ]
        waiting += [self._completed(tree.number[part.source]) for part in parts if part.on_completion]
        around = tree.lineage(sources[0])[0 if t.local else 1 :]
        ends = [set(tree.lineage(name)[1:]) for name in (*sources[1:], *targets)]
        scope = next(name for name in around if not tree[name].parallel and all(name in end for end in ends))
        owner = next(n for n in tree.lineage(sources[0]) if all(n in tree.lineage(other) for other in sources))
        return Arc(
            t.id,
            tuple(part.id for part in parts),
            tree.number[owner],
            tuple(tree.number[name] for name in targets),
            tuple(action for part in parts for action in part.actions),
            t.rejects,
            tree.number[scope],
            all_of([*waiting, *(part.guard for part in parts)]),
        )

    def _completed(self, number: int) -> Expr:
        """The condition that each region of the state is in a final state."""
        states, children = self.tree.states, self.tree.children[number]
        if states[number].parallel:
            return all_of(map(self._completed, children))
        return any_of(
            in_state(states[child].name) if states[child].final else self._completed(child)
            for child in children
            if states[child].final or states[child].kind == "region"
        )
