"""A table's cells and formulas. The plain cells are read here, so that most tables need no parser at all."""

import re
from collections.abc import Collection
from fractions import Fraction

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import Duration, Real
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, negate
from mbtlab.core.logic.feel import FeelParser
from mbtlab.core.logic.parse import parse
from mbtlab.core.logic.scan import masked, unquote, without_comments
from mbtlab.core.messages import gettext
from mbtlab.tables.model.parts import IT, TRUTHS, ticks, with_iso_dates

DASHES = ("-", "–", "—", "－", "―", "ー", "ㅡ")
ANY = ("", *DASHES, "n/a", "*")
DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:\d\d)?)?")
NUMBER = re.compile(r"[-+]?(\d{1,300}(\.\d{1,300})?|\.\d{1,300})")
_OPERATORS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=": "=="}
_RANGE = re.compile(r"(?P<opening>[\[(\]])?\s*(?P<low>.+?)\s*\.\.\s*(?P<high>.+?)\s*(?(opening)(?P<closing>[\])\[]))")
"""`[1..5)`, `]1..5[` or `1..5`."""
_BRACKETED_RANGE = re.compile(r"[\[(\]][^,()[\]]*\.\.[^,()[\]]*[\])\[]")
GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(,\d{3})+(?![\d,])")
"""A number with commas between its thousands."""
_LITERAL = rf"(?:{DATE.pattern}|-?\d+(\.\d+)?)"
_PLAIN_RANGE = rf"[\[(\]]\s*{_LITERAL}\s*\.\.\s*{_LITERAL}\s*[\])\[]"
_PLAIN_TEST = rf'\s*(?:"[^"\\]*"|true|false|([<>]=?)?\s*{_LITERAL}|{_PLAIN_RANGE})\s*'
_PLAIN_TESTS = re.compile(rf"(?>{_PLAIN_TEST})(?:,(?>{_PLAIN_TEST}))*+")
"""These mean the same in DMN as in a sheet."""
_PLAIN_COMPARISON = re.compile(r"([^\W\d]\w*) ?([<>]=?|[=!]=) ?(\d{1,300})")  # `age >= 18`
_DECIMAL_COMMA = re.compile(r"(?:[<>≤≥]=?|\.\.) ?-?(\d+,\d+)")  # `< 2,5`


