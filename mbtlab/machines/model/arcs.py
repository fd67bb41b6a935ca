"""Transitions as they are written, compiled into arcs: the things that fire as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Expr, all_of, any_of, conditions, defined, none_of
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.search import reachable
from mbtlab.core.stepping import GuardRead
from mbtlab.machines.model.parts import Action, Transition, in_state
from mbtlab.machines.model.tree import Tree


@dataclass(eq=False)
class Arc:
    """What fires as one: a transition, or all the arrows out of a fork or through a join."""

    id: str
    """That of the transition that heads it."""
    ids: tuple[str, ...]
    source: int
    targets: tuple[int, ...]
    actions: tuple[Action, ...]
    rejects: bool
    scope: int
    """It leaves every active state below this one. SCXML calls this the transition's domain."""
    enabled: Expr
    """Its guard, with `else` and priorities worked in."""


class Group(NamedTuple):
    """The arcs of one state and event."""

    source: int
    arcs: list[Arc]
    defined: Expr
    """When none of their guards divides by zero."""
    guards: tuple[GuardRead, ...]


class _Route(NamedTuple):
    """The arrows that fire together with a transition, and the states at their ends."""

    arrows: list[Transition]
    sources: list[str]
    targets: Sequence[str]
    arrived: Expr = True
    """For a join, the condition that every branch has reached it."""


def compile_groups(
    tree: Tree, transitions: Sequence[Transition], priorities: Iterable[tuple[str, str]]
) -> list[dict[str | None, Group]]:
    """For each state's number, its group for each event. The key None holds the arcs that need no event."""
    _check_pseudostates(tree, transitions)
    competing: dict[tuple[int, str | None], list[tuple[Transition, Arc]]] = {}
    for transition in transitions:
        route = _route(tree, transition, transitions)
        if route:
            arc = _arc(tree, transition, route)
            competing.setdefault((arc.source, transition.event), []).append((transition, arc))
    beaten_by = _beaten_by(priorities)
    groups: list[dict[str | None, Group]] = [{} for _ in tree.states]
    for (source, event), rivals in competing.items():
        groups[source][event] = _group(source, rivals, beaten_by)
    return groups


def plain_group(tree: Tree, cell: Sequence[Transition], priorities: Iterable[tuple[str, str]]) -> Group:
    """The group of one state and event, whose transitions touch no fork or join."""
    rivals = [(t, _arc(tree, t, _Route([t], [t.source], t.targets))) for t in cell]
    return _group(tree.number[cell[0].source], rivals, _beaten_by(priorities))


