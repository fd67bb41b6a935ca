"""What a browser lacks: some libraries, sockets, threads and other programs.

Using any of them raises an error that says so. If that happens in a lesson's cell which is still as it was written,
the cell shows the output that was saved when the site was built, under a note. So does a later cell that fails for
want of what such a cell would have made. Nobody has to mark these cells.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import mbtlab_worker
from IPython.display import clear_output, display
from markupsafe import Markup

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

_FOR_SHOWING = ("pandas", "matplotlib")
_met: list[str] = []
"""What the running cell has asked for in vain. It counts even if the error was caught, as a test run would."""


class Lacking(MbtError, ImportError):
    """It is an `ImportError` too, so that a library which can do without goes on."""

    def __init__(self, name: str) -> None:
        super().__init__(
            gettext("This needs `{name}`, which a browser lacks. To run it, install mbtlab on a computer.", name=name)
        )


def _refuse(name: str) -> NoReturn:
    _met.append(name)
    raise Lacking(name)


class _Absent(ModuleType):
    """A library that can be imported but not used, so that the other lines of a cell still run."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        _refuse(self.__name__.partition(".")[0])


class _AbsentLibraries:
    """A finder and loader of those."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == "lxml":  # openpyxl asks for it, and does without
            raise Lacking(name)
        if name.partition(".")[0] not in _FOR_SHOWING:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


class _SavedOutputs:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._lack = ""
        """What the last cell that showed its saved output needed."""

    def after_cell(self, result: Any) -> None:
        lacks_earlier_cell = self._lack and isinstance(result.error_in_exec, NameError)
        if not _met and not lacks_earlier_cell:
            return
        outputs = self._outputs_of(result.info.raw_cell)
        if outputs is None:
            return
        self._lack = _met[0] if _met else self._lack
        self._shell._last_traceback = None  # JupyterLite's kernel would show it next
        clear_output()
        note = gettext(
            "This output was saved beforehand, and does not follow your changes: a browser lacks {name}.",
            name=self._lack,
        )
        html = Markup('<p style="color: var(--jp-content-font-color2)"><em>ⓘ {}</em></p>').format(note)
        display({"text/html": str(html), "text/plain": note}, raw=True)
        for output in outputs:
            if "data" in output:
                display(output["data"], metadata=output["metadata"], raw=True)
            elif "text" in output:
                print(output["text"], end="")

    def _outputs_of(self, source: str) -> list[dict[str, Any]] | None:
        """None unless this notebook had a cell with that source."""
        cells = json.loads(mbtlab_worker.text(f"outputs/{os.environ['JPY_SESSION_NAME']}.json") or "[]")
        alike = [cell for cell in cells if cell["source"].strip() == source.strip()]
        own_id = self._shell.parent_header["metadata"].get("cellId")
        own = [cell for cell in alike if cell["id"] == own_id]
        return next((cell["outputs"] for cell in own or alike), None)


def install(shell: Any) -> None:
    def refusing(name: str) -> Callable[..., NoReturn]:
        return lambda *arguments, **keywords: _refuse(name)

    sys.meta_path.append(_AbsentLibraries())
    # Pyodide would turn a socket into a request to another host.
    socket.socket.__init__ = refusing("socket")  # type: ignore[method-assign]
    socket.getaddrinfo = refusing("socket")
    threading.Thread.start = refusing("threading")  # type: ignore[method-assign]
    subprocess.Popen.__init__ = refusing("subprocess")  # type: ignore[method-assign]
    shell.system = shell.getoutput = refusing("subprocess")

    def before_cell(_info: object) -> None:
        _met.clear()
        shell.input = shell.getpass = refusing("input")  # JupyterLite sets its own for each cell, which fail in silence

    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", _SavedOutputs(shell).after_cell)
