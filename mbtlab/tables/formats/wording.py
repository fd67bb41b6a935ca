"""Cells in everyday words, such as `under 18`, `5만원 이상`, `金以外` or `gold or silver`, put into FEEL."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.amounts import Amount, amount, unit_key
from mbtlab.core.logic.domain import Real
from mbtlab.core.logic.parse import read_words
from mbtlab.core.messages import N_, gettext
from mbtlab.tables.formats.feel import is_duration, without_grouping
from mbtlab.tables.model.parts import CATCH_ALL, with_iso_dates

# The words and signs that make a limit of an amount, by the comparison that they mean.
_BEFORE = {
    "<=": r"<=|≤|≦|~|up to(?: and including)?|at most|within|no more than|not more than|not over",  # not a message
    ">=": r">=|≥|≧|\[|at least|from|between|no less than|not less than|no fewer than",  # not a message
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
_LIMIT = re.compile(
    rf"(?i)(?P<before>{'|'.join(_BEFORE.values())})? ?(?P<amount>.+?) ?(?P<after>{'|'.join(_AFTER.values())})?"
)
_BETWEEN = re.compile(r"(?i)\.\.|[-–~,、]|\b(?:to|through|and|but)\b|かつ|")
"""What may stand between two limits: also nothing at all."""
_OR = re.compile(r"(?i)[,、]|\bor\b(?= [^a-z]| [a-z ]+\d)|또는|または")
"""What parts two alternatives. The `or` of `18 or over` does not."""
# Whatever suggests a limit, even one that is not read.
_HINTS = (
    r"[<>≤≥≦≧~]|\b(?:under|below|over|above|than|up to|at least|at most|within|between|from|until|before|after|since)\b"
    r"|\b(?:or|and) (?:less|fewer|more|up|higher|lower|greater|older|younger|later|earlier)\b"
    r"|\b(?:inclusive|exclusive|upwards?|onwards?|minimum|maximum)\b|^m(?:in|ax)\b\.? ?\d|^[\d ]*max$"
    r"|이[상하내전후]|미만|초과|부터|까지|최[소대]|넘|以[上下内前後降]|未満|超|から|まで|より|最[低高大小]"
    r"|\b\d+\+|\d:\d\d ?[-–] ?\d|\d to \d"
)
# A number, in digits or in words.
_NUMERAL = (
    r"\d|[一二三四五六七八九十百千万][歳才円人個回日年件]|\b[일이삼사오육칠팔구십백천]+[십백천만억]"
    r"|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b"
)
_ANY = re.compile(
    r"(?i)any|\(any\)|_|don'?t care|irrelevant|not (?:necessary|relevant)|무관|상관 ?없음|不問|どちらでも(?:よい)?"
)
"""Fewer words than `vocabulary.EITHER` has. These hold in our own layout too, where `관계 없음` may be a value."""
_SYMBOLS = ("ms", "s", "min", "h", "d")
_MAX_LENGTH = 80
"""A longer cell is not taken for a limit."""


class Limit(NamedTuple):
    op: str
    amount: Amount
    is_worded: bool
    """Whether it is written in everyday words, rather than in a guard's signs."""


def looks_like_a_limit(text: str) -> bool:
    """Whether a name may really be a range of numbers, and so overlap others."""
    return all(re.search(f"(?i){pattern}", _plain(text)) for pattern in (_HINTS, _NUMERAL))


def without_limits(text: str) -> str:
    """What is left of `total over 5,000 yen` when its numbers and its words for limits are taken out."""
    return re.sub(rf"(?i){_HINTS}|[\d\s.,千万천만]", "", _plain(text))


def without_subject(cell: str, heading: str) -> str:
    """`< 30` for `age < 30` under `Age (years)`, and `> 9` for `exp > 9` under `Experience`."""
    match = re.fullmatch(r"(?P<subject>[^\W\d][\w ]*?) ?#? ?(?P<test>[<>≤≥].*)", cell)
    if match and heading.casefold().startswith(match["subject"].casefold()):
        return _in_place(match["test"], cell)
    return cell


