"""Guards whose limits have a unit, such as `speed >= 500 rpm` or `금액 < 50,000원`, as people write them in tables."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from mbtlab.core.errors import Span
from mbtlab.core.logic.expr import Var
from mbtlab.core.logic.parse import read_words
from mbtlab.core.logic.scan import masked

# After a space, only a word in Latin letters is a unit. A Korean or Japanese one may as well say "not".
_UNIT = r" ?(?:%|°[CF]?|℃|(?!(?i:and|or)\b)[A-Za-zμΩ]+(?:/[a-z]+)?)|[^\W\d_]{1,3}"
_LIMIT = re.compile(
    r"(?<![\w.])(?P<name>[^\W\d][\w.]*+) ?(?P<sign>[<>]=?|[≤≥≠]|[=!]?=) ?"
    rf"(?P<currency>[$€£¥₩]?)(?P<number>-?\d++(?:,\d{{3}})*+(?:\.\d++)?)(?P<unit>{_UNIT})?"
    r"(?= ?(?:$|\)|&&|\|\||(?i:and|or)\b))"
)


def units_in(guards: Iterable[str], actions: Iterable[str]) -> dict[str, str]:
    """The unit of each name whose limits all have the same one, and that is used for nothing else.

    Durations are left out, since a guard reads those as they stand.
    """
    guards = [masked(guard, brackets=False) for guard in guards]
    uses = Counter(word for text in (*guards, *actions) for word in re.findall(r"[\w.]+", text))
    limits_of: dict[str, list[re.Match[str]]] = {}
    for guard in guards:
        for limit in _LIMIT.finditer(guard):
            limits_of.setdefault(limit["name"], []).append(limit)

    units = {}
    for name, limits in limits_of.items():
        unit, *others = {_unit_of(limit) for limit in limits}
        is_an_amount = any(limit["sign"][0] in "<>≤≥" for limit in limits)  # in `network = 5G`, that is a name
        is_unknown = unit and isinstance(read_words(f"1{unit}"), Var)
        if is_unknown and is_an_amount and not others and uses[name] == len(limits):
            units[name] = unit
    return units


def without_units(guard: Span, units: Mapping[str, str]) -> Span:
    """The guard with bare numbers for the limits on these names."""
    text = str(guard)
    for limit in reversed(list(_LIMIT.finditer(masked(guard, brackets=False)))):
        if limit["name"] in units:
            text = text[: limit.start("currency")] + limit["number"].replace(",", "") + text[limit.end() :]
    return guard if text == guard else Span.at(text, guard.line)


def _unit_of(limit: re.Match[str]) -> str:
    return limit["currency"] + (limit["unit"] or "").strip()
