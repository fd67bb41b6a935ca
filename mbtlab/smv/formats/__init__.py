"""The input language of NuSMV 2.7."""

import re

from mbtlab.core.files.source import Source
from mbtlab.core.model import Model
from mbtlab.smv.formats.reader import read, read_property

KIND = "smv"
ALSO_WRITES = ("machine",)

__all__ = ["ALSO_WRITES", "KIND", "claims", "read", "read_property", "write"]


def claims(source: Source) -> bool:
    return bool(re.match(r"(?:\s|(?s:/--.*?--/)|--.*)*+MODULE\s+[\w\"](?!.*-->)", source.text))


def write(model: Model) -> str:
    from mbtlab.smv.formats.writer import write

    return write(model)
