"""Where a notebook cell's widget keeps its work, so that running the cell again brings it back.

Work is filed under the cell, the notebook and what the widget started from. A change to any of the three starts a new
file, so no work is ever written over by a widget that did not show it.
"""

import hashlib
import json
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from mbtlab.core.files.writing import update_file
from mbtlab.course.moving import KEPT_BY_WIDGETS as FOLDER

_shelves_of_run: Counter[str] = Counter()
"""How many shelves each run of a cell has asked for."""


class Shelf:
    """One widget's file, `<notebook>-<cell>-<start>.txt`, with a digest for each of the three."""

    def __init__(self, folder: Path, notebook: str, cell: str, start: str) -> None:
        self._folder = folder / FOLDER
        self._notebook = digest(notebook)
        self._cell = digest(cell)
        self._start = digest(start)
        self._path = self._folder / f"{self._notebook}-{self._cell}-{self._start}.txt"

    def put(self, work: str) -> None:
        update_file(self._path, work)

    def kept(self) -> str | None:
        """This cell's work on the same start. A notebook that was renamed or copied takes over the original's."""
        own = self._newest(self._path.name)
        return self._newest(f"*-{self._cell}-{self._start}.txt") if own is None else own

    def related(self) -> str | None:
        """This cell's work on another start, or else the work of another cell of this notebook on the same start."""
        return self._newest(f"*-{self._cell}-*.txt") or self._newest(f"{self._notebook}-*-{self._start}.txt")

    def _newest(self, pattern: str) -> str | None:
        """The work in the latest of the files whose names match."""
        files = sorted(self._folder.glob(pattern), key=lambda path: path.stat().st_mtime_ns)
        return files[-1].read_bytes().decode(errors="replace") if files else None


class GivenByCode:
    """What code last gave as the answer to each part of an exercise. It tells that from what a person made."""

    def __init__(self, folder: Path | None, exercise: str) -> None:
        """With no folder, it is kept in memory."""
        self._path = folder / FOLDER / f"{exercise}.json" if folder else None
        self._parts: dict[str, Any] = {}

    def get(self, part: str) -> Any:
        if self._path:
            with suppress(OSError, ValueError):  # with no record, all counts as a person's, and so is kept
                self._parts = dict(json.loads(self._path.read_bytes()))
        return self._parts.get(part)

    def put(self, part: str, value: Any) -> None:
        self._parts[part] = value
        if self._path:
            update_file(self._path, json.dumps(self._parts, default=str))


def shelf_of_running_cell(start: str) -> Shelf | None:
    """None outside a kernel, where there is no cell to run again."""
    shell = get_ipython()
    request = getattr(shell, "parent_header", None)  # the request to run the cell; a terminal's shell has none
    if not shell or not request:
        return None
    # JupyterLab sends the id that the notebook stores. Other front ends send none that lasts, so the code stands in.
    cell = str(request["metadata"].get("cellId", ""))
    if not re.fullmatch(r"[\w-]+", cell):  # such as `3f2a-b1`, and unlike VS Code's address of a cell
        cell = request["content"].get("code", "")
    # A cell may make several widgets, which are told apart by their order.
    run = request["header"]["msg_id"]
    _shelves_of_run[run] += 1
    # VS Code and Jupyter each have their own way to name the notebook.
    notebook = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    return Shelf(Path.cwd(), Path(notebook).name, f"{cell} {_shelves_of_run[run]}", start)


def digest(text: str) -> str:
    """A short name for a text, fit for a file."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
