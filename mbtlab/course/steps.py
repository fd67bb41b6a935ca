"""A lesson's checked steps. They are the parts of one exercise, which is named after the lesson's notebook.

`notebooks/steps/<lesson>.yaml` is an exercise's definition with its solution written in, so that every copy of the
course can give feedback at once. Steps are no assessment: they are neither handed in nor graded.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mbtlab.course.exercise import Files

FOLDER = Path("notebooks", "steps")
MISSED = "missed"
"""Among the answers, this entry lists the steps that were ever checked and found wrong."""


def files_of(steps: Mapping[str, Any]) -> Files:
    """What a file of steps holds, as a definition and a solution. Each step is worth a point."""
    answers = {name: part["answer"] for name, part in steps["parts"].items()}
    shared = {"points": 1, **(steps.get("shared") or {})}
    # The model that the steps have in common is in the lesson already, so only a step's own one is drawn.
    parts = {name: {"drawn": "model" in part, **part} for name, part in steps["parts"].items()}
    return Files({**steps, "shared": shared, "parts": parts}, {"answers": answers})


def missed_in(answers: Mapping[str, Any]) -> list[str]:
    """The steps that a learner has missed, the earliest first."""
    missed = answers.get(MISSED)
    return [str(name) for name in missed] if isinstance(missed, list) else []
