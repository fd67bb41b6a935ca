"""What a comparison of two models finds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Tabular
from mbtlab.core.trace import Step, spell_steps


class Difference(NamedTuple):
    steps: tuple[Step, ...]
    old: str
    new: str


_CHANGES = {
    "changed": N_("The change touches the requirement {id}, at {elements}."),
    "moved": N_("The requirement {id} now lies on other elements."),
    "reworded": N_("The requirement {id} has other words."),
    "added": N_("The requirement {id} is new."),
    "removed": N_("The requirement {id} is gone."),
}


class Touched(NamedTuple):
    """A requirement that a change touches."""

    id: str
    change: str
    """`changed`, `moved`, `reworded`, `added` or `removed`."""
    words: str = ""
    elements: tuple[str, ...] = ()

    def __str__(self) -> str:
        sentence = gettext(_CHANGES[self.change], id=self.id, elements=", ".join(self.elements))
        return f"{sentence} ({self.words})" if self.words else sentence


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    columns = ("after", "old", "new")
    differences: tuple[Difference, ...]
    """Those that are proved, shortest first."""
    complete: bool = True
    suspected: tuple[Difference, ...] = ()
    """Those that rest on an unknown value, or on a part that was not interpreted."""
    requirements: tuple[Touched, ...] = ()

    @property
    def same(self) -> bool:
        """True only when that is proved."""
        return self.complete and not self.differences

    @property
    def summary(self) -> str:
        if self.differences:
            return gettext("The models behave differently.")
        if self.suspected:
            return gettext("It is undecided whether the models behave the same. They may differ as follows.")
        if self.same:
            return gettext("The models behave the same.")
        return gettext("It is undecided whether the models behave the same: the search is incomplete.")

    def rows(self) -> list[dict[str, str]]:
        return [
            {"after": spell_steps(steps) or gettext("the start"), "old": old, "new": new}
            for steps, old, new in self.differences or self.suspected
        ]

    def to_json(self) -> dict[str, Any]:
        touched = [{**one._asdict(), "elements": list(one.elements)} for one in self.requirements]
        return {
            "same": self.same,
            "complete": self.complete,
            "differences": [_as_json(difference) for difference in self.differences],
            "suspected": [_as_json(difference) for difference in self.suspected],
            **({"requirements": touched} if touched else {}),
        }

    def __repr__(self) -> str:
        told = [gettext("After {after}:\n  old: {old}\n  new: {new}", **row) for row in self.rows()]
        return "\n".join([self.summary, *told, *map(str, self.requirements)])


def _as_json(difference: Difference) -> dict[str, Any]:
    return {"steps": [str(step) for step in difference.steps], "old": difference.old, "new": difference.new}
