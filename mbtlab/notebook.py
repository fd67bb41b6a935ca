"""The wiring into IPython: how models and results show, and the `%%model` cell magic."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import ENGLISH, gettext, language, speak


def register(shell: Any) -> None:
    """Teach an IPython shell both. The class `Shown` is given by its name, so that nothing is imported yet."""
    _speak_folders_language()
    shell.display_formatter.formatters["text/html"].for_type_by_name("mbtlab.core.model", "Shown", _html)
    shell.events.register("post_execute", _mend_fonts)

    def model(line: str, cell: str) -> object:
        """`%%model name` reads a model from the cell, binds it to the name and shows it.

        A suffix after the name, as in `%%model door .scxml`, says which format the cell is in.
        """
        from mbtlab.core.loading import load, read

        name, *suffix = line.split() or [""]
        if not name.isidentifier() or len(suffix) > 1:
            raise MbtError(gettext("Write `%%model name`, with a name that Python accepts, such as `charger`."))

        def find_layer(layer: str) -> Any:
            """A layered model names each layer by a variable of the notebook, or else by its file."""
            if layer.isidentifier() and layer in shell.user_ns:
                return shell.user_ns[layer]
            return load(layer)

        # An empty line stands for the `%%model` line, so that errors give the cell's own line numbers.
        shell.user_ns[name] = read("\n" + cell, *suffix, resolve=find_layer)
        return shell.user_ns[name]

    shell.register_magic_function(model, "cell")


def _speak_folders_language() -> None:
    """A notebook in a copy of the course is in the language that the copy remembers, however Jupyter was started."""
    for record in (Path(".mbtlab.json"), Path("..", ".mbtlab.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            speak(json.loads(record.read_bytes())["language"])


def _mend_fonts() -> None:
    """The plots that a cell has drawn with pyplot or pandas are about to be shown, and their labels are translated."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and language() != ENGLISH:
        from mbtlab.core.pictures.fonts import add_fallback_fonts

        for number in pyplot.get_fignums():
            add_fallback_fonts(pyplot.figure(number))


def _html(value: Any) -> str:
    from mbtlab.showing import html

    return str(html(value))
