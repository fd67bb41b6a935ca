"""An exercise: its public definition, joined with its stored solution where that is at hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean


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
        if key not in self.spec:
            raise ExerciseError(f"The part `{self.name}` of this exercise has no `{key}`.")
        return self.spec[key]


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
        """`keys.py` says what the two may hold."""
        secret = solution or {}
        shown = {"model": definition["model"]} if "model" in definition else {}
        shared = shown | _joined(definition.get("shared") or {}, secret.get("shared") or {})
        parts = {}
        for key, public in definition["parts"].items():
            spec = _joined({**shared, **public}, (secret.get("parts") or {}).get(key) or {})
            if (spec.get("points") or 0) < 0:
                raise ExerciseError(f"The points of the part `{key}` must be 0 or more.")
            parts[str(key)] = Part(str(key), spec, solution is not None, (secret.get("answers") or {}).get(key))
        return Exercise(name, definition, parts)

    @property
    def title(self) -> str:
        return str(self.spec.get("title", self.name))

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts.values())

    def part(self, name: str) -> Part:
        if name not in self.parts:
            raise MbtError(f"The exercise {self.name} has no part `{name}`.{did_you_mean(str(name), self.parts)}")
        return self.parts[name]


def _joined(public: Any, secret: Any) -> Any:
    """Mappings merge and lists run on, so a solution can add hidden checks to the public ones."""
    if isinstance(public, dict) and isinstance(secret, dict):
        return public | {key: _joined(public.get(key), value) for key, value in secret.items()}
    return public + secret if isinstance(public, list) and isinstance(secret, list) else secret
