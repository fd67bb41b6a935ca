"""What the public functions' arguments must be, by name, so that a wrong one never surfaces as an internal error."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral
from os import PathLike
from typing import Any, ParamSpec, TypeVar

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError

P = ParamSpec("P")
T = TypeVar("T")


def _is(sort: Any) -> Callable[[object], bool]:
    return lambda value: isinstance(value, sort)


_WHOLE = _is(Integral), "a whole number"
_WANTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "budget": (_is(Budget), "a Budget, as in `mbt.Budget(states=10**6)`"),
    "finding": (lambda value: hasattr(value, "witness"), "one of `mbt.lint(model).findings`"),
    "marks": (_is(Mapping), "a dict of marks by name"),
    "path": (lambda value: isinstance(value, str | PathLike) or hasattr(value, "itertuples"), "the path of a file"),
    "suffix": (_is(str), 'text such as ".scxml"'),
    **dict.fromkeys(("max_length", "most", "seed", "strength"), _WHOLE),
}
_OWN = {("replay", "steps"): (_is(Iterable), 'events, as in "push, pull"'), ("generate", "steps"): _WHOLE}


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
            fits, wanted = _OWN.get((function.__name__, name)) or _WANTED.get(name, (_is(object), ""))
            if value is not signature.parameters[name].default and not fits(value):
                raise MbtError(f"`{name}` of `{function.__name__}` is {wanted}, not {type(value).__name__}.")
        return function(*args, **keywords)

    return call
