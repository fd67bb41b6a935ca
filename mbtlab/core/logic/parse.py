"""Text to an expression whose names have no types yet; `names.py` gives them theirs."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import islice, pairwise
from typing import Any

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import BOOL, INT, MAX_TEXT, REAL, Domain, Duration, Number, Real, Value, quote
from mbtlab.core.logic.expr import ARITHMETIC, Expr, Op, Var, conditions, greatest, least, substitute, walk
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import N_, gettext

MAX_TERMS, MAX_DEPTH = 2000, 60
Constants = Mapping[str, Number]

_UNITS: dict[str, Fraction] = {
    unit: Real(seconds)
    for seconds, units in {
        "0.001": "ms",
        "1": "s sec secs second seconds 초 秒",  # not a message
        "60": "min mins minute minutes 분 分",
        "3600": "h hr hour hours 시간 時間",  # not a message
        "86400": "d day days 일 日",
    }.items()
    for unit in units.split()
}
SPELLINGS = {"=": "==", "===": "==", "!==": "!=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "−": "-"}
CONNECTIVES = {"disjunction": "or", "conjunction": "and", "negated": "not"}
"""The operator for each of these rules, which all our grammars have."""
_TYPES = {"bool": BOOL, "boolean": BOOL, "int": INT, "integer": INT, "real": REAL}
_TRUTHS = {"true": True, "false": False, "always": True, "항상": True, "常に": True}
# The slips that people make, each with a pattern that finds it in text which the grammar has refused.
_SLIPS = [
    (r"=>", N_("`=>` is not a comparison. Write `>=`.")),
    (r"=<", N_("`=<` is not a comparison. Write `<=`.")),
    (r"(?<=\d),\d{3}\b", N_("A number takes no separators. Write `50000`, not `50,000`.")),
    (r"(?<=\d),\d", N_("A decimal takes a point. Write `1.5`, not `1,5`.")),
    (r"(?<![&|])[&|](?![&|])", N_("Write `and` or `&&`, and `or` or `||`.")),
    (r"[$€£₩¥]|(?<=\d)%(?!\s*[\w(])", N_("This unit is unknown. Write the bare number.")),
    (r"[<>=≤≥≠](?=\s*($|\)|and\b|or\b|&&|\|\|))", N_("This comparison has no right side. Write one, as in `x > 0`.")),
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
        error = MbtError(
            gettext("`{text}` is a number, not a condition. Compare it, as in `{text} > 0`.", text=text), text
        )
    except MbtError as failure:
        error = failure
    if prose:
        try:
            return parse(_quote_prose(Span.of(text)))
        except MbtError:
            pass
    raise error


def parse_value(text: str, constants: Constants | None = None) -> Value:
    """A constant. A bare word is one of the `constants`, or else the value of an enumeration."""
    expr = substitute(parse(text), constants or {})
    if isinstance(expr, Var) and not expr.unknown:
        return expr.name
    if not isinstance(expr, Value):
        raise MbtError(gettext("`{text}` is not a value. Write a number, true, false or a name.", text=text), text)
    return expr


def parse_type(text: str, constants: Constants) -> Domain:
    """What `parse_domain` reads, and also `text`, or `text 1..20` with the range of its length."""
    span = Span.of(text).strip()
    if not re.match(r"(?i)text\b", span):
        return parse_domain(span, constants)
    written = span[len("text") :].strip()
    lengths = parse_domain(written, constants) if ".." in written else INT
    is_count = lengths.kind == "int" and 0 <= (lengths.low or 0) <= MAX_TEXT and (lengths.high or 0) >= 0
    if not is_count or (written and ".." not in written):
        message = gettext(
            "Write `text`, or the range of its length, as in `text 1..20`. The least is from 0 to {most:,}.",
            most=MAX_TEXT,
        )
        raise MbtError(message, span)
    return lengths._replace(kind="text")


def parse_domain(text: str, constants: Constants | None = None) -> Domain:
    """`bool`, `int`, `real`, `{a, b}`, or a range such as `0..5`, `0..` or `real 0..1`."""
    span = Span.of(text).strip()
    if span.lower() in _TYPES:
        return _TYPES[span.lower()]
    if span.startswith("{") and span.endswith("}"):
        return _enumeration(span)
    match = re.fullmatch(r"(?P<type>real\b|int\b)?\s*(?P<low>.*?)\s*\.\.\s*(?P<high>.*)", span)
    if not match:
        message = gettext(
            "`{text}` is not a type. Write a range like `0..5`, bool, int, real or `{{a, b}}`.", text=span
        )
        raise MbtError(message, span)
    low = _bound(span[match.start("low") : match.end("low")], constants)
    high = _bound(span[match.start("high") :], constants)
    if low is not None and high is not None and low > high:
        raise MbtError(gettext("The range `{text}` is empty. Write the smaller end first.", text=span), span)
    is_real = match["type"] == "real" or isinstance(low, Fraction) or isinstance(high, Fraction)
    return Domain("real" if is_real else "int", low, high)


def _enumeration(span: Span) -> Domain:
    names = split(span[1:-1], ",")
    if not all(names) or any(re.fullmatch(r"-?[\d.]+", name) for name in names):
        raise MbtError(gettext("List names between the braces, as in `{red, green}`. For numbers write `0..5`."), span)
    return Domain("enum", values=tuple(dict.fromkeys(map(unquote, names))))


def _bound(text: Span, constants: Constants | None) -> Number | None:
    value = parse_value(text, constants) if text else None
    if isinstance(value, str | bool):
        raise MbtError(gettext("The end of a range is a number, not `{text}`.", text=text), text)
    return value


def _quote_prose(text: Span) -> str:
    """The condition with each stretch of prose between its `and`s and `or`s in quotes, which makes it one name."""
    pieces = []
    for piece in re.split(r"(?i)(\band\b|\bor\b|&&|\|\|)", text):
        match = re.fullmatch(r"(?is)(?P<opening>(?:\s|\(|!|not\b)*)(?P<rest>.*?)\s*", piece)
        assert match
        # A closing bracket with no partner in the piece belongs to the condition around it.
        words = match["rest"]
        while words.endswith(")") and words.count(")") > words.count("("):
            words = words[:-1].rstrip()
        closing = match["rest"][len(words) :]
        has_letters = re.search(r"[^\W\d]", words)
        has_operator = re.search(r'[<>=≤≥≠+*"|]| [-/%] ', words)
        if has_letters and not has_operator and words.lower() not in ("and", "or", *_TRUTHS):
            piece = match["opening"] + quote(" ".join(words.split())) + closing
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
    _require_shallow(tree, None)
    return tree


def _require_shallow(tree: Any, at: str | None) -> None:
    queue = [(tree, 0)]
    for node, depth in queue:
        if node.data in ("sum", "product", "equality"):
            depth += len(node.children) // 2  # the grammar keeps `a + b + c` flat, and an expression nests it
        if depth > MAX_DEPTH:
            raise MbtError(gettext("This expression nests more than {most} deep. Split it.", most=MAX_DEPTH), at)
        queue += [(child, depth + 1) for child in node.children if not isinstance(child, str)]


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
        tree = _grammar("expr.lark").parse(text)
    except UnexpectedInput as error:
        raise _explained(error, span) from None
    _require_shallow(tree, span)
    return require_small(_build(tree, span), span)


def _explained(error: Any, text: Span) -> MbtError:
    """Lark's error as a slip that we know, or else as the place where reading stopped."""
    from lark import UnexpectedToken

    bare = masked(text, brackets=False)
    for pattern, message in _SLIPS:
        if slip := re.search(pattern, bare):
            return MbtError(gettext(message), text[slip.start() :])
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        message = gettext("`{text}` ends too soon. Write something like `x > 0 and not done`.", text=text)
        return MbtError(message, text[len(text) :])
    rest = text[error.pos_in_stream or 0 :]
    message = gettext(
        "`{text}` cannot be read from `{rest}`. Write something like `x > 0 and not done`.", text=text, rest=rest
    )
    return MbtError(message, rest)


