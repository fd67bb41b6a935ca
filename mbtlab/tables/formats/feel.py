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
_RANGE = re.compile(r"([\[(\]])?\s*(.+?)\s*\.\.\s*(.+?)\s*(?(1)([\])\[]))")
GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(,\d{3})+(?![\d,])")
_LITERAL = rf"(?:{DATE.pattern}|-?\d+(\.\d+)?)"
_PLAIN_RANGE = rf"[\[(\]]\s*{_LITERAL}\s*\.\.\s*{_LITERAL}\s*[\])\[]"
_PLAIN_TEST = rf'\s*(?:"[^"\\]*"|true|false|([<>]=?)?\s*{_LITERAL}|{_PLAIN_RANGE})\s*'
_PLAIN_TESTS = re.compile(rf"(?>{_PLAIN_TEST})(?:,(?>{_PLAIN_TEST}))*+")
"""These mean the same in DMN as in a sheet."""
_PLAIN_COMPARISON = re.compile(r"([^\W\d]\w*) ?([<>]=?|[=!]=) ?(\d{1,300})")
_DECIMAL_COMMA = re.compile(r"(?:[<>≤≥]=?|\.\.) ?-?(\d+,\d+)")


class Feel:
    """Parses text to expressions whose names have no types yet."""

    def __init__(self, names: Collection[str], *, strict: bool) -> None:
        """With `strict` the text is DMN's. Otherwise a bare word that is not one of `names` is text."""
        self._names, self._strict = names, strict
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
        if not self._strict and not is_text and re.search(r"[<>=≤≥]|\.\.|,0", span):
            span = Span.at(GROUPED.sub(lambda m: m[0].replace(",", ""), span), span.line, span.column)
        decimal = None if self._strict else _DECIMAL_COMMA.search(masked(span, brackets=False))
        if decimal and not is_text:
            message = gettext(
                "`{number}` could be one number or two. Write a decimal with a point, and a list with a space after "
                "each comma.",
                number=decimal[1],
            )
            raise MbtError(message, span)
        pieces, start = [], 0
        flat = re.sub(
            r"[\[(\]][^,()[\]]*\.\.[^,()[\]]*[\])\[]", lambda m: "_" * len(m[0]), masked(span, brackets=False)
        )
        for comma in re.finditer(",", masked(flat)):
            pieces.append(span[start : comma.start()].strip())
            start = comma.end()
        return any_of(self._test(piece, it, is_text) for piece in [*pieces, span[start:].strip()])

    def expression(self, text: str) -> Expr:
        span = Span.of(text).strip()
        if not self._strict and (date := DATE.search(with_iso_dates(masked(span, brackets=False)))):
            raise MbtError(f'A date in a formula is written `date("{date[0]}")`. Or compare it in the cells.', span)
        plain = _PLAIN_COMPARISON.fullmatch(span)
        if plain and plain[1] not in ("null", "true", "false") and span not in self._names:
            return Op(plain[2], (Var(plain[1]), int(plain[3])))
        return self._parser.expression(span)

    def _date(self, text: str, calendar: str) -> int:
        self.calendar = calendar
        return ticks(text, calendar)

    def _test(self, piece: Span, it: Var, is_text: bool) -> Expr:
        bare = masked(piece, brackets=False)
        if not piece:
            raise MbtError("A comma in this cell has nothing beside it.", piece)
        if re.fullmatch(r'"_*"', bare) or (is_text and not re.match(r"!=|≠", piece)):
            return Op("==", (it, unquote(piece)))
        if piece.lower() in TRUTHS:
            return it if TRUTHS[piece.lower()] else negate(it)
        if re.search(r"(?<![\w?])\?", bare):
            return self.expression(piece)
        if (ends := _RANGE.fullmatch(bare)) and (ends[1] or not re.search(r"[^\W\d_]", bare.replace("T", ""))):
            low, high = (self._bound(piece[slice(*ends.span(group))]) for group in (2, 3))
            signs = ">=" if ends[1] in ("[", None) else ">", "<=" if ends[4] in ("]", None) else "<"
            return all_of([Op(signs[0], (it, low)), Op(signs[1], (it, high))])
        if sign := re.match(r"<=|>=|!=|<>|==|[<>=≤≥≠]", piece):
            op, rest = _OPERATORS.get(sign[0], sign[0]), piece[sign.end() :].strip()
            if re.search(r"\w\s*[<>≤≥]", masked(rest)):
                raise MbtError(f"`{piece}` has two limits. Write a range, such as `[18..65)`.", piece)
            if not rest or rest[0] in "<>=":
                raise MbtError(f"`{piece}` is not a comparison. Write one like `>= 5`.", piece)
            return Op(op, (it, self._value(rest) if op in ("==", "!=") else self._bound(rest)))
        return Op("==", (it, self._value(piece)))

    def _value(self, text: Span) -> Expr:
        """What a cell is to equal."""
        if NUMBER.fullmatch(text) or DATE.fullmatch(text) or re.match(r"date( and time)?\(", text):
            return self._operand(text)
        if re.fullmatch(r"\d[\d.]* ?[^\W\d]+", text) and isinstance(duration := _duration(text), Duration):
            return duration
        return Var(str(text)) if text in self._names else unquote(text)

    def _bound(self, text: Span) -> Expr:
        if isinstance(bound := self._operand(text), str):
            raise MbtError(f"`{text}` is text, which has no order. Compare with a number or a date.", text)
        return bound

    def _operand(self, text: Span) -> Expr:
        if NUMBER.fullmatch(text):
            return Real(text) if "." in text else int(text)
        if date := DATE.fullmatch(text):
            return self._date(text, "date and time" if date[1] else "date")
        if re.fullmatch(r"\d\d?/\d\d?", text):
            message = gettext(
                "`{text}` could be a date or a fraction. Write one as in `2024-12-31`, or as in `1 / 3`.",
                text=text,
            )
            raise MbtError(message, text)
        if re.fullmatch(r"\d\d?:\d\d", text):
            raise MbtError(
                f"`{text}` is a time of day, which is not read. Write a number, such as `930` for 9:30.", text
            )
        if re.match(r"\d[\d.]* ?(%|[^\W\d])", text) and not isinstance(_duration(text), int | Fraction | Op):
            raise MbtError(f"`{text}` has a unit that is unknown. Write the bare number.", text)
        return self.expression(text)


def is_duration(text: str) -> bool:
    return isinstance(_duration(text), int | Fraction)


def _duration(text: str) -> Expr | None:
    try:
        return parse(text)
    except MbtError:
        return None
