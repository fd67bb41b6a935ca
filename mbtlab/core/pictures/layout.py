"""Graphviz itself. This runs in the child process, and imports little so that the child starts fast."""

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


def render(dot: str, engine: str, file_type: str) -> bytes:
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
