"""States that no sequence of events tells apart: bisimulation, found by partition refinement.

All configurations begin in one class, but for their end states. A class is split while its members differ in what they
offer or in the classes that they lead to. Two states are alike if their configurations end up in the same classes.
"""

from collections import Counter
from collections.abc import Callable, Hashable

from mbtlab.core.budget import Budget
from mbtlab.core.logic.expr import Expr, Var, any_of, variables
from mbtlab.core.logic.solver import can_differ
from mbtlab.core.stepping import REFUSALS, Move
from mbtlab.machines.lint.dead_ends import is_final, ways_out
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Assign, Machine, Return

_MOST_COMPARED = 20
"""A new condition is compared with so many earlier ones. Missing a match only keeps two states apart."""


def equivalent_states(survey: Survey) -> list[list[str]]:
    """The groups of sibling states in which the user can do the same things, now and later."""
    if not survey.exhaustive or survey.machine.unread:
        return []
    partition = _Partition(survey)
    # Most states differ whatever their guards mean, so the solver is asked only if some are left after that.
    if partition.alike_states():
        partition.refine(spelling=lambda condition: True)
    if partition.alike_states():
        partition.refine(spelling=_Spellings(survey.budget).canonical)
    return partition.alike_states()


class _Partition:
    def __init__(self, survey: Survey) -> None:
        self._machine = machine = survey.machine
        self._graph = graph = survey.graph
        self._survey = survey
        self._class_of: list[int] = []
        self._configurations_in: dict[str, list[int]] = {}
        """For each state that is no end, the configurations in which it is active."""
        # End states offer nothing, yet they are different outcomes, so they begin in different classes.
        ends = {name for name in survey.reached if is_final(machine, name) or not ways_out(machine, name)}
        class_by_ends: dict[frozenset[str], int] = {}
        reached = set(survey.order)
        for n in range(len(graph)):
            active = graph.view(n).active
            self._class_of.append(class_by_ends.setdefault(frozenset(ends.intersection(active)), len(class_by_ends)))
            for name in active:
                if n in reached and name not in ends and name in machine.state:
                    self._configurations_in.setdefault(name, []).append(n)

    def alike_states(self) -> list[list[str]]:
        """The groups of states that have one parent, and that the classes do not tell apart so far."""
        groups: dict[Hashable, list[str]] = {}
        for name, configurations in self._configurations_in.items():
            classes = frozenset(self._class_of[n] for n in configurations)
            groups.setdefault((self._machine.state[name].parent, classes), []).append(name)
        return [group for group in groups.values() if len(group) > 1]

    def refine(self, spelling: Callable[[Expr], Expr]) -> None:
        """Split classes until none needs it. Conditions count as the same when `spelling` makes them equal."""
        graph, class_of = self._graph, self._class_of
        effects = {id(move): _effect(self._machine, move) for move, _ in self._survey.moves}
        predecessors: list[list[int]] = [[] for _ in class_of]
        for n in range(len(graph)):
            for edge in graph.edges(n):
                if effects.get(id(graph.moves[edge])):
                    predecessors[graph.targets[edge]].append(n)

        def signature(n: int) -> Hashable:
            """For each effect and each class that it can lead to, the condition under which it does."""
            offers: dict[Hashable, list[Expr]] = {}
            for edge in graph.edges(n):
                move = graph.moves[edge]
                if effect := effects.get(id(move)):
                    offers.setdefault((effect, class_of[graph.targets[edge]]), []).append(move.when)
            return frozenset((offer, spelling(any_of(whens))) for offer, whens in offers.items())

        size = Counter(class_of)
        to_check = set(range(len(graph)))
        while to_check:
            by_signature: dict[int, dict[Hashable, list[int]]] = {}
            for n in sorted(to_check):
                by_signature.setdefault(class_of[n], {}).setdefault(signature(n), []).append(n)
            to_check = set()
            for old_class, parts in by_signature.items():
                leaving = sorted(parts.values(), key=len)
                if sum(map(len, leaving)) == size[old_class]:
                    leaving.pop()  # the largest part keeps the class, so that few have to be checked again
                for part in leaving:
                    new_class = len(size)
                    size[new_class] = len(part)
                    size[old_class] -= len(part)
                    for n in part:
                        class_of[n] = new_class
                        to_check.update(predecessors[n])


def _effect(machine: Machine, move: Move) -> Hashable:
    """What the user gets from a move. None for a silent refusal, which is the same as a blank cell."""
    if move.fault in REFUSALS and not move.outputs:
        return None
    actions = [action for name in move.fired for action in machine.transition[name].actions]
    for hop in move.hops:
        actions += [action for name in hop.left for action in machine.tree[name].exit]
        actions += [action for name in hop.entered for action in machine.tree[name].entry]
    assignments = tuple(action for action in actions if isinstance(action, Assign | Return))
    return move.event, move.fault, move.outputs, assignments


class _Spellings:
    """Gives conditions that mean the same one spelling: the first that was seen."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._spelling: dict[Expr, Expr] = {True: True}
        self._distinct: dict[frozenset[Var], list[Expr]] = {}
        """The conditions that differ in meaning, by the variables that they read."""

    def canonical(self, condition: Expr) -> Expr:
        if condition not in self._spelling:
            self._spelling[condition] = self._first_with_the_meaning_of(condition)
        return self._spelling[condition]

    def _first_with_the_meaning_of(self, condition: Expr) -> Expr:
        earlier = self._distinct.setdefault(frozenset(variables(condition)), [])
        for other in (True, *earlier[-_MOST_COMPARED:]):
            if can_differ(condition, other, self._budget).possible is False:
                return other
        earlier.append(condition)
        return condition