def _beaten_by(priorities: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    winners: dict[str, list[str]] = {}
    for winner, loser in priorities:
        winners.setdefault(loser, []).append(winner)
    return winners


def _group(source: int, rivals: list[tuple[Transition, Arc]], beaten_by: dict[str, list[str]]) -> Group:
    _work_in_else_and_priorities(rivals, beaten_by)
    safe = all_of(defined(t.guard) for t, _ in rivals)
    guards = tuple(GuardRead(t.id, t.guard, conditions(t.guard)) for t, _ in rivals if conditions(t.guard))
    return Group(source, [arc for _, arc in rivals], safe, guards)


def completed(tree: Tree, number: int) -> Expr:
    """The condition that each region of the state is in a final state."""
    children = tree.children[number]
    if tree.states[number].parallel:
        return all_of(completed(tree, region) for region in children)
    ways: list[Expr] = []
    for child in children:
        if tree.states[child].final:
            ways.append(in_state(tree.states[child].name))
        elif tree.states[child].kind == "region":
            ways.append(completed(tree, child))
    return any_of(ways)


def _work_in_else_and_priorities(rivals: list[tuple[Transition, Arc]], beaten_by: dict[str, list[str]]) -> None:
    """Narrow each arc's `enabled`, so that whoever picks among these arcs need not know of `else` or `priority`."""
    no_guard_holds = none_of(arc.enabled for t, arc in rivals if not t.otherwise)
    on_its_own = {t.id: all_of([arc.enabled, no_guard_holds if t.otherwise else True]) for t, arc in rivals}
    for t, arc in rivals:
        arc.enabled = on_its_own[t.id]
        if t.id in beaten_by:
            winners = reachable(beaten_by[t.id], lambda name: beaten_by.get(name, ()))
            arc.enabled = all_of([arc.enabled, none_of(on_its_own.get(name, False) for name in winners)])


def _route(tree: Tree, transition: Transition, transitions: Sequence[Transition]) -> _Route | None:
    """The route that this transition heads. None if it is only a part of another's, or fires by itself never."""
    source = transition.source
    if transition.fills_row:
        return None
    into_join = bool(transition.targets) and tree[transition.target].kind == "join"
    if into_join and transition.id not in tree.waits:
        return None  # it has no event, so it fires with the arrow out of the join
    targets = [tree.waits[transition.id].name] if into_join else transition.targets

    if tree[source].kind == "fork":
        branches = [other for other in transitions if other.source == source]
        if transition is not branches[0]:
            return None
        return _Route(branches, [source], [target for branch in branches for target in branch.targets])

    if tree[source].kind == "join":
        arrivals = [other for other in transitions if source in other.targets]
        if not arrivals:
            return None
        sources = [tree.waits[one.id].name if one.id in tree.waits else one.source for one in arrivals]
        eventless = [one for one in arrivals if one.id not in tree.waits]
        return _Route([*eventless, transition], sources, targets, _all_arrived(tree, sources))

    return _Route([transition], [source], targets)


def _all_arrived(tree: Tree, sources: list[str]) -> Expr:
    """The condition that each region is in one of these states. Those of one region are alternatives."""
    regions = [[other for other in sources if not tree.orthogonal(source, other)] for source in sources]
    return all_of(any_of(map(in_state, region)) for region in regions)


def _arc(tree: Tree, head: Transition, route: _Route) -> Arc:
    arrows = route.arrows
    first, *other_sources = route.sources
    lineage = tree.lineage(first)
    # The scope is the innermost state, other than a parallel one, that strictly holds both ends. A local transition
    # does not leave its source, so the source itself may be the scope.
    candidates = lineage if head.local else lineage[1:]
    around_ends = [set(tree.lineage(end)[1:]) for end in (*other_sources, *route.targets)]
    scope = next(name for name in candidates if not tree[name].parallel and all(name in end for end in around_ends))
    # A join has several sources, and its arc belongs to the innermost state that holds them all.
    owner = next(name for name in lineage if all(name in tree.lineage(other) for other in other_sources))
    finished = [completed(tree, tree.number[arrow.source]) for arrow in arrows if arrow.on_completion]
    return Arc(
        id=head.id,
        ids=tuple(arrow.id for arrow in arrows),
        source=tree.number[owner],
        targets=tuple(tree.number[name] for name in route.targets),
        actions=tuple(action for arrow in arrows for action in arrow.actions),
        rejects=head.rejects,
        scope=tree.number[scope],
        enabled=all_of([route.arrived, *finished, *(arrow.guard for arrow in arrows)]),
    )


def _check_pseudostates(tree: Tree, transitions: Sequence[Transition]) -> None:
    """Refuse initial arrows, history states, choices and forks that have no meaning."""
    for state in tree.states:
        home = state.parent if state.is_history else state.name
        for name in state.initial:
            if home not in tree.lineage(name)[1:]:
                message = gettext("The initial state `{state}` does not lie inside `{home}`.", state=name, home=home)
                raise MbtError(message, state.line)
        if state.is_history and tree.is_leaf(home):
            raise MbtError(gettext("`{state}` has no states inside it, so it has no history.", state=home), state.line)
    for t in transitions:
        kind = tree[t.source].kind
        if kind == "choice" and t.event:
            message = gettext(
                "An arrow out of the choice `{state}` takes no event. "
                "Write a guard in brackets, as in `[{event}]`, on a choice.",
                state=t.source,
                event=t.event,
            )
            raise MbtError(message, t.line)
        if kind == "fork" and t.event:
            message = gettext(
                "An arrow out of the fork `{state}` takes no event. "
                "Write a guard in brackets, as in `[{event}]`, on a choice.",
                state=t.source,
                event=t.event,
            )
            raise MbtError(message, t.line)
        if kind == "fork" and (t.guard is not True or t.otherwise):
            message = gettext("Every arrow out of the fork `{state}` is taken, so it has no guard.", state=t.source)
            raise MbtError(message, t.line)
