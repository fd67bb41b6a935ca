"""Drives the system under test for a net. An exported pytest file carries a copy, after that of `driver`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from mbtlab.core.testing.expectation import Expect
from mbtlab.suites.driver import Difference, Driver, identifier


class NetDriver(Driver):
    """The mapping's `events`, `places` and `mutators` give the names of the values, and the code, for each name.

    Its `tokens` are those to ask about in each place, or None for a place of plain tokens.
    """

    def _step(self, step: Expect, scope: dict[str, Any]) -> list[Difference]:
        for place, held in (step.marking or {}).items():
            if not step.event and place in self.mapping.get("mutators", {}):
                for values in [()] * held if isinstance(held, int) else held:
                    self._apply(self.mapping["mutators"][place], values, scope)
        return super()._step(step, scope)

    def _call(self, step: Expect, scope: dict[str, Any]) -> Any:
        names, code = self._entry(step.event)
        return self._apply((names or list(step.inputs), code), list(step.inputs.values()), scope)

    def _entry(self, event: str) -> Any:
        return self.mapping.get("events", {}).get(event, ((), identifier(event)))

    def _code(self, event: str) -> str:
        return str(self._entry(event)[1])

    def _apply(self, entry: Any, values: Any, scope: dict[str, Any]) -> Any:
        """Code has the values in scope. A method gets them by name if it knows the names, and else in order."""
        (names, code), arguments = entry, [self._object(value, scope) for value in values]
        named = dict(zip(names, arguments, strict=False))
        if not code.isidentifier():
            return self._awaited(self._execute(code, {**scope, **named} if named else scope), scope)
        method = self._method(code, scope)
        result = method(**named) if named and _accepts(method, **named) else method(*arguments)
        return self._awaited(result, scope)

    def _object(self, value: Any, scope: dict[str, Any]) -> Any:
        """Each is made once in a test, so it may be an instance."""
        if (code := self.mapping.get("objects", {}).get(value)) is None:
            return value
        made = scope.setdefault("_objects", {})
        if value not in made:
            made[value] = eval(code, scope)
        return made[value]

    def _state(self, step: Expect, scope: dict[str, Any]) -> Difference | None:
        accessors = self.mapping.get("places") or {
            place: ((), identifier(place))
            for place in self.mapping["tokens"]
            if identifier(place) in dir(scope["sut"]) and place not in self.mapping["called"]
        }
        expected, actual = list[str](), list[str]()
        for place, accessor in accessors.items():
            if place not in self._ignored:
                self.compared.add(place)
                wanted = (step.marking or {}).get(place, 0 if self.mapping["tokens"][place] is None else [])
                missing, extra = self._differences(place, accessor, wanted, scope)
                expected += missing
                actual += extra
        if not expected and not actual:
            return None
        return Difference(
            ", ".join(expected) or f"no {', no '.join(actual)}", ", ".join(actual) or f"no {', no '.join(expected)}"
        )

    def _differences(self, place: str, accessor: Any, wanted: Any, scope: dict[str, Any]) -> tuple[list[str], ...]:
        """What only the marking has, and what only the code has."""
        names, code = accessor
        if isinstance(wanted, int):
            seen = self._read(code, scope)
            seen = len(seen) if hasattr(seen, "__len__") else seen or 0
            same = bool(wanted) == seen if isinstance(seen, bool) else wanted == seen
            return ([], []) if same else ([f"{place} = {wanted}"], [f"{place} = {seen!r}"])
        member = getattr(scope["sut"], code) if code.isidentifier() else None
        asked = list(dict.fromkeys([*wanted, *self.mapping["tokens"][place]]))
        if names or (callable(member) and not _accepts(member)):
            present, strange = [values for values in asked if self._apply(accessor, values, scope)], []
        else:
            rows = _rows(self._read(code, scope), len(asked[0]) if asked else 1)
            known = [(values, tuple(self._object(value, scope) for value in values)) for values in asked]
            found = [next((v for v, objects in known if self._same(list(objects), row)), None) for row in rows]
            present = [values for values in found if values is not None]
            strange = [row for row, values in zip(rows, found, strict=True) if values is None]

        def token(values: Any) -> str:
            return f"{place}({', '.join(map(str, values))})"

        extra = [*(values for values in present if values not in wanted), *strange]
        return [token(values) for values in wanted if values not in present], list(map(token, extra))


def _accepts(method: Callable[..., Any], /, **named: Any) -> bool:
    try:
        inspect.signature(method).bind(**named)
    except (TypeError, ValueError):
        return False
    return True


def _rows(held: Any, size: int) -> list[tuple[Any, ...]]:
    """The tokens in what the code shows of a place: a collection, a dict of pairs, one value or None."""
    if isinstance(held, Mapping):
        held = list(held) if size == 1 else [(k, *v) if size > 2 else (k, v) for k, v in held.items()]
    elif held is None or isinstance(held, str) or not hasattr(held, "__iter__"):
        held = [] if held is None else [held]
    elif size > 1 and isinstance(held, tuple) and held and not isinstance(held[0], tuple | list):
        held = [held]
    return [tuple(row) if isinstance(row, tuple | list) and len(row) == size else (row,) for row in held]
