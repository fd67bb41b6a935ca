"""Graphviz itself. This runs in the child process, and imports little so that the child starts fast."""

from mbtlab.core.browser import IN_BROWSER
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


def render(dot: str, engine: str, file_type: str) -> bytes:
    if IN_BROWSER:
        return _render_in_browser(dot, engine, file_type)

    import pygraphviz  # only the child pays for this

    try:
        graph = pygraphviz.AGraph(string=dot)
        if file_type == "png":
            graph.graph_attr["dpi"] = 144
        drawn: bytes = graph.draw(format=file_type, prog=engine)
        graph.close()
    except ValueError as error:
        raise MbtError(gettext("Graphviz could not lay out this diagram: {cause}", cause=error)) from None
    return drawn


def _render_in_browser(dot: str, engine: str, file_type: str) -> bytes:
    """With Graphviz's WebAssembly build, which writes only text."""
    import mbtlab_worker
    from pyodide.ffi import JsException

    if file_type in ("png", "pdf"):
        raise MbtError(gettext("In a browser, a picture is saved only as .svg."))
    try:
        return str(mbtlab_worker.graphviz(dot, engine, file_type)).encode()
    except JsException as error:
        raise MbtError(gettext("Graphviz could not lay out this diagram: {cause}", cause=error.message)) from None
