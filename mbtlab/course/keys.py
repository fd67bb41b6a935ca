"""The keys that an exercise's two files may hold. A misspelt one would drop a check unseen, so it is refused.

A shape is `str`, `float`, `bool` or `object` (anything); `[shape]` for a list; `{NAME: shape}` for entries under
names of the author's own; or a dict of fixed keys, of which those that end in `!` must be there.
"""

from typing import Any

from mbtlab.core.errors import did_you_mean
from mbtlab.core.messages import N_, gettext
from mbtlab.course.exercise import ExerciseError
from mbtlab.course.steps import MISSED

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
    "choice": {"options": _NAMES, "items": _TEXTS, "also": object, "feedback": {NAME: object}, "method": object},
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
        "scenarios": [{"says!": str, "steps!": str, "ends": str, "refused": bool, "stated": bool}],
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
    "number": {
        **dict.fromkeys(("tolerance", "test"), str),
        **dict.fromkeys(("counts", "method"), object),
        "items": _TEXTS,
        "feedback": {NAME: object},
    },
    "pairwise": {"parameters": str, "strength": float, "at_most": float},
    "process": {"start": str, "lint": _NAMES},
    "suite": {"cover": str, "through": _NAMES, "ends_in": _NAMES, "at_most": float, "inputs": _TEXTS},
    "table": {"start": str, "minimal": bool},
    "text": {"items": _TEXTS},
    "trial": {"system": str, "at_most": float, "faults": _TEXTS},
}
_STEP: Shape = {
    "answer!": object,
    "slip": object,
    "practice": str,
    "see": {"replay": str, "generate": str, "verify": str, "lint": bool},
    "drawn": bool,
}
"""What a lesson's step has, besides the keys of its kind."""
_DEFINITION: Shape = {
    **dict.fromkeys(("title", "intro", "model", "lesson", "replaced_by"), str),
    **dict.fromkeys(("minutes", "order"), float),
    "vary": {NAME: object},
    "variants": {NAME: object},
    "shared": {NAME: object},
    "parts!": {NAME: {NAME: object}},
}
_PUBLIC_IN_ANY_PART = ["kind", "title", "prompt", "gate", "model", "points", "hints", "aka"]
_PUBLIC = {
    "abstraction": ["states", "least"],
    "boundaries": ["at_most"],
    "cell": ["inputs"],
    "choice": ["options", "items"],
    "findings": ["inputs"],
    "formula": ["logic", "names", "types"],
    "interview": ["replies", "words"],
    "iterations": ["formula", "structure", "define"],
    "model": [
        "start",
        "compare_with",
        "variables",
        "negative",
        "inputs",
        "lint",
        "most_states",
        "scenarios",
        "never",
        "returns",
        "roles",
    ],
    "net": ["start"],
    "number": ["items"],
    "pairwise": ["parameters", "strength", "at_most"],
    "process": ["start", "lint"],
    "suite": ["cover", "through", "ends_in", "at_most", "inputs"],
    "table": ["start", "minimal"],
    "text": ["items"],
    "trial": ["system", "at_most"],
}
"""The keys that a release gives to learners. Any other stays with the instructor, in whichever file it stands."""
_SOLUTION: Shape = {
    **dict.fromkeys(("format", "exercise", "learner", "id", "saved"), str),
    "replaced": object,
}
_WRONG_TYPE = {
    str: N_("{place} must hold text."),
    float: N_("{place} must hold a number."),
    bool: N_("{place} must hold true or false."),
    list: N_("{place} must hold a list."),
    dict: N_("{place} must hold `key: value` entries."),
}
_WILL_DO: dict[type, Any] = {str: str | int | float, float: int | float}
"""YAML reads `12` as a number even where text is meant."""


def check_definition(definition: Any, further: Shape = None) -> None:
    """`further` has more keys for every part."""
    _check(definition, _DEFINITION, "")
    for name, part in definition["parts"].items():
        kind = str((part or {}).get("kind"))
        if kind not in KINDS:
            raise ExerciseError(gettext("The part `{part}` needs a `kind`.", part=name) + did_you_mean(kind, KINDS))
    for key, shape in _shapes_of_parts(definition, further).items():
        _check(definition.get(key), shape, key)


def check_steps(steps: Any) -> None:
    check_definition(steps, _STEP)
    if MISSED in steps["parts"]:
        raise ExerciseError(gettext("A step cannot be called `{name}`. Pick another name.", name=MISSED))


def check_solution(solution: Any, definition: Any) -> None:
    answers = {"answers": dict.fromkeys(definition["parts"], object)}
    _check(solution, _SOLUTION | _shapes_of_parts(definition) | answers, "")


def for_learners(definition: dict[str, Any]) -> dict[str, Any]:
    """A definition that has been checked, with only the keys that learners may see, and nothing of its variants."""
    top = ("title", "intro", "model", "lesson", "replaced_by", "minutes", "order", "shared", "parts")
    public = {key: value for key, value in definition.items() if key in top}
    public["parts"] = {}
    allowed_in_some_part = set()
    for name, part in definition["parts"].items():
        allowed = _PUBLIC_IN_ANY_PART + _PUBLIC[part["kind"]]
        public["parts"][name] = {key: value for key, value in part.items() if key in allowed}
        allowed_in_some_part.update(allowed)
    if public.get("shared"):
        public["shared"] = {key: value for key, value in public["shared"].items() if key in allowed_in_some_part}
    return public


def _shapes_of_parts(definition: Any, further: Shape = None) -> Shape:
    """The shapes of `parts` and `shared`, which depend on the kinds of the exercise's parts."""
    parts = {name: _ANY_PART | KINDS[part["kind"]] for name, part in definition["parts"].items()}
    shared: Shape = {}
    for part in parts.values():
        shared |= part
    if further:
        parts = {name: part | further for name, part in parts.items()}
    return {"parts": parts, "shared": shared}


def _check(value: Any, shape: Shape, place: str) -> None:
    """Refuse a value that does not have the shape. `place` is the way to it, as in `parts > model > hints`."""
    wanted: type = type(shape) if isinstance(shape, list | dict) else shape
    if value is not None and not isinstance(value, _WILL_DO.get(wanted, wanted)):
        message = gettext(_WRONG_TYPE[wanted], place=_named(place))
        if wanted is str and isinstance(value, dict):
            message += " " + gettext("Put text that holds `: ` in quotes.")
        raise ExerciseError(message)
    if wanted is list:
        for number, item in enumerate(value or (), 1):
            _check(item, shape[0], f"{place} > {number}")
    elif wanted is dict:
        _check_entries(value or {}, shape, place)


def _check_entries(entries: dict[Any, Any], shape: Shape, place: str) -> None:
    """Each key must be known and hold the right shape, and the required ones must be there."""
    known = {str(key).removesuffix("!"): inner for key, inner in shape.items()}
    for key, item in entries.items():
        name = str(key)
        if name not in known and NAME not in known:
            message = gettext("{place} takes no `{key}`.", place=_named(place), key=name)
            if item is None:  # YAML has taken the rest of a sentence for a key
                raise ExerciseError(message + " " + gettext("Between `{ }`, put text that holds a comma in quotes."))
            raise ExerciseError(message + did_you_mean(name, known))
        _check(item, known.get(name, known.get(NAME)), f"{place} > {name}" if place else name)
    required = [key.removesuffix("!") for key in map(str, shape) if key.endswith("!")]
    for name in required:
        if entries.get(name) is None:
            raise ExerciseError(gettext("{place} needs `{key}`.", place=_named(place), key=name))


def _named(place: str) -> str:
    return f"`{place}`" if place else gettext("This file")
