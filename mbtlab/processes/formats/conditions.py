"""The conditions on sequence flows: expressions where they can be, and else prose."""

import re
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
from mbtlab.processes.model.parts import STATE, Harmless

OUR_LANGUAGE = "mbtlab"
OUR_FORMAT_1 = "mbtlab format 1"
"""Our first BPMN files had our own language inside `${…}`."""
# The wrapper of Java's expression language: `${days > 3}` or `#{days > 3}`.
_EL = re.compile(r"(?s)[$#]\{(.*)\}")
_NOT_OURS = re.compile(r"\b(null|div|mod|empty)\b|%|//|/\*")
"""What our own language would misread, in a condition whose file does not say which language it is in."""
# XPath's `bpmn:getDataObject('days')`, which stands for `days`.
_DATA_OBJECT = re.compile(r"""(?:\w+:)?getDataObject\(\s*['"]([^'"]+)['"]\s*\)""")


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
        what = gettext("the condition `{text}`", text=" ".join(texts[name].split()))
        foreign.unread.append(Harmless(what, Span.of(texts[name]).line))
        parsed.pop(name, None)

    # Parse each text. Prose gives nothing.
    for name, text in texts.items():
        try:
            found = _parse(text, declared, foreign.languages.get(name, "") if foreign else OUR_LANGUAGE)
            if found:
                written[name] = found
        except MbtError as error:
            refuse(name, error)

    # Say without null when each holds. That depends on how all of them use a name.
    flagged = _nullable_numbers([found.condition for found in written.values()])
    for name, found in written.items():
        parsed[name] = when_true(found.condition, flagged, three_valued=found.is_feel)
        if mentions_null(parsed[name]):
            refuse(name, MbtError(gettext("Only a name can be compared with `null`."), texts[name]))

    # Tell values from inputs, and infer the types of the inputs.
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

    result = []
    for flow in flows:
        if flow.id in parsed:
            result.append(replace(flow, condition=names.typed(parsed[flow.id])))
        elif flow.id in texts:
            result.append(replace(flow, prose=True, name=flow.name or unquote(texts[flow.id])))
        else:
            result.append(flow)
    inputs = variables(*(flow.condition for flow in result if flow.condition is not None))
    return tuple(result), tuple(_assumption(var) for var in inputs if var.name not in declared)


def _bare_values(conditions: Iterable[Expr], declared: Mapping[str, Domain]) -> set[str]:
    """Values that no capital marks, as in Hangul: what `state` is compared with, or one input with several."""
    operations = [node for condition in conditions for node in walk(condition) if isinstance(node, Op)]
    inputs: set[str] = set()
    compared_with: dict[str, set[str]] = {}
    for operation in operations:
        if operation.op not in ("==", "!="):
            inputs.update(arg.name for arg in operation.args if isinstance(arg, Var))
            continue
        left, right = operation.args
        if isinstance(left, Var):
            inputs.add(left.name)
            if isinstance(right, Var) and left.name not in declared and right.name not in declared:
                compared_with.setdefault(left.name, set()).add(right.name)
    values = set(compared_with.get(STATE, ()))
    for words in compared_with.values():
        if len(words) > 1:
            values.update(word for word in words if not word.isascii())
    return values - inputs


def _assumption(var: Var) -> str:
    """What was inferred of an input that is not declared."""
    if var.domain.kind == "bool":
        return gettext("`{name}` is an input (yes/no)", name=var.name)
    if var.domain.kind == "int":
        return gettext("`{name}` is an input (whole number)", name=var.name)
    if var.domain.kind == "real":
        return gettext("`{name}` is an input (real number)", name=var.name)
    named = var.domain._replace(values=var.domain.values[:-1])  # the last value stands for any other text
    if len(named.values) > 1:
        return gettext("`{name}` is an input (one of {values})", name=var.name, values=named)
    return gettext("`{name}` is an input ({value} or something else)", name=var.name, value=named)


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
    code = _DATA_OBJECT.sub(r"\1", text) if "getDataObject" in text else text
    is_code = code != text or code.startswith("=") or _EL.fullmatch(code)
    if not is_code and not re.search(r"[<>=≤≥≠]", masked(text, brackets=False)):
        # With no comparison, it is a condition only if it names nothing but declared inputs.
        try:
            names = {var.name for var in variables(parse(text))}
        except MbtError:
            return None
        return _Parsed(parse(text)) if names and names <= declared.keys() else None
    found = _parse_code(code if is_code else text, language.lower())
    if "null" not in declared and Var("null") in variables(found.condition):
        found = found._replace(condition=substitute(found.condition, {"null": NULL}))
    # A call, or a keyword of another language, must not pass for the name of an input.
    for var in variables(found.condition):
        if var != NULL and var.name not in declared and (var.unknown or re.search(r"\b(satisfies|in|if)\b", var.name)):
            raise MbtError(
                gettext("`{name}` has no meaning in a condition. Compare an input, as in `days > 3`.", name=var.name),
                text,
            )
    return None if is_constant(found.condition) else found


def _parse_code(code: str, language: str) -> _Parsed:
    """Read a condition in the language that its wrapper shows, or else in the one that its file names.

    Modellers often name a language that they do not use.
    """
    wrapped = _EL.fullmatch(code)  # `${…}`

    # FEEL. If only the file said so, and it does not parse, another language may still fit.
    if code.startswith("=") or (not wrapped and "feel" in language):
        try:
            condition = FeelParser().expression(code.removeprefix("="))
            return _Parsed(require_small(_without_if(condition)), is_feel=True)
        except MbtError:
            if code.startswith("=") or _NOT_OURS.search(masked(code, brackets=False)):
                raise

    # A script, such as Java's expression language or JavaScript. Our own language is the last resort.
    inner = wrapped[1].strip() if wrapped else code
    is_script = bool(wrapped) or bool(re.search("script|groovy|juel", language))
    could_mislead = bool(_NOT_OURS.search(masked(inner, brackets=False)))
    if language == OUR_FORMAT_1:  # these files have our own language inside the wrapper
        try_as_script = False
    elif language == OUR_LANGUAGE:
        try_as_script = bool(wrapped)
    else:
        try_as_script = is_script or could_mislead
    if try_as_script:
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