def respelt(cell: str, row: Collection[str], listed: Collection[str]) -> str:
    """A cell with FEEL's signs for "any", "not", "or" and dates. `listed` are the values that its heading names."""
    if cell in listed or '"' in cell:
        return cell
    text = cell
    if _ANY.fullmatch(cell):
        text = "-"
    elif with_iso_dates(cell) != cell and any(re.search(r"[<>≤≥]|\.\.", other) for other in row):
        text = with_iso_dates(cell)  # in a row that compares nothing, it may be a name

    excluded = _excluded(text)
    text = excluded or text

    # `gold/silver` is a list only if one of its parts is known to be a value.
    names = re.split(r"(?i) ?(?:[、/]| or |또는|または) ?", text)
    if "、" in text or (not re.search(r"\d", text) and any(name in row or name in listed for name in names)):
        text = ", ".join(names)
    return _in_place(f"not({text})" if excluded else text, cell)


def _excluded(text: str) -> str:
    """`金` for `金以外`, which is all but gold. It is empty for other text."""
    match = re.fullmatch(r"(.+?)(?: ?(?:以外|이외|제외)| 외)", text)
    if not match or CATCH_ALL.fullmatch(text) or re.search(r"\d", text):
        return ""
    return match[1]


def limits_in(cells: Iterable[str], *, is_timed: bool = False) -> tuple[dict[str, str], str]:
    """The cells of a row that need it, as FEEL, and the row's unit. A row that sets no limit holds names.

    A row counts in its own unit. Durations are seconds where units differ, where they are written as in a guard
    (`< 24h`), or where the row `is_timed`: its heading has a range of durations.
    """
    tests_by_cell: dict[str, list[list[Limit]]] = {}
    limits_by_cell: dict[str, list[Limit]] = {}
    for cell in cells:
        try:
            tests = _tests(_plain(cell))
        except MbtError as error:
            raise MbtError(error.message, cell) from None
        if tests:
            tests_by_cell[cell] = tests
            limits_by_cell[cell] = [limit for test in tests for limit in test]
    limits = [limit for own in limits_by_cell.values() for limit in own]
    if all(limit.op in ("==", "!=") for limit in limits):
        return {}, ""

    in_seconds = _counts_in_seconds(limits, is_timed)
    unit = ""
    if not in_seconds:
        unit = _row_unit(limits)
        for cell, own in limits_by_cell.items():
            _refuse_other_units(cell, own, unit)
    written: dict[str, str] = {}
    for cell, tests in tests_by_cell.items():
        text = ", ".join(_written(test, in_seconds) for test in tests)
        written[cell] = _in_place(f"not({text})" if _negated(_plain(cell)) else text, cell)
    return written, unit


def _counts_in_seconds(limits: list[Limit], is_timed: bool) -> bool:
    units = [limit.amount.unit for limit in limits if limit.amount.unit]
    is_like_a_guard = not any(limit.is_worded for limit in limits) and all(unit in _SYMBOLS for unit in units)
    is_mixed = len(set(map(unit_key, units))) > 1
    return all(is_duration(f"1{unit}") for unit in units) and (is_like_a_guard or is_mixed or is_timed)


def _row_unit(limits: list[Limit]) -> str:
    """The unit of the first true limit that has one, as the row last spells it: `years` rather than `year`."""
    units = [limit.amount.unit for limit in limits if limit.op != "==" and limit.amount.unit]
    return next((unit for unit in reversed(units) if unit_key(unit) == unit_key(units[0])), "")


def _refuse_other_units(cell: str, limits: list[Limit], row_unit: str) -> None:
    for limit in limits:
        unit = limit.amount.unit
        if unit and unit_key(unit) != unit_key(row_unit):
            if row_unit:
                message = N_("`{cell}` is in `{unit}`, and the limits in its row are in `{other}`. Use one unit.")
            else:
                message = N_("`{cell}` is in `{unit}`, and the limits in its row are bare numbers. Use one unit.")
            raise MbtError(gettext(message, cell=cell, unit=unit, other=row_unit), cell)


def _in_place(text: str, cell: str) -> Span:
    """New text for a cell, at the same place in the file."""
    return Span.at(text, Span.of(cell).line, Span.of(cell).column)


def _plain(text: str) -> str:
    """With ASCII for full-width digits and signs."""
    return unicodedata.normalize("NFKC", text).replace("〜", "~").replace("∼", "~")


def _negated(text: str) -> str:
    """What stands inside `not(…)`. It is empty for other text."""
    match = re.fullmatch(r"(?i)not ?\((.*)\)", text)
    return match[1] if match else ""


