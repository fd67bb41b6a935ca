"""Drives the system under test for a net. An exported pytest file carries a copy, after that of `driver`."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import ExitStack
from typing import Any

from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Expect
from mbtlab.suites.driver.comparing import Difference
from mbtlab.suites.driver.driving import Driver
from mbtlab.suites.driver.matching import identifier


class NetDriver(Driver):
    """The mapping's `events`, `places` and `mutators` give the names of the values, and the code, for each name.

    Its `tokens` are those to ask about in each place, or None for a place of plain tokens.
    """

    def _create(self, start: Expect, scope: dict[str, Any], cleanup: ExitStack) -> None:
        super()._create(start, scope, cleanup)
        self._set_up(start, scope)

    def _set_up(self, start: Expect, scope: dict[str, Any]) -> None:
        """Gives the code each token of the first marking, where its place has a mutator."""
        mutators = self.mapping.get("mutators", {})
        for place, held in (start.marking or {}).items():
            if place in mutators:
                tokens = [()] * held if isinstance(held, int) else held
                for values in tokens:
                    self._apply(mutators[place], values, scope)

    def _call(self, step: Expect, scope: dict[str, Any]) -> Any:
        names, code = self._entry(step.event)
        return self._apply((names or list(step.inputs), code), list(step.inputs.values()), scope)

    def _entry(self, event: str) -> Any:
        return self.mapping.get("events", {}).get(event, ((), identifier(event)))

    def _code(self, event: str) -> str:
        return str(self._entry(event)[1])

    def _apply(self, entry: Any, values: Any, scope: dict[str, Any]) -> Any:
        """Code has the values in scope. A method gets them by name if it knows the names, and else in order."""
        names, code = entry
        arguments = [self._object(value, scope) for value in values]
        named = dict(zip(names, arguments, strict=False))
        if not code.isidentifier():
            return self._awaited(self._execute(code, {**scope, **named} if named else scope), scope)
        method = self._method(code, scope)
        result = method(**named) if named and _can_be_called_with(method, **named) else method(*arguments)
        return self._awaited(result, scope)

    def _object(self, value: Any, scope: dict[str, Any]) -> Any:
        """What the mapping's `objects` puts for a value. Each is made once in a test, so it may be an instance."""
        if (code := self.mapping.get("objects", {}).get(value)) is None:
            return value
        made = scope.setdefault("_objects", {})
        if value not in made:
            made[value] = eval(code, scope)
        return made[value]

    def _state(self, step: Expect, scope: dict[str, Any]) -> Difference | None:
        """Compares each place that the code shows with the marking."""
        missing: list[str] = []
        extra: list[str] = []
        for place, accessor in self._accessors(scope).items():
            if place in self._ignored:
                continue
            self.compared.add(place)
            held: Any = (step.marking or {}).get(place)
            if self.mapping["tokens"][place] is None:
                count = held or 0
                seen = self._count(accessor, scope)
                if seen != (bool(count) if isinstance(seen, bool) else count):  # a truth says only whether there is any
                    missing.append(f"{place} = {count}")
                    extra.append(f"{place} = {seen!r}")
            else:
                wanted = held or []
                present, unknown = self._tokens(place, accessor, wanted, scope)
                missing += [_token(place, values) for values in wanted if values not in present]
                extra += [_token(place, values) for values in present if values not in wanted]
                extra += [_token(place, row) for row in unknown]
        if not missing and not extra:
            return None
        return Difference(", ".join(missing) or _absent(extra), ", ".join(extra) or _absent(missing))

    def _accessors(self, scope: dict[str, Any]) -> Any:
        """Without `places` in the mapping, a place is read from the attribute of its name, unless that is an event."""
        return self.mapping.get("places") or {
            place: ((), identifier(place))
            for place in self.mapping["tokens"]
            if identifier(place) in dir(scope["sut"]) and place not in self.mapping["called"]
        }

    def _count(self, accessor: Any, scope: dict[str, Any]) -> Any:
        """How many plain tokens the code shows: a number, a truth, or the size of a collection."""
        _, code = accessor
        seen = self._read(code, scope)
        return len(seen) if isinstance(seen, Sized) else seen or 0

    def _tokens(self, place: str, accessor: Any, wanted: Any, scope: dict[str, Any]) -> tuple[list[Any], list[Any]]:
        """The model's tokens that the code has in a place, and what else it has there."""
        names, code = accessor
        asked = list(dict.fromkeys([*wanted, *self.mapping["tokens"][place]]))

        # An accessor that takes values is asked about each token in turn.
        member = getattr(scope["sut"], code) if code.isidentifier() else None
        needs_arguments = callable(member) and not _can_be_called_with(member)
        if names or needs_arguments:
            return [values for values in asked if self._apply(accessor, values, scope)], []

        # Any other shows all that the place holds, as the code's own objects.
        rows = _rows(self._read(code, scope), len(asked[0]) if asked else 1)
        objects = {values: [self._object(value, scope) for value in values] for values in asked}
        present = []
        unknown = []
        for row in rows:
            token = next((values for values in asked if self.matcher.same(objects[values], row)), None)
            if token is None:
                unknown.append(row)
            else:
                present.append(token)
        return present, unknown


def _token(place: str, values: Any) -> str:
    return f"{place}({', '.join(map(str, values))})"


def _absent(tokens: list[str]) -> str:
    return ", ".join(gettext("no {token}", token=token) for token in tokens)


def _can_be_called_with(method: Callable[..., Any], /, **named: Any) -> bool:
    """Whether it can be called with just these arguments."""
    try:
        inspect.signature(method).bind(**named)
    except (TypeError, ValueError):
        return False
    return True


def _rows(held: Any, size: int) -> list[tuple[Any, ...]]:
    """The tokens in what the code shows of a place: a collection, a dict of pairs, one value or None."""
    if held is None:
        items = []
    elif isinstance(held, Mapping) and size > 2:
        items = [(key, *rest) for key, rest in held.items()]
    elif isinstance(held, Mapping) and size == 2:
        items = list(held.items())
    elif _is_one_token(held, size):
        items = [held]
    else:
        items = list(held)
    return [tuple(item) if isinstance(item, tuple | list) and len(item) == size else (item,) for item in items]


def _is_one_token(held: Any, size: int) -> bool:
    """A single value is, and so is a flat tuple where tokens hold several values."""
    if isinstance(held, str) or not isinstance(held, Iterable):
        return True
    return size > 1 and isinstance(held, tuple) and bool(held) and not isinstance(held[0], tuple | list)
