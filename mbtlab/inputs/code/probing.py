"""A copy of a function that records the nodes of its graph as it runs. The original is left as it is."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.inputs.code.flow import EACH, PROBE, Flow

MOST_STEPS = 2_000_000


class Endless(BaseException):
    """Passes through the function's own `except Exception`."""


class Probed:
    def __init__(self, function: Callable[..., Any]) -> None:
        original = inspect.unwrap(function.__func__ if isinstance(function, MethodType) else function)
        tree = _definition(original)
        self.name = original.__name__
        self.flow = Flow(tree)
        self.visits: list[int] = []
        """The nodes that the calls have come to, in order."""
        # The copy shares the original's closure, and finds the probes there too.
        cells = dict(zip(original.__code__.co_freevars, original.__closure__ or (), strict=True))
        cells |= {PROBE: CellType(self._visit), EACH: CellType(self._each)}
        code = _compiled(tree, original, free_names=cells)
        closure = tuple(cells[name] for name in code.co_freevars)
        copy = FunctionType(code, original.__globals__, original.__name__, original.__defaults__, closure)
        copy.__kwdefaults__ = original.__kwdefaults__
        self.call: Callable[..., Any] = copy
        if isinstance(function, MethodType):
            self.call = MethodType(copy, function.__self__)

    def _visit(self, node: int) -> None:
        self.visits.append(node)
        if len(self.visits) > MOST_STEPS:
            raise Endless(gettext("still running after {limit:,} steps", limit=MOST_STEPS))

    def _each(self, node: int, items: Iterable[Any]) -> Iterator[Any]:
        """The items of a `for`, with a visit to the head of the loop before each, and after the last."""
        self._visit(node)
        for item in items:
            yield item
            self._visit(node)


def _compiled(tree: ast.FunctionDef, original: Any, free_names: Iterable[str]) -> CodeType:
    """The code of a rewritten function, without its decorators.

    It is compiled inside a function that has the free names as arguments, so that they stay free, and inside a class
    of its owner's name, so that `__private` names are mangled as they were.
    """
    *owners, _ = original.__qualname__.split(".")
    class_name = owners[-1] if owners and owners[-1].isidentifier() else "_"
    module: Any = ast.parse(f"def outer({', '.join(free_names)}):\n class {class_name}: pass")
    tree.decorator_list = []
    module.body[0].body[0].body = [tree]
    module_code = compile(ast.fix_missing_locations(module), original.__code__.co_filename, "exec")
    class_code = _inner_code(_inner_code(module_code))
    code = _inner_code(class_code)
    while code.co_name != tree.name:  # type parameters add a scope of their own
        code = _inner_code(code)
    return code


def _inner_code(code: CodeType) -> CodeType:
    """The code of the last function or class that is defined in some code."""
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]


def _definition(function: Any) -> ast.FunctionDef:
    """The syntax tree of a function, with the line numbers of its file."""
    if not isinstance(function, FunctionType) or function.__code__.co_name == "<lambda>":
        raise MbtError(
            gettext(
                "Coverage is measured on a function written with `def`, and {given} is not one.", given=repr(function)
            )
        )
    try:
        lines, start = inspect.getsourcelines(function)
    except OSError:
        message = gettext(
            "The source of `{name}` is not at hand. Define it in a file or a cell.", name=function.__name__
        )
        raise MbtError(message) from None
    source = "".join(lines)
    if source[0].isspace():  # dedenting would change its strings, so it is parsed inside a block
        block: Any = ast.parse("if 1:\n" + source).body[0]
        tree = ast.increment_lineno(block.body[0], start - 2)
    else:
        tree = ast.increment_lineno(ast.parse(source).body[0], start - 1)
    if not isinstance(tree, ast.FunctionDef):
        raise MbtError(
            gettext(
                "`{name}` is `async`. Coverage is measured on plain functions and generators.", name=function.__name__
            )
        )
    return tree
