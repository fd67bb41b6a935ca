"""Text to an expression whose names have no types yet; `names.py` gives them theirs."""

import re
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import islice
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration, Number, Real, Value, quote
from mbtlab.core.logic.expr import ARITHMETIC, Expr, Op, Var, conditions, greatest, least, substitute, walk
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext

MAX_TERMS, MAX_DEPTH = 2000, 60

_UNITS: dict[str, Fraction] = {
    unit: Real(seconds)
    for seconds, units in {
        "0.001": "ms",
        "1": "s sec secs second seconds 초 秒",
        "60": "min mins minute minutes 분 分",
        "3600": "h hr hour hours 시간 時間",
        "86400": "d day days 일 日",
    }.items()
    for unit in units.split()
}
SPELLINGS = {"=": "==", "===": "==", "!==": "!=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "−": "-"}
_TRUTHS = {"true": True, "false": False, "always": True, "항상": True, "常に": True}
_SLIPS = [
    (r"=>", "`=>` is not a comparison. Write `>=`."),
    (r"=<", "`=<` is not a comparison. Write `<=`."),
    (r"(?<=\d),\d{3}\b", "A number takes no separators. Write `50000`, not `50,000`."),
    (r"(?<=\d),\d", "A decimal takes a point. Write `1.5`, not `1,5`."),
    (r"(?<![&|])[&|](?![&|])", "Write `and` or `&&`, and `or` or `||`."),
    (r"[$€£₩¥]|(?<=\d)%(?!\s*[\w(])", "This unit is unknown. Write the bare number."),
    (r"[<>=≤≥≠](?=\s*($|\)|and\b|or\b|&&|\|\|))", "This comparison has no right side. Write one, as in `x > 0`."),
]
_DATE = re.compile(
    r"(?<![\w.])(\d{4}([-/])\d\d?\2\d\d?|\d\d?([-/])\d\d?\3(\d{4}|\d\d)|(19|20)\d\d[-/](0\d|1[0-2]))(?![\d.])"
)


def parse(text: str) -> Expr:
    """An expression. Quoted text is a `str`, and a call is an unknown named by its text."""
    try:
        return _parse(str(text))
    except MbtError as error:
        raise MbtError(error.message, Span.of(text)[(error.column or 1) - 1 :]) from None


def parse_condition(text: str, *, prose: bool = True) -> Expr:
    """A condition. With `prose`, words that hold no comparison may have any punctuation."""
    try:
        expr = parse(text)
        if not any(isinstance(part, Op) and part.op in ARITHMETIC for part in conditions(expr)):
            return expr
        error = MbtError(f"`{text}` is a number, not a condition. Compare it, as in `{text} > 0`.", text)
    except MbtError as failure:
        error = failure
    if prose:
        try:
            return parse(_quote_prose(Span.of(text)))
        except MbtError:
            pass
    raise error


def parse_value(text: str) -> Value:
    """A constant. A bare word is the value of an enumeration."""
    expr = substitute(parse(text), {})
    if isinstance(expr, Var) and not expr.unknown:
        return expr.name
    if isinstance(expr, tuple):
        raise MbtError(f"`{text}` is not a value. Write a number, true, false or a name.", text)
    return expr


def parse_domain(text: str) -> Domain:
    """`bool`, `int`, `real`, `{a, b}`, or a range such as `0..5`, `0..` or `real 0..1`."""
    span = Span.of(text).strip()
    if named := {"bool": BOOL, "boolean": BOOL, "int": INT, "integer": INT, "real": REAL}.get(span.lower()):
        return named
    if span.startswith("{") and span.endswith("}"):
        parts = split(span[1:-1], ",")
        if all(parts) and not any(re.fullmatch(r"-?[\d.]+", part) for part in parts):
            return Domain("enum", values=tuple(dict.fromkeys(map(unquote, parts))))
        raise MbtError("List names between the braces, as in `{red, green}`. For numbers write `0..5`.", span)
    if match := re.fullmatch(r"(real\b|int\b)?\s*(.*?)\s*\.\.\s*(.*)", span):
        low, high = (_bound(span[slice(*match.span(group))]) for group in (2, 3))
        if low is not None and high is not None and low > high:
            raise MbtError(f"The range `{span}` is empty. Write the smaller end first.", span)
        real = match[1] == "real" or isinstance(low, Fraction) or isinstance(high, Fraction)
        return Domain("real" if real else "int", low, high)
    raise MbtError(f"`{span}` is not a type. Write a range like `0..5`, bool, int, real or `{{a, b}}`.", span)


def _bound(text: Span) -> Number | None:
    value = parse_value(text) if text else None
    if isinstance(value, str | bool):
        raise MbtError(f"The end of a range is a number, not `{text}`.", text)
    return value


def _quote_prose(text: Span) -> str:
    pieces = []
    for piece in re.split(r"(?i)(\band\b|\bor\b|&&|\|\|)", text):
        match = re.fullmatch(r"(?is)((?:\s|\(|!|not\b)*)(.*?)\s*", piece)
        assert match
        words = match[2]
        while words.endswith(")") and words.count(")") > words.count("("):
            words = words[:-1].rstrip()
        is_prose = re.search(r"[^\W\d]", words) and not re.search(r'[<>=≤≥≠+*"|]| [-/%] ', words)
        if is_prose and words.lower() not in ("and", "or", *_TRUTHS):
            piece = match[1] + quote(" ".join(words.split())) + match[2][len(words) :]
        pieces.append(f" {piece} ")
    return "".join(pieces)


def syntax_tree(grammar: str, text: str, start: str = "start") -> Any:
    """The tree of text in another language, by a grammar in this folder. None if the text does not fit it."""
    from lark import UnexpectedInput

    _require_short(text)
    try:
        tree = _grammar(grammar).parse(text, start)
    except UnexpectedInput:
        return None
    todo = [(tree, 0)]
    for node, depth in todo:
        depth += len(node.children) // 2 if node.data in ("sum", "product", "equality") else 0
        if depth > MAX_DEPTH:
            raise MbtError(gettext("This expression nests more than {most} deep. Split it.", most=MAX_DEPTH))
        todo += [(child, depth + 1) for child in node.children if not isinstance(child, str)]
    return tree


def require_small(expr: Expr, at: str | None = None) -> Expr:
    if len(list(islice(walk(expr), MAX_TERMS + 1))) > MAX_TERMS:
        raise MbtError(gettext("This expression has more than {most} terms. Split it.", most=MAX_TERMS), at)
    return expr


def refuse_dates(text: str) -> None:
    """`2024-11-30` and `1/31/2024` would pass for a subtraction and a division."""
    date = _DATE.search(masked(text, brackets=False))
    if date:
        message = gettext(
            "`{date}` looks like a date. A table's cell takes one as in `< 2024-12-31`. Elsewhere, count days in "
            "a whole number. For arithmetic, put spaces around the signs.",
            date=date[0],
        )
        raise MbtError(message, Span.of(text)[date.start() :])


def _require_short(text: str) -> None:
    if len(text) > 50 * MAX_TERMS:
        message = gettext("This expression is longer than {most:,} characters. Split it.", most=50 * MAX_TERMS)
        raise MbtError(message, text)


@cache
def _grammar(name: str) -> Any:
    from lark import Lark

    starts = ["expression", "tests"] if name == "feel.lark" else ["start"]
    return Lark.open(name, rel_to=__file__, parser="lalr", start=starts, maybe_placeholders=False)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Expr:
    from lark import UnexpectedInput

    span = Span.at(text, None, 1)
    _require_short(span)
    refuse_dates(span)
    try:
        expr = _build(_grammar("expr.lark").parse(text), span, 0)
    except UnexpectedInput as error:
        bare = masked(text, brackets=False)
        for pattern, message in _SLIPS:
            if slip := re.search(pattern, bare):
                raise MbtError(message, span[slip.start() :]) from None
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = span[len(text) if ended else error.pos_in_stream or 0 :]
        problem = "ends too soon" if ended else f"cannot be read from `{place}`"
        raise MbtError(f"`{text}` {problem}. Write something like `x > 0 and not done`.", place) from None
    return require_small(expr, span)


def _build(tree: Any, text: Span, depth: int) -> Expr:
    parts = tree.children
    if depth + (len(parts) // 2 if tree.data in ("sum", "product") else 0) > MAX_DEPTH:
        raise MbtError(f"This expression nests more than {MAX_DEPTH} deep. Split it.", text)
    if tree.data == "quoted":
        return unquote(str(parts[0]))
    if tree.data == "words":
        return read_words(" ".join(parts))
    subtrees = [part for part in parts if not isinstance(part, str)]
    if tree.data == "call" and not is_built_in(parts[0], len(subtrees)):
        return Var(str(text[parts[0].start_pos : parts[-1].end_pos]), unknown=True)
    args = [_build(part, text, depth + 1) for part in subtrees]
    if tree.data == "call":
        return applied(parts[0], args)
    if tree.data == "group":
        return args[0]
    if tree.data in ("disjunction", "conjunction", "negated"):
        return Op({"disjunction": "or", "conjunction": "and", "negated": "not"}[tree.data], tuple(args))
    for part, arg in zip(subtrees, args, strict=True):
        if isinstance(arg, Var) and arg.name[0].isdigit():
            raise MbtError(
                f"`{arg.name}` has a unit that is unknown. Write the bare number, or a duration like `10min`.",
                text[part.children[0].start_pos :] if part.data == "words" else text,
            )
    if tree.data == "minus":
        return -args[0] if isinstance(args[0], int | Fraction) else Op("neg", (args[0],))
    ops = [SPELLINGS.get(op, str(op)) for op in parts[1::2]]
    if tree.data == "comparison":
        links = tuple(Op(op, (args[i], args[i + 1])) for i, op in enumerate(ops))
        return links[0] if len(links) == 1 else Op("and", links)
    result = args[0]
    for op, arg in zip(ops, args[1:], strict=True):
        result = Op(op, (result, arg))
    return result


def is_built_in(name: str, arguments: int) -> bool:
    if name in ("min", "max"):
        return arguments > 1
    return (name, arguments) in (("abs", 1), ("rem", 2))


def applied(name: str, args: list[Expr]) -> Expr:
    if name == "rem":
        return Op("rem", tuple(args))
    if name == "abs":
        return greatest(args[0], Op("neg", (args[0],)))
    return reduce(least if name == "min" else greatest, args)


def read_words(words: str) -> Expr:
    """A truth, a number, a duration, or else a name."""
    if words.lower() in _TRUTHS:
        return _TRUTHS[words.lower()]
    match = re.fullmatch(r"(\d{1,300}(\.\d{1,300})?) ?(\w*)", words)
    if not match or (match[3] and match[3] not in _UNITS):
        return Var(words)
    number = Real(match[1]) * _UNITS.get(match[3], 1)
    if not match[3] or number.denominator != 1:
        return number if match[2] or match[3] else int(number)
    duration = Duration(number)
    duration.text = words
    return duration
