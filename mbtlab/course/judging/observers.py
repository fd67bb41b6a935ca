"""Requirements that are machines themselves, run beside the learner's for all values of the inputs."""

from collections.abc import Hashable, Iterator
from typing import Any

from mbtlab.core.logic.expr import Expr, all_of, none_of
from mbtlab.core.logic.solver import solve
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Step
from mbtlab.course.judging.candidate import BUDGET, Candidate
from mbtlab.course.judging.reading import authored
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Machine
from mbtlab.machines.model.interpreter import Interpreter

BEHAVIOUR, SAFETY = 0.5, 0.4
"""The share of the points that breaking each costs."""
WRONG, ANYWHERE, STEP_ENDS = "Wrong", "Anywhere", "step ends"
_MOST_REMARKS = 3

Path = tuple[Step, ...]


def keeps(candidate: Candidate) -> Iterator[Remark]:
    """`keeps`: a machine whose transitions the learner's must follow, and whose `reject`s it must refuse.

    Its states are roles, or `Anywhere`. Events under `optional` may be left out. `says` words each transition.
    With `exact`, no other event may make a difference.
    """
    part = candidate.part
    if "keeps" not in part.spec:
        return
    machine = authored(part, part.spec["keeps"])
    if "reference" not in part.cache:
        part.cache["reference"] = explore(machine)
    reference: Graph = part.cache["reference"]
    broken: dict[str, tuple[Path, str]] = {}
    for move, path, outcome in _departures(candidate, reference):
        broken.setdefault(_rule(part.spec, machine, move), (path, outcome))
    shortest = sorted(broken.items(), key=lambda item: len(item[1][0]))[:_MOST_REMARKS]
    for rule, (path, outcome) in shortest:
        yield candidate.remark(rule, path, outcome, BEHAVIOUR if len(broken) == 1 else 2 * BEHAVIOUR / len(shortest))


def _departures(candidate: Candidate, reference: Graph) -> Iterator[tuple[Move, Path, str]]:
    graph, optional = candidate.graph, candidate.part.spec.get("optional") or ()
    todo: list[tuple[int, int, Path]] = []
    for move, n in graph.starts:
        if _fits(candidate, reference, 0, n, move):
            todo.append((0, n, ()))
        else:
            yield reference.starts[0][0], (), f"the model is in {candidate.miscast(n, _role(reference, 0))}"
    seen = {(r, n) for r, n, _ in todo}
    if not reference.view(0).values:  # with no memory, a role asks the same however the learner's model got there
        for r in range(len(reference)):
            named = [n for n in range(len(graph)) if candidate.is_named(n, _role(reference, r))]
            todo += [(r, n, candidate.path(n)) for n in named if (r, n) not in seen]
        seen = {(r, n) for r, n, _ in todo}
    for r, n, path in todo:
        for wanted_edge in reference.edges(r):
            wanted, goal = reference.moves[wanted_edge], reference.targets[wanted_edge]
            when, edges = candidate.in_own_terms(wanted.when), candidate.edges(n, wanted.event)
            valid = [edge for edge in edges if not graph.moves[edge].fault]
            if not wanted.fired:
                continue
            for edge in valid:
                move, target = graph.moves[edge], graph.targets[edge]
                if solve(all_of([when, move.when]), BUDGET).possible is False:
                    continue
                onward = (*path, _step(candidate, n, move, when))
                if not (target == n if wanted.fault else _fits(candidate, reference, goal, target, move)):
                    yield wanted, onward, f"the model goes to {candidate.miscast(target, _role(reference, goal))}"
                elif (goal, target) not in seen:
                    seen.add((goal, target))
                    todo.append((goal, target, onward))
            assumed = graph.stepper.assumed(graph.configurations[n])
            refusal = all_of([when, assumed, none_of(graph.moves[edge].when for edge in valid)])
            if not wanted.fault and wanted.event not in optional and solve(refusal, BUDGET).possible is not False:
                last = _step(candidate, n, Move(candidate.own_event(wanted.event)), refusal)._replace(via=None)
                yield wanted, (*path, last), f"the model refuses the last event in {candidate.where(n)}"
        said = {candidate.key(reference.moves[e].event) for e in reference.edges(r) if reference.moves[e].fired}
        for move, target in graph.successors(n) if candidate.part.spec.get("exact") else ():
            if candidate.key(move.event) not in said and (r, target) not in seen:
                onward = (*path, _step(candidate, n, move, True))
                if _fits(candidate, reference, r, target, move):
                    seen.add((r, target))
                    todo.append((r, target, onward))
                else:
                    yield Move(move.event), onward, f"the model goes to {candidate.where(target)}"


