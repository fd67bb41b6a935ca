"""When something that the code shows is what the model means: names, values and statuses."""

import enum
import keyword
import math
import numbers
import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

_DECIMAL_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")
_HTTP_STATUS = re.compile(r"\b[1-5]\d\d\b")
_STATUS_WORD = re.compile(r"[^\W\d][\w.-]*")
"""One word that begins with a letter, such as `CONFLICT` or `not-found`."""


def identifier(name: str) -> str:
    """A model's name as Python takes it: `after 10min` is `after_10min`, and `pass` is `pass_`."""
    word = re.sub(r"\W|^(?=\d)", "_", name)
    return word + "_" if keyword.iskeyword(word) else word


def folded(name: str) -> str:
    """What `PendingPayment`, `pending_payment` and `Pending payment` have in common."""
    return re.sub(r"[\s_-]", "", name).casefold()


def status_of(error: BaseException) -> Any:
    """The status that an exception carries, as those of HTTP clients and web frameworks do. None if it has none."""
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            status = getattr(holder, name, None)
            if isinstance(status, int | str | enum.Enum) and not isinstance(status, bool):
                return status
    for given in error.args:
        if isinstance(given, enum.Enum) or re.fullmatch(r"\d+", str(given)):
            return given
    return None


class Matcher:
    def __init__(self, renamed: Mapping[str, Any], alike: Collection[str]) -> None:
        """`renamed` has the code's own word for some of the model's. Only exact spelling tells `alike` states apart."""
        self.renamed = renamed
        self._alike = alike

    def in_code(self, value: Any) -> Any:
        """A value of the model as the code has it."""
        return self.renamed.get(value, value) if isinstance(value, str) else value

    def same(self, expected: Any, seen: Any) -> bool:
        if isinstance(expected, list):
            is_sequence = isinstance(seen, list | tuple) and len(seen) == len(expected)
            return is_sequence and all(map(self.same, expected, seen))
        if isinstance(expected, dict):
            fields = _fields_of(seen)
            return all(self.same(want, fields.get(key, fields.get(identifier(key)))) for key, want in expected.items())
        expected = self.in_code(expected)
        if isinstance(seen, enum.Enum):
            return folded(identifier(str(expected))) == folded(seen.name) or self.same(expected, seen.value)
        if isinstance(seen, numbers.Real | Decimal) and _DECIMAL_NUMBER.fullmatch(str(expected)):
            return Decimal(str(expected)) == seen if isinstance(seen, int) else math.isclose(float(expected), seen)
        if isinstance(seen, bool) and expected in (str(seen), str(seen).lower()):
            return True
        return bool(expected == seen)

    def is_state(self, name: str, seen: Any) -> bool:
        """The code may spell a state in its own style, unless the mapping gives the spelling or that is ambiguous."""
        if name in self._alike:
            spellings = (seen.name, seen.value) if isinstance(seen, enum.Enum) else (seen, str(seen))
            return self.in_code(name) in spellings
        if self.same(name, seen):
            return True
        return isinstance(seen, str) and name not in self.renamed and folded(name) == folded(seen)

    def is_status(self, outputs: Sequence[str], status: Any) -> bool | None:
        """Whether a status is that of these outputs. None where the two cannot be compared, as 409 and `sorry`."""
        if any(self.same(output, status) for output in outputs):
            return True
        stated = [str(self.in_code(output)) for output in outputs]
        if _number_in(status) is not None:
            numbers_stated = {_number_in(output) for output in stated} - {None}
            return _number_in(status) in numbers_stated if numbers_stated else None
        words = [folded(output) for output in stated if _STATUS_WORD.fullmatch(output)]
        return folded(str(status)) in words if words else None


def _fields_of(record: Any) -> Any:
    """The fields of a dict, a named tuple, or any other object."""
    if isinstance(record, Mapping):
        return record
    if hasattr(record, "_asdict"):
        return record._asdict()
    return getattr(record, "__dict__", {})


def _number_in(status: Any) -> int | None:
    """A status as a number: 409 for `409`, `409 Conflict` and `HTTPStatus.CONFLICT`."""
    text = str(status.value if isinstance(status, enum.Enum) else status)
    found = re.fullmatch(r"\d+", text) or _HTTP_STATUS.search(text)
    return int(found[0]) if found else None
