"""Counting questions on a made-up state machine. The generator works out the answers."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from mbtlab.core.trace import spell_steps
from mbtlab.machines.formats.typed import machine
from mbtlab.suites import coverage, generate

_QUESTIONS = {
    "all-transitions": (
        "All transitions",
        "How many items does all-transitions coverage have?",
        "Draw the state table. A blank cell is an item too, even in a final state.",
    ),
    "1-switch": (
        "Pairs of transitions",
        "How many 1-switches are there?",
        "For each state, multiply the arrows in by the arrows out, and add up. A loop counts as both.",
    ),
    "round-trips": (
        "Round trips",
        "How many round trips are there?",
        "Find each loop that visits no state twice. It counts once for each state on it.",
    ),
    "shortest": (
        "The shortest suite",
        "How few events can cover every valid transition? You may use any number of tests.",
        "A state must be entered as often as it is left, except that a test may start in the first and end anywhere.",
    ),
    "measure": (
        "What one test covers",
        "How many different 1-switches does the test `{test}` cover?",
        "Write the test as transition ids. List the neighbouring pairs, and count each pair only once.",
    ),
}
"""The title, prompt and hint of each topic."""
TOPICS = tuple(_QUESTIONS)
_STATES = ("Draft", "Review", "Active", "Held", "Closed")
_EVENTS = ("send", "check", "hold", "undo", "finish")


def problem(random: Random, topics: Sequence[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    text = _machine(random)
    model = machine(text)
    counts = model.counts()
    walks = generate(model, "random", seed=random.randrange(10**6), steps=30, max_length=random.randint(5, 7))
    walk = max(walks, key=lambda test: len(test.steps))
    cells, pairs, loops = (coverage(model, walk, name) for name in ("all-transitions", "1-switch", "round-trips"))
    tour = generate(model, "transitions")
    solved = {
        "all-transitions": (cells.items, f"Each cell is one: {counts['states']} states × {counts['events']} events."),
        "1-switch": (pairs.items, _listed(pairs.elements)),
        "round-trips": (loops.items, _listed(loops.elements)),
        "shortest": (tour.steps, _listed(spell_steps(test.steps) for test in tour)),
        "measure": (pairs.covered, _listed(sorted(pairs.reached))),
    }
    parts, answers, explained = {}, {}, {}
    for topic in topics or TOPICS:
        title, prompt, hint = _QUESTIONS[topic]
        prompt = prompt.format(test=spell_steps(walk.steps))
        parts[topic] = {"kind": "number", "title": title, "points": 1, "prompt": prompt, "hints": [hint]}
        answers[topic], explained[topic] = solved[topic][0], {"explanation": solved[topic][1]}
    return {"title": "Count the coverage items", "model": text, "parts": parts}, {
        "answers": answers,
        "parts": explained,
    }


def _machine(random: Random) -> str:
    """Each state can be reached and, but for the last, left. At least one arrow goes back."""
    states = [*_STATES[: random.randint(3, 4)], _STATES[-1]]
    arrows = [(states[n], states[n + 1]) for n in range(len(states) - 1)]
    arrows.append((states[-2], random.choice(states[:-2])))
    spare = [(a, b) for a in states[:-1] for b in states if (a, b) not in arrows]
    arrows += random.sample(spare, random.randint(1, 3))
    free = {state: random.sample(_EVENTS, len(_EVENTS)) for state in states}
    lines = [f"{a} --> {b} : {free[a].pop()}" for a, b in sorted(arrows, key=lambda arrow: states.index(arrow[0]))]
    return "\n".join([f"final: {states[-1]}", *lines]) + "\n"


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"1. `{item}`" for item in items)
