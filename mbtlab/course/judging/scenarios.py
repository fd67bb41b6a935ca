"""Requirements that are single runs with concrete inputs."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Var, substitute
from mbtlab.core.logic.scan import split
from mbtlab.core.logic.solver import solve
from mbtlab.core.trace import Step
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.judging.candidate import BUDGET, Candidate
from mbtlab.course.verdict import Remark

LEAST_COST = 0.2
"""The scenarios share the points, unless `keeps` is there to charge for the same fault."""


def scenarios(candidate: Candidate) -> Iterator[Remark]:
    """`scenarios`: a list of `{says, steps}`, with `ends` (a role) or `refused: true` (the last step)."""
    listed = candidate.part.spec.get("scenarios") or ()
    cost = LEAST_COST if "keeps" in candidate.part.spec else max(LEAST_COST, 1 / (len(listed) or 1))
    failed = [(scenario, failure) for scenario in listed if (failure := _failure(candidate, scenario))]
    given = (name for scenario, _ in failed for step in steps_of(candidate.part, scenario) for name in step.inputs)
    own = {candidate.key(variable.name) for variable in candidate.machine.inputs}
    if lacking := [f"`{name}`" for name in dict.fromkeys(given) if candidate.key(name) not in own]:
        yield Remark(f"The checks give values to {', '.join(lacking)}. Your model has no input of such a name.")
    for scenario, failure in failed:
        yield candidate.remark(scenario["says"], *failure, cost)


def steps_of(part: Part, scenario: Mapping[str, Any]) -> list[Step]:
    try:
        return [Step.parse(text) for text in split(str(scenario["steps"]), ",") if text]
    except MbtError as error:
        raise ExerciseError(f"A scenario of `{part.name}` needs readable `steps`: {error}") from None


def _failure(candidate: Candidate, scenario: Mapping[str, Any]) -> tuple[list[Step], str] | None:
    graph, written = candidate.graph, steps_of(candidate.part, scenario)
    here = {n: move for move, n in graph.starts}
    taken: list[Step] = []
    for number, step in enumerate(written, 1):
        named = ((candidate.in_own_terms(Var(name)), value) for name, value in step.inputs.items())
        inputs = {var.name: value for var, value in named if isinstance(var, Var)}
        taken.append(Step(candidate.own_event(step.event), inputs))
        must_refuse = bool(scenario.get("refused")) and number == len(written)
        before, here = here, {}
        for n in before:
            possible = [
                (graph.moves[edge], graph.targets[edge])
                for edge in candidate.edges(n, step.event)
                if solve(substitute(graph.moves[edge].when, inputs), BUDGET).possible is not False
            ]
            if not must_refuse and (not possible or any(move.fault for move, _ in possible)):
                return taken, f"the model refuses the last event in {candidate.where(n)}"
            for move, target in possible:
                if must_refuse and target != n:
                    return taken, f"the model accepts the last event and goes to {candidate.where(target)}"
                here[target] = move
    for n, move in here.items():
        if "ends" in scenario and not candidate.plays(n, scenario["ends"], move):
            return taken, f"the model is in {candidate.where(n)}, not {scenario['ends']}"
    return None
