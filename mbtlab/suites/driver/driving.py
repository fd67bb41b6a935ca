"""Drives the system under test through steps, and compares what it does with what is expected.

Each test has a `scope`: the names that the mapping's code sees. The system under test is `sut` there.
"""

import enum
import inspect
import re
import sys
import time
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Expect, Mismatch
from mbtlab.suites.driver.courses import Course, Fixed, has_arrived
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.driver.matching import Matcher, folded, identifier, status_of
from mbtlab.suites.driver.waiting import Hung, Progress, call_with_limit

Scope = dict[str, Any]
_ABSENT = object()
_FIRST_PAUSE, _LONGEST_PAUSE = 0.002, 0.1
"""Seconds between two looks at a system that is waited for."""
_LITERAL = re.compile(r"[\w.+-]+")
"""An output of one word or number, which the code should return as it stands."""


class Difference(NamedTuple):
    expected: str
    actual: str
    advice: str = ""


class Judgement(NamedTuple):
    fitting: list[int]
    """The positions of the outcomes that the system fits."""
    difference: Difference
    """What to report if that is not enough."""


def described(error: BaseException) -> str:
    """An exception, and the line of the tested code that raised it."""
    text = f"{type(error).__name__}: {error}".strip(": ")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".py")]
    if not frames or frames[-1].filename == __file__:
        return text
    last = frames[-1]
    place = f"{Path(last.filename).name}:{last.lineno}"
    return gettext("{error} (in {function}, {place})", error=text, function=last.name, place=place)


