"""Predict the iterations of a CTL operator on a random structure."""

from collections.abc import Sequence
from random import Random
from typing import Any

from mbtlab.machines.formats.typed import machine
from mbtlab.temporal.fixpoints import fixed_point

_FORMULAS = {"EF": "EF p", "AF": "AF p", "EG": "EG p", "AG": "AG p", "EU": "E [p U q]", "AU": "A [p U q]"}
TOPICS = tuple(_FORMULAS)
_STATES = 6


def problem(random: Random, topics: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    parts, answers = {}, {}
    for topic in topics or random.sample(TOPICS, 2):
        parts[topic], answers[topic] = _part(random, _FORMULAS[topic])
    intro = "Write down the whole set of states after every iteration. A `p` or `q` under a state is true there."
    return {"title": "Practice: fixed points", "intro": intro, "parts": parts}, {"answers": answers}


def _part(random: Random, formula: str) -> tuple[dict[str, Any], list[str]]:
    """One that takes three iterations or more, and holds in some states but not in all."""
    while True:
        arrows = {(random.randrange(max(n - 2, 0), n), n) for n in range(1, _STATES)}
        arrows |= {(n, random.randrange(_STATES)) for n in range(_STATES) if random.random() < 0.5}
        arrows |= {(n, n) for n in range(_STATES) if all(source != n for source, _ in arrows)}
        structure = "".join(f"s{a} --> s{b} : to s{b}\n" for a, b in sorted(arrows))
        sizes = {"p": 1 if "F" in formula else 4, "q": 1}
        define = {atom: " | ".join(f"s{n}" for n in random.sample(range(_STATES), k)) for atom, k in sizes.items()}
        point = fixed_point(machine(structure), formula, define=define)
        if len(point.iterations) > 4 and 0 < len(point.iterations[-1]) < _STATES:
            part = {"kind": "iterations", "title": formula, "points": 1, "formula": formula}
            answer = [f"Y{n} = {point.spell(states)}" for n, states in enumerate(point.iterations[1:-1], 1)]
            return part | {"structure": structure, "define": define}, answer
