"""Find the defects that were planted in a clean model. The lint works out the answer."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from mbtlab.core.errors import MbtError, counted
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.lint import lint
from mbtlab.core.logic.expr import Op
from mbtlab.course.judging.truths import claim_of
from mbtlab.machines.formats import fsm
from mbtlab.machines.model import Machine, Transition

Arrows = list[Transition]
USUAL_NUMBER, ATTEMPTS = 3, 40

_QUESTIONS = {
    "unreachable-state": "Does an arrow lead to every state?",
    "dead-end": "Does an arrow leave every state?",
    "trap": "Does having an arrow always mean having a way out?",
    "nondeterminism": "Try each pair of guards right at its boundary: can both hold?",
    "guard-gap": "Try each pair of guards right at its boundary: can both fail?",
}


def _unreachable(arrows: Arrows, random: Random) -> Arrows:
    state = random.choice(arrows).target
    return [t for t in arrows if t.target != state]


def _dead_end(arrows: Arrows, random: Random) -> Arrows:
    state = random.choice(arrows).source
    return [t for t in arrows if t.source != state]


def _trap(arrows: Arrows, random: Random) -> Arrows:
    state = random.choice(arrows).source
    return [replace(t, targets=(state,)) if t.source == state else t for t in arrows]


def _shifting(changes: dict[str, str]) -> Callable[[Arrows, Random], Arrows]:
    def shift(arrows: Arrows, random: Random) -> Arrows:
        chosen = random.choice(arrows)
        if not isinstance(chosen.guard, Op) or chosen.guard.op not in changes:
            return arrows
        shifted = replace(chosen, guard=Op(changes[chosen.guard.op], chosen.guard.args))
        return [shifted if t is chosen else t for t in arrows]

    return shift


TOPICS = {
    "unreachable-state": _unreachable,
    "dead-end": _dead_end,
    "trap": _trap,
    "nondeterminism": _shifting({">": ">="}),
    "guard-gap": _shifting({"<=": "<"}),
}


def clean_models() -> dict[str, str]:
    return dict(read_yaml(Source.open(Path(__file__).with_suffix(".yaml"))))


def problem(random: Random, topics: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    wanted = topics or random.sample(list(TOPICS), USUAL_NUMBER)
    models = list(clean_models().items())
    for _ in range(ATTEMPTS):
        title, text = random.choice(models)
        if machine := _planted(fsm.read(Source(_with_boundaries(text, random))), wanted, random):
            return _exercise(title, machine)
    raise MbtError(f"No model has room for all of {', '.join(wanted)}. Ask for fewer.")


def _with_boundaries(text: str, random: Random) -> str:
    limits = {name: random.randrange(2, 60) for name in dict.fromkeys(re.findall(r"\[(\w+) ", text))}
    return re.sub(r"\[(\w+) (\S+) N\]", lambda match: f"[{match[1]} {match[2]} {limits[match[1]]}]", text)


def _planted(machine: Machine, wanted: list[str], random: Random) -> Machine | None:
    """Plant one at a time, keeping a change only if it causes just the error that was meant."""
    for count, rule in enumerate(wanted, 1):
        for _ in range(ATTEMPTS):
            arrows = TOPICS[rule](list(machine.transitions), random)
            numbered = tuple(replace(t, id=f"T{number}") for number, t in enumerate(arrows, 1))
            changed = replace(machine, transitions=numbered)
            if sorted(finding.rule for finding in lint(changed).errors) == sorted(wanted[:count]):
                machine = changed
                break
        else:
            return None
    return machine


def _exercise(title: str, machine: Machine) -> tuple[dict[str, Any], dict[str, Any]]:
    errors = lint(machine).errors
    part = {
        "kind": "findings",
        "title": "Find the defects",
        "points": len(errors),
        "prompt": f"This model has {counted(len(errors), 'defects')}, apart from its blank cells. No state is meant to "
        "be final, and all numbers are whole. Each false claim costs a point.",
        "hints": [
            f"Look at {', '.join(sorted({str(f.state) for f in errors}))}.",
            " ".join(_QUESTIONS[f.rule] for f in errors),
        ],
    }
    blanks = {"types": ["unspecified-events"], "says": "The blank cells are real, but were not planted."}
    rows = [{"type": f.rule, "element": ", ".join(f.elements), "why": f.why, "fix": f.fix} for f in errors]
    key = {"defects": [claim_of(machine, f) | {"ask": _QUESTIONS[f.rule]} for f in errors], "defensible": [blanks]}
    definition = {"title": f"Practice: {title.lower()}", "model": fsm.write(machine), "parts": {"defects": part}}
    return definition, {"answers": {"defects": rows}, "parts": {"defects": key}}
