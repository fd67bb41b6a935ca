"""Runs every worked solution of the course around this folder, and prints what each cell gives, as JSON.

The very same text is run in a browser and on this machine.
"""

import ast
import contextlib
import io
import json
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
import mbtlab  # noqa: E402 - it teaches the shell `%%model`


def value_of(source):
    """The text of a cell's last value. An error ends the whole run."""
    *statements, last = ast.parse(shell.transform_cell(source)).body
    if not isinstance(last, ast.Expr):
        statements.append(last)
    exec(compile(ast.Module(statements, []), "cell", "exec"), shell.user_ns)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), "cell", "eval"), shell.user_ns)
        if isinstance(value, mbtlab.core.model.Shown):
            mbtlab.notebook._html(value)  # it can be drawn
        return repr(value)
    return ""


def run_all():
    results = {}
    for path in sorted(Path("../solutions").glob("*.ipynb")):
        cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
        cells = [cell for cell in cells if "import pandas" not in "".join(cell["source"])]  # a browser lacks it
        with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()) as printed:
            results[path.stem] = [*(value_of("".join(cell["source"])) for cell in cells), printed.getvalue()]
    return results


print(json.dumps(run_all()))
