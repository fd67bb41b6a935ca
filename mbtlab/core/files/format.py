"""A file format, as a notation offers it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Part, Source
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model


class Unclear(MbtError):
    """A page has no model here, or only what might be one. Among other models, that need not fail a build."""


class Reading(NamedTuple):
    """What one table or diagram of a file was taken for."""

    line: int | None
    kind: str
    """`diagram`, `transition list`, `state table`, `decision table`, `unclear` or `passed over`."""
    sheet: str = ""
    """Its worksheet, if it is in a workbook."""


class Format(NamedTuple):
    parts: Callable[[Source], Sequence[Part]]
    """The models in a file, not yet read. `whole` makes this from a function that reads the only one."""
    writers: Mapping[str, Callable[[Any], str | bytes]] = {}
    """For each kind of model that it can hold, how to write one."""
    claims: Callable[[Source], bool] | None = None
    """Whether a file is in this format, where several share a suffix. With None, it takes what no other claims."""
    readings: Callable[[Source], Sequence[Reading]] | None = None
    """For files that hold more than models: what each thing in one is taken for, whichever format claims it."""


def guessed(part: Part) -> Part:
    """A table of a page that only looks like a model. If it cannot be read, it may be none."""

    def read() -> Model:
        try:
            return part.read()
        except MbtError as error:
            remedy = gettext("If it is no model, put `<!-- mbtlab: skip -->` above it.")
            raise Unclear(f"{error.message} {remedy}", error.line or part.line) from None

    return part._replace(read=read)


def whole(read: Callable[[Source], Model]) -> Callable[[Source], Sequence[Part]]:
    """For a format whose files hold one model."""
    return lambda source: [Part(None, partial(read, source))]
