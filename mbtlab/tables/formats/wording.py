"""Cells in everyday words, such as `under 18`, `5만원 이상`, `金以外` or `gold or silver`, put into FEEL."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import Real
from mbtlab.core.logic.parse import read_words
from mbtlab.tables.formats.feel import GROUPED, is_duration
from mbtlab.tables.model.amounts import Amount, amount
from mbtlab.tables.model.parts import CATCH_ALL, with_iso_dates

_BEFORE = {
    "<=": r"<=|≤|≦|~|up to(?: and including)?|at most|within|no more than|not more than|not over",
    ">=": r">=|≥|≧|\[|at least|from|between|no less than|not less than|no fewer than",
    "<": r"<|under|below|(?:less|fewer|younger|lower) than",
    ">": r">|\(|over|above|(?:more|greater|older|higher) than",
    "!=": r"!=|≠",
}
_AFTER = {
    "<=": r"\]|(?:or|and) (?:less|fewer|under|below|lower|younger)|이하|이내|까지|以下|以内|まで",
    ">=": r"\+|~|plus|(?:or|and) (?:more|over|above|up|higher|greater|older)|이상|부터|以上|から",
    "<": r"\)|미만|未満",
    ">": r"초과|超過|超え?|を超える|より大きい",
}
_LIMIT = re.compile(rf"(?i)({'|'.join(_BEFORE.values())})? ?(.+?) ?({'|'.join(_AFTER.values())})?")
_BETWEEN = re.compile(r"(?i)\.\.|[-–~,、]|\b(?:to|through|and|but)\b|かつ|")
"""What may stand between two limits: also nothing at all."""
_OR = re.compile(r"(?i)[,、]|\bor\b(?= [^a-z]| [a-z ]+\d)|또는|または")
_HINTS = (
    r"[<>≤≥≦≧~]|\b(?:under|below|over|above|than|up to|at least|at most|within|between|from|until|before|after|since)\b"
    r"|\b(?:or|and) (?:less|fewer|more|up|higher|lower|greater|older|younger|later|earlier)\b"
    r"|\b(?:inclusive|exclusive|upwards?|onwards?|minimum|maximum)\b|^m(?:in|ax)\b\.? ?\d|^[\d ]*max$"
    r"|이[상하내전후]|미만|초과|부터|까지|최[소대]|넘|以[上下内前後降]|未満|超|から|まで|より|最[低高大小]"
    r"|\b\d+\+|\d:\d\d ?[-–] ?\d|\d to \d"
)
_NUMERAL = (
    r"\d|[一二三四五六七八九十百千万][歳才円人個回日年件]|\b[일이삼사오육칠팔구십백천]+[십백천만억]"
    r"|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b"
)
_ANY = re.compile(r"(?i)any|don'?t care|무관|상관 ?없음|不問|どちらでも(?:よい)?")
_SYMBOLS = ("ms", "s", "min", "h", "d")
_MOST = 80
"""A longer cell is not taken for a limit."""


class Limit(NamedTuple):
    op: str
    amount: Amount
    is_worded: bool


def looks_like_a_limit(text: str) -> bool:
    """Whether a name may really be a range of numbers, and so overlap others."""
    return all(re.search(f"(?i){pattern}", _plain(text)) for pattern in (_HINTS, _NUMERAL))


def respelt(cell: str, row: Collection[str], listed: Collection[str]) -> str:
    """A cell with FEEL's signs for "any", "not", "or" and dates. `listed` are the values that its heading names."""
    if cell in listed or '"' in cell:
        return cell
    compares = any(re.search(r"[<>≤≥]|\.\.", other) for other in row) if with_iso_dates(cell) != cell else False
    text = "-" if _ANY.fullmatch(cell) else with_iso_dates(cell) if compares else cell
    excluded = re.fullmatch(r"(.+?)(?: ?(?:以外|이외|제외)| 외)", text)
    is_excluded = bool(excluded and not CATCH_ALL.fullmatch(text) and not re.search(r"\d", text))
    text = excluded[1] if excluded and is_excluded else text
    names = re.split(r"(?i) ?(?:[、/]| or |또는|または) ?", text)
    if "、" in text or any(name in (*row, *listed) for name in names if not re.search(r"\d", text)):
        text = ", ".join(names)
    return _in_place(f"not({text})" if is_excluded else text, cell)


