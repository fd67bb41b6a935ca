"""Find the defects that were planted in a clean model. The lint works out the answer."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.lint import lint
from mbtlab.core.logic.expr import Op
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.course.exercise import Files
from mbtlab.course.judging.truths import claim_of
from mbtlab.course.practice.naming import named
from mbtlab.machines.formats import fsm
from mbtlab.machines.model import Machine, Transition

Arrows = list[Transition]
USUAL_NUMBER = 3
ATTEMPTS = 40

_QUESTIONS = {
    "unreachable-state": N_("Does an arrow lead to every state?"),
    "dead-end": N_("Does an arrow leave every state?"),
    "trap": N_("Does having an arrow always mean having a way out?"),
    "nondeterminism": N_("Try each pair of guards right at its boundary: can both hold?"),
    "guard-gap": N_("Try each pair of guards right at its boundary: can both fail?"),
}


def _plant_unreachable_state(arrows: Arrows, random: Random) -> Arrows:
    state = random.choice(arrows).target
    return [arrow for arrow in arrows if arrow.target != state]


def _plant_dead_end(arrows: Arrows, random: Random) -> Arrows:
    state = random.choice(arrows).source
    return [arrow for arrow in arrows if arrow.source != state]


def _plant_trap(arrows: Arrows, random: Random) -> Arrows:
    """Bend all the arrows out of one state back to it."""
    state = random.choice(arrows).source
    return [replace(arrow, targets=(state,)) if arrow.source == state else arrow for arrow in arrows]


def _plant_overlap(arrows: Arrows, random: Random) -> Arrows:
    return _with_comparison_changed(arrows, random.choice(arrows), ">", ">=")


def _plant_gap(arrows: Arrows, random: Random) -> Arrows:
    return _with_comparison_changed(arrows, random.choice(arrows), "<=", "<")


def _with_comparison_changed(arrows: Arrows, chosen: Transition, old: str, new: str) -> Arrows:
    """The arrows, with `new` for `old` in the guard of the chosen one. If it has no such guard, nothing changes."""
    if not isinstance(chosen.guard, Op) or chosen.guard.op != old:
        return arrows
    changed = replace(chosen, guard=Op(new, chosen.guard.args))
    return [changed if arrow is chosen else arrow for arrow in arrows]


TOPICS = {
    "unreachable-state": _plant_unreachable_state,
    "dead-end": _plant_dead_end,
    "trap": _plant_trap,
    "nondeterminism": _plant_overlap,
    "guard-gap": _plant_gap,
}
"""For each rule of the lint, a random change that may break it."""


def clean_models() -> dict[str, str]:
    """The text of each, by its title. Their guards have `N` for a boundary."""
    return dict(read_yaml(Source.open(Path(__file__).with_suffix(".yaml"))))


def problem(random: Random, topics: list[str]) -> Files:
    wanted = topics or random.sample(list(TOPICS), USUAL_NUMBER)
    models = list(clean_models().items())
    for _ in range(ATTEMPTS):
        title, text = random.choice(models)
        clean = fsm.read(Source(named(_with_boundaries(text, random))))
        faulty = _planted(clean, wanted, random)
        if faulty:
            return _exercise(title, faulty)
    raise MbtError(gettext("No model has room for all of {topics}. Ask for fewer.", topics=", ".join(wanted)))


def _with_boundaries(text: str, random: Random) -> str:
    """Put a number for `N` in each guard such as `[amount > N]`. All guards on one input get the same."""
    inputs = dict.fromkeys(re.findall(r"\[(\w+) ", text))
    limits = {name: random.randrange(2, 60) for name in inputs}
    return re.sub(r"\[(\w+) (\S+) N\]", lambda guard: f"[{guard[1]} {guard[2]} {limits[guard[1]]}]", text)


def _planted(machine: Machine, wanted: list[str], random: Random) -> Machine | None:
    """Plant one at a time, keeping a change only if it causes just the error that was meant."""
    for count, rule in enumerate(wanted, 1):
        for _ in range(ATTEMPTS):
            arrows = TOPICS[rule](list(machine.transitions), random)
            # A gap in the ids would give away where an arrow was taken out.
            numbered = tuple(replace(arrow, id=f"T{number}") for number, arrow in enumerate(arrows, 1))
            changed = replace(machine, transitions=numbered)
            if sorted(finding.rule for finding in lint(changed).errors) == sorted(wanted[:count]):
                machine = changed
                break
        else:
            return None
    return machine


def _exercise(title: str, machine: Machine) -> Files:
    """A review of the faulty machine, whose solution is what the lint finds."""
    errors = lint(machine).errors
    count = ngettext(
        "This model has {count} defect, apart from its blank cells.",
        "This model has {count} defects, apart from its blank cells.",
        len(errors),
    )
    rules = gettext("No state is meant to be final, and all numbers are whole. Each false claim costs a point.")
    states = ", ".join(sorted({str(error.state) for error in errors}))
    questions = [gettext(_QUESTIONS[error.rule]) for error in errors]
    part = {
        "kind": "findings",
        "title": gettext("Find the defects"),
        "points": len(errors),
        "prompt": f"{count} {rules}",
        "hints": [gettext("Look at {states}.", states=states), " ".join(questions)],
    }
    definition = {
        "title": gettext("Practice: {title}", title=named(title).lower()),
        "model": fsm.write(machine),
        "parts": {"defects": part},
    }

    rows = [
        {"type": error.rule, "element": ", ".join(error.elements), "why": error.why, "fix": error.fix}
        for error in errors
    ]
    defects = [claim_of(machine, error) | {"ask": ask} for error, ask in zip(errors, questions, strict=True)]
    blanks = {"types": ["unspecified-events"], "says": gettext("The blank cells are real, but were not planted.")}
    key = {"defects": defects, "defensible": [blanks]}
    return Files(definition, {"answers": {"defects": rows}, "parts": {"defects": key}})
