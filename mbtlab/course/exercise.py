"""An exercise: its public definition, joined with its stored solution where that is at hand."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Part:
    """One question. Its kind, `kinds.listing.kind_of(part)`, checks its answers."""

    name: str
    spec: Mapping[str, Any]
    """The exercise's `model` and `shared` keys, then the part's own, then those that the solution adds."""
    solved: bool = False
    """Whether the solution is at hand. In a learners' copy it is not."""
    solution: Any = None
    """The stored answer."""
    cache: dict[str, Any] = field(default_factory=dict, repr=False)
    """For what a kind works out once and needs for every answer."""

    @property
    def title(self) -> str:
        return str(self.spec.get("title", self.name))

    @property
    def points(self) -> float:
        return float(self.spec.get("points") or 0)

    @property
    def by_hand(self) -> bool:
        """Free text, which only a person marks."""
        return bool(self.spec["kind"] == "text")

    def needs(self, key: str) -> Any:
        """The value of a key that the exercise must give."""
        if key not in self.spec:
            raise ExerciseError(gettext("The part `{part}` of this exercise has no `{key}`.", part=self.name, key=key))
        return self.spec[key]

    def for_item(self, key: str, item: str | None) -> Any:
        """The value of a key that is given by item in a part with items. One text there serves them all."""
        value = self.spec.get(key)
        return value.get(item) if item is not None and isinstance(value, dict) else value

    def method(self, item: str | None) -> str:
        """What to say of a miss that nothing else explains: the part's `method`, or else its first hint."""
        hints = self.spec.get("hints") or [""]
        return str(self.for_item("method", item) or hints[0])

    def once(self, key: str, work_out: Callable[[], T]) -> T:
        """What `work_out` gives, kept in the cache under `key`."""
        if key not in self.cache:
            self.cache[key] = work_out()
        value: T = self.cache[key]
        return value

    def at_fault(self, cause: MbtError) -> ExerciseError:
        text = gettext("The part `{part}` of this exercise is at fault.", part=self.name)
        return ExerciseError(f"{text} {cause.message}")

    def unreadable_solution(self, cause: MbtError) -> ExerciseError:
        return ExerciseError(gettext("The solution of `{part}` cannot be read: {cause}", part=self.name, cause=cause))


class Files(NamedTuple):
    """What an exercise's two files hold, as plain data."""

    definition: Any
    solution: Any
    """None in a learners' copy."""


class ExerciseError(MbtError):
    """The exercise is at fault, not the answer."""


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    spec: Mapping[str, Any]
    """`title`, and optionally `intro`, `model` (text, shown on top), `lesson`, `order`, `minutes` and `shared`."""
    parts: Mapping[str, Part]

    @staticmethod
    def of(name: str, definition: Any, solution: Any = None) -> Exercise:
        """Join what the two files hold. `keys.py` says what that may be."""
        secret = solution or {}
        secret_parts = secret.get("parts") or {}
        stored_answers = secret.get("answers") or {}
        shared = _joined(definition.get("shared") or {}, secret.get("shared") or {})
        if "model" in definition:
            shared = {"model": definition["model"]} | shared
        parts = {}
        for key, public in definition["parts"].items():
            spec = _joined({**shared, **public}, secret_parts.get(key) or {})
            if (spec.get("points") or 0) < 0:
                raise ExerciseError(gettext("The points of the part `{part}` must be 0 or more.", part=key))
            parts[str(key)] = Part(str(key), spec, solved=solution is not None, solution=stored_answers.get(key))
        return Exercise(name, definition, parts)

    @property
    def title(self) -> str:
        return str(self.spec.get("title", self.name))

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts.values())

    def part(self, name: str) -> Part:
        if name not in self.parts:
            text = gettext("The exercise {exercise} has no part `{part}`.", exercise=self.name, part=name)
            raise MbtError(text + did_you_mean(str(name), self.parts))
        return self.parts[name]


def _joined(public: Any, secret: Any) -> Any:
    """Mappings merge and lists run on, so a solution can add hidden checks to the public ones."""
    if isinstance(public, dict) and isinstance(secret, dict):
        return public | {key: _joined(public.get(key), value) for key, value in secret.items()}
    if isinstance(public, list) and isinstance(secret, list):
        return public + secret
    return secret
