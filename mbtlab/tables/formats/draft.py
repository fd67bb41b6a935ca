"""A table as it is written, before its text has a meaning. Readers make one, and the editor changes one."""

import re
from dataclasses import dataclass, field

from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.scan import split
from mbtlab.core.model import Requirement, Waiver
from mbtlab.tables.formats import korean

_TYPE = r"(?i)bool(ean)?|int(eger)?|real|date( and time)?|\{.*\}|(real |int )?[-\d.\w]*\s*\.\.\s*[-\d.\w]*"
"""`bool`, `date`, `{gold, silver}`, `0..120` or `real 0..1`."""


def typed_name(heading: str) -> tuple[str, str]:
    """A heading's name, and the type after its colon if there is one."""
    name, *rest = split(heading, "[:：]", 1)
    stated = korean.type_in_english(rest[0]) if rest else ""
    if re.fullmatch(_TYPE, stated):
        return str(name), stated
    return str(heading), ""


@dataclass
class Column:
    """A condition or an action, with its cell in each rule."""

    heading: str
    cells: list[str]
    default: str = ""
    domain: Domain | None = None
    """The type that a DMN file states. An enumeration with no values is any text."""
    calendar: str = ""
    allowed: str = ""
    """A DMN test that all its values pass; for an action, its values by priority."""
    subject: str = ""
    """A DMN input expression."""


@dataclass
class Draft:
    name: str = ""
    policy: str = "ANY"
    rules: list[str] = field(default_factory=list)
    conditions: list[Column] = field(default_factory=list)
    actions: list[Column] = field(default_factory=list)
    inputs: list[Column] = field(default_factory=list)
    """Names that conditions or actions use, with their types and no cells."""
    assumptions: list[str] = field(default_factory=list)
    waivers: list[Waiver] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    line: int | None = None
    assumed: list[str] = field(default_factory=list)
    """What was assumed about its layout."""
    one_of: list[tuple[str, ...]] = field(default_factory=list)
    """Runs of conditions that may be meant to exclude each other."""
    loose: bool = False
    """It stands in a page, or has a layout that is not ours."""
    alias: str = ""
    data: tuple[str, ...] = ()
    feel: bool = False
    """Its text is DMN's: a bare word is a name, and what cannot be read is noted instead of refused."""