def _role(reference: Graph, r: int) -> str:
    return reference.view(r).active[0]


def _fits(candidate: Candidate, reference: Graph, r: int, n: int, move: Move) -> bool:
    role = _role(reference, r)
    return role == ANYWHERE or candidate.takes(n, role, move)


def _step(candidate: Candidate, n: int, move: Move, also: Expr) -> Step:
    """With the values that matter to the requirement, even where the learner's guards ignore them."""
    graph = candidate.graph
    witness = solve(all_of([move.when, also, graph.stepper.assumed(graph.configurations[n])]), BUDGET).witness
    defaults = {var.name: var.domain.default for var in graph.stepper.inputs(move.event)}
    return Step(move.event, defaults | dict(witness), move.fired)


def _rule(spec: Any, machine: Machine, move: Move) -> str:
    if not move.fired:
        unasked = f"No requirement lets `{move.event}` change the state here."
        return unasked if move.event else f"The model must start in {move.entered[-1]}."
    t = machine.transition[move.fired[0]]
    effect = "is refused" if t.rejects else "is accepted" if t.target == ANYWHERE else f"leads to {t.target}"
    return str((spec.get("says") or {}).get(t.id, f"`{t.event}` in {t.source} {effect}."))


def never(candidate: Candidate) -> Iterator[Remark]:
    """`never`: a list of `{says, observer}`. An observer is a machine that must not reach its state `Wrong`.

    For each step that the learner's machine accepts, it hears the event, then `in <role>` for each role
    entered, then `step ends`. It ignores what it has no transition for.
    """
    for rule in candidate.part.spec.get("never") or ():
        if found := _violation(candidate, authored(candidate.part, rule["observer"])):
            path, n = found
            yield candidate.remark(rule["says"], path, f"the model is in {candidate.where(n)}", SAFETY)


def _violation(candidate: Candidate, observer: Machine) -> tuple[Path, int] | None:
    graph, stepper = candidate.graph, Interpreter(observer, BUDGET, reduced=True)
    roles = [event.removeprefix("in ") for event in observer.events if event.startswith("in ")]
    heard = {candidate.key(event): event for event in observer.events}
    listening: dict[Hashable, list[tuple[Move, Any]]] = {}

    def hear(c: Any, move: Move, n: int) -> list[tuple[Any, Expr]]:
        passed = [role for state in move.entered for role in roles if candidate.key(state) == candidate.key(role)]
        entered = dict.fromkeys([*passed, *(role for role in roles if candidate.clearly_plays(n, role))])
        ways: list[tuple[Any, Expr]] = [(c, True)]
        for event in (heard.get(candidate.key(move.event)), *(f"in {role}" for role in entered), STEP_ENDS):
            before, ways = ways, []
            for at, so_far in before:
                if at not in listening:
                    listening[at] = list(stepper.moves(at))
                for after, when in [(to, m.when) for m, to in listening[at] if m.event == event] or [(at, True)]:
                    joint = all_of([so_far, candidate.in_own_terms(when)])
                    if solve(all_of([joint, move.when]), BUDGET).possible is not False:
                        ways.append((after, joint))
        return ways

    start = stepper.initial()[0][1]
    todo: list[tuple[Any, int, Path]] = [(c, n, ()) for move, n in graph.starts for c, _ in hear(start, move, n)]
    seen = {(c, n) for c, n, _ in todo}
    for c, n, path in todo:
        if WRONG in stepper.view(c).active:
            return path, n
        for move, target in graph.successors(n):
            for after, when in hear(c, move, target):
                if (after, target) not in seen:
                    seen.add((after, target))
                    todo.append((after, target, (*path, _step(candidate, n, move, when))))
    return None
