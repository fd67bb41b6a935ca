"""Guards whose limits have a unit, such as `speed >= 500 rpm` or `금액 < 5만원`, as people write them in tables."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.logic.amounts import Amount, amount
from mbtlab.core.logic.expr import Var
from mbtlab.core.logic.parse import read_words
from mbtlab.core.logic.scan import masked

# After a space, only a word in Latin letters is a unit. A Korean or Japanese one may as well say "not".
_UNIT = r" ?(?:%|°[CF]?|℃|(?!(?i:and|or)\b)[A-Za-zμΩ]+(?:/[a-z]+)?)|[^\W\d_]{1,3}"
_LIMIT = re.compile(
    r"(?<![\w.])(?P<name>[^\W\d][\w.]*+) ?(?P<sign>[<>]=?|[≤≥≠]|[=!]?=) ?"
    rf"(?P<amount>-?[$€£¥₩]?\d[\d,.]*+(?:{_UNIT})?)(?= ?(?:$|\)|&&|\|\||(?i:and|or)\b))"
)


class _Limit(NamedTuple):
    name: str
    sign: str
    amount: Amount
    place: tuple[int, int]
    """Where the amount starts and ends in its guard."""


def units_in(guards: Iterable[str], actions: Iterable[str]) -> dict[str, str]:
    """The unit of each name whose limits all have the same one, and that is used for nothing else.

    Durations are left out, since a guard reads those as they stand.
    """
    guards = list(guards)
    texts = (masked(text, brackets=False) for text in (*guards, *actions))
    uses = Counter(word for text in texts for word in re.findall(r"[\w.]+", text))
    limits_of: dict[str, list[_Limit]] = {}
    for guard in guards:
        for limit in _limits_in(guard):
            limits_of.setdefault(limit.name, []).append(limit)

    units = {}
    for name, limits in limits_of.items():
        unit, *others = {limit.amount.unit for limit in limits}
        is_ordered = any(limit.sign[0] in "<>≤≥" for limit in limits)  # in `network = 5G`, that is a name
        is_unknown = unit and isinstance(read_words(f"1{unit}"), Var)
        if is_unknown and is_ordered and not others and uses[name] == len(limits):
            units[name] = unit
    return units


def without_units(guard: Span, units: Mapping[str, str]) -> Span:
    """The guard with bare numbers for the limits on these names."""
    text = str(guard)
    for limit in reversed(list(_limits_in(guard))):
        if limit.name in units:
            start, end = limit.place
            text = text[:start] + limit.amount.number + text[end:]
    return guard if text == guard else Span.at(text, guard.line)


def _limits_in(guard: str) -> Iterator[_Limit]:
    for match in _LIMIT.finditer(masked(guard, brackets=False)):
        if quantity := amount(unicodedata.normalize("NFKC", match["amount"])):  # which spells out `℃`
            yield _Limit(match["name"], match["sign"], quantity, match.span("amount"))
