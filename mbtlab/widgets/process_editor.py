"""Editing a process as text. A tab says how to write it."""

from mbtlab.widgets import editor


class Editor(editor.Editor):
    template = "process_editor.html"
    suffix = ".process"
