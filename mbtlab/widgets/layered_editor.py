"""Editing the text that ties layers together. Each part has an editor of its own."""

from pathlib import Path

from mbtlab.core import loading as formats
from mbtlab.core.errors import MbtError
from mbtlab.widgets import editor


class Editor(editor.Editor):
    suffix = ".layers"

    def __init__(self, text: str, *, file: str | None = None) -> None:
        if not file:
            raise MbtError("Edit the layers in their cell, or one part, as in `mbt.edit(model.machine)`.")
        folder = Path(file).resolve().parent
        super().__init__(
            text, file=file, read=lambda text: formats.read(text, resolve=lambda name: formats.load(folder / name))
        )
