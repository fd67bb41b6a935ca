"""The part of FEEL, DMN's language, that tables use: unary tests and simple expressions."""

import re
from collections.abc import Collection
from fractions import Fraction
from functools import reduce

from mbtlab.errors import MbtError, Span
from mbtlab.logic.domain import Duration
from mbtlab.logic.expr import Expr, Op, Var, all_of, any_of, greatest, least, negate, substitute
from mbtlab.logic.parse import parse
from mbtlab.logic.scan import masked, split, unquote
from mbtlab.models.table.parts import IT, TRUTHS, ticks, with_iso_dates

DASHES = ("-", "–", "—", "－", "―", "ー", "ㅡ")
ANY = ("", *DASHES, "n/a", "*")
DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:\d\d)?)?")
NUMBER = re.compile(r"[-+]?(\d{1,300}(\.\d{1,300})?|\.\d{1,300})")
_OPERATORS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=": "=="}
_RANGE = re.compile(r"([\[(\]])?\s*(.+?)\s*\.\.\s*(.+?)\s*(?(1)([\])\[]))")
GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(,\d{3})+(?![\d,])")


class Feel:
    """Parses text to expressions whose names have no types yet."""

    def __init__(self, names: Collection[str], *, strict: bool) -> None:
        """Unless `strict`, a bare word that is not one of `names` is text."""
        self._names, self._strict = names, strict
        odd = [name for name in names if not re.fullmatch(r"(?!\d)\w[\w.]*( \w+)*", name) or _has_keyword(name)]
        self._odd = sorted(odd, key=len, reverse=True)
        self.calendar = ""
        """The sort of date that was last read."""

    def tests(self, text: str, *, is_text: bool = False) -> Expr:
        """A cell, as a condition on `IT`. With `is_text`, a bare word is text whatever it looks like."""
        span, it = Span.of(text).strip(), Var(IT)
        if span.lower() in ANY:
            return True
        if re.fullmatch(r"(?i)not\s*\(_*\)", masked(span)):
            return negate(self.tests(span[span.index("(") + 1 : -1], is_text=is_text))
        if not self._strict and not is_text and re.search(r"[<>=≤≥]|\.\.|,0", span):
            span = Span.at(GROUPED.sub(lambda m: m[0].replace(",", ""), span), span.line, span.column)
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
        hidden = span.replace("\n", " ")
        if not self._strict and (date := DATE.search(with_iso_dates(masked(span, brackets=False)))):
            raise MbtError(f'A date in a formula is written `date("{date[0]}")`. Or compare it in the cells.', span)
        for number, name in enumerate(self._odd):
            pattern = rf'("(?:\\.|[^"\\])*")|(?<!\w){re.escape(name)}(?!\w)'
            hidden = re.sub(pattern, lambda m: m[1] or f"__name{number}", hidden)  # noqa: B023 - used at once
        hidden = re.sub(r'("(?:\\.|[^"\\])*")|\?', lambda m: m[1] or "__it", hidden)
        try:
            expr = self._expression(hidden.replace("date and time", "datetime"))
        except MbtError as error:
            raise MbtError(error.message.replace(hidden, span), span) from None
        return substitute(expr, {"__it": Var(IT), **{f"__name{n}": Var(name) for n, name in enumerate(self._odd)}})

    def _test(self, piece: Span, it: Var, is_text: bool) -> Expr:
        bare = masked(piece, brackets=False)
        if not piece:
            raise MbtError("A comma in this cell has nothing beside it.", piece)
        if re.fullmatch(r'"_*"', bare) or (is_text and not re.match(r"!=|≠", piece)):
            return Op("==", (it, unquote(piece)))
        if piece.lower() in TRUTHS and (not self._strict or piece in ("true", "false")):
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
        if self._strict or NUMBER.fullmatch(text) or DATE.fullmatch(text) or re.match(r"date( and time)?\(", text):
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
            return Fraction(text) if "." in text else int(text)
        if date := DATE.fullmatch(text):
            self.calendar = "date and time" if date[1] else "date"
            return ticks(text, self.calendar)
        if re.fullmatch(r"\d\d?:\d\d", text):
            raise MbtError(
                f"`{text}` is a time of day, which is not read. Write a number, such as `930` for 9:30.", text
            )
        if re.match(r"\d[\d.]* ?(%|[^\W\d])", text) and not isinstance(_duration(text), int | Fraction | Op):
            raise MbtError(f"`{text}` has a unit that is unknown. Write the bare number.", text)
        return self.expression(text)

    def _expression(self, text: str) -> Expr:
        text = text.strip()
        bare = masked(text)
        if re.match(r"if\b", bare) and (then := re.search(r"\bthen\b", bare)):
            depth = 0
            for word in re.finditer(r"\b(if|else)\b", bare[then.end() :]):
                if (depth := depth + (1 if word[0] == "if" else -1)) < 0:
                    middle = text[then.end() : then.end() + word.start()]
                    parts = text[2 : then.start()], middle, text[then.end() + word.end() :]
                    return Op("if", tuple(map(self._expression, parts)))
        inner: dict[str, Expr] = {}

        def hide(expr: Expr) -> str:
            inner[name := f"__part{len(inner)}"] = expr
            return f" {name} "

        def within(match: re.Match[str]) -> str:
            tests = match[1][1:-1] if match[1][0] + match[1][-1] in ("()", "[]") and ".." not in match[1] else match[1]
            return f" in{hide(self.tests(tests))}"

        text = re.sub(r"\s+in\s*([\[(][^()[\]]*[\])])", within, text) if re.search(r"\sin\b", bare) else text
        for group in reversed(list(re.finditer(r"(?:\b(?!and\b|or\b)(\w+)\s*)?\(_*\)", masked(text)))):
            arguments = split(text[text.index("(", group.start()) + 1 : group.end() - 1], ",")
            text = text[: group.start()] + hide(self._call(group[1] or "", arguments)) + text[group.end() :]
        text = re.sub(r"([\w.]+(?: (?!and\b|or\b)[\w.]+)*) between (\S+) and (\S+)", _between, text)
        return self._restored(parse(text), inner)

    def _restored(self, expr: Expr, inner: dict[str, Expr]) -> Expr:
        if isinstance(expr, Op):
            args = tuple(self._restored(arg, inner) for arg in expr.args)
            if expr.op not in ("==", "!=") and any(isinstance(arg, str) for arg in args):
                raise MbtError("Text can only be compared, with `=` or `!=`.")
            return Op(expr.op, args)
        if not isinstance(expr, Var) or expr.name in self._names:
            return expr
        if member := re.fullmatch(r"(.+) in (__part\d+)", expr.name):
            return substitute(inner[member[2]], {IT: self._restored(Var(member[1]), inner)})
        if expr.name not in inner and ("__part" in expr.name or _has_keyword(expr.name)):
            raise MbtError("This expression is beyond the simple ones that are read.")
        return inner.get(expr.name, expr)

    def _call(self, name: str, arguments: list[Span]) -> Expr:
        if name in ("date", "datetime") and len(arguments) == 1 and DATE.fullmatch(text := unquote(arguments[0])):
            self.calendar = "date" if name == "date" else "date and time"
            return ticks(text, self.calendar)
        if len(arguments) == 1 and name in ("min", "max", "sum") and arguments[0].startswith("["):
            arguments = split(arguments[0][1:-1], ",")
        args = [self._expression(argument) for argument in arguments]
        if name and any(isinstance(arg, str) for arg in args):
            raise MbtError(f"`{name}` is not known as a function of text.")
        first, minus = args[0], Op("neg", (args[0],))
        if name in ("min", "max") and len(args) <= 8:
            return reduce(least if name == "min" else greatest, args)
        if name == "sum" or (name == "modulo" and len(args) == 2):
            return reduce(lambda a, b: Op("+" if name == "sum" else "%", (a, b)), args)
        unary = {
            "": first,
            "not": Op("not", (first,)),
            "abs": Op("if", (Op("<", (first, 0)), minus, first)),
            "floor": Op("//", (first, 1)),
            "ceiling": Op("neg", (Op("//", (minus, 1)),)),
        }
        if len(args) > 1 or name not in unary:
            known = "min, max, sum, abs, floor, ceiling, modulo, not and date"
            raise MbtError(f"The function `{name}` is not known. These are: {known}.")
        return unary[name]


def _between(match: re.Match[str]) -> str:
    return f"({match[2]} <= {match[1]} <= {match[3]})"


def _has_keyword(name: str) -> bool:
    return bool(re.search(r"(?i)\b(and|or|not|if|then|else|in|between|null|satisfies|instance|return)\b", name))


def is_duration(text: str) -> bool:
    return isinstance(_duration(text), int | Fraction)


def _duration(text: str) -> Expr | None:
    try:
        return parse(text)
    except MbtError:
        return None
