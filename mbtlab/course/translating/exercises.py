"""Translates what an exercise's files and its answer files hold."""

from collections.abc import Mapping
from typing import Any

from mbtlab.course.translating.catalogue import Catalogue

_PROSE = {
    *("title", "intro", "prompt", "hints", "gate", "explanation", "says", "ask", "method", "feedback"),
    *("items", "names", "states", "text", "question", "gap", "faults", "partitions"),
}
"""The keys under which every text is prose. Under most others, texts are models and names."""
_VERBATIM = {
    *("kind", "lesson", "replaced_by", "vary", "variants", "format", "exercise", "lint", "cover", "logic"),
    *("compare_with", "practice", "generate", "cues", "words"),
}
_BY_NAME = {"aka", "inputs", "roles", "items", "also", "counts", "method", "names", "types", "says", "states", "key"}
_BY_TWO_NAMES = {"cells", "feedback"}
"""The keys that hold entries under names of the author's own, one or two levels deep."""
_OWN_WORDS = ("why", "fix")
_IN_OWN_WORDS = ("text", "interview")
"""The fields and the kinds of part that a learner answers in prose, which stays as it was typed."""


def translated(data: Mapping[str, Any], definition: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """A definition or a solution, in the catalogue's language."""
    result = dict(_keys(data, catalogue, is_prose=False))
    if isinstance(data.get("parts"), dict):
        result["parts"] = {name: _keys(part or {}, catalogue, is_prose=False) for name, part in data["parts"].items()}
    if isinstance(data.get("answers"), dict):
        own_words = in_own_words(definition)
        result["answers"] = {
            name: _value(answer, catalogue, is_prose=True)
            if name in own_words
            else _answer(answer, catalogue, is_authors=True)
            for name, answer in data["answers"].items()
        }
    return result


def swapped_answers(parts: Mapping[str, Any], definition: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """A learner's answers as they are stored, from those that they see, or the other way round."""
    to_swap = set(definition.get("parts") or ()) - in_own_words(definition)
    return {name: _answer(answer, catalogue) if name in to_swap else answer for name, answer in parts.items()}


def in_own_words(definition: Mapping[str, Any]) -> set[str]:
    parts = definition.get("parts") or {}
    return {name for name, part in parts.items() if isinstance(part, dict) and part.get("kind") in _IN_OWN_WORDS}


def _keys(entries: Any, catalogue: Catalogue, *, is_prose: bool) -> Any:
    """Entries under fixed keys, each of which says what sort of text it holds."""
    if not isinstance(entries, dict):
        return entries
    result = {}
    for key, value in entries.items():
        if key in _VERBATIM or key in ("parts", "answers") or (key == "types" and isinstance(value, list)):
            result[key] = value
        elif key in ("answer", "slip"):
            result[key] = _answer(value, catalogue, is_authors=True)
        elif key == "options" and isinstance(value, list):
            result[key] = [catalogue.option(option) if isinstance(option, str) else option for option in value]
        elif key == "cells" and isinstance(value, dict):
            result[key] = _cells(value, catalogue)
        else:
            names = 2 if key in _BY_TWO_NAMES else int(key in _BY_NAME)
            result[key] = _value(value, catalogue, is_prose=is_prose or key in _PROSE, names=names)
    return result


def _value(value: Any, catalogue: Catalogue, *, is_prose: bool, names: int = 0) -> Any:
    """`names` says how many levels of it have names for keys."""
    if isinstance(value, str):
        return catalogue.prose(value) if is_prose else catalogue.swapped(value)
    if isinstance(value, list):
        return [_value(item, catalogue, is_prose=is_prose) for item in value]
    if isinstance(value, dict) and names:
        return {
            _name(key, catalogue): _value(item, catalogue, is_prose=is_prose, names=names - 1)
            for key, item in value.items()
        }
    return _keys(value, catalogue, is_prose=is_prose)


def _cells(cells: dict[Any, Any], catalogue: Catalogue) -> dict[Any, Any]:
    """For each state and event, a verdict and then its reason."""
    return {
        _name(state, catalogue): {
            _name(event, catalogue): [*cell[:1], *map(catalogue.prose, cell[1:])] for event, cell in row.items()
        }
        for state, row in cells.items()
    }


def _answer(answer: Any, catalogue: Catalogue, *, is_authors: bool = False) -> Any:
    """The author's own words are translated, and a learner's are not."""
    if isinstance(answer, list):
        return [_answer(item, catalogue, is_authors=is_authors) for item in answer]
    if not isinstance(answer, dict):
        return _name(answer, catalogue)
    result = {}
    for key, value in answer.items():
        if key in _OWN_WORDS:
            result[key] = _value(value, catalogue, is_prose=True) if is_authors else value
        else:
            result[_name(key, catalogue)] = _answer(value, catalogue, is_authors=is_authors)
    return result


def _name(value: Any, catalogue: Catalogue) -> Any:
    return catalogue.swapped(value) if isinstance(value, str) else value
