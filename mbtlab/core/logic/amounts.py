"""Numbers as price lists write them: `18歳`, `5만원`, `$50k`, `2.5 kg`."""

import re
from fractions import Fraction
from typing import NamedTuple

from mbtlab.core.logic.domain import Real, spell

_SMALL_SCALES = {"십": 10, "十": 10, "백": 100, "百": 100, "천": 1000, "千": 1000}
_LARGE_SCALES = {"만": 10**4, "万": 10**4, "억": 10**8, "億": 10**8, "k": 1000, "thousand": 1000, "million": 10**6}
_CURRENCIES = "$€£¥₩"
_DIGITS = r"\d{1,30}(?:\.\d{1,30})?"
_SCALE = r"[십十백百천千만万억億]|(?:k|thousand|million)\b"
_NUMBER = rf"(?:{_DIGITS} ?(?:{_SCALE})+ ?){{1,6}}(?:{_DIGITS})?|{_DIGITS}"  # `1억 5천만`, `50k`, `2.5`
_UNIT = r"%|°[CF]?|[^\W\d_]+(?:/\w+| per \w+)?"  # `%`, `°C`, `kg`, `km/h`, `km per hour`
# `만 18세` and `18 years old` are ages, in which the outer words add nothing.
_AMOUNT = re.compile(
    rf"(?i)(?:[만満] ?)?(?P<sign>-?)(?P<currency>[{_CURRENCIES}]?) ?(?P<number>{_NUMBER}) ?(?P<unit>{_UNIT})?(?: old)?"
)
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_CODE_OR_DECADE = re.compile(r"^0\d|0 ?[代대]$")


class Amount(NamedTuple):
    number: str
    """In plain digits."""
    unit: str

    def __str__(self) -> str:
        if self.unit in tuple(_CURRENCIES):
            return self.unit + self.number
        if self.unit.isascii() and self.unit.isalpha():
            return f"{self.number} {self.unit}"
        return self.number + self.unit


def unit_key(unit: str) -> str:
    """The same for spellings of one unit, such as `Year` and `years`."""
    return re.sub(r"(?<=\w\w)s$", "", unit.casefold())


def amount(text: str) -> Amount | None:
    """The amount that a text is. None also for a code such as `007`, and for `20代`, which is a decade of ages."""
    text = text.strip()
    match = _AMOUNT.fullmatch(_THOUSANDS_COMMA.sub("", text))
    if not match or (match["currency"] and match["unit"]) or _CODE_OR_DECADE.search(text):
        return None
    number = match["number"]
    if not re.fullmatch(_DIGITS, number):
        number = spell(_scaled(number))
    return Amount(match["sign"] + number, match["currency"] or match["unit"] or "")


def _scaled(text: str) -> Fraction:
    """The value of digits and scale words, such as `1억 5천만`.

    A small scale multiplies the digits before it, and a large one all that stands since the last large one.
    """
    zero: Fraction = Real(0)
    total = group = digits = zero
    for word in re.findall(rf"{_DIGITS}|{_SCALE}", text.lower()):
        if word in _LARGE_SCALES:
            total += (group + digits) * _LARGE_SCALES[word]
            group = digits = zero
        elif word in _SMALL_SCALES:
            group += (digits or 1) * _SMALL_SCALES[word]
            digits = zero
        else:
            digits = Real(word)
    return total + group + digits
