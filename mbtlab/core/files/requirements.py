"""Requirements, as the `requirement` line of any notation writes them: `REQ-12 : T1, N1 : the words`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Requirement

M = TypeVar("M", bound=Model)
_COMMA = "[,、，]"
_PLAIN = re.compile(r"[\w.]+(?:(?:[ -]| -> | = )[\w.]+)*")
"""A name that needs no quotes, such as `REQ-12`, `Wait for card` or `Review -> Ship`."""


def parse_requirement(text: str) -> Requirement:
    """Read what follows the keyword. The words may be left out, and so may the elements while there are none yet."""
    id, *rest = split(text, "[:：]", 2)
    if not unquote(id) or not rest:
        raise MbtError(gettext("Write a requirement as `requirement REQ-12 : T1, N1 : its words`."), text)
    elements = tuple(Span.at(unquote(name), name.line, name.column) for name in split(rest[0], _COMMA) if name)
    return Requirement(str(unquote(id)), elements, str(rest[1]) if rest[1:] else "", Span.of(text).line)


def requirement_text(requirement: Requirement) -> str:
    """What `parse_requirement` reads back."""
    text = f"{_name_text(requirement.id)} : {', '.join(map(_name_text, requirement.elements))}".strip()
    return f"{text} : {requirement.words}" if requirement.words else text


def requirement_lines(requirements: Iterable[Requirement]) -> list[str]:
    return [f"requirement {requirement_text(one)}" for one in requirements]


def _name_text(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else quote(name)


def with_elements(requirement: Requirement, instead: Mapping[str, Sequence[str]]) -> Requirement:
    """With other names in the place of some elements: none for one that is deleted, several for one that is split."""
    elements = (new for old in requirement.elements for new in instead.get(old, [old]))
    return requirement._replace(elements=tuple(elements))


def with_requirements(model: M, stated: Sequence[Requirement], aliases: Mapping[str, str] | None = None) -> M:
    """For a reader: the model with these requirements, checked. Those with one id become one."""
    if not stated:
        return model
    known = {name: name for name in model.elements()} | dict(aliases or {})
    by_id: dict[str, Requirement] = {}
    for requirement in stated:
        first = by_id.get(requirement.id, requirement._replace(elements=()))
        if first.words and requirement.words and first.words != requirement.words:
            message = gettext(
                "The requirement `{id}` is stated already, in other words. Keep one wording.", id=first.id
            )
            raise MbtError(message, requirement.line)
        elements = [*first.elements, *(_element(name, known, requirement) for name in requirement.elements)]
        by_id[first.id] = first._replace(
            elements=tuple(dict.fromkeys(elements)), words=first.words or requirement.words
        )
    return replace(model, requirements=tuple(by_id.values())).with_source(model.source)


def spaced(name: str) -> str:
    """An element's name with its arrow or equals sign written in the one way that models know."""
    return re.sub(r" ?= ?", " = ", re.sub(r" ?(?:-+>|→) ?", " -> ", " ".join(name.split())))


def _element(written: str, known: Mapping[str, str], requirement: Requirement) -> str:
    """The element that a name means. Any arrow or equals sign in it may be spaced at will."""
    for name in (written, spaced(written)):
        if name in known:
            return str(known[name])
    problem = gettext(
        "The requirement `{id}` names `{element}`, and the model has no such element.",
        id=requirement.id,
        element=written,
    )
    raise MbtError(problem + did_you_mean(written, known), written if Span.of(written).line else requirement.line)
