"""Problems that have a single part."""

from collections.abc import Mapping
from typing import Any

from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Files


def question(title: str, prompt: str, answer: Any, model: str = "", **keys: Any) -> Files:
    """`keys` are those of the part, with its `kind`."""
    part = {"title": title, "prompt": prompt, "points": 1, **keys}
    definition: dict[str, Any] = {"title": gettext("One more try"), "parts": {"question": part}}
    if model:
        definition["model"] = model
    return Files(definition, {"answers": {"question": answer}})


def choice(title: str, prompt: str, answer: str, why_not: Mapping[str, str], model: str = "") -> Files:
    """`why_not` has every option, each with what to say if it is chosen and wrong."""
    feedback = {option: why for option, why in why_not.items() if option != answer}
    return question(title, prompt, answer, model, kind="choice", options=list(why_not), feedback=feedback)
