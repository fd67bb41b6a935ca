"""Homework that differs for each learner: `${name}` stands for a value drawn from a secret and their id."""

import hashlib
import hmac
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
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
    """A learner's values: drawn afresh where the secret is, and looked up in a learners' copy."""
    if not learner_id.strip():
        raise MbtError(gettext("Each learner has their own variant of {name}, so it needs your id.", name=name))
    if "vary" in definition:
        return _drawn(name, definition["vary"], learner_id, course / SECRET)
    if alias(learner_id) not in definition["variants"]:
        raise MbtError(
            gettext("There is no variant for the id `{id}`. Check it, or ask your instructor.", id=learner_id)
        )
    return dict(definition["variants"][alias(learner_id)])


def _drawn(name: str, vary: Mapping[str, Any], learner_id: str, secret_file: Path) -> dict[str, Any]:
    """One of the options for each key of `vary`, picked by a keyed hash, so that it is the same each time."""
    if not secret_file.is_file():
        message = gettext("The variants of {name} are drawn from a secret, which is missing.", name=name)
        raise ExerciseError(message, file=str(secret_file))
    secret = Source.open(secret_file).text.strip().encode()
    values: dict[str, Any] = {}
    for key, options in vary.items():
        ends = re.fullmatch(r"(\d+)\.\.(\d+)", str(options))  # 3..9
        if ends:
            options = range(int(ends[1]), int(ends[2]) + 1)
        if not isinstance(options, list | range) or not options:
            raise ExerciseError(
                gettext("Under `vary`, give `{key}` a list of values or a range such as 3..9.", key=key)
            )
        digest = hmac.digest(secret, f"{name}\n{key}\n{alias(learner_id)}".encode(), "sha256")
        drawn = options[int.from_bytes(digest) % len(options)]
        if isinstance(drawn, dict):  # several values that go together
            values |= drawn
        else:
            values[key] = drawn
    return values


def places(data: Any) -> set[str]:
    """The names that stand as `${name}` anywhere in the data."""
    return set(_PLACE.findall(repr(data)))


def filled(data: Any, values: Mapping[str, Any]) -> Any:
    """The data with a learner's value in place of each `${name}`."""
    if isinstance(data, dict):
        return {filled(key, values): filled(value, values) for key, value in data.items()}
    if isinstance(data, list):
        return [filled(item, values) for item in data]
    if not isinstance(data, str):
        return data

    def value(place: re.Match[str]) -> str:
        if place[1] not in values:
            raise ExerciseError(gettext("`{place}` is not listed under `vary`.", place=place[0]))
        return str(values[place[1]])

    alone = _PLACE.fullmatch(data)
    if alone and isinstance(values.get(alone[1]), int | float):
        return values[alone[1]]  # it stays a number, as `most_states: ${n}` needs
    return _PLACE.sub(value, data)