def limits_in(cells: Iterable[str], *, is_timed: bool = False) -> tuple[dict[str, str], str]:
    """The cells of a row that need it, as FEEL, and the row's unit. A row that sets no limit holds names.

    A row counts in its own unit. Durations are seconds where units differ, where they are written as in a guard
    (`< 24h`), or where the row `is_timed`: its heading has a range of durations.
    """
    read: dict[str, list[list[Limit]]] = {}
    for cell in cells:
        try:
            read |= {cell: tests} if (tests := _tests(_plain(cell))) else {}
        except MbtError as error:
            raise MbtError(error.message, cell) from None
    limits = [(cell, limit) for cell, tests in read.items() for test in tests for limit in test]
    units = {limit.amount.sort: limit.amount.unit for _, limit in limits if limit.op != "==" and limit.amount.unit}
    if all(limit.op in ("==", "!=") for _, limit in limits):
        return {}, ""
    named = [(cell, limit.amount) for cell, limit in limits if limit.amount.unit]
    is_like_a_guard = not any(limit.is_worded for _, limit in limits) and all(one.unit in _SYMBOLS for _, one in named)
    is_mixed = len({one.sort for _, one in named}) > 1
    in_seconds = all(is_duration(f"1{one.unit}") for _, one in named) and (is_like_a_guard or is_mixed or is_timed)
    for cell, one in named if not in_seconds else ():
        if one.sort != next(iter(units), None):
            other = f"in `{next(iter(units.values()))}`" if units else "bare numbers"
            raise MbtError(f"`{cell}` is in `{one.unit}`, and the limits in its row are {other}. Use one unit.", cell)
    written: dict[str, str] = {}
    for cell, tests in read.items():
        text = ", ".join(_written(test, in_seconds) for test in tests)
        written[cell] = _in_place(f"not({text})" if _negated(_plain(cell)) else text, cell)
    return written, "" if in_seconds else next(iter(units.values()), "")


def _in_place(text: str, cell: str) -> Span:
    return Span.at(text, Span.of(cell).line, Span.of(cell).column)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("〜", "~").replace("∼", "~")


def _negated(text: str) -> str:
    return match[1] if (match := re.fullmatch(r"(?i)not ?\((.*)\)", text)) else ""


def _tests(text: str) -> list[list[Limit]] | None:
    """A cell's alternatives, each one limit or two. None if it says anything else, or is FEEL as it stands."""
    if len(text) > _MOST or not re.search(r"\d", text) or not re.search(r"[^-\d\s.,<>=!≤≥≠()[\]]|\d ?- ?\d", text):
        return None
    text = GROUPED.sub(lambda match: match[0].replace(",", ""), _negated(text) or text)
    text = re.sub(r"(?i)(?<=\d)( or (?:more|less|fewer))( [a-z]+)$", r"\2\1", text)  # 3 or more items
    tests = [whole] if (whole := _test(text)) else [_test(piece.strip()) for piece in _OR.split(text)]
    return tests if all(tests) else None


def _test(text: str) -> list[Limit]:
    if (only := _limit(text)) and not re.match(r"(?i)\[|\(|between", text) and text[-1] not in ")]":
        return [only]
    return next(_ranges(text), [])


def _ranges(text: str) -> Iterator[list[Limit]]:
    """`18-64`, `[18세..65세)` or `18歳以上65歳未満`. A comma alone lists two values."""
    for cut in _BETWEEN.finditer(text):
        first, second = text[: cut.start()].strip(), text[cut.end() :].strip()
        if (
            not (low := _limit(first))
            or not (high := _limit(second))
            or low.op[0] not in "=>"
            or high.op[0] not in "=<"
        ):
            continue
        is_spelt = low.is_worded and high.is_worded and "==" not in (low.op, high.op)
        is_joined = cut[0] not in ("", ",", "、", "and") or (cut[0] == "and" and low.op != "==")
        start, stop = Real(low.amount.number), Real(high.amount.number)
        if (is_spelt or is_joined) and (start <= stop or low.amount.sort != high.amount.sort):
            digits = re.search(r"[\d.]+", second)
            if digits and 0 < start <= Real(digits[0]) < stop and not low.amount.unit:
                raise MbtError(f"In `{text}` it is not clear what the first number counts. Write both in full.")
            is_worded = cut[0] != ".."
            yield [
                Limit(low.op.replace("==", ">="), low.amount, is_worded),
                Limit(high.op.replace("==", "<="), high.amount, is_worded),
            ]


def _limit(text: str) -> Limit | None:
    """One amount, with a word or sign before or after it."""
    match = _LIMIT.fullmatch(text)
    if not match or (match[1] and match[3]) or not (one := amount(match[2])) or re.search(f"(?i){_HINTS}", one.unit):
        return None
    word, meanings = (match[1], _BEFORE) if match[1] else (match[3] or "", _AFTER)
    op = next((op for op, words in meanings.items() if re.fullmatch(f"(?i){words}", word)), "==")
    return Limit(op, one, bool(re.search(r"[\w+~]", word)))


def _symbol(unit: str) -> str:
    """`min` for `분`, so that the cell is seconds in any row."""
    return next((symbol for symbol in _SYMBOLS if read_words(f"1{symbol}") == read_words(f"1{unit}")), unit)


def _written(test: list[Limit], with_units: bool) -> str:
    ends = [limit.amount.number + (_symbol(limit.amount.unit) if with_units else "") for limit in test]
    if len(test) == 1:
        return f"{test[0].op} {ends[0]}".removeprefix("== ")
    return f"{'[' if test[0].op == '>=' else '('}{ends[0]}..{ends[1]}{']' if test[1].op == '<=' else ')'}"
