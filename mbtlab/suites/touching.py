"""The requirements that a change to a model touches."""

from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.difference import Comparison, Difference, Touched
from mbtlab.core.errors import MbtError
from mbtlab.core.model import Model, Requirement
from mbtlab.core.testing.suite import Script
from mbtlab.suites.player import Player


def touched(old: Model, new: Model, comparison: Comparison, budget: Budget) -> Iterator[Touched]:
    before = {one.id: one for one in old.requirements}
    after = {one.id: one for one in new.requirements}
    old_parts, new_parts = _definitions(old), _definitions(new)
    old_places, new_places = _where_they_part(old, comparison, budget), _where_they_part(new, comparison, budget)
    for id, now in (before | after).items():
        if id not in before or id not in after:
            yield Touched(id, "added" if id in after else "removed", now.words)
            continue
        was = before[id]
        # An element that is only renamed or renumbered is the same as before.
        edited = [*_unmatched(was, old_parts, now, new_parts), *_unmatched(now, new_parts, was, old_parts)]
        differing = [name for name in was.elements if name in old_places]
        differing += [name for name in now.elements if name in new_places]
        if differing or (edited and not comparison.same):
            yield Touched(id, "changed", now.words, tuple(dict.fromkeys([*differing, *edited])))
        elif edited and set(was.elements) != set(now.elements):
            yield Touched(id, "moved", now.words, now.elements)
        elif was.words != now.words:
            yield Touched(id, "reworded", now.words)


def _definitions(model: Model) -> dict[str, object]:
    """A transition or a flow is known by what it does, whatever its id. Anything else is known by its name too."""
    found: dict[str, object] = {}
    part: Any
    for name, part in model.elements().items():
        is_arrow = is_dataclass(part) and hasattr(part, "id") and hasattr(part, "source")
        found[name] = replace(part, id="") if is_arrow else (name, part)
    return found


def _unmatched(
    own: Requirement, own_parts: dict[str, object], other: Requirement, other_parts: dict[str, object]
) -> list[str]:
    """Its elements that the other version of the requirement has nothing equal to."""
    others = [other_parts.get(name) for name in other.elements]
    return [name for name in own.elements if own_parts.get(name) not in others]


def _where_they_part(model: Model, comparison: Comparison, budget: Budget) -> set[str]:
    """What the last step of each difference fires and enters in this model."""
    differences = comparison.differences or comparison.suspected
    if not differences or not model.requirements:
        return set()
    player = Player(model, budget)
    found: set[str] = set()
    for difference in differences:
        if any(_leads_to(other, difference) for other in differences):
            continue
        script = player.with_start(Script(difference.steps))
        try:
            trace, _ = player.follow(script)
        except MbtError:  # the other model's start
            continue
        if len(trace.moments) == len(script.steps):
            found |= trace.last_exercised()
    return found


def _leads_to(earlier: Difference, later: Difference) -> bool:
    """Whether the models had parted already, so that the later difference is only a consequence."""
    return len(earlier.steps) < len(later.steps) and later.steps[: len(earlier.steps)] == earlier.steps
