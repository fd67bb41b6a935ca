"""The input language of NuSMV 2.7."""

import re

from mbtlab.core.files.source import Source
from mbtlab.core.model import Model
from mbtlab.smv.formats.reader import read

__all__ = ["claims", "read", "write"]


def claims(source: Source) -> bool:
    """Whether the text starts with `MODULE name` after any comments, on a line that is no state machine's arrow."""
    return bool(re.match(r"(?:\s|(?s:/--.*?--/)|--.*)*+MODULE\s+[\w\"](?!.*-->)", source.text))


def write(model: Model) -> str:
    from mbtlab.smv.formats.writer import write

    return write(model)
