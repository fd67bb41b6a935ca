"""Which branches and paths of a function some inputs take, and which inputs make it raise."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from types import GeneratorType
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, counted
from mbtlab.core.model import Tabular
from mbtlab.inputs.code.flow import ENTRY, Edge, Flow, Path
from mbtlab.inputs.code.probing import Endless, Probed
from mbtlab.inputs.rows import records

MOST_PATHS = 1000


class Call(NamedTuple):
    inputs: Mapping[str, Any]
    result: Any
    error: BaseException | None
    path: Path | None
    last: int
    """The node that it came to last."""

    @property
    def spelled(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in self.inputs.items())

    @property
    def raised(self) -> str:
        return "" if self.error is None else f"{type(self.error).__name__}: {self.error}".removesuffix(": ")


class Ratio(NamedTuple):
    covered: int
    total: int

    def __repr__(self) -> str:
        return f"{self.covered:,}/{self.total:,}"


@dataclass(frozen=True, repr=False, eq=False)
class CodeCoverage(Tabular):
    name: str
    flow: Flow
    calls: tuple[Call, ...]
    taken: Mapping[Edge, int]
    """How many of the calls took each edge."""

    @property
    def branches(self) -> Ratio:
        return Ratio(len(self.flow.branches) - len(self.missed_branches), len(self.flow.branches))

    @property
    def paths(self) -> Ratio:
        """Of all the paths in the graph, some of which no input may be able to take."""
        return Ratio(len({call.path for call in self.calls} - {None}), self.flow.path_count)

    @property
    def missed_branches(self) -> list[str]:
        missed = ((self.flow.nodes[edge.source], edge) for edge in self.flow.branches if edge not in self.taken)
        return [f"line {node.line}: `{node.text}` {edge.label}" for node, edge in missed]

    @property
    def missed_paths(self) -> list[str]:
        walked = {call.path for call in self.calls}
        return list(map(self.flow.spell, islice((p for p in self.flow.paths() if p not in walked), MOST_PATHS)))

    @property
    def raised(self) -> list[Call]:
        return [call for call in self.calls if call.error is not None]

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for call in self.calls:
            own = {
                "result": call.result,
                "raised": call.raised,
                "path": self.flow.spell(call.path) if call.path else "",
            }
            rows.append({**call.inputs, **{f"({key})" if key in call.inputs else key: v for key, v in own.items()}})
        return rows

    @property
    def summary(self) -> str:
        ran = f"{self.name}: {counted(len(self.calls), 'tests')}"
        return f"{ran}, {self.branches!r} branches, {self.paths!r} paths, {len(self.raised):,} raised."

    def __repr__(self) -> str:
        lines = [f"Missed branch, {text}" for text in self.missed_branches]
        lines += [f"Missed path: {text}" for text in self.missed_paths[:20]]
        lines += [f"{self.name}({call.spelled}) raised {call.raised}" for call in self.raised[:20]]
        return "\n".join([self.summary, *lines])


def code_coverage(function: Callable[..., Any], tests: Any) -> CodeCoverage:
    """Call a function with each row: a design, a DataFrame, or a list of tuples or of arguments by name."""
    if isinstance(tests, str) or hasattr(tests, "__fspath__"):
        raise MbtError("A file holds only text. Read it into a DataFrame first, so that its numbers are numbers.")
    probed, calls, taken = Probed(function), [], Counter[Edge]()
    signature = inspect.signature(probed.call)
    named = hasattr(tests, "itertuples") or hasattr(tests, "names") or not hasattr(tests, "__iter__")
    for number, row in enumerate(records(tests, ()) if named or isinstance(tests, Mapping) else tests, 1):
        try:
            bound = _bind(signature, row)
        except TypeError as error:
            raise MbtError(f"Row {number} does not fit `{probed.name}{signature}`: {error}.") from None
        probed.visits.clear()
        result, raised = _outcome(probed.call, bound)
        path, edges = probed.flow.follow(probed.visits, raised is not None)
        taken.update(edges)
        calls.append(Call(dict(bound.arguments), result, raised, path, probed.visits[-1] if probed.visits else ENTRY))
    return CodeCoverage(probed.name, probed.flow, tuple(calls), taken)


def _bind(signature: inspect.Signature, row: Any) -> inspect.BoundArguments:
    if isinstance(row, Mapping):
        first = [name for name, one in signature.parameters.items() if one.kind == one.POSITIONAL_ONLY and name in row]
        return signature.bind(*(row[name] for name in first), **{k: v for k, v in row.items() if k not in first})
    needed = sum(one.default is one.empty for one in signature.parameters.values())
    spread = isinstance(row, tuple) or (isinstance(row, list) and needed > 1)
    return signature.bind(*row) if spread else signature.bind(row)


def _outcome(call: Callable[..., Any], bound: inspect.BoundArguments) -> tuple[Any, BaseException | None]:
    args, kwargs = list(map(_own, bound.args)), {name: _own(value) for name, value in bound.kwargs.items()}
    try:
        result = call(*args, **kwargs)
        return list(result) if isinstance(result, GeneratorType) and inspect.isgeneratorfunction(call) else result, None
    except (Exception, SystemExit, Endless) as error:
        return None, error.with_traceback(None)


def _own(value: Any) -> Any:
    """Rows share their values, so a call that changes a list must not change it for the next."""
    return deepcopy(value) if isinstance(value, list | dict | set | bytearray) else value
