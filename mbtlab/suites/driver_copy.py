"""The source of a driver and of all that it builds on, as one text that needs no mbtlab."""

import ast
import inspect
import sys
from typing import Any

from mbtlab.core import messages

_GETTEXT = """def gettext(message, **places):
    return message.format(**places)"""  # not a message
"""What stands in for our own."""


def copy_of(driver_class: type[Any]) -> str:
    standard_imports: dict[str, None] = {}  # an ordered set
    bodies: dict[str, str] = {}

    def include(module: str) -> None:
        """Add a module after those of ours that it imports."""
        source = _without_browser(inspect.getsource(sys.modules[module]))
        imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in imports:
            imported = node.module or "" if isinstance(node, ast.ImportFrom) else ""
            if not imported.startswith("mbtlab."):
                standard_imports[ast.unparse(node)] = None
            elif imported != messages.__name__ and imported not in bodies:
                include(imported)
        bodies[module] = "\n".join(source.splitlines()[imports[-1].end_lineno :]).strip()

    include(driver_class.__module__)
    return "\n\n\n".join(["\n".join(standard_imports), _GETTEXT, *bodies.values()])


def _without_browser(source: str) -> str:
    """What a module does only in a web page needs mbtlab, and pytest does not run there."""
    lines = source.splitlines()
    branches = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.If)]
    for branch in sorted(branches, key=lambda branch: -branch.lineno):
        if ast.unparse(branch.test) == "sys.platform == 'emscripten'":
            del lines[branch.lineno - 1 : branch.end_lineno]
    return "\n".join(lines)
