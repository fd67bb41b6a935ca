"""Which branches and paths of a function some inputs take, and which inputs make it raise."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from types import GeneratorType
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Tabular
from mbtlab.inputs.code.flow import ENTRY, Edge, Flow, Path
from mbtlab.inputs.code.probing import Endless, Probed
from mbtlab.inputs.rows import has_column_names, records

MOST_PATHS = 1000
_MOST_SHOWN = 20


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
        return [
            gettext(
                "line {line}: `{decision}` {outcome}", line=node.line, decision=node.text, outcome=gettext(edge.label)
            )
            for node, edge in missed
        ]

    @property
    def missed_paths(self) -> list[str]:
        walked = {call.path for call in self.calls}
        return list(map(self.flow.spell, islice((p for p in self.flow.paths() if p not in walked), MOST_PATHS)))

    @property
    def raised(self) -> list[Call]:
        return [call for call in self.calls if call.error is not None]

    def rows(self) -> list[dict[str, Any]]:
        """Each call's inputs and outcome. A column whose name an input has taken is put in brackets."""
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
        return ngettext(
            "{name}: {count} test, {branches} branches, {paths} paths, {raised:,} raised.",
            "{name}: {count} tests, {branches} branches, {paths} paths, {raised:,} raised.",
            len(self.calls),
            name=self.name,
            branches=repr(self.branches),
            paths=repr(self.paths),
            raised=len(self.raised),
        )

    def __repr__(self) -> str:
        lines = [self.summary]
        lines += [gettext("Missed branch, {branch}", branch=branch) for branch in self.missed_branches]
        lines += [gettext("Missed path: {path}", path=path) for path in self.missed_paths[:_MOST_SHOWN]]
        for call in self.raised[:_MOST_SHOWN]:
            lines.append(gettext("{call} raised {error}", call=f"{self.name}({call.spelled})", error=call.raised))
        return "\n".join(lines)


def code_coverage(function: Callable[..., Any], tests: Any) -> CodeCoverage:
    """Call a function with each row: a design, a DataFrame, or a list of tuples or of arguments by name."""
    if isinstance(tests, str | PathLike):
        raise MbtError(
            gettext("A file holds only text. Read it into a DataFrame first, so that its numbers are numbers.")
        )
    probed = Probed(function)
    signature = inspect.signature(probed.call)
    if has_column_names(tests) or isinstance(tests, Mapping) or not isinstance(tests, Iterable):
        tests = records(tests, ())  # which refuses what is no list of rows
    calls = []
    taken = Counter[Edge]()
    for number, row in enumerate(tests, 1):
        try:
            bound = _bind(signature, row)
        except TypeError as error:
            message = gettext(
                "Row {number} does not fit `{function}`: {error}.",
                number=number,
                function=f"{probed.name}{signature}",
                error=error,
            )
            raise MbtError(message) from None
        probed.visits.clear()
        result, raised = _outcome(probed.call, bound)
        path, edges = probed.flow.follow(probed.visits, raised is not None)
        taken.update(edges)
        last = probed.visits[-1] if probed.visits else ENTRY
        calls.append(Call(dict(bound.arguments), result, raised, path, last))
    return CodeCoverage(probed.name, probed.flow, tuple(calls), taken)


def _bind(signature: inspect.Signature, row: Any) -> inspect.BoundArguments:
    """A row as arguments. A list is the one argument, unless the function needs several."""
    parameters = signature.parameters.values()
    if isinstance(row, Mapping):
        positional = [one.name for one in parameters if one.kind == one.POSITIONAL_ONLY and one.name in row]
        keywords = {name: value for name, value in row.items() if name not in positional}
        return signature.bind(*(row[name] for name in positional), **keywords)
    needs_several = sum(one.default is one.empty for one in parameters) > 1
    if isinstance(row, tuple) or (isinstance(row, list) and needs_several):
        return signature.bind(*row)
    return signature.bind(row)


def _outcome(call: Callable[..., Any], bound: inspect.BoundArguments) -> tuple[Any, BaseException | None]:
    """The result of a call, and what it raised. A generator is run to its end."""
    args = [_private_copy(value) for value in bound.args]
    kwargs = {name: _private_copy(value) for name, value in bound.kwargs.items()}
    try:
        result = call(*args, **kwargs)
        if isinstance(result, GeneratorType) and inspect.isgeneratorfunction(call):
            result = list(result)
    except (Exception, SystemExit, Endless) as error:
        return None, error.with_traceback(None)
    return result, None


def _private_copy(value: Any) -> Any:
    """Rows share their values, so a call that changes a list must not change it for the next."""
    return deepcopy(value) if isinstance(value, list | dict | set | bytearray) else value
