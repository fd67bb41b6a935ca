"""A state machine, as text, judged by what it does. `docs/teaching.md` lists the requirements that it can have."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.loading import to_text
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.course.exercise import Part
from mbtlab.course.judging import Candidate, read_answer, requirements
from mbtlab.course.judging.observers import STEP_ENDS, WRONG
from mbtlab.course.judging.reading import authored
from mbtlab.course.judging.scenarios import steps_of
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.machines.lint import RULES
from mbtlab.machines.model import Machine


def stored(value: Any) -> Any:
    return to_text(value) if isinstance(value, Model) else value


def flaws(part: Part) -> Iterator[str]:
    """A misspelt rule finds nothing, and a misspelt event is refused by every model."""
    rules = [rule.name for rule in RULES]
    for name in part.spec.get("lint") or ():
        if name not in rules:
            yield gettext("`lint` names `{name}`, which is no rule.", name=name) + did_you_mean(name, rules)
    try:
        solution = Candidate(part, read_answer(part, part.solution))
    except MbtError:
        return  # `validate` reports that the solution fails
    observers = [authored(part, rule["observer"]) for rule in part.spec.get("never") or ()]
    if any(WRONG not in observer.state for observer in observers):
        yield gettext("an observer has no state `{state}`, so it forbids nothing.", state=WRONG)
    yield from _unknown_names(part, solution, observers)


def _unknown_names(part: Part, solution: Candidate, observers: list[Machine]) -> Iterator[str]:
    """A sentence for each event and input that a scenario or an observer uses, and that the solution does not know."""
    steps = [step for scenario in part.spec.get("scenarios") or () for step in steps_of(part, scenario)]
    used_events = [step.event for step in steps]
    for observer in observers:
        used_events += [event for event in observer.events if event != STEP_ENDS and not event.startswith("in ")]
    events = [*solution.machine.events, *(part.spec.get("optional") or ())]
    for name in used_events:
        if solution.key(name) not in map(solution.key, events):
            text = gettext("a check names the event `{name}`, which the solution lacks.", name=name)
            yield text + did_you_mean(name, events)

    used_inputs = [name for step in steps for name in step.inputs]
    inputs = [*(one.name for one in solution.machine.inputs), *(part.spec.get("inputs") or ())]
    for name in used_inputs:
        if solution.key(name) not in map(solution.key, inputs):
            text = gettext("a check names the input `{name}`, which the solution lacks.", name=name)
            yield text + did_you_mean(name, inputs)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    candidate = Candidate(part, read_answer(part, answer))
    if not candidate.graph.complete:
        text = gettext("The model has too many configurations to check. Give each variable a range.")
        yield Remark(text, 1, gettext("unbounded model"))
        return
    for requirement in requirements.ALL:
        yield from requirement(candidate)
    if part.spec.get("compare_with"):
        try:
            other = read_answer(part, answers.get(part.spec["compare_with"]))
        except MbtError:  # its own part reports that
            return
        yield Remark(
            gettext(
                "This model has {size}; your other one has {other}.", size=_size(candidate.machine), other=_size(other)
            )
        )


def _size(machine: Machine) -> str:
    counts = machine.counts()
    states = ngettext("{count} state", "{count} states", counts["states"])
    transitions = ngettext("{count} transition", "{count} transitions", counts["transitions"])
    return gettext("{states} and {transitions}", states=states, transitions=transitions)


KIND = Kind(check, needs_solution=False, stored=stored, flaws=flaws)
