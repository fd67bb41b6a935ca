"""Numbers as price lists write them: `18歳`, `5만원`, `$50k`, `2.5 kg`."""

import re
from fractions import Fraction
from typing import NamedTuple

from mbtlab.core.logic.domain import Real, spell

_SMALL = {**dict.fromkeys("십十", 10), **dict.fromkeys("백百", 100), **dict.fromkeys("천千", 1000)}
_LARGE = {**dict.fromkeys("만万", 10**4), **dict.fromkeys("억億", 10**8), "k": 1000, "thousand": 1000, "million": 10**6}
_CURRENCIES = "$€£¥₩"
_DIGITS = r"\d{1,30}(?:\.\d{1,30})?"
_SCALE = r"[십十백百천千만万억億]|(?:k|thousand|million)\b"
_NUMBER = rf"(?:{_DIGITS} ?(?:{_SCALE})+ ?){{1,6}}(?:{_DIGITS})?|{_DIGITS}"
_UNIT = r"%|°[CF]?|[^\W\d_]+(?:/\w+| per \w+)?"
_AMOUNT = re.compile(rf"(?i)(?:[만満] ?)?(-?)([{_CURRENCIES}]?) ?({_NUMBER}) ?({_UNIT})?(?: old)?")


class Amount(NamedTuple):
    number: str
    """In plain digits."""
    unit: str

    @property
    def sort(self) -> str:
        """The same for `1 Year` and `2 years`."""
        return re.sub(r"(?<=\w\w)s$", "", self.unit.casefold())

    def __str__(self) -> str:
        if self.unit in tuple(_CURRENCIES):
            return self.unit + self.number
        return self.number + " " * (self.unit.isascii() and self.unit.isalpha()) + self.unit


def amount(text: str) -> Amount | None:
    """None for a code such as `007`, and for `20代`, which is a decade of ages."""
    match = _AMOUNT.fullmatch(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.strip()))
    if not match or (match[2] and match[4]) or re.search(r"^0\d|0 ?[代대]$", text.strip()):
        return None
    sign, currency, number, unit = match.groups("")
    return Amount(sign + (number if re.fullmatch(_DIGITS, number) else spell(_scaled(number))), currency or unit)


def _scaled(text: str) -> Fraction:
    """A small scale multiplies the digits before it, and a large one all that stands since the last large one."""
    zero: Fraction = Real(0)
    total = group = digits = zero
    for word in re.findall(rf"{_DIGITS}|{_SCALE}", text.lower()):
        if word in _LARGE:
            total, group, digits = total + (group + digits) * _LARGE[word], zero, zero
        elif word in _SMALL:
            group, digits = group + (digits or 1) * _SMALL[word], zero
        else:
            digits = Real(word)
    return total + group + digits
