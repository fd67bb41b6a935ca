"""The keys that an exercise's two files may hold. A misspelt one would drop a check unseen, so it is refused.

A shape is `str`, `float`, `bool` or `object` (anything); `[shape]` for a list; `{NAME: shape}` for entries under
names of the author's own; or a dict of fixed keys, of which those that end in `!` must be there.
"""

from typing import Any

from mbtlab.core.errors import did_you_mean
from mbtlab.course.exercise import ExerciseError

NAME = "<name>"
Shape = Any

_NAMES: Shape = [str]
_TEXTS: Shape = {NAME: str}
_CELLS: Shape = {NAME: {NAME: [str]}}
_CLAIMS: Shape = [{"types!": _NAMES, "says!": str, "elements": _NAMES, "context": _NAMES, "ask": str}]
_ANY_PART: Shape = {
    **dict.fromkeys(("kind", "title", "prompt", "explanation", "gate", "model"), str),
    "points": float,
    "hints": [str],
    "aka": {NAME: _NAMES},
}
KINDS: dict[str, Shape] = {
    "abstraction": {
        "states": _TEXTS,
        "least": float,
        "key": {NAME: {"observable!": bool, "controllable!": bool, "fates!": _NAMES}},
    },
    "boundaries": {
        "at_most": float,
        "range": {"low!": str, "high!": str, "cuts": [str], "step": str},
        "partitions": _NAMES,
        "values": float,
    },
    "cell": {"cells": _CELLS, "inputs": _TEXTS},
    "choice": {"options": _NAMES, "items": _TEXTS, "also": object, "feedback": {NAME: object}},
    "findings": {"defects": _CLAIMS, "defensible": _CLAIMS, "inputs": _TEXTS},
    "formula": {"logic": str, "names": _TEXTS, "types": _TEXTS, "feedback": _TEXTS},
    "interview": {
        "replies": [{"text!": str, "cues!": [str], "gap": str, "question": str, "words": [str]}],
        "words": [str],
    },
    "iterations": {"formula": str, "structure": str, "define": _TEXTS},
    "model": {
        **dict.fromkeys(("start", "keeps", "compare_with"), str),
        **dict.fromkeys(("variables", "exact", "negative"), bool),
        "inputs": _TEXTS,
        "lint": _NAMES,
        "most_states": float,
        "scenarios": [{"says!": str, "steps!": str, "ends": str, "refused": bool}],
        "says": _TEXTS,
        "optional": _NAMES,
        "behaves_like": [str],
        "shows": _NAMES,
        "never": [{"says!": str, "observer!": str}],
        "returns": [{"says!": str, "from!": str, "to!": str}],
        "cells": _CELLS,
        "roles": {NAME: {"accepts": _NAMES, "refuses": _NAMES}},
    },
    "net": {"start": str},
    "number": {"items": _TEXTS, "tolerance": str, "feedback": {NAME: object}},
    "pairwise": {"parameters": str, "strength": float, "at_most": float},
    "process": {"start": str, "lint": _NAMES},
    "suite": {"cover": str, "at_most": float, "inputs": _TEXTS},
    "table": {"start": str, "minimal": bool},
    "text": {"items": _TEXTS},
    "trial": {"system": str, "at_most": float, "faults": _TEXTS},
}
_DEFINITION: Shape = {
    **dict.fromkeys(("title", "intro", "model", "lesson"), str),
    **dict.fromkeys(("minutes", "order"), float),
    "vary": {NAME: object},
    "variants": {NAME: object},
    "shared": {NAME: object},
    "parts!": {NAME: {NAME: object}},
}
_PUBLIC_IN_ANY_PART = "kind title prompt gate model points hints aka"
_PUBLIC = {
    "abstraction": "states least",
    "boundaries": "at_most",
    "cell": "inputs",
    "choice": "options items",
    "findings": "inputs",
    "formula": "logic names types",
    "interview": "replies words",
    "iterations": "formula structure define",
    "model": "start compare_with variables negative inputs lint most_states scenarios never returns roles",
    "net": "start",
    "number": "items",
    "pairwise": "parameters strength at_most",
    "process": "start lint",
    "suite": "cover at_most inputs",
    "table": "start minimal",
    "text": "items",
    "trial": "system at_most",
}
"""The keys that a release gives to learners. Any other stays with the instructor, in whichever file it stands."""
_SOLUTION: Shape = {
    **dict.fromkeys(("format", "exercise", "learner", "id", "saved"), str),
    "replaced": object,
}
_WANTED = {str: "text", float: "a number", bool: "true or false", list: "a list", dict: "`key: value` entries"}


def check_definition(definition: Any) -> None:
    _check(definition, _DEFINITION, "")
    for name, part in definition["parts"].items():
        if (kind := str((part or {}).get("kind"))) not in KINDS:
            raise ExerciseError(f"The part `{name}` needs a `kind`.{did_you_mean(kind, KINDS)}")
    for key, shape in _parts(definition).items():
        _check(definition.get(key), shape, key)


def check_solution(solution: Any, definition: Any) -> None:
    _check(solution, _SOLUTION | _parts(definition) | {"answers": dict.fromkeys(definition["parts"], object)}, "")


def for_learners(definition: dict[str, Any]) -> dict[str, Any]:
    """A definition that has been checked, with only the keys that learners may see, and nothing of its variants."""
    top = ("title", "intro", "model", "lesson", "minutes", "order", "shared", "parts")
    public = {key: value for key, value in definition.items() if key in top}
    public["parts"] = {}
    allowed_in_some_part = set()
    for name, part in definition["parts"].items():
        allowed = f"{_PUBLIC_IN_ANY_PART} {_PUBLIC[part['kind']]}".split()
        public["parts"][name] = {key: value for key, value in part.items() if key in allowed}
        allowed_in_some_part.update(allowed)
    if public.get("shared"):
        public["shared"] = {key: value for key, value in public["shared"].items() if key in allowed_in_some_part}
    return public


def _parts(definition: Any) -> Shape:
    parts = {name: _ANY_PART | KINDS[part["kind"]] for name, part in definition["parts"].items()}
    return {"parts": parts, "shared": {key: shape for part in parts.values() for key, shape in part.items()}}


def _check(value: Any, shape: Shape, place: str) -> None:
    where = f"`{place}`" if place else "This file"
    sort = type(shape) if isinstance(shape, list | dict) else shape
    fits: Any = {str: str | int | float, float: int | float}.get(sort, sort)
    if value is not None and not isinstance(value, fits):
        advice = " Put text that holds `: ` in quotes." if sort is str and isinstance(value, dict) else ""
        raise ExerciseError(f"{where} must hold {_WANTED[sort]}.{advice}")
    if sort is list:
        for number, item in enumerate(value or (), 1):
            _check(item, shape[0], f"{place} > {number}")
    elif sort is dict:
        known = {str(key).removesuffix("!"): inner for key, inner in shape.items()}
        for key, item in (value or {}).items():
            if str(key) not in known and NAME not in known:
                advice = " Between `{ }`, put text that holds a comma in quotes." * (item is None)
                raise ExerciseError(f"{where} takes no `{key}`.{advice or did_you_mean(str(key), known)}")
            _check(item, known.get(str(key), known.get(NAME)), f"{place} > {key}" if place else str(key))
        for key in shape:
            if str(key).endswith("!") and (value or {}).get(key[:-1]) is None:
                raise ExerciseError(f"{where} needs `{key[:-1]}`.")
