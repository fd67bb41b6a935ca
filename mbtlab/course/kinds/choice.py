"""One of `options`; with `items`, one for each item.

The solution may add `also` (other right options) and `feedback` (for each wrong one), by item if there are items.
A wrong option without feedback is answered with the `method`, or else the first hint.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary
from mbtlab.course.verdict import Remark


def form(part: Part, answer: Any) -> dict[str, Any]:
    return {"meaning": _options(part)}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    also = part.spec.get("also") or {}
    feedback = part.spec.get("feedback") or {}
    if "items" not in part.spec:
        yield from _judge(part, answer, [part.solution, *also], feedback, None)
        return
    items = part.spec["items"]
    if not isinstance(answer, dict):
        raise MbtError(gettext("Give one choice for each of: {items}.", items=", ".join(items)))
    for item in items:
        right = [(part.solution or {}).get(item), *also.get(item, ())]
        for remark in _judge(part, answer.get(item), right, feedback.get(item, {}), item):
            yield remark.about_item(f"`{item}`", len(items))


def _options(part: Part) -> Glossary:
    return Glossary(part.needs("options"), part.spec.get("aka"))


def _judge(part: Part, given: Any, right: list[Any], feedback: Mapping[Any, str], item: str | None) -> Iterator[Remark]:
    """A remark on one choice, unless it is among the `right` ones."""
    meaning = _options(part)
    chosen = meaning(given)
    if given in (None, ""):
        yield Remark(gettext("nothing is chosen."), 1, gettext("not answered"))
    elif chosen is None:
        options = ", ".join(map(str, part.spec["options"]))
        text = gettext("`{given}` is not one of: {options}.", given=given, options=options)
        yield Remark(text, 1, gettext("not an option"))
    elif chosen not in map(meaning, right):
        why = next((text for option, text in feedback.items() if meaning(option) == chosen), "")
        if not why:
            why = gettext("“{option}” is not the best fit.", option=chosen) + " " + part.method(item)
        yield Remark(str(why).strip(), 1, chosen)


KIND = Kind(check, needs_solution=True, form=form)
