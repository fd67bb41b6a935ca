"""One short question on an idea of the lessons. A step that was missed comes back as one of these."""

from collections.abc import Callable, Sequence
from random import Random

from mbtlab.course.exercise import Files
from mbtlab.course.practice.ideas import on_machines, on_other_models

TOPICS: dict[str, Callable[[Random], Files]] = {
    "runs": on_machines.runs,
    "counters": on_machines.counters,
    "nesting": on_machines.nesting,
    "flattening": on_machines.flattening,
    "abstraction": on_machines.abstraction,
    "faults": on_machines.faults,
    "formulas": on_machines.formulas,
    "traps": on_machines.traps,
    "rules": on_other_models.rules,
    "tokens": on_other_models.tokens,
    "notations": on_other_models.notations,
    "boundaries": on_other_models.boundaries,
    "pairs": on_other_models.pairs,
    "markings": on_other_models.markings,
}


def problem(random: Random, topics: Sequence[str]) -> Files:
    """A question on one of the topics."""
    return TOPICS[random.choice(list(topics or TOPICS))](random)
