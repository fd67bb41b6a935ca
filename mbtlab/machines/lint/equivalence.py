"""States that no sequence of events tells apart, found by splitting configurations into classes."""

from collections import Counter
from collections.abc import Callable, Hashable

from mbtlab.core.logic.expr import Expr, any_of, variables
from mbtlab.core.logic.solver import can_differ
from mbtlab.core.stepping import REFUSALS, Move
from mbtlab.machines.lint.dead_ends import is_final, ways_out
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Assign


def equivalent_states(survey: Survey) -> list[list[str]]:
    machine, graph = survey.machine, survey.graph
    if not survey.exhaustive or machine.unread:
        return []
    ends = {name for name in survey.reached if is_final(machine, name) or not ways_out(machine, name)}
    homes: dict[str, list[int]] = {}
    numbers: dict[Hashable, int] = {}
    classes = []
    for n in range(len(graph)):
        active = graph.view(n).active
        classes.append(numbers.setdefault(frozenset(ends.intersection(active)), len(numbers)))
        for name in active:
            if name not in ends and name in machine.state:
                homes.setdefault(name, []).append(n)

    def alike() -> list[list[str]]:
        groups: dict[Hashable, list[str]] = {}
        for name, members in homes.items():
            groups.setdefault((machine.state[name].parent, frozenset(classes[n] for n in members)), []).append(name)
        return [group for group in groups.values() if len(group) > 1]

    for spelling in (lambda condition: True, _Conditions(survey).canonical):  # most differ without asking the solver
        if alike():
            _split(survey, classes, spelling)
    return alike()


def _split(survey: Survey, classes: list[int], spelling: Callable[[Expr], Expr]) -> None:
    """Split classes until all members of each can do the same things, and so get into the same classes."""
    graph = survey.graph
    labels = {id(move): _label(survey, move) for move, _ in survey.moves}
    sources: list[list[int]] = [[] for _ in classes]
    for n in range(len(graph)):
        for edge in graph.edges(n):
            if labels[id(graph.moves[edge])]:
                sources[graph.targets[edge]].append(n)

    def signature(n: int) -> Hashable:
        offers: dict[Hashable, list[Expr]] = {}
        for edge in graph.edges(n):
            if label := labels[id(graph.moves[edge])]:
                offers.setdefault((label, classes[graph.targets[edge]]), []).append(graph.moves[edge].when)
        return frozenset((key, spelling(any_of(whens))) for key, whens in offers.items())

    sizes, doubtful = Counter(classes), set(range(len(graph)))
    while doubtful:
        parts: dict[int, dict[Hashable, list[int]]] = {}
        for n in sorted(doubtful):
            parts.setdefault(classes[n], {}).setdefault(signature(n), []).append(n)
        doubtful = set()
        for number, found in parts.items():
            leaving = sorted(found.values(), key=len)
            if sum(map(len, leaving)) == sizes[number]:
                leaving.pop()  # the largest part keeps the number, so that few have to be looked at again
            for members in leaving:
                sizes[number] -= len(members)
                sizes[fresh := len(sizes)] = len(members)
                for n in members:
                    classes[n] = fresh
                    doubtful.update(sources[n])


def _label(survey: Survey, move: Move) -> Hashable:
    """What the user gets from a move. A silent refusal is the same as a blank cell."""
    if move.fault in REFUSALS and not move.outputs:
        return None
    machine = survey.machine
    actions = [action for name in move.fired for action in machine.transition[name].actions]
    for left, entered in move.hops:
        actions += [a for name in left for a in machine.tree[name].exit]
        actions += [a for name in entered for a in machine.tree[name].entry]
    return move.event, move.fault, move.outputs, tuple(a for a in actions if isinstance(a, Assign))


class _Conditions:
    """Gives conditions that mean the same one spelling."""

    def __init__(self, survey: Survey) -> None:
        self._budget = survey.budget
        self._spelling: dict[Expr, Expr] = {True: True}
        self._distinct: dict[Hashable, list[Expr]] = {}

    def canonical(self, condition: Expr) -> Expr:
        if condition not in self._spelling:
            known = self._distinct.setdefault(frozenset(variables(condition)), [])
            same = (
                other for other in (True, *known[-20:]) if can_differ(condition, other, self._budget).possible is False
            )
            self._spelling[condition] = next(same, condition)
            if self._spelling[condition] is condition:
                known.append(condition)
        return self._spelling[condition]
