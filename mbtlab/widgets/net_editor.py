"""Editing a net as text. A tab says how to write it."""

from mbtlab.widgets import editor


class Editor(editor.Editor):
    template = "net_editor.html"
    suffix = ".fnet"
