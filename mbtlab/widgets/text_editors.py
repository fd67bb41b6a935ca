"""The editors of the notations that are only typed, and have no forms."""

from pathlib import Path

from mbtlab.core import loading
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.widgets.editor import Editor


class NetEditor(Editor):
    """A tab says how to write a net."""

    template = "net_editor.html"
    suffix = ".fnet"


class LayersEditor(Editor):
    """Edits the text that ties layers together. Each layer is a file beside it, and has an editor of its own."""

    suffix = ".layers"

    def __init__(self, text: str, *, file: str | None = None) -> None:
        if not file:
            raise MbtError(gettext("Edit the layers in their cell, or one part, as in `mbt.edit(model.machine)`."))
        self._folder = Path(file).resolve().parent
        super().__init__(text, file=file)

    def read_text(self, text: str) -> Model:
        return loading.read(text, resolve=lambda name: loading.load(self._folder / name))
