"""Drives the system under test through steps, and compares what it does with what is expected.

It needs only the standard library, since an exported pytest file carries a copy of it.
"""

import ctypes
import enum
import importlib
import inspect
import keyword
import math
import numbers
import re
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.testing.expectation import Expect, Mismatch

_ABSENT = object()


class Difference(NamedTuple):
    expected: str
    actual: str
    advice: str = ""


class Unfit(Exception):
    """The adapter or mapping cannot run these tests at all."""


def load(path: Path, name: str) -> Any:
    """A class or function from a file, which may import its neighbours or be part of a package."""
    path = path.resolve()
    if not path.is_file():
        raise Unfit(f"There is no Python file `{path}`.")
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    sys.path.insert(0, str(root))
    if root != path.parent:
        sys.path.append(str(path.parent))
        module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    else:
        taken = path.stem in sys.modules and getattr(sys.modules[path.stem], "__file__", None) != str(path)
        module = types.ModuleType(f"adapter_{path.stem}" if taken else path.stem)
        module.__file__, sys.modules[module.__name__] = str(path), module
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # cached bytecode could miss a quick edit
    if not hasattr(module, name):
        raise Unfit(f"`{path.name}` defines no `{name}`.")
    return getattr(module, name)


def identifier(name: str) -> str:
    """A model's name as Python takes it: `after 10min` is `after_10min`."""
    word = re.sub(r"\W|^(?=\d)", "_", name)
    return word + "_" * keyword.iskeyword(word)


def folded(name: str) -> str:
    """What `PendingPayment`, `pending_payment` and `Pending payment` have in common."""
    return re.sub(r"[\s_-]", "", name).casefold()


def described(error: BaseException) -> str:
    """An exception, and the line of the tested code that raised it."""
    text = f"{type(error).__name__}: {error}".strip(": ")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".py")]
    last = frames[-1] if frames and frames[-1].filename != __file__ else None
    return f"{text} (in {last.name}, {Path(last.filename).name}:{last.lineno})" if last else text


def _status_of(error: BaseException) -> Any:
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


def _number_in(value: Any) -> int | None:
    """A status as a number: 409 for `409`, `409 Conflict` and `HTTPStatus.CONFLICT`."""
    text = str(value.value if isinstance(value, enum.Enum) else value)
    found = re.fullmatch(r"\d+", text) or re.search(r"\b[1-5]\d\d\b", text)
    return int(found[0]) if found else None


def _find_method(sut: Any, name: str) -> Any:
    """The method of that name, or else the only one that is spelt like it."""
    if not hasattr(sut, name):
        alike = [other for other in dir(sut) if other[0] != "_" and folded(other) == folded(name)]
        name = alike[0] if len(alike) == 1 else name
    method = getattr(sut, name, None)
    return method if callable(method) else None


