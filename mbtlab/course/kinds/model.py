"""A state machine, as text, judged by what it does. `docs/teaching.md` lists the requirements that it can have."""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError, counted, did_you_mean
from mbtlab.core.loading import to_text
from mbtlab.core.model import Model
from mbtlab.course.exercise import Part
from mbtlab.course.judging import Candidate, read_answer, requirements
from mbtlab.course.judging.observers import STEP_ENDS, WRONG
from mbtlab.course.judging.reading import authored
from mbtlab.course.judging.scenarios import steps_of
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.machines.lint import RULES


def stored(value: Any) -> Any:
    return to_text(value) if isinstance(value, Model) else value


def flaws(part: Part) -> Iterator[str]:
    """A misspelt rule finds nothing, and a misspelt event is refused by every model."""
    rules = [rule.name for rule in RULES]
    for name in part.spec.get("lint") or ():
        if name not in rules:
            yield f"`lint` names `{name}`, which is no rule.{did_you_mean(name, rules)}"
    try:
        right = Candidate(part, read_answer(part, part.solution))
    except MbtError:
        return  # `validate` reports that the solution fails
    machine = right.machine
    observers = [authored(part, rule["observer"]) for rule in part.spec.get("never") or ()]
    if any(WRONG not in observer.state for observer in observers):
        yield f"an observer has no state `{WRONG}`, so it forbids nothing."
    steps = [step for scenario in part.spec.get("scenarios") or () for step in steps_of(part, scenario)]
    heard = [e for observer in observers for e in observer.events if e != STEP_ENDS and not e.startswith("in ")]
    for sort, used, known in (
        ("event", [*(step.event for step in steps), *heard], [*machine.events, *(part.spec.get("optional") or ())]),
        (
            "input",
            [name for step in steps for name in step.inputs],
            [*(v.name for v in machine.inputs), *(part.spec.get("inputs") or ())],
        ),
    ):
        for name in used:
            if right.key(name) not in map(right.key, known):
                yield f"a check names the {sort} `{name}`, which the solution lacks.{did_you_mean(name, known)}"


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    candidate = Candidate(part, read_answer(part, answer))
    if not candidate.graph.complete:
        yield Remark(
            "The model has too many configurations to check. Give each variable a range.", 1, "unbounded model"
        )
        return
    for requirement in requirements.ALL:
        yield from requirement(candidate)
    if other := part.spec.get("compare_with"):
        try:
            theirs = read_answer(part, answers.get(other)).counts()
        except MbtError:
            return
        own = candidate.machine.counts()
        sizes = (
            " and ".join(counted(size[what], what) for what in ("states", "transitions")) for size in (own, theirs)
        )
        yield Remark(f"This model has {next(sizes)}; your other one has {next(sizes)}.")


KIND = Kind(check, needs_solution=False, stored=stored, flaws=flaws)
