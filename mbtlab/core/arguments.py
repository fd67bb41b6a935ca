"""What the public functions' arguments must be, by name, so that a wrong one never surfaces as an internal error."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral
from os import PathLike
from typing import Any, NamedTuple, ParamSpec, TypeVar

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext

P = ParamSpec("P")
T = TypeVar("T")


class _Wanted(NamedTuple):
    fits: Callable[[Any], bool]
    complaint: str
    """With the places `name`, `function` and `type`."""


def _is(sort: Any) -> Callable[[object], bool]:
    return lambda value: isinstance(value, sort)


def _is_path_or_frame(value: object) -> bool:
    return isinstance(value, str | PathLike) or type(value).__name__ == "DataFrame"  # without importing pandas


_WHOLE = _Wanted(_is(Integral), N_("`{name}` of `{function}` is a whole number, not {type}."))
_TEXT = _Wanted(_is(str), N_("`{name}` of `{function}` is text, not {type}."))
_BY_NAME = {
    "budget": _Wanted(
        _is(Budget), N_("`{name}` of `{function}` is a Budget, as in `mbt.Budget(states=10**6)`, not {type}.")
    ),
    "finding": _Wanted(
        lambda value: type(value).__name__ == "Finding",
        N_("`{name}` of `{function}` is one of `mbt.lint(model).findings`, not {type}."),
    ),
    "marks": _Wanted(_is(Mapping), N_("`{name}` of `{function}` is a dict of marks by name, not {type}.")),
    "path": _Wanted(_is_path_or_frame, N_("`{name}` of `{function}` is the path of a file, not {type}.")),
    "suffix": _Wanted(_is(str), N_('`{name}` of `{function}` is text such as ".scxml", not {type}.')),
    **dict.fromkeys(("max_length", "most", "seed", "strength"), _WHOLE),
}
_BY_FUNCTION_AND_NAME = {
    ("replay", "steps"): _Wanted(
        _is(Iterable), N_('`{name}` of `{function}` is events, as in "push, pull", not {type}.')
    ),
    ("generate", "steps"): _WHOLE,
    **{("changed", name): _TEXT for name in ("old", "new", "add")},
}


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """The function, with its arguments checked at each call."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            given = signature.bind(*args, **keywords).arguments
        except TypeError as error:
            raise MbtError(f"`{function.__name__}({', '.join(signature.parameters)})`: {error}.") from None
        for name, value in given.items():
            wanted = _BY_FUNCTION_AND_NAME.get((function.__name__, name)) or _BY_NAME.get(name)
            is_default = value is signature.parameters[name].default
            if wanted and not is_default and not wanted.fits(value):
                raise MbtError(
                    gettext(wanted.complaint, name=name, function=function.__name__, type=type(value).__name__)
                )
        return function(*args, **keywords)

    return call
