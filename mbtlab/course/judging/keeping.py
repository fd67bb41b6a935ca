"""The requirement `keeps`: the learner's machine simulates a reference machine, for all values of the inputs.

The two are searched side by side, breadth first. In each pair of configurations, the learner's machine must answer
each transition of the reference with one that leads to the same role.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mbtlab.core.logic.expr import all_of, none_of
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.stepping import Move
from mbtlab.course.judging.candidate import Breach, Candidate, Path, may_hold
from mbtlab.course.judging.reading import authored
from mbtlab.course.judging.real_runs import ALONE, Suspicions
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Machine

BEHAVIOUR = 0.5
"""The share of the points that breaking one rule costs. Breaking several costs twice that in all."""
ANYWHERE = "Anywhere"
_MOST_REMARKS = 3


def keeps(candidate: Candidate) -> Iterator[Remark]:
    """`keeps`: a machine whose transitions the learner's must follow, and whose `reject`s it must refuse.

    Its states are roles, or `Anywhere`. Events under `optional` may be left out. `says` words each transition.
    With `exact`, no other event may make a difference.
    """
    part = candidate.part
    if "keeps" not in part.spec:
        return
    machine = authored(part, part.spec["keeps"])
    reference = part.once("reference", lambda: explore(machine))
    broken: dict[str, Breach] = {}
    for wanted, breach in _Simulation(candidate, reference).departures():
        broken.setdefault(_rule(machine, wanted, part.spec.get("says") or {}), breach)
    shortest = sorted(broken, key=lambda rule: len(broken[rule].steps))[:_MOST_REMARKS]
    for rule in shortest:
        lost = BEHAVIOUR if len(broken) == 1 else 2 * BEHAVIOUR / len(shortest)
        yield candidate.remark(rule, broken[rule], lost)


def _rule(machine: Machine, move: Move, says: dict[str, str]) -> str:
    """What a move of the reference asks, in the author's words if `says` has them."""
    if not move.event and not move.fired:
        return gettext("The model must start in {state}.", state=move.entered[-1])
    if not move.fired:
        return gettext("No requirement lets `{event}` change the state here.", event=move.event)
    transition = machine.transition[move.fired[0]]
    if transition.id in says:
        return str(says[transition.id])
    places = {"event": transition.event, "state": transition.source}
    if transition.rejects:
        return gettext("`{event}` in {state} is refused.", **places)
    if transition.target == ANYWHERE:
        return gettext("`{event}` in {state} is accepted.", **places)
    return gettext("`{event}` in {state} leads to {target}.", target=transition.target, **places)


class _Pair(NamedTuple):
    """A configuration of each machine, and a run that takes the learner's there."""

    reference: int
    own: int
    path: Path

    @property
    def place(self) -> tuple[int, int]:
        return self.reference, self.own


class _Simulation:
    def __init__(self, candidate: Candidate, reference: Graph) -> None:
        self.candidate = candidate
        self.graph = candidate.graph
        self.reference = reference
        self.queue: list[_Pair] = []
        self.seen: set[tuple[int, int]] = set()
        self.suspicions: Suspicions[Move] = Suspicions(candidate)

    def departures(self) -> list[tuple[Move, Breach]]:
        """Each move of the reference that the learner's machine fails to follow, with a run that shows it."""
        self._start()
        for pair in self.queue:  # which grows as pairs are found
            for edge in self.reference.edges(pair.reference):
                wanted = self.reference.moves[edge]
                if wanted.fired:  # the reference asks nothing of its blank cells
                    self._follow(pair, wanted, self.reference.targets[edge])
            if self.candidate.part.spec.get("exact"):
                self._try_other_events(pair)
        return self.suspicions.confirmed()

    def _start(self) -> None:
        """Queue the pairs from which the search begins."""
        for move, own in self.graph.starts:
            if self._fits(0, own, move):
                self._visit(0, own, ())
                self.suspicions.note(None, move, True, (0, own))
            else:
                outcome = gettext("the model is in {state}", state=self.candidate.miscast(own, self._role(0)))
                start, _ = self.reference.starts[0]
                self.suspicions.suspect(start, Breach((), outcome), (ALONE, own))

        # With no variables in the reference, a role asks the same however the learner's model got there.
        if not self.reference.view(0).values:
            for reference in range(len(self.reference)):
                for own in range(len(self.graph)):
                    if self.candidate.is_named(own, self._role(reference)):
                        self._visit(reference, own, self.candidate.path(own))
                        self.suspicions.note((ALONE, own), None, True, (reference, own))

    def _follow(self, pair: _Pair, wanted: Move, goal: int) -> None:
        """Try the learner's answers to one move of the reference, which leads to its configuration `goal`."""
        candidate, graph = self.candidate, self.graph
        condition = candidate.in_own_terms(wanted.when)
        valid = [edge for edge in candidate.edges(pair.own, wanted.event) if not graph.moves[edge].fault]
        for edge in valid:
            move, target = graph.moves[edge], graph.targets[edge]
            if not may_hold(condition, move.when):
                continue
            path = (*pair.path, candidate.step(pair.own, move, condition))
            # Where the reference refuses, a move that changes nothing will do.
            is_right = target == pair.own if wanted.fault else self._fits(goal, target, move)
            if is_right:
                self._visit(goal, target, path)
                self.suspicions.note(pair.place, move, condition, (goal, target))
            else:
                outcome = gettext("the model goes to {state}", state=candidate.miscast(target, self._role(goal)))
                self.suspicions.suspect(wanted, Breach(path, outcome), pair.place, move, condition)

        if wanted.fault or wanted.event in (candidate.part.spec.get("optional") or ()):
            return
        # Are there inputs with which the reference moves, and the learner's machine does not?
        assumed = graph.stepper.assumed(graph.configurations[pair.own])
        refusal = all_of([condition, assumed, none_of(graph.moves[edge].when for edge in valid)])
        if may_hold(refusal):
            last = candidate.step(pair.own, Move(candidate.own_event(wanted.event)), refusal)._replace(via=None)
            outcome = gettext("the model refuses the last event in {state}", state=candidate.where(pair.own))
            self.suspicions.suspect_refusal(wanted, Breach((*pair.path, last), outcome), pair.place, refusal)

    def _try_other_events(self, pair: _Pair) -> None:
        """An event of which the reference says nothing here must leave the learner's machine in its role."""
        candidate = self.candidate
        moves = [self.reference.moves[edge] for edge in self.reference.edges(pair.reference)]
        mentioned = {candidate.key(move.event) for move in moves if move.fired}
        for move, target in self.graph.successors(pair.own):
            if candidate.key(move.event) in mentioned:
                continue
            path = (*pair.path, candidate.step(pair.own, move, True))
            if (pair.reference, target) in self.seen or self._fits(pair.reference, target, move):
                self._visit(pair.reference, target, path)
                self.suspicions.note(pair.place, move, True, (pair.reference, target))
            else:
                outcome = gettext("the model goes to {state}", state=candidate.where(target))
                self.suspicions.suspect(Move(move.event), Breach(path, outcome), pair.place, move)

    def _visit(self, reference: int, own: int, path: Path) -> None:
        if (reference, own) not in self.seen:
            self.seen.add((reference, own))
            self.queue.append(_Pair(reference, own, path))

    def _role(self, reference: int) -> str:
        return self.reference.view(reference).active[0]

    def _fits(self, reference: int, own: int, move: Move) -> bool:
        """Whether the learner's configuration, reached by `move`, can stand for that of the reference."""
        role = self._role(reference)
        return role == ANYWHERE or self.candidate.takes(own, role, move)
