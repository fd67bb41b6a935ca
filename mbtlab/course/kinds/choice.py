"""One of `options`; with `items`, one for each item.

The solution may add `also` (other right options) and `feedback` (for each wrong one), by item if there are items.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark


def form(part: Part, answer: Any) -> dict[str, Any]:
    return {"meaning": Glossary(part.needs("options"), part.spec.get("aka"))}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    also, feedback = part.spec.get("also") or {}, part.spec.get("feedback") or {}
    if "items" not in part.spec:
        yield from _judge(part, "", answer, [part.solution, *also], feedback, 1)
        return
    if not isinstance(answer, dict):
        raise MbtError(f"Give one choice for each of: {', '.join(part.spec['items'])}.")
    for item in part.spec["items"]:
        right = [(part.solution or {}).get(item), *also.get(item, ())]
        yield from _judge(
            part, f"`{item}`: ", answer.get(item), right, feedback.get(item, {}), 1 / len(part.spec["items"])
        )


def _judge(
    part: Part, label: str, given: Any, right: list[Any], feedback: Mapping[Any, str], share: float
) -> Iterator[Remark]:
    meaning = form(part, given)["meaning"]
    chosen = meaning(given)
    if given in (None, ""):
        yield Remark(f"{label}nothing is chosen.", share, f"{label}not answered")
    elif chosen is None:
        options = ", ".join(map(str, part.spec["options"]))
        yield Remark(f"{label}`{given}` is not one of: {options}.", share, f"{label}not an option")
    elif chosen not in map(meaning, right):
        why = next((text for option, text in feedback.items() if meaning(option) == chosen), "")
        yield Remark(f"{label}{why or f'“{chosen}” is not the best fit.'}", share, f"{label}{chosen}")


KIND = Kind(check, needs_solution=True, form=form)