class Feel:
    """Parses text to expressions whose names have no types yet."""

    def __init__(self, names: Collection[str], *, strict: bool) -> None:
        """With `strict` the text is DMN's. Otherwise a bare word that is not one of `names` is text."""
        self._names = names
        self._strict = strict
        self._parser = FeelParser(names, strict=strict, dates=self._date)
        self.calendar = ""
        """The sort of date that was last read."""

    def tests(self, text: str, *, is_text: bool = False) -> Expr:
        """A cell, as a condition on `IT`. With `is_text`, a bare word is text whatever it looks like."""
        span, it = Span.of(text).strip(), Var(IT)
        if self._strict:
            span = Span.at(without_comments(span).strip(), span.line)
        if span.lower() in ANY:
            return True
        if self._strict and not _PLAIN_TESTS.fullmatch(span):
            return self._parser.tests(span)
        if re.fullmatch(r"(?i)not\s*\(_*\)", masked(span)):
            return negate(self.tests(span[span.index("(") + 1 : -1], is_text=is_text))
        if not self._strict and not is_text:
            span = _without_number_commas(span)
        return any_of(self._test(piece, it, is_text) for piece in _alternatives(span))

    def expression(self, text: str) -> Expr:
        """A formula, or a condition that names what it tests."""
        span = Span.of(text).strip()
        if not self._strict:
            # A bare date would be read as two subtractions.
            date = DATE.search(with_iso_dates(masked(span, brackets=False)))
            if date:
                message = gettext(
                    'A date in a formula is written `date("{date}")`. Or compare it in the cells.', date=date[0]
                )
                raise MbtError(message, span)
        plain = _PLAIN_COMPARISON.fullmatch(span)
        if plain and span not in self._names:
            name, op, number = plain.groups()
            if name not in ("null", "true", "false"):
                return Op(op, (Var(name), int(number)))
        return self._parser.expression(span)

    def _date(self, text: str, calendar: str) -> int:
        """The number for a date. This also notes which sort of date it was."""
        self.calendar = calendar
        return ticks(text, calendar)

    def _test(self, piece: Span, it: Var, is_text: bool) -> Expr:
        """One of a cell's alternatives."""
        unquoted = masked(piece, brackets=False)
        if not piece:
            raise MbtError(gettext("A comma in this cell has nothing beside it."), piece)
        if re.fullmatch(r'"_*"', unquoted) or (is_text and not piece.startswith(("!=", "≠"))):
            return Op("==", (it, unquote(piece)))
        if piece.lower() in TRUTHS:
            return it if TRUTHS[piece.lower()] else negate(it)
        if re.search(r"(?<![\w?])\?", unquoted):  # a lone `?` stands for the tested value
            return self.expression(piece)
        ends = _RANGE.fullmatch(unquoted)
        # Without brackets, a range must have no letters, but for the T of a time.
        if ends and (ends["opening"] or not re.search(r"[^\W\d_]", unquoted.replace("T", ""))):
            return self._range(piece, ends, it)
        if sign := re.match(r"<=|>=|!=|<>|==|[<>=≤≥≠]", piece):
            return self._comparison(piece, sign[0], it)
        return Op("==", (it, self._value(piece)))

    def _range(self, piece: Span, ends: re.Match[str], it: Var) -> Expr:
        low = self._bound(piece[ends.start("low") : ends.end("low")])
        high = self._bound(piece[ends.start("high") : ends.end("high")])
        above = ">=" if ends["opening"] in ("[", None) else ">"
        below = "<=" if ends["closing"] in ("]", None) else "<"
        return all_of([Op(above, (it, low)), Op(below, (it, high))])

    def _comparison(self, piece: Span, sign: str, it: Var) -> Expr:
        op = _OPERATORS.get(sign, sign)
        operand = piece[len(sign) :].strip()
        if re.search(r"\w\s*[<>≤≥]", masked(operand)):
            raise MbtError(gettext("`{text}` has two limits. Write a range, such as `[18..65)`.", text=piece), piece)
        if not operand or operand[0] in "<>=":
            raise MbtError(gettext("`{text}` is not a comparison. Write one like `>= 5`.", text=piece), piece)
        return Op(op, (it, self._value(operand) if op in ("==", "!=") else self._bound(operand)))

    def _value(self, text: Span) -> Expr:
        """What a cell is to equal."""
        if NUMBER.fullmatch(text) or DATE.fullmatch(text) or re.match(r"date( and time)?\(", text):
            return self._operand(text)
        if re.fullmatch(r"\d[\d.]* ?[^\W\d]+", text):  # a number and a word, such as `24h`
            duration = _duration(text)
            if isinstance(duration, Duration):
                return duration
        return Var(str(text)) if text in self._names else unquote(text)

    def _bound(self, text: Span) -> Expr:
        """What a cell is to be above or below."""
        bound = self._operand(text)
        if isinstance(bound, str):
            message = gettext("`{text}` is text, which has no order. Compare with a number or a date.", text=text)
            raise MbtError(message, text)
        return bound

    def _operand(self, text: Span) -> Expr:
        """A number, a date or a formula. Text that would be misread as a formula is refused."""
        if NUMBER.fullmatch(text):
            return number_in(text)
        if date := DATE.fullmatch(text):
            return self._date(text, "date and time" if date[1] else "date")  # not a message
        if re.fullmatch(r"\d\d?/\d\d?", text):
            message = gettext(
                "`{text}` could be a date or a fraction. Write one as in `2024-12-31`, or as in `1 / 3`.",
                text=text,
            )
            raise MbtError(message, text)
        if re.fullmatch(r"\d\d?:\d\d", text):
            raise MbtError(
                gettext(
                    "`{text}` is a time of day, which is not read. Write a number, such as `930` for 9:30.", text=text
                ),
                text,
            )
        if re.match(r"\d[\d.]* ?(%|[^\W\d])", text) and not isinstance(_duration(text), int | Fraction | Op):
            raise MbtError(gettext("`{text}` has a unit that is unknown. Write the bare number.", text=text), text)
        return self.expression(text)


def _without_number_commas(cell: Span) -> Span:
    """Drop the commas between thousands, and refuse one that may be a decimal comma."""
    if re.search(r"[<>=≤≥]|\.\.|,0", cell):  # without such a sign, `100,200` lists two numbers
        cell = Span.at(without_grouping(cell), cell.line, cell.column)
    if decimal := _DECIMAL_COMMA.search(masked(cell, brackets=False)):
        message = gettext(
            "`{number}` could be one number or two. Write a decimal with a point, and a list with a space after "
            "each comma.",
            number=decimal[1],
        )
        raise MbtError(message, cell)
    return cell


def _alternatives(cell: Span) -> list[Span]:
    """The parts of a cell between the commas that are outside quotes and brackets."""
    # The brackets of a range need not pair up, so ranges are blanked out first.
    without_ranges = _BRACKETED_RANGE.sub(lambda match: "_" * len(match[0]), masked(cell, brackets=False))
    pieces = []
    start = 0
    for comma in re.finditer(",", masked(without_ranges)):
        pieces.append(cell[start : comma.start()].strip())
        start = comma.end()
    return [*pieces, cell[start:].strip()]


def without_grouping(text: str) -> str:
    """`1,000` becomes `1000`."""
    return GROUPED.sub(lambda match: match[0].replace(",", ""), text)


def number_in(text: str) -> Expr:
    """The value of a text that matches NUMBER."""
    return Real(text) if "." in text else int(text)


def is_quoted(text: str) -> bool:
    """Whether it is one piece of text in quotes."""
    return bool(re.fullmatch(r'"_*"', masked(text)))


def is_duration(text: str) -> bool:
    return isinstance(_duration(text), int | Fraction)


def _duration(text: str) -> Expr | None:
    """The text as a guard would read it, which makes seconds of `24h`. None if it has no such reading."""
    try:
        return parse(text)
    except MbtError:
        return None
