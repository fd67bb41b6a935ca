"""Makes the browser's kernel like the one that lessons are written for."""

import gc
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import mbtlab_worker
from pyodide.ffi import JsException

from mbtlab import notebook
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course import room_link


class _Packs:
    """The first of Python's finders. It fetches a library that is not there yet, for a later finder to find."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> None:
        try:
            if path is None and mbtlab_worker.fetch_pack(name):
                importlib.invalidate_caches()
        except JsException:
            message = gettext("`{library}` could not be fetched. Check your connection and try again.", library=name)
            raise MbtError(message) from None


def start() -> None:
    sys.meta_path.insert(0, _Packs)
    sys.dont_write_bytecode = True

    from pyodide_kernel import ipython_shell as shell

    from mbtlab.site.kernel import lacking

    def before_cell(_info: object) -> None:
        shell.parent_header = shell.kernel.get_parent()  # a widget's shelf goes by it

    shell.events.register("pre_run_cell", before_cell)
    shell.Completer.use_jedi = False
    notebook.register(shell)
    lacking.install(shell)
    _warm_up()


def _warm_up() -> None:
    """Do now, while JupyterLab is still loading, what the first cells of nearly every notebook would wait for."""
    import mbtlab as mbt
    import mbtlab.widgets.exercise_form
    import mbtlab.widgets.machine_editor
    from mbtlab.core.files.source import Source
    from mbtlab.core.pictures.markup import markdown

    model = mbt.machine(Source("Shut --> Open : push [force > 2] / 열림".encode()).text)  # not a message
    mbt.draw(model).svg()
    markdown(str(mbt.lint(model)))
    gc.freeze()  # all this lives for ever, so no collection need look at it


def enter(course: str, notebook_path: str, link_to_room: str) -> None:
    """Called before each request. As in Jupyter, a kernel starts in its notebook's folder."""
    os.environ[room_link.VARIABLE] = link_to_room
    if os.environ.get("JPY_SESSION_NAME") != notebook_path:
        os.environ["JPY_SESSION_NAME"] = notebook_path
        folder = Path(course, notebook_path).parent if notebook_path else Path(course)
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
