"""Homework that differs for each learner: `${name}` stands for a value drawn from a secret and their id."""

import hashlib
import hmac
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.course.exercise import ExerciseError

_PLACE = re.compile(r"\$\{(\w+)\}")
SECRET = Path("solutions", "secret.txt")
"""Beside the solutions, so that whatever keeps those private keeps this private too."""


def varies(definition: Any) -> bool:
    return isinstance(definition, dict) and ("vary" in definition or "variants" in definition)


def alias(learner_id: str) -> str:
    """What stands for an id in a learners' copy, which should not list the class."""
    return hashlib.sha256(learner_id.strip().casefold().encode()).hexdigest()[:16]


def values_for(name: str, definition: Mapping[str, Any], learner_id: str, course: Path) -> dict[str, Any]:
    """Drawn afresh where the secret is, and looked up in a learners' copy."""
    if not learner_id.strip():
        raise MbtError(f"Each learner has their own variant of {name}, so it needs your id.")
    if "vary" not in definition:
        if alias(learner_id) not in definition["variants"]:
            raise MbtError(f"There is no variant for the id `{learner_id}`. Check it, or ask your instructor.")
        return dict(definition["variants"][alias(learner_id)])
    if not (course / SECRET).is_file():
        raise ExerciseError(
            f"The variants of {name} are drawn from a secret, which is missing.", file=str(course / SECRET)
        )
    secret = Source.open(course / SECRET).text.strip().encode()
    values: dict[str, Any] = {}
    for key, options in definition["vary"].items():
        if match := re.fullmatch(r"(\d+)\.\.(\d+)", str(options)):
            options = range(int(match[1]), int(match[2]) + 1)
        if not isinstance(options, list | range) or not options:
            raise ExerciseError(f"Under `vary`, give `{key}` a list of values or a range such as 3..9.")
        digest = hmac.digest(secret, f"{name}\n{key}\n{alias(learner_id)}".encode(), "sha256")
        drawn = options[int.from_bytes(digest) % len(options)]
        values |= drawn if isinstance(drawn, dict) else {key: drawn}
    return values


def places(data: Any) -> set[str]:
    """The names that stand as `${name}` anywhere in the data."""
    return set(_PLACE.findall(repr(data)))


def filled(data: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(data, dict):
        return {filled(key, values): filled(value, values) for key, value in data.items()}
    if isinstance(data, list):
        return [filled(item, values) for item in data]

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            raise ExerciseError(f"`{match[0]}` is not listed under `vary`.")
        return str(values[match[1]])

    if not isinstance(data, str):
        return data
    if (alone := _PLACE.fullmatch(data)) and isinstance(values.get(alone[1]), int | float):
        return values[alone[1]]  # as in `most_states: ${n}`
    return _PLACE.sub(value, data)