def _build(tree: Any, text: Span) -> Expr:
    """The expression for a node of `expr.lark`. Its children are subtrees, with tokens such as operators between."""
    sort, children = tree.data, tree.children
    if sort == "quoted":
        return unquote(str(children[0]))
    if sort == "words":
        return read_words(" ".join(children))
    subtrees = [child for child in children if not isinstance(child, str)]
    if sort == "call" and not is_built_in(children[0], len(subtrees)):
        return Var(str(text[children[0].start_pos : children[-1].end_pos]), unknown=True)

    args = [_build(subtree, text) for subtree in subtrees]
    if sort == "call":
        return applied(children[0], args)
    if sort == "group":
        return args[0]
    if sort in CONNECTIVES:
        return Op(CONNECTIVES[sort], tuple(args))
    _refuse_unknown_units(subtrees, args, text)
    if sort == "minus":
        return -args[0] if isinstance(args[0], int | Fraction) else Op("neg", (args[0],))

    operators = [SPELLINGS.get(sign, str(sign)) for sign in children[1::2]]
    if sort == "comparison":  # `0 < x < 5` is `0 < x and x < 5`
        links = tuple(Op(op, pair) for op, pair in zip(operators, pairwise(args), strict=True))
        return links[0] if len(links) == 1 else Op("and", links)
    result = args[0]
    for op, arg in zip(operators, args[1:], strict=True):
        result = Op(op, (result, arg))
    return result


def _refuse_unknown_units(subtrees: list[Any], operands: list[Expr], text: Span) -> None:
    """`5kg` has been read as a name, which no operand of arithmetic or of a comparison is meant to be."""
    for subtree, operand in zip(subtrees, operands, strict=True):
        if isinstance(operand, Var) and operand.name[0].isdigit():
            message = gettext(
                "`{text}` has a unit that is unknown. Write the bare number, or a duration like `10min`.",
                text=operand.name,
            )
            raise MbtError(message, text[subtree.children[0].start_pos :] if subtree.data == "words" else text)


def is_built_in(name: str, arguments: int) -> bool:
    """Whether a call is one that we work out. Any other is an unknown."""
    if name in ("min", "max"):
        return arguments > 1
    return (name, arguments) in (("abs", 1), ("rem", 2))


def applied(name: str, args: list[Expr]) -> Expr:
    """A call of a built-in function, in the operators that the evaluator and the solver have."""
    if name == "rem":
        return Op("rem", tuple(args))
    if name == "abs":
        return greatest(args[0], Op("neg", (args[0],)))
    return reduce(least if name == "min" else greatest, args)


def read_words(words: str) -> Expr:
    """A truth, a number, a duration, or else a name."""
    if words.lower() in _TRUTHS:
        return _TRUTHS[words.lower()]
    match = re.fullmatch(r"(?P<number>\d{1,300}(?P<decimals>\.\d{1,300})?) ?(?P<unit>\w*)", words)
    if not match or (match["unit"] and match["unit"] not in _UNITS):
        return Var(words)
    if not match["unit"]:
        return Real(match["number"]) if match["decimals"] else int(match["number"])
    seconds = Real(match["number"]) * _UNITS[match["unit"]]
    if seconds.denominator != 1:
        return seconds
    duration = Duration(seconds)
    duration.text = words
    return duration
