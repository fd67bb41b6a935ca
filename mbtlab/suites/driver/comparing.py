"""Reads what the system under test shows, and compares that with one expectation."""

import enum
import inspect
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Expect
from mbtlab.suites.driver.matching import Matcher, identifier, status_of

Scope = dict[str, Any]
_ABSENT = object()
_LITERAL = re.compile(r"[\w.+-]+")
"""An output of one word or number, which the code should return as it stands."""


class Difference(NamedTuple):
    expected: str
    actual: str
    advice: str = ""


class Comparer:
    def __init__(self, mapping: Mapping[str, Any]) -> None:
        self.mapping = mapping
        self.matcher = Matcher(mapping.get("names", {}), mapping.get("alike", ()))
        self.compared: set[str] = set()
        """What the system has let us see so far."""
        self._returns_outputs = False
        self._ignored = set(mapping.get("ignore", ()))
        self._refusal: Any = None
        """The exceptions that the mapping names as the code's refusal."""

    def _refusals(self, sut: Any) -> Any:
        """The exceptions by which the code says no, in the form that `except` takes."""
        return self._refusal or getattr(sut, "refusal", None) or ()

    def _answer(self, step: Expect, returned: Any, refusal: BaseException | None, scope: Scope) -> Difference | None:
        """How what the call returned or raised differs from an outcome."""
        if refusal is not None and not step.refused:
            return wrongly_refused(step, refusal)
        if step.rejects and refusal is not None:
            return self._raised_status(step, refusal)
        if step.rejects:
            return self._returned_refusal(step, returned, scope)
        if step.event and not step.refused and "outputs" not in self._ignored:
            return self._outputs(step, returned)
        return None

    def _read(self, code: str, scope: Scope) -> Any:
        """The value of an attribute, a method without arguments, or an expression."""
        value = getattr(scope["sut"], code) if code.isidentifier() else eval(code, scope)
        return self._awaited(value() if inspect.ismethod(value) else value, scope)

    def _shown(self, code: str, scope: Scope) -> Any:
        """Like `_read`, but once for each look, however many outcomes are compared."""
        if code not in scope["_shown"]:
            scope["_shown"][code] = self._read(code, scope)
        return scope["_shown"][code]

    def _awaited(self, value: Any, scope: Scope) -> Any:
        """The result of whatever is `async`. All of one test runs in one event loop."""
        if not inspect.isawaitable(value):
            return value
        import asyncio

        async def result() -> Any:
            return await value

        if "_loop" not in scope:
            scope["_loop"] = scope["_cleanup"].enter_context(asyncio.Runner())
        return scope["_loop"].run(result())

    def _state(self, step: Expect, scope: Scope) -> Difference | None:
        """The code shows its state by a test for each one, under `states:`, or else by naming it."""
        if not step.state or "state" in self._ignored:
            return None
        sut = scope["sut"]
        active = (*step.state, *step.inside)
        tests = self.mapping.get("states", {})
        advice = ""
        if tests:
            shown = [name for name, code in tests.items() if self._shown(code, scope)]
            same = set(shown) == set(active) & set(tests)
        elif "state" in self.mapping or "state" in dir(sut) or hasattr(sut, "state"):
            shown = _as_states(self._shown(self.mapping.get("state", "state"), scope))
            # Each innermost state must be shown, and those around them may be.
            none_missing = all(any(self.matcher.is_state(name, one) for one in shown) for name in step.state)
            same = none_missing and all(any(self.matcher.is_state(name, one) for name in active) for one in shown)
            if not step.event:
                advice = gettext("If the code has its own words for the states, list them under `names:` in a mapping.")
        else:
            return None
        self.compared.add("state")
        if same:
            return None
        words = sorted(str(one.name if isinstance(one, enum.Enum) else one) for one in shown)
        expected = gettext("state {state}", state=", ".join(step.state))
        return Difference(expected, gettext("state {state}", state=", ".join(words) or gettext("(none)")), advice)

    def _variable(self, name: str, value: Any, scope: Scope) -> Difference | None:
        """A variable is compared if the mapping says how to read it, or the code has an attribute of its name."""
        if name in self._ignored:
            return None
        if code := self.mapping.get("variables", {}).get(name):
            seen = self._shown(code, scope)
        else:
            seen = self._awaited(getattr(scope["sut"], identifier(name), _ABSENT), scope)
            if seen is _ABSENT or callable(seen):
                return None
        self.compared.add(name)
        return None if self.matcher.same(value, seen) else Difference(f"{name} = {value!r}", f"{name} = {seen!r}")

    def _outputs(self, step: Expect, returned: Any) -> Difference | None:
        if step.result is not None:
            self.compared.add("outputs")
            if self.matcher.same(step.result, returned):
                return None
            return Difference(*(gettext("result {result}", result=repr(one)) for one in (step.result, returned)))

        if step.computed:
            return self._computed(step, returned)

        # An output such as `show the fee` may only describe what happens, so it is compared only if text comes back.
        seen = [] if returned is None else _as_outputs(returned)
        is_literal = all(_LITERAL.fullmatch(text) or text in self.matcher.renamed for text in step.outputs)
        is_text = bool(seen) and all(isinstance(value, str) for value in seen)
        if not step.outputs or not (is_literal or is_text):
            return None
        self.compared.add("outputs")
        if self.matcher.same(list(step.outputs), seen):
            self._returns_outputs = True
            return None
        advice = gettext("If the code's methods do not return their outputs, put `ignore: outputs` in a mapping.")
        return Difference(
            gettext("output {output}", output="; ".join(step.outputs)),
            gettext("output {output}", output=repr(returned)) if seen else gettext("no output"),
            "" if self._returns_outputs else advice,
        )

    def _computed(self, step: Expect, returned: Any) -> Difference | None:
        """The code returns all the outputs, or just those that are computed."""
        self.compared.add("outputs")
        values = [step.outputs[position] for position in step.computed]
        seen = _as_outputs(returned)
        if self.matcher.same(values, seen) or self.matcher.same(list(step.outputs), seen):
            return None
        return Difference(
            gettext("output {output}", output="; ".join(map(repr, values))),
            gettext("no output") if returned is None else gettext("output {output}", output=repr(returned)),
        )

    def _raised_status(self, step: Expect, refusal: BaseException) -> Difference | None:
        """The code has raised its `refusal`. If that carries a status, it must be the output of the `reject`."""
        status = status_of(refusal)
        if not step.outputs or "outputs" in self._ignored or status is None:
            return None
        matches = self.matcher.is_status(step.outputs, status)
        if matches is None:
            return None
        self.compared.add("outputs")
        if matches:
            return None
        expected = gettext("status {status}", status="; ".join(map(str, step.outputs)))
        return Difference(expected, gettext("status {status} in {error}", status=status, error=repr(refusal)))

    def _returned_refusal(self, step: Expect, returned: Any, scope: Scope) -> Difference | None:
        """The code has raised nothing, so it must say no by returning the output of the `reject`.

        Where nothing more than a refusal was expected, the difference leaves `expected` empty.
        """
        wants_output = bool(step.outputs) and "outputs" not in self._ignored
        if wants_output:
            self.compared.add("outputs")
        status = getattr(returned, "status_code", returned)
        if step.outputs and (
            self.matcher.same(list(step.outputs), _as_outputs(returned)) or self.matcher.is_status(step.outputs, status)
        ):
            return None
        if returned is None:
            actual = gettext("it is not refused")
            advice = gettext(
                "If the code refuses in silence, put `ignore: outputs` in a mapping, and name no `refusal`."
            )
        else:
            actual = gettext("output {output}", output=repr(returned))
            advice = ""
        if wants_output:
            return Difference(gettext("output {output}", output="; ".join(map(str, step.outputs))), actual, advice)
        return Difference("", actual) if self._refusals(scope["sut"]) else None


def wrongly_refused(step: Expect, error: BaseException) -> Difference:
    if step.state and step.marking is None:
        expected = gettext("it is accepted, with state {state}", state=", ".join(step.state))
    else:
        expected = gettext("it is accepted")
    return Difference(expected, gettext("it is refused: {error}", error=repr(error)))


def _as_states(shown: Any) -> list[Any]:
    """Code with parallel states shows a collection of them."""
    is_several = isinstance(shown, Collection) and not isinstance(shown, str | enum.Enum)
    return list(shown) if is_several else [shown]


def _as_outputs(returned: Any) -> list[Any]:
    return list(returned) if isinstance(returned, list | tuple) else [returned]
