"""Counting questions on a made-up state machine. The generator works out the answers."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from mbtlab.core.messages import N_, gettext
from mbtlab.core.trace import spell_steps
from mbtlab.course.exercise import Files
from mbtlab.course.practice.naming import named
from mbtlab.machines.formats.typed import machine
from mbtlab.suites import coverage, generate


class _Question(NamedTuple):
    title: str
    prompt: str
    hint: str
    counts: str
    """Its name in `judging/slips.py`."""


_QUESTIONS = {
    "all-transitions": _Question(
        N_("All transitions"),
        N_("How many items does all-transitions coverage have?"),
        N_("Draw the state table. A blank cell is an item too, even in a final state."),
        "all-transitions",
    ),
    "1-switch": _Question(
        N_("Pairs of transitions"),
        N_("How many 1-switches are there?"),
        N_("For each state, multiply the arrows in by the arrows out, and add up. A loop counts as both."),
        "1-switch",
    ),
    "round-trips": _Question(
        N_("Round trips"),
        N_("How many round trips are there?"),
        N_("Find each loop that visits no state twice. It counts once for each state on it."),
        "round-trips",
    ),
    "shortest": _Question(
        N_("The shortest suite"),
        N_("How few events can cover every valid transition? You may use any number of tests."),
        N_(
            "A state must be entered as often as it is left, "
            "except that a test may start in the first and end anywhere."
        ),
        "fewest-steps",
    ),
    "measure": _Question(
        N_("What one test covers"),
        N_("How many different 1-switches does the test `{test}` cover?"),
        N_("Write the test as transition ids. List the neighbouring pairs, and count each pair only once."),
        "covered-1-switch",
    ),
}
TOPICS = tuple(_QUESTIONS)
_STATES = ("Draft", "Review", "Active", "Held", "Closed")
_EVENTS = ("send", "check", "hold", "undo", "finish")


def problem(random: Random, topics: Sequence[str]) -> Files:
    text = random_machine(random)
    model = machine(text)
    walks = generate(model, "random", seed=random.randrange(10**6), steps=30, max_length=random.randint(5, 7))
    walk = max(walks, key=lambda test: len(test.steps))

    # The number that answers each topic, with its explanation.
    cells = coverage(model, walk, "all-transitions")
    pairs = coverage(model, walk, "1-switch")
    loops = coverage(model, walk, "round-trips")
    tour = generate(model, "transitions")
    counts = model.counts()
    each_cell = gettext(
        "Each cell is one: {states} states × {events} events.", states=counts["states"], events=counts["events"]
    )
    solved = {
        "all-transitions": (cells.items, each_cell),
        "1-switch": (pairs.items, _listed(pairs.elements)),
        "round-trips": (loops.items, _listed(loops.elements)),
        "shortest": (tour.steps, _listed(spell_steps(test.steps) for test in tour)),
        "measure": (pairs.covered, _listed(sorted(pairs.reached))),
    }

    test = spell_steps(walk.steps)
    parts = {}
    solution: dict[str, Any] = {"answers": {}, "parts": {}}
    for topic in topics or TOPICS:
        question = _QUESTIONS[topic]
        parts[topic] = {
            "kind": "number",
            "title": gettext(question.title),
            "points": 1,
            "prompt": gettext(question.prompt, test=test),
            "hints": [gettext(question.hint)],
        }
        answer, explanation = solved[topic]
        solution["answers"][topic] = answer
        solution["parts"][topic] = {"explanation": explanation, "counts": question.counts, "test": test}
    return Files({"title": gettext("Count the coverage items"), "model": text, "parts": parts}, solution)


def random_machine(random: Random) -> str:
    """The text of a random machine: a chain of states, an arrow that goes back, and a few more anywhere."""
    final = _STATES[-1]
    others = _STATES[: random.randint(3, 4)]
    states = [*others, final]
    arrows = list(pairwise(states))
    arrows.append((others[-1], random.choice(others[:-1])))
    spare = [(source, target) for source in others for target in states if (source, target) not in arrows]
    arrows += random.sample(spare, random.randint(1, 3))

    # No state uses an event twice, so the machine is deterministic.
    unused_events = {state: random.sample(_EVENTS, len(_EVENTS)) for state in states}
    text = f"final: {final}\n"
    for source, target in sorted(arrows, key=lambda arrow: states.index(arrow[0])):
        text += f"{source} --> {target} : {unused_events[source].pop()}\n"
    return named(text)


def _listed(items: Iterable[str]) -> str:
    """A numbered list in Markdown."""
    return "\n".join(f"1. `{item}`" for item in items)