class Driver:
    """Besides the user's keys, the mapping may list the suite's events as `used`, and as `alike` the states
    that only their exact spelling tells apart."""

    def __init__(
        self, adapter: Callable[[], Any] | None, mapping: Mapping[str, Any], folder: Path, timeout: float | None
    ) -> None:
        """The mapping's code may import from `folder`. `timeout` is in seconds, for each step."""
        self.adapter, self.mapping, self.timeout = adapter, mapping, timeout
        self.compared: set[str] = set()
        """What the system has let us see so far."""
        self._answers = False
        self._ignored = set(mapping.get("ignore", ()))
        self._scope: dict[str, Any] = {"__name__": "mapping", "Adapter": adapter}
        if mapping:
            sys.path.insert(0, str(folder))
        exec(mapping.get("setup", ""), self._scope)
        self._refusal = eval(mapping.get("refusal", "None"), self._scope)

    def attempt(self, test: Sequence[Expect]) -> Mismatch | None:
        """Run a test on a new instance. It has a thread of its own, which is abandoned if it hangs."""
        begun: list[float] = [time.monotonic()]
        if self.timeout is None:
            return self._run(test, begun)
        ended: list[Mismatch | BaseException | None] = []

        def work() -> None:
            try:
                ended.append(self._run(test, begun))
            except BaseException as error:
                ended.append(error)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        try:
            while thread.is_alive() and time.monotonic() - begun[-1] < self.timeout:
                thread.join(0.05)
            if thread.is_alive():
                return Mismatch(len(begun) - 1, "an answer", f"none within {self.timeout:g} s", hung=True)
        finally:
            if thread.is_alive() and thread.ident:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))
        if isinstance(ended[0], BaseException):
            raise ended[0]
        return ended[0]

    def _run(self, test: Sequence[Expect], begun: list[float]) -> Mismatch | None:
        scope, found = dict(self._scope), None
        try:
            with ExitStack() as cleanup:
                given, create = self._arguments(test[0]), self.mapping.get("create")
                scope.update(given)
                scope["_cleanup"] = cleanup
                made = eval(create, scope) if create else scope["Adapter"](**given)
                scope["sut"] = sut = self._awaited(made, scope) if inspect.iscoroutine(made) else made
                if hasattr(sut, "__enter__"):
                    cleanup.enter_context(sut)
                elif hasattr(sut, "__aenter__"):
                    self._awaited(sut.__aenter__(), scope)
                    cleanup.callback(lambda: self._awaited(sut.__aexit__(None, None, None), scope))
                cleanup.callback(exec, self.mapping.get("teardown", ""), scope)
                exec(self.mapping.get("before", ""), scope)
                for index, step in enumerate(test):
                    if index:
                        begun.append(time.monotonic())
                    if differences := self._step(step, scope):
                        expected, actual, advice = (", ".join(filter(None, x)) for x in zip(*differences, strict=True))
                        found = Mismatch(index, "a refusal, which leaves " * step.refused + expected, actual, advice)
                        break
        except Unfit:
            raise
        except (Exception, SystemExit) as error:
            index = len(begun) - 1
            advice = self._advice(error, test[index].refused and not self._refusals(scope.get("sut")))
            return found or Mismatch(index, "no exception", described(error), advice)
        return found

    def _advice(self, error: BaseException, may_be_refusal: bool) -> str:
        if self.timeout and "thread" in str(error).lower():
            return "Each test runs in a new thread. To stay on this one, give `timeout=None` or `--timeout 0`."
        if may_be_refusal:
            name = type(error).__name__
            return f"If `{name}` is how the code says no, name it as `refusal` in the adapter or the mapping."
        return ""

    def _refusals(self, sut: Any) -> Any:
        return self._refusal or getattr(sut, "refusal", None) or ()

    def _awaited(self, value: Any, scope: dict[str, Any]) -> Any:
        """The result of whatever is `async`. All of one test runs in one event loop."""
        if not inspect.isawaitable(value):
            return value
        import asyncio

        async def result() -> Any:
            return await value

        if "_loop" not in scope:
            scope["_loop"] = scope["_cleanup"].enter_context(asyncio.Runner())
        return scope["_loop"].run(result())

    def _step(self, step: Expect, scope: dict[str, Any]) -> list[Difference]:
        returned, raised = None, None
        try:
            if step.event:
                returned = self._awaited(self._call(step, scope), scope)
        except Unfit:
            raise
        except self._refusals(scope["sut"]) as error:
            if not step.refused:
                where = f", with state {', '.join(step.state)}" if step.state and step.marking is None else ""
                return [Difference(f"it is accepted{where}", f"it is refused: {error!r}")]
            raised = error
        differences = [self._state(step, scope), *(self._variable(*pair, scope) for pair in step.values.items())]
        if step.rejects:
            differences.append(self._refusal_seen(step, returned, raised, scope))
        elif step.event and not step.refused and "outputs" not in self._ignored:
            differences.append(self._outputs(step, returned))
        return list(filter(None, differences))

    def _refusal_seen(
        self, step: Expect, returned: Any, raised: BaseException | None, scope: dict[str, Any]
    ) -> Difference | None:
        """The code says no by raising its `refusal`, or by returning the output of the `reject`."""
        wants_output = bool(step.outputs) and "outputs" not in self._ignored
        stated = "; ".join(step.outputs)
        if raised is not None:
            status = _status_of(raised)
            if not wants_output or status is None or self._is_status(step.outputs, status) is None:
                return None
            self.compared.add("outputs")
            if self._is_status(step.outputs, status):
                return None
            return Difference(f"status {stated}", f"status {status} in {raised!r}")
        seen = list(returned) if isinstance(returned, list | tuple) else [returned]
        status = getattr(returned, "status_code", returned)
        if step.outputs and (self._same(list(step.outputs), seen) or self._is_status(step.outputs, status)):
            if wants_output:
                self.compared.add("outputs")
            return None
        actual = "it is not refused" if returned is None else f"output {returned!r}"
        if wants_output:
            self.compared.add("outputs")
            advice = "If the code refuses in silence, put `ignore: outputs` in a mapping, and name no `refusal`."
            return Difference(f"output {stated}", actual, advice if returned is None else "")
        if self._refusals(scope["sut"]):
            return Difference("its `refusal` raised", actual)
        return None

    def _is_status(self, outputs: Sequence[str], status: Any) -> bool | None:
        """Whether a status is that of these outputs. None where the two cannot be compared, as 409 and `sorry`."""
        if any(self._same(output, status) for output in outputs):
            return True
        named = [str(self._named(output)) for output in outputs]
        numbers_stated = {_number_in(output) for output in named} - {None}
        if _number_in(status) is not None:
            return _number_in(status) in numbers_stated if numbers_stated else None
        words = [output for output in named if re.fullmatch(r"[^\W\d][\w.-]*", output)]
        return folded(str(status)) in map(folded, words) if words else None

    def _call(self, step: Expect, scope: dict[str, Any]) -> Any:
        code, inputs = self._code(step.event), self._arguments(step)
        if code.isidentifier():
            return self._method(code, scope)(**inputs)
        scope.update(inputs)
        return self._execute(code, scope)

    def _arguments(self, step: Expect) -> dict[str, Any]:
        names = self.mapping.get("inputs", {})
        return {names.get(name, identifier(name)): self._named(value) for name, value in step.inputs.items()}

    def _code(self, event: str) -> str:
        """The name of an event's method, or the code that the mapping has for it."""
        return str(self.mapping.get("events", {}).get(event, identifier(event)))

    def _method(self, name: str, scope: dict[str, Any]) -> Any:
        sut = scope["sut"]
        if method := _find_method(sut, name):
            return method
        wanted = [code for code in map(self._code, self.mapping.get("used", ())) if code.isidentifier()]
        missing = [f"`{code}`" for code in dict.fromkeys([name, *wanted]) if not _find_method(sut, code)]
        raise Unfit(
            f"`{type(sut).__name__}` has no method {', '.join(missing)}. "
            "Add what is missing, or say in a mapping what to call, as in `events: {event: method}`."
        )

    def _execute(self, code: str, scope: dict[str, Any]) -> Any:
        try:
            program = compile(code, "mapping", "eval")
        except SyntaxError:
            program = compile(code, "mapping", "exec")
        return eval(program, scope)

    def _read(self, code: str, scope: dict[str, Any]) -> Any:
        value = getattr(scope["sut"], code) if code.isidentifier() else eval(code, scope)
        return self._awaited(value() if inspect.ismethod(value) else value, scope)

    def _state(self, step: Expect, scope: dict[str, Any]) -> Difference | None:
        accessors, active = self.mapping.get("states", {}), (*step.state, *step.inside)
        if not step.state or "state" in self._ignored:
            return None
        if accessors:
            seen: Any = [name for name, code in accessors.items() if self._read(code, scope)]
            same = set(seen) == set(active) & set(accessors)
        elif "state" in self.mapping or "state" in dir(scope["sut"]) or hasattr(scope["sut"], "state"):
            seen = self._read(self.mapping.get("state", "state"), scope)
            seen = list(seen) if isinstance(seen, Collection) and not isinstance(seen, str | enum.Enum) else [seen]
            all_shown = all(any(self._is_state(name, value) for value in seen) for name in step.state)
            same = all_shown and all(any(self._is_state(name, value) for name in active) for value in seen)
        else:
            return None
        self.compared.add("state")
        if same:
            return None
        words = ", ".join(sorted(str(value.name if isinstance(value, enum.Enum) else value) for value in seen))
        advice = "If the code has its own words for the states, list them under `names:` in a mapping."
        at_start = not step.event and not accessors
        return Difference(f"state {', '.join(step.state)}", f"state {words or '(none)'}", advice * at_start)

    def _is_state(self, name: str, seen: Any) -> bool:
        if name in self.mapping.get("alike", ()):
            return self._named(name) in ((seen.name, seen.value) if isinstance(seen, enum.Enum) else (seen, str(seen)))
        renamed = name in self.mapping.get("names", ())
        return self._same(name, seen) or (isinstance(seen, str) and not renamed and folded(name) == folded(seen))

    def _variable(self, name: str, value: Any, scope: dict[str, Any]) -> Difference | None:
        code = self.mapping.get("variables", {}).get(name)
        if name in self._ignored:
            return None
        seen = (
            self._read(code, scope) if code else self._awaited(getattr(scope["sut"], identifier(name), _ABSENT), scope)
        )
        if seen is _ABSENT or (callable(seen) and not code):
            return None
        self.compared.add(name)
        return None if self._same(value, seen) else Difference(f"{name} = {value!r}", f"{name} = {seen!r}")

    def _outputs(self, step: Expect, returned: Any) -> Difference | None:
        """One word or number is a literal. A longer text is compared only with text that comes back."""
        if step.result is not None:
            self.compared.add("outputs")
            same = self._same(step.result, returned)
            return None if same else Difference(f"result {step.result!r}", f"result {returned!r}")
        seen = list(returned) if isinstance(returned, list | tuple) else [] if returned is None else [returned]
        literal = all(re.fullmatch(r"[\w.+-]+", text) or text in self.mapping.get("names", ()) for text in step.outputs)
        texts = bool(seen) and all(isinstance(value, str) for value in seen)
        if not step.outputs or not (literal or texts):
            return None
        self.compared.add("outputs")
        if self._same(list(step.outputs), seen):
            self._answers = True
            return None
        advice = "If the code's methods do not return their outputs, put `ignore: outputs` in a mapping."
        actual = f"output {returned!r}" if seen else "no output"
        return Difference(f"output {'; '.join(step.outputs)}", actual, "" if self._answers else advice)

    def _named(self, value: Any) -> Any:
        return self.mapping.get("names", {}).get(value, value) if isinstance(value, str) else value

    def _same(self, expected: Any, seen: Any) -> bool:
        if isinstance(expected, list):
            return (
                isinstance(seen, list | tuple) and len(seen) == len(expected) and all(map(self._same, expected, seen))
            )
        if isinstance(expected, dict):
            got = (
                seen if isinstance(seen, Mapping) else getattr(seen, "_asdict", lambda: getattr(seen, "__dict__", {}))()
            )
            return all(self._same(v, got.get(key, got.get(identifier(key)))) for key, v in expected.items())
        expected = self._named(expected)
        if isinstance(seen, enum.Enum):
            return folded(identifier(str(expected))) == folded(seen.name) or self._same(expected, seen.value)
        if isinstance(seen, numbers.Real | Decimal) and re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", str(expected)):
            return Decimal(str(expected)) == seen if isinstance(seen, int) else math.isclose(float(expected), seen)
        return bool(expected == seen) or (isinstance(seen, bool) and expected in (str(seen), str(seen).lower()))
