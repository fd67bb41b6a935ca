"""Predict the iterations of a CTL operator on a random structure."""

from collections.abc import Sequence
from random import Random
from typing import Any

from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Files
from mbtlab.machines.formats.typed import machine
from mbtlab.temporal.fixpoints import fixed_point

_FORMULAS = {"EF": "EF p", "AF": "AF p", "EG": "EG p", "AG": "AG p", "EU": "E [p U q]", "AU": "A [p U q]"}
TOPICS = tuple(_FORMULAS)
_STATES = 6


def problem(random: Random, topics: Sequence[str]) -> Files:
    parts = {}
    answers = {}
    for topic in topics or random.sample(TOPICS, 2):
        parts[topic], answers[topic] = _part(random, _FORMULAS[topic])
    intro = gettext(
        "Write down the whole set of states after every iteration. A `p` or `q` under a state is true there."
    )
    return Files({"title": gettext("Practice: fixed points"), "intro": intro, "parts": parts}, {"answers": answers})


def _part(random: Random, formula: str) -> tuple[dict[str, Any], list[str]]:
    """A part and its answer. The formula takes three iterations or more, and holds in some states but not in all."""
    while True:
        structure = _structure(random)
        # For EF and AF, `p` is a goal, and so is rare. For the others it must last, and so is common.
        define = {"p": _some_states(random, 1 if "F" in formula else 4), "q": _some_states(random, 1)}
        point = fixed_point(machine(structure), formula, define=define)
        to_write = point.iterations[1:-1]  # Y0 is given, and the last only repeats the one before it
        if len(to_write) >= 3 and 0 < len(point.iterations[-1]) < _STATES:
            part = {"kind": "iterations", "title": formula, "points": 1, "formula": formula}
            answer = [f"Y{number} = {point.spell(states)}" for number, states in enumerate(to_write, 1)]
            return part | {"structure": structure, "define": define}, answer


def _structure(random: Random) -> str:
    """The text of a machine in which each state can be reached and has a successor."""
    arrows = set()
    for target in range(1, _STATES):  # from one of the two states before it, which makes for long paths
        arrows.add((random.randrange(max(target - 2, 0), target), target))
    for source in range(_STATES):
        if random.random() < 0.5:
            arrows.add((source, random.randrange(_STATES)))
    dead_ends = set(range(_STATES)) - {source for source, _ in arrows}
    arrows |= {(state, state) for state in dead_ends}
    events = [gettext("to {state}", state=f"s{state}") for state in range(_STATES)]
    return "".join(f"s{source} --> s{target} : {events[target]}\n" for source, target in sorted(arrows))


def _some_states(random: Random, count: int) -> str:
    """A condition that holds in so many random states, as in `s1 | s4`."""
    return " | ".join(f"s{state}" for state in random.sample(range(_STATES), count))
