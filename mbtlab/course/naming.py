"""Recognising what a learner means by a name, in whichever language or spelling."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


def fold(text: object) -> str:
    """Text without its case, spacing and joining marks."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", str(text)).casefold())


class Glossary:
    """The names of an exercise, and the other names that its `aka` gives them."""

    def __init__(self, names: Iterable[str], aka: Mapping[str, Iterable[str]] | None = None) -> None:
        names = [str(name) for name in names]
        self._meaning = {fold(other): name for name in names for other in (aka or {}).get(name, ())}
        self._meaning |= {fold(name): name for name in names}

    def __call__(self, text: object) -> str | None:
        """The exercise's name for what the text means. None if it means none of them."""
        return self._meaning.get(fold(text))

    def find_all(self, text: str) -> list[str]:
        """The names that occur in a phrase such as `T7과 T8` or `the Error state`."""
        longest_first = sorted(self._meaning, key=len, reverse=True)
        # Joining marks may stand anywhere inside a name. Korean and Japanese endings may follow it without a space.
        spellings = ("[\\s_-]*".join(map(re.escape, word)) for word in longest_first)
        pattern = rf"(?<![a-z0-9])(?:{'|'.join(spellings)})(?![a-z0-9])"
        found = re.findall(pattern, unicodedata.normalize("NFKC", text).casefold())
        return list(dict.fromkeys(self._meaning[fold(word)] for word in found))


def yes_or_no(value: object) -> bool | None:
    """None if it is neither."""
    if fold(value) in ("true", "yes", "y", "o", "○", "예", "네", "はい", "1"):
        return True
    if fold(value) in ("false", "no", "n", "x", "×", "아니오", "아니요", "いいえ", "0"):
        return False
    return None


def number_in(value: object) -> Fraction | None:
    """A number as people write it: `87.5`, `87,5 %`, `1,200`, `.5` or `7/8`. None if it is not one."""
    text = unicodedata.normalize("NFKC", str(value)).replace("−", "-").replace(" ", "").removesuffix("%")
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3}){1,9}(\.[0-9]{1,30})?", text):  # with thousands: 1,200.5
        return Fraction(text.replace(",", ""))
    # A whole number, a decimal with a point or a comma, or a fraction.
    if re.fullmatch(r"[-+]?([0-9]{1,30}[.,]?|[0-9]{0,30}[.,][0-9]{1,30}|[0-9]{1,30}/[1-9][0-9]{0,30})", text):
        return Fraction(text.replace(",", "."))
    return None


def rows_of(answer: object, example: str) -> list[dict[str, object]]:
    """An answer that must be a list of rows, with its headings in lower case and without its empty cells."""
    if not isinstance(answer, list) or not all(isinstance(row, dict) for row in answer):
        raise MbtError(gettext("Give a list of rows such as `{example}`.", example=example))
    return [{str(key).lower(): value for key, value in row.items() if value is not None} for row in answer]
