"""The conditions on sequence flows: expressions where they can be, and else prose."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.grid import with_plain_signs
from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.expr import (
    Expr,
    Op,
    Var,
    all_of,
    any_of,
    extreme_name,
    is_constant,
    negate,
    substitute,
    variables,
    walk,
)
from mbtlab.core.logic.expr import conditions as atoms_of
from mbtlab.core.logic.feel import FeelParser
from mbtlab.core.logic.names import Names
from mbtlab.core.logic.null import NULL, compared_with_null, mentions_null, when_true
from mbtlab.core.logic.parse import parse, parse_condition, require_small
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.logic.script import inexact_names, may_round, parse_script
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.processes.model import Flow
from mbtlab.processes.model.parts import STATE

OUR_LANGUAGE = "mbtlab"
RELEASED = "mbtlab format 1"
"""Our first BPMN files had our own language inside `${…}`."""
_EL = re.compile(r"(?s)[$#]\{(.*)\}")
_NOT_OURS = re.compile(r"\b(null|div|mod|empty)\b|%|//|/\*")
"""What our own language would misread, in a condition whose file does not say which language it is in."""


class Foreign(NamedTuple):
    """How the conditions of a BPMN file are read."""

    languages: Mapping[str, str]
    """What the file says each flow's condition is written in. `mbtlab` is our own language."""
    unread: list[Unread]
    """Takes those that have no meaning here."""


class _Parsed(NamedTuple):
    condition: Expr
    is_feel: bool = False


def with_conditions(
    flows: Sequence[Flow], texts: Mapping[str, str], declared: Mapping[str, Domain], foreign: Foreign | None = None
) -> tuple[tuple[Flow, ...], tuple[str, ...]]:
    """The flows with the conditions in `texts`, and what was assumed. In our own text, a bad one is refused."""
    written: dict[str, _Parsed] = {}
    parsed: dict[str, Expr] = {}

    def refuse(name: str, error: MbtError) -> None:
        if foreign is None:
            raise error
        foreign.unread.append(Unread(f"the condition `{' '.join(texts[name].split())}`", Span.of(texts[name]).line))
        parsed.pop(name, None)

    for name, text in texts.items():
        try:
            found = _parse(text, declared, foreign.languages.get(name, "") if foreign else OUR_LANGUAGE)
            if found:
                written[name] = found
        except MbtError as error:
            refuse(name, error)
    flagged = _nullable_numbers([found.condition for found in written.values()])
    for name, found in written.items():
        parsed[name] = when_true(found.condition, flagged, three_valued=found.is_feel)
        if mentions_null(parsed[name]):
            refuse(name, MbtError(gettext("Only a name can be compared with `null`."), texts[name]))
    words = _bare_values(parsed.values(), declared)
    parsed = {
        name: substitute(condition, {word: word for word in words}) if words else condition
        for name, condition in parsed.items()
    }
    names = Names(declared, list(parsed.values()))
    for name, condition in list(parsed.items()):
        try:
            parsed[name] = names.use(condition, texts[name])
        except MbtError as error:
            refuse(name, error)
    result = tuple(
        replace(flow, condition=names.typed(parsed[flow.id]))
        if flow.id in parsed
        else replace(flow, prose=True, name=flow.name or unquote(texts[flow.id]))
        if flow.id in texts
        else flow
        for flow in flows
    )
    kinds = {"bool": "yes/no", "int": "whole number", "real": "real number"}
    read = variables(*(flow.condition for flow in result if flow.condition is not None))
    guessed = [(v.name, kinds.get(v.domain.kind) or _listed(v.domain)) for v in read if v.name not in declared]
    return result, tuple(f"`{name}` is an input ({kind})" for name, kind in guessed)


def _bare_values(conditions: Iterable[Expr], declared: Mapping[str, Domain]) -> set[str]:
    """Values that no capital marks, as in Hangul: what `state` is compared with, or one input with several."""
    nodes = [node for condition in conditions for node in walk(condition) if isinstance(node, Op)]
    pairs = {
        (left.name, right.name)
        for left, right in (node.args for node in nodes if node.op in ("==", "!="))
        if isinstance(left, Var) and isinstance(right, Var) and right.name not in declared and left.name not in declared
    }
    inputs = {
        a.name for node in nodes for a in node.args[: 1 if node.op in ("==", "!=") else None] if isinstance(a, Var)
    }
    lefts = Counter(left for left, _ in pairs)
    return {right for left, right in pairs if left == STATE or (lefts[left] > 1 and not right.isascii())} - inputs


