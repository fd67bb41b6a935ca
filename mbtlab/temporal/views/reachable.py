"""The size of an SMV model."""

from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.testing.verdicts import Reachable


def html(size: Reachable) -> str:
    return paragraph(f"{size!r}.")
