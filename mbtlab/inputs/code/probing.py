"""A copy of a function that records the nodes of its graph as it runs. The original is left as it is."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.inputs.code.flow import EACH, PROBE, Flow

MOST_STEPS = 2_000_000


class Endless(BaseException):
    """Passes through the function's own `except Exception`."""


class Probed:
    def __init__(self, function: Callable[..., Any]) -> None:
        plain = inspect.unwrap(function.__func__ if isinstance(function, MethodType) else function)
        tree = _definition(plain)
        self.name, self.flow, self.visits = plain.__name__, Flow(tree), list[int]()
        code = plain.__code__
        cells = dict(zip(code.co_freevars, plain.__closure__ or (), strict=True))
        cells |= {PROBE: CellType(self._visit), EACH: CellType(self._each)}
        # Inside a function with these arguments the names are free, and inside its class they are mangled alike.
        owner = plain.__qualname__.split(".")[-2:-1]
        header = f"class {owner[0]}" if owner and owner[0].isidentifier() else "class _"
        module: Any = ast.parse(f"def outer({', '.join(cells)}):\n {header}: pass")
        tree.decorator_list, module.body[0].body[0].body = [], [tree]
        compiled = compile(ast.fix_missing_locations(module), code.co_filename, "exec")
        for _ in range(3):
            compiled = [const for const in compiled.co_consts if isinstance(const, CodeType)][-1]
        while compiled.co_name != tree.name:  # it has type parameters
            compiled = [const for const in compiled.co_consts if isinstance(const, CodeType)][-1]
        closure = tuple(cells[name] for name in compiled.co_freevars)
        copy = FunctionType(compiled, plain.__globals__, plain.__name__, plain.__defaults__, closure)
        copy.__kwdefaults__ = plain.__kwdefaults__
        self.call: Callable[..., Any] = (
            MethodType(copy, function.__self__) if isinstance(function, MethodType) else copy
        )

    def _visit(self, node: int) -> None:
        self.visits.append(node)
        if len(self.visits) > MOST_STEPS:
            raise Endless(f"still running after {MOST_STEPS:,} steps")

    def _each(self, node: int, items: Iterable[Any]) -> Iterator[Any]:
        self._visit(node)
        for item in items:
            yield item
            self._visit(node)


def _definition(function: Any) -> ast.FunctionDef:
    if not isinstance(function, FunctionType) or function.__code__.co_name == "<lambda>":
        raise MbtError(f"Coverage is measured on a function written with `def`, and {function!r} is not one.")
    try:
        lines, start = inspect.getsourcelines(function)
    except OSError:
        raise MbtError(f"The source of `{function.__name__}` is not at hand. Define it in a file or a cell.") from None
    indented = lines[0][0].isspace()
    module: Any = ast.parse("if 1:\n" * indented + "".join(lines))
    tree = ast.increment_lineno(module, start - 1 - indented).body[0]
    tree = tree.body[0] if indented else tree
    if not isinstance(tree, ast.FunctionDef):
        raise MbtError(f"`{function.__name__}` is `async`. Coverage is measured on plain functions and generators.")
    return tree
