"""Requirements that are single runs with concrete inputs."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.expr import Var, substitute
from mbtlab.core.logic.scan import split
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move
from mbtlab.core.trace import Step
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.judging.candidate import Breach, Candidate, may_hold
from mbtlab.course.verdict import Remark

LEAST_COST = 0.2
"""The scenarios share the points, unless `keeps` is there to charge for the same fault."""


def scenarios(candidate: Candidate) -> Iterator[Remark]:
    """`scenarios`: a list of `{says, steps}`, with `ends` (a role) or `refused: true` (the last step).

    With `stated: true`, a blank cell will not do for that refusal: it takes a negative transition.
    """
    listed = candidate.part.spec.get("scenarios") or ()
    if not listed:
        return
    cost = LEAST_COST if "keeps" in candidate.part.spec else max(LEAST_COST, 1 / len(listed))
    remarks = []
    given_inputs: list[str] = []
    for scenario in listed:
        steps = steps_of(candidate.part, scenario)
        breach = _breach(candidate, scenario, steps)
        if breach:
            remarks.append(candidate.remark(scenario["says"], breach, cost))
            given_inputs += [name for step in steps for name in step.inputs]

    # An input that goes by another name is a likely cause of the failures.
    own_inputs = {candidate.key(variable.name) for variable in candidate.machine.inputs}
    lacking = [f"`{name}`" for name in dict.fromkeys(given_inputs) if candidate.key(name) not in own_inputs]
    if lacking:
        yield Remark(
            gettext(
                "The checks give values to {names}. Your model has no input of such a name.", names=", ".join(lacking)
            )
        )
    yield from remarks


def steps_of(part: Part, scenario: Mapping[str, Any]) -> list[Step]:
    try:
        return [Step.parse(text) for text in split(str(scenario["steps"]), ",") if text]
    except MbtError as error:
        raise ExerciseError(
            gettext("A scenario of `{part}` needs readable `steps`: {cause}", part=part.name, cause=error)
        ) from None


def _breach(candidate: Candidate, scenario: Mapping[str, Any], steps: list[Step]) -> Breach | None:
    """Play a scenario in every way that the learner's machine can take it. None if all go as they should."""
    # Each configuration that the machine may be in, with the move that led there.
    reached = {start: move for move, start in candidate.graph.starts}
    taken: tuple[Step, ...] = ()
    for number, written in enumerate(steps, 1):
        step = _in_own_terms(candidate, written)
        taken += (step,)
        must_refuse = scenario.get("refused") and number == len(steps)
        following = {}
        for here in reached:
            moves = _possible_moves(candidate, here, step)
            is_refused = not moves or any(move.fault for move, _ in moves)
            if is_refused and not must_refuse:
                return Breach(
                    taken, gettext("the model refuses the last event in {state}", state=candidate.where(here))
                )
            if is_refused and scenario.get("stated") and not _is_rejected(candidate, here, step):
                outcome = gettext(
                    "the model has only a blank cell for the last event in {state}", state=candidate.where(here)
                )
                return Breach(taken, outcome)
            for move, target in moves:
                if must_refuse and target != here:
                    outcome = gettext(
                        "the model accepts the last event and goes to {state}", state=candidate.where(target)
                    )
                    return Breach(taken, outcome)
                following[target] = move
        reached = following
    for here, move in reached.items():
        if "ends" in scenario and not candidate.plays(here, scenario["ends"], move):
            outcome = gettext("the model is in {state}, not {role}", state=candidate.where(here), role=scenario["ends"])
            return Breach(taken, outcome)
    return None


def _is_rejected(candidate: Candidate, configuration: int, step: Step) -> bool:
    """Whether a negative transition refuses the step there."""
    graph = candidate.graph
    if step.event not in candidate.machine.events:
        return False
    outcomes = graph.stepper.fire(graph.configurations[configuration], step.event, step.inputs)
    return all(move.fault is Fault.REJECTED for move, _ in outcomes)


def _in_own_terms(candidate: Candidate, step: Step) -> Step:
    """A step with the learner's names for its event and inputs."""
    inputs = {}
    for name, value in step.inputs.items():
        own = candidate.in_own_terms(Var(name))
        if isinstance(own, Var):
            inputs[own.name] = value
    return Step(candidate.own_event(step.event), inputs)


def _possible_moves(candidate: Candidate, configuration: int, step: Step) -> list[tuple[Move, int]]:
    """The moves whose guards the step's inputs can meet, each with its target."""
    graph = candidate.graph
    return [
        (graph.moves[edge], graph.targets[edge])
        for edge in candidate.edges(configuration, step.event)
        if may_hold(substitute(graph.moves[edge].when, step.inputs))
    ]
