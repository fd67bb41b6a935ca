"""Drives the system under test through steps, and compares what it does with what is expected.

Each test has a `scope`: the names that the mapping's code sees. The system under test is `sut` there.
"""

import inspect
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Expect, Mismatch
from mbtlab.suites.driver.comparing import Comparer, Difference, Scope, wrongly_refused
from mbtlab.suites.driver.courses import Course, Fixed, has_arrived
from mbtlab.suites.driver.loading import Unfit
from mbtlab.suites.driver.matching import folded, identifier
from mbtlab.suites.driver.waiting import Hung, Progress, call_with_limit

_FIRST_PAUSE, _LONGEST_PAUSE = 0.002, 0.1
"""Seconds between two looks at a system that is waited for."""


class Judgement(NamedTuple):
    fitting: list[int]
    """The positions of the outcomes that the system fits."""
    difference: Difference
    """What to report if that is not enough."""


def described(error: BaseException) -> str:
    """An exception, and the line of the tested code that raised it."""
    text = f"{type(error).__name__}: {error}".strip(": ")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".py")]
    if not frames or frames[-1].filename in (__file__, wrongly_refused.__code__.co_filename):
        return text
    last = frames[-1]
    place = f"{Path(last.filename).name}:{last.lineno}"
    return gettext("{error} (in {function}, {place})", error=text, function=last.name, place=place)


class Driver(Comparer):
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
        super().__init__(mapping)
        self.adapter = adapter
        self.timeout = timeout
        self.wait = wait
        self.raises_refusals = False
        """Whether the code says no by an exception. It is known once an instance has been made."""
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
        self.raises_refusals = bool(self._refusals(sut))
        check = self._hook("check", scope)
        scope["_check"] = check if _needs_no_arguments(check) else None

    def _advice(self, error: BaseException, may_be_refusal: bool) -> str:
        if self.timeout and "thread" in str(error).lower():
            return gettext("Each test runs in a new thread. To stay on this one, give `timeout=None` or `--timeout 0`.")
        if may_be_refusal:
            return gettext(
                "If `{exception}` is how the code says no, name it as `refusal` in the adapter or the mapping.",
                exception=type(error).__name__,
            )
        return ""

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
                return Judgement([], wrongly_refused(planned, error))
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
            self._sleep(pause, scope)
            pause = min(2 * pause, _LONGEST_PAUSE)
        fitting, difference = self._judge(outcomes, answers, scope)
        if self.wait and worth_waiting_for:
            late = gettext("{actual}, after waiting {seconds:g} s", actual=difference.actual, seconds=self.wait)
            difference = difference._replace(actual=late)
        return Judgement(fitting, difference)

    def _sleep(self, seconds: float, scope: Scope) -> None:
        """Code that is `async` gets on with its work only while its event loop runs."""
        if "_loop" not in scope:
            time.sleep(seconds)
            return
        import asyncio

        self._awaited(asyncio.sleep(seconds), scope)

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

    def _own_check(self, scope: Scope) -> Difference | None:
        """The adapter's `check()` fails by an assertion, or by returning False."""
        if scope["_check"] is None:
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


def _needs_no_arguments(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return False
    return True


def _find_method(sut: Any, name: str) -> Any:
    """The method of that name, or else the only one that is spelt like it."""
    if not hasattr(sut, name):
        alike = [other for other in dir(sut) if not other.startswith("_") and folded(other) == folded(name)]
        if len(alike) == 1:
            name = alike[0]
    method = getattr(sut, name, None)
    return method if callable(method) else None