def _tests(text: str) -> list[list[Limit]] | None:
    """A cell's alternatives, each one limit or two. None if it says anything else, or is FEEL as it stands."""
    if len(text) > _MAX_LENGTH or not re.search(r"\d", text):
        return None
    if not re.search(r"[^-\d\s.,<>=!≤≥≠()[\]]|\d ?- ?\d", text):  # only FEEL's signs, and no range like `18-64`
        return None
    text = without_grouping(_negated(text) or text)
    text = re.sub(r"(?i)(?<=\d)( or (?:more|less|fewer))( [a-z]+)$", r"\2\1", text)  # 3 or more items
    if whole := _test(text):
        return [whole]
    tests = [_test(piece.strip()) for piece in _OR.split(text)]
    return tests if all(tests) else None


def _test(text: str) -> list[Limit]:
    """The one limit or the two ends of a range that a text is, or else none."""
    only = _limit(text)
    # A bracket or `between` belongs to a range, and is no limit alone.
    if only and not re.match(r"(?i)\[|\(|between", text) and text[-1] not in ")]":
        return [only]
    return next(_ranges(text), [])


def _ranges(text: str) -> Iterator[list[Limit]]:
    """Each way to cut the text into a lower and an upper limit: `18-64`, `[18세..65세)` or `18歳以上65歳未満`."""
    for cut in _BETWEEN.finditer(text):
        low = _limit(text[: cut.start()].strip())
        if not low or low.op not in ("==", ">", ">="):
            continue
        high_text = text[cut.end() :].strip()
        high = _limit(high_text)
        if not high or high.op not in ("==", "<", "<=") or not _make_a_range(low, cut[0], high):
            continue
        # In `3~5만원`, the scale may belong to both numbers.
        digits = re.search(r"[\d.]+", high_text)
        if digits and not low.amount.unit and 0 < Real(low.amount.number) <= Real(digits[0]) < Real(high.amount.number):
            raise MbtError(
                gettext("In `{text}` it is not clear what the first number counts. Write both in full.", text=text)
            )
        is_worded = cut[0] != ".."
        yield [
            Limit(low.op.replace("==", ">="), low.amount, is_worded),
            Limit(high.op.replace("==", "<="), high.amount, is_worded),
        ]


def _make_a_range(low: Limit, between: str, high: Limit) -> bool:
    """Whether two limits, with this text between them, are the ends of a range. A comma alone lists two values."""
    say_which_ends = low.is_worded and high.is_worded and "==" not in (low.op, high.op)
    # `between 1 and 5` is a range, and `1 and 5` is not.
    are_joined = low.op != "==" if between == "and" else between not in ("", ",", "、")
    units_differ = unit_key(low.amount.unit) != unit_key(high.amount.unit)
    return (say_which_ends or are_joined) and (units_differ or Real(low.amount.number) <= Real(high.amount.number))


def _limit(text: str) -> Limit | None:
    """One amount, with a word or sign before or after it."""
    match = _LIMIT.fullmatch(text)
    if not match or (match["before"] and match["after"]):
        return None
    quantity = amount(match["amount"])
    if not quantity or re.search(f"(?i){_HINTS}", quantity.unit):  # in `18 onwards`, the word is no unit
        return None
    word = match["before"] or match["after"] or ""
    meanings = _BEFORE if match["before"] else _AFTER
    op = next((op for op, words in meanings.items() if re.fullmatch(f"(?i){words}", word)), "==")
    return Limit(op, quantity, is_worded=bool(re.search(r"[\w+~]", word)))


def _symbol(unit: str) -> str:
    """`min` for `분`, so that the cell is seconds in any row."""
    return next((symbol for symbol in _SYMBOLS if read_words(f"1{symbol}") == read_words(f"1{unit}")), unit)


def _written(test: list[Limit], with_units: bool) -> str:
    """A limit or a range in FEEL."""

    def number(limit: Limit) -> str:
        return limit.amount.number + _symbol(limit.amount.unit) if with_units else limit.amount.number

    if len(test) == 1:
        only = test[0]
        return number(only) if only.op == "==" else f"{only.op} {number(only)}"
    low, high = test
    opening = "[" if low.op == ">=" else "("
    closing = "]" if high.op == "<=" else ")"
    return f"{opening}{number(low)}..{number(high)}{closing}"