def _listed(domain: Domain) -> str:
    named = domain._replace(values=domain.values[:-1])
    return f"one of {named}" if named.values[1:] else f"{named} or something else"


def _nullable_numbers(conditions: list[Expr]) -> set[str]:
    """The names that are compared with null, and are also used as a number or a truth."""
    nullable = {name for condition in conditions for name in compared_with_null(condition)}
    not_text: set[str] = set()
    for condition in conditions:
        for atom in atoms_of(condition):
            sides = atom.args if isinstance(atom, Op) and atom.op in ("==", "!=") else ()
            if not sides or not all(isinstance(side, Var | str) for side in sides):
                not_text.update(var.name for var in variables(atom))
    return nullable & not_text


def _parse(text: str, declared: Mapping[str, Domain], language: str) -> _Parsed | None:
    """None for prose."""
    if not text.isascii():
        text = Span.at(with_plain_signs(text), Span.of(text).line, Span.of(text).column)
    code = re.sub(r"""(?:\w+:)?getDataObject\(\s*['"]([^'"]+)['"]\s*\)""", r"\1", text) if "get" in text else text
    is_code = code != text or code.startswith("=") or _EL.fullmatch(code)
    if not is_code and not re.search(r"[<>=≤≥≠]", masked(text, brackets=False)):
        try:
            names = {var.name for var in variables(parse(text))}
        except MbtError:
            return None
        return _Parsed(parse(text)) if names and names <= declared.keys() else None
    found = _parse_code(code if is_code else text, language.lower())
    if "null" not in declared and Var("null") in variables(found.condition):
        found = found._replace(condition=substitute(found.condition, {"null": NULL}))
    for var in variables(found.condition):
        if var != NULL and var.name not in declared and (var.unknown or re.search(r"\b(satisfies|in|if)\b", var.name)):
            raise MbtError(f"`{var.name}` has no meaning in a condition. Compare an input, as in `days > 3`.", text)
    return None if is_constant(found.condition) else found


def _parse_code(code: str, language: str) -> _Parsed:
    """By its wrapper, or else by the language that its file names. Modellers often name one that they do not use."""
    el = _EL.fullmatch(code)
    if code.startswith("=") or (not el and "feel" in language):
        try:
            condition = FeelParser().expression(code.removeprefix("="))
            return _Parsed(require_small(_without_if(condition)), is_feel=True)
        except MbtError:
            if code.startswith("=") or _NOT_OURS.search(masked(code, brackets=False)):
                raise
    inner = el[1].strip() if el else code
    is_script = bool(el) or bool(re.search("script|groovy|juel", language))
    could_mislead = bool(_NOT_OURS.search(masked(inner, brackets=False)))
    if (el and language != RELEASED) or (language not in (OUR_LANGUAGE, RELEASED) and (is_script or could_mislead)):
        script = parse_script(inner)
        if script is not None:
            if may_round(script, inexact_names([script])):
                raise MbtError(gettext("An engine rounds this arithmetic. Compare whole numbers."), code)
            return _Parsed(script)
        if could_mislead:
            raise MbtError(gettext("`{text}` is beyond the simple expressions that are read.", text=inner), code)
    return _Parsed(parse_condition(inner, prose=False))


def _without_if(condition: Expr) -> Expr:
    """`(if c then a else b) > 5` as `c and a > 5 or not c and b > 5`, which the text form can say."""
    choices = (node for node in walk(condition) if isinstance(node, Op) and node.op == "if")
    choice = next((node for node in choices if not extreme_name(node)), None)
    if choice is None:
        return condition
    test, then, other = choice.args
    ways = [(test, then), (negate(test), other)]
    cases = any_of(all_of([when, _replaced(condition, choice, value)]) for when, value in ways)
    return _without_if(require_small(cases))


def _replaced(expr: Expr, old: Op, new: Expr) -> Expr:
    if expr == old:
        return new
    return Op(expr.op, tuple(_replaced(arg, old, new) for arg in expr.args)) if isinstance(expr, Op) else expr
