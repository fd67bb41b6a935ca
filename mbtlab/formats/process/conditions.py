"""The conditions on sequence flows: expressions where they can be, and else prose."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mbtlab.errors import MbtError, Span
from mbtlab.formats.grid import with_plain_signs
from mbtlab.logic.domain import Domain
from mbtlab.logic.expr import Expr, Op, Var, substitute, variables, walk
from mbtlab.logic.names import Names
from mbtlab.logic.parse import parse, parse_condition
from mbtlab.logic.scan import masked, unquote
from mbtlab.models.base import Unread
from mbtlab.models.process import Flow
from mbtlab.models.process.parts import STATE

_WRAPPED = re.compile(r"(?s)[$#]\{(.*)\}|=(.*)")
_EL = {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}


def with_conditions(
    flows: Sequence[Flow], texts: Mapping[str, str], declared: Mapping[str, Domain], unread: list[Unread] | None = None
) -> tuple[tuple[Flow, ...], tuple[str, ...]]:
    """The flows with the conditions in `texts`, and what was assumed. Without `unread`, a bad one is refused."""
    parsed: dict[str, Expr] = {}

    def refuse(name: str, error: MbtError) -> None:
        if unread is None:
            raise error
        unread.append(Unread(f"the condition `{' '.join(texts[name].split())}`", Span.of(texts[name]).line))
        parsed.pop(name, None)

    for name, text in texts.items():
        try:
            if (condition := _parse(text, declared)) is not None:
                parsed[name] = condition
        except MbtError as error:
            refuse(name, error)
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


def _parse(text: str, declared: Mapping[str, Domain]) -> Expr | None:
    """None for prose."""
    if not text.isascii():
        text = Span.at(with_plain_signs(text), Span.of(text).line, Span.of(text).column)
    code = re.sub(r"""(?:\w+:)?getDataObject\(\s*['"]([^'"]+)['"]\s*\)""", r"\1", text) if "get" in text else text
    if wrapped := _WRAPPED.fullmatch(code):
        code = re.sub(r"(?<=\s)(eq|ne|gt|ge|lt|le)(?=\s)", lambda word: _EL[word[1]], wrapped[1] or wrapped[2] or "")
    if code == text and not re.search(r"[<>=≤≥≠]", masked(text, brackets=False)):
        try:
            names = {var.name for var in variables(parse(text))}
        except MbtError:
            return None
        return parse(text) if names and names <= declared.keys() else None
    condition = parse_condition(text if code == text else code.strip(), prose=False)
    if odd := [v.name for v in variables(condition) if v.unknown or re.search(r"\b(satisfies|in|if)\b", v.name)]:
        raise MbtError(f"`{odd[0]}` has no meaning in a condition. Compare an input, as in `days > 3`.", text)
    return condition if isinstance(condition, tuple) else None