class Driver:
    """Besides the user's keys, the mapping may list the suite's events as `used`, and as `alike` the states
    that only their exact spelling tells apart. `reserved` has the adapter's hooks whose names the model has taken."""

    def __init__(
        self,
        adapter: Callable[[], Any] | None,
        mapping: Mapping[str, Any],
        folder: Path,
        timeout: float | None,
        wait: float = 0,
    ) -> None:
        """The mapping's code may import from `folder`. `timeout` and `wait` are in seconds, for each step."""
        self.adapter = adapter
        self.mapping = mapping
        self.timeout = timeout
        self.wait = wait
        self.matcher = Matcher(mapping.get("names", {}), mapping.get("alike", ()))
        self.compared: set[str] = set()
        """What the system has let us see so far."""
        self._returns_outputs = False
        self._ignored = set(mapping.get("ignore", ()))
        self._shared_scope: Scope = {"__name__": "mapping", "Adapter": adapter}
        if mapping:
            sys.path.insert(0, str(folder))
        exec(mapping.get("setup", ""), self._shared_scope)
        self._refusal = eval(mapping.get("refusal", "None"), self._shared_scope)

    # Running a test

    def attempt(self, test: Sequence[Expect | list[Expect]]) -> Mismatch | None:
        """Run a test on a new instance, up to its first mismatch."""
        return self.follow([Fixed(test)])

    def follow(self, courses: Sequence[Course], turns: Iterable[int] | None = None) -> Mismatch | None:
        """Run each course on a new instance, up to the first mismatch. `turns` says which takes the next step."""
        progress = Progress()
        order = repeat(0) if turns is None else turns
        if self.timeout is None:
            return self._run(courses, order, progress)
        limit = self.timeout + self.wait
        try:
            mismatch: Mismatch | None = call_with_limit(lambda: self._run(courses, order, progress), progress, limit)
        except Hung:
            silence = gettext("none within {seconds:g} s", seconds=limit)
            return Mismatch(progress.step, gettext("an answer"), silence, hung=True, instance=progress.instance)
        return mismatch

    def _run(self, courses: Sequence[Course], turns: Iterable[int], progress: Progress) -> Mismatch | None:
        scopes: dict[int, Scope] = {}
        mismatch = None
        try:
            with ExitStack() as cleanup:
                mismatch = self._take_turns(courses, turns, scopes, cleanup, progress)
                progress.begin(progress.instance, progress.step)  # tearing down has a time limit too
        except Unfit:
            raise
        except (Exception, SystemExit) as error:
            # If the clean-up raises after a mismatch, the mismatch is the news.
            scope = scopes.get(progress.instance, {})
            advice = self._advice(error, scope.get("_refused", False) and not self._refusals(scope.get("sut")))
            raised = Mismatch(progress.step, gettext("no exception"), described(error), advice)
            return mismatch or raised._replace(instance=progress.instance)
        return mismatch

    def _take_turns(
        self,
        courses: Sequence[Course],
        turns: Iterable[int],
        scopes: dict[int, Scope],
        cleanup: ExitStack,
        progress: Progress,
    ) -> Mismatch | None:
        """An instance is made at its first turn, and lives until all are done."""
        last_step: dict[int, int] = {}
        ended: set[int] = set()
        for number in turns:
            course = courses[number]
            progress.pause()
            outcomes = () if number in ended else course.ahead()
            if not outcomes:
                ended.add(number)
                if len(ended) == len(courses):
                    break
                continue
            last_step[number] = last_step.get(number, -1) + 1
            progress.begin(number, last_step[number])
            if number not in scopes:
                scopes[number] = dict(self._shared_scope)
                self._create(outcomes[0], scopes[number], cleanup)
                course.begin(self._examples(scopes[number]))
            fitting, difference = self._step(outcomes, scopes[number])
            if not course.saw(fitting):
                return Mismatch(last_step[number], *difference, instance=number)

            # No other instance may have changed.
            for other in sorted(scopes.keys() - {number}):
                progress.begin(other, last_step[other])
                fitting, difference = self._step(courses[other].at_rest(), scopes[other])
                if not fitting:
                    return Mismatch(last_step[other], *difference[:2], instance=other, disturbed=True)
        return None

    def _hook(self, name: str, scope: Scope) -> Any:
        """What an adapter has under one of the names that the runner looks for. Other code is not asked."""
        if self.adapter is None or name in self.mapping.get("reserved", ()):
            return None
        return getattr(scope["sut"], name) if name in dir(scope["sut"]) else None

    def _examples(self, scope: Scope) -> Mapping[str, Sequence[Any]]:
        examples = self._hook("examples", scope)
        return examples if isinstance(examples, Mapping) else {}

    def _create(self, start: Expect, scope: Scope, cleanup: ExitStack) -> None:
        """Put a new system under test into the scope, and arrange for its tearing down."""
        arguments = self._arguments(start)
        scope.update(arguments, _cleanup=cleanup)
        create = self.mapping.get("create")
        sut = eval(create, scope) if create else scope["Adapter"](**arguments)
        if inspect.iscoroutine(sut):
            sut = self._awaited(sut, scope)
        scope["sut"] = sut
        if hasattr(sut, "__enter__"):
            cleanup.enter_context(sut)
        elif hasattr(sut, "__aenter__"):
            self._awaited(sut.__aenter__(), scope)
            cleanup.callback(lambda: self._awaited(sut.__aexit__(None, None, None), scope))
        cleanup.callback(exec, self.mapping.get("teardown", ""), scope)
        exec(self.mapping.get("before", ""), scope)
        scope["_check"] = self._hook("check", scope)

    def _advice(self, error: BaseException, may_be_refusal: bool) -> str:
        if self.timeout and "thread" in str(error).lower():
            return gettext("Each test runs in a new thread. To stay on this one, give `timeout=None` or `--timeout 0`.")
        if may_be_refusal:
            return gettext(
                "If `{exception}` is how the code says no, name it as `refusal` in the adapter or the mapping.",
                exception=type(error).__name__,
            )
        return ""

    def _refusals(self, sut: Any) -> Any:
        """The exceptions by which the code says no, in the form that `except` takes."""
        return self._refusal or getattr(sut, "refusal", None) or ()

    def _step(self, outcomes: Sequence[Expect], scope: Scope) -> Judgement:
        """Cause the step's event, and compare all that can be seen with each outcome. Look again while time is left."""
        planned = outcomes[0]
        scope["_refused"] = planned.refused
        returned = None
        refusal = None
        try:
            if planned.event and not planned.awaited:
                returned = self._awaited(self._call(planned, scope), scope)
        except Unfit:
            raise
        except self._refusals(scope["sut"]) as error:
            if not any(outcome.refused for outcome in outcomes):
                return Judgement([], _wrongly_refused(planned, error))
            refusal = error
        answers = [self._answer(outcome, returned, refusal, scope) for outcome in outcomes]

        # An outcome that looks as if nothing had happened yet is believed only when the time is up.
        worth_waiting_for = {index for index, answer in enumerate(answers) if not (answer or outcomes[index].idle)}
        deadline = time.monotonic() + self.wait
        pause = _FIRST_PAUSE
        while worth_waiting_for and time.monotonic() < deadline:
            with suppress(Exception):  # what is read may not exist yet; the last look reports that
                judgement = self._judge(outcomes, answers, scope)
                if worth_waiting_for.intersection(judgement.fitting):
                    return judgement
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        fitting, difference = self._judge(outcomes, answers, scope)
        if self.wait and worth_waiting_for:
            late = gettext("{actual}, after waiting {seconds:g} s", actual=difference.actual, seconds=self.wait)
            difference = difference._replace(actual=late)
        return Judgement(fitting, difference)

    def _judge(self, outcomes: Sequence[Expect], answers: Sequence[Difference | None], scope: Scope) -> Judgement:
        """One look at the system."""
        scope["_shown"] = {}
        found = [self._differences(outcome, answer, scope) for outcome, answer in zip(outcomes, answers, strict=True)]
        fitting = [index for index, differences in enumerate(found) if not differences]
        if not has_arrived(outcomes, fitting):
            return Judgement(fitting, _any_of([_together(differences) for differences in found if differences]))
        if outcomes[0].event and (failed := self._own_check(scope)):
            return Judgement([], failed)
        return Judgement(fitting, Difference("", ""))

    def _differences(self, step: Expect, answer: Difference | None, scope: Scope) -> list[Difference]:
        seen = [self._state(step, scope), *(self._variable(name, value, scope) for name, value in step.values.items())]
        differences = [difference for difference in seen if difference]
        if differences and step.refused:
            lasting = _together(differences)
            differences = [
                lasting._replace(expected=gettext("a refusal, which leaves {state}", state=lasting.expected))
            ]
        if answer and not answer.expected and not differences:
            answer = answer._replace(expected=gettext("a refusal"))
        return [*differences, answer] if answer else differences

    def _answer(self, step: Expect, returned: Any, refusal: BaseException | None, scope: Scope) -> Difference | None:
        """How what the call returned or raised differs from an outcome."""
        if refusal is not None and not step.refused:
            return _wrongly_refused(step, refusal)
        if step.rejects and refusal is not None:
            return self._raised_status(step, refusal)
        if step.rejects:
            return self._returned_refusal(step, returned, scope)
        if step.event and not step.refused and "outputs" not in self._ignored:
            return self._outputs(step, returned)
        return None

    def _own_check(self, scope: Scope) -> Difference | None:
        """The adapter's `check()` fails by an assertion, or by returning False."""
        if not callable(scope["_check"]):
            return None
        self.compared.add("check()")
        try:
            if self._awaited(scope["_check"](), scope) is not False:
                return None
            actual = gettext("it returns False")
        except AssertionError as error:
            actual = described(error)
        return Difference(gettext("`check()` passes"), actual)

    # Calling the code

    def _call(self, step: Expect, scope: Scope) -> Any:
        code = self._code(step.event)
        if code.isidentifier():
            return self._method(code, scope)(**self._arguments(step))
        scope.update(self._arguments(step))
        return self._execute(code, scope)

    def _arguments(self, step: Expect) -> dict[str, Any]:
        names = self.mapping.get("inputs", {})
        return {names.get(name, identifier(name)): self.matcher.in_code(value) for name, value in step.inputs.items()}

    def _code(self, event: str) -> str:
        """The name of an event's method, or the code that the mapping has for it."""
        return str(self.mapping.get("events", {}).get(event, identifier(event)))

    def _method(self, name: str, scope: Scope) -> Any:
        """If it is missing, the error names all that the suite needs and the code lacks."""
        sut = scope["sut"]
        if method := _find_method(sut, name):
            return method
        needed = [code for code in map(self._code, self.mapping.get("used", ())) if code.isidentifier()]
        missing = [f"`{code}`" for code in dict.fromkeys([name, *needed]) if not _find_method(sut, code)]
        message = gettext(
            "`{adapter}` has no method {methods}. "
            "Add what is missing, or say in a mapping what to call, as in `events: {{event: method}}`.",
            adapter=type(sut).__name__,
            methods=", ".join(missing),
        )
        raise Unfit(message)

    def _execute(self, code: str, scope: Scope) -> Any:
        """The value of an expression. Statements are run, and give None."""
        try:
            program = compile(code, "mapping", "eval")
        except SyntaxError:
            program = compile(code, "mapping", "exec")
        return eval(program, scope)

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

    # Comparing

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


def _together(differences: Sequence[Difference]) -> Difference:
    def listed(texts: Iterable[str]) -> str:
        return ", ".join(text for text in texts if text)

    return Difference(
        listed(one.expected for one in differences),
        listed(one.actual for one in differences),
        listed(one.advice for one in differences),
    )


def _any_of(differences: Sequence[Difference]) -> Difference:
    """One for a step with several outcomes: what each expects, and what the code did instead of the first."""
    first, *others = differences or [Difference(gettext("an event of the system's own"), gettext("none"))]
    expected = first.expected
    for other in dict.fromkeys(one.expected for one in others if one.expected != first.expected):
        expected = gettext("{one}; or {other}", one=expected, other=other)
    return first._replace(expected=expected)


def _wrongly_refused(step: Expect, error: BaseException) -> Difference:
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


def _find_method(sut: Any, name: str) -> Any:
    """The method of that name, or else the only one that is spelt like it."""
    if not hasattr(sut, name):
        alike = [other for other in dir(sut) if not other.startswith("_") and folded(other) == folded(name)]
        if len(alike) == 1:
            name = alike[0]
    method = getattr(sut, name, None)
    return method if callable(method) else None
