"""PICT's model files: parameters, then sub-models, then constraints."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext
from mbtlab.inputs.model import Level, Parameter, Parameters, SubModel
from mbtlab.inputs.pict.constraints import read_constraints

_CONSTRAINT = re.compile(r"(?i)(if\b|not\b|[\s(])*(\[[^\]]*\](?!\s*[:,])|Is(Negative|Positive)\s*\(|$)")
"""How a constraint starts: any IF, NOT and `(`, and then `[name]`, a function, or the end of the line."""
_MACHINE = re.compile(r"(?m)-\s*>|→|^\s*(var|input|state|machine)\s+\S+\s*[:{]\s*(\{|\S*\.\.|bool|int|real|$)")
"""A state machine's arrow, or a declaration such as `var n: 0..3`."""
_FIRST_PARAMETER = re.compile(r"(?!(states|상태|状態|final)\s*:)[^:{\n]+:.*,")
"""`name: one, two`, unless the name is one with which a machine lists its states."""
_SUBMODEL = re.compile(r"\{(?P<names>.*)\}\s*(?:@\s*(?P<strength>[0-9]{1,6}))?")  # {A, B, C} @ 3
_WITH_STRENGTH = re.compile(r"(?P<name>.*?)\s*@\s*(?P<strength>[1-9][0-9]{0,5})")  # os @ 3
_WITH_WEIGHT = re.compile(r"(?P<names>.*)\(\s*\+?0*(?P<weight>[1-9][0-9]{0,8})\s*\)")  # linux (10)


class Dialect(NamedTuple):
    """What PICT's options /d, /a, /n and /c set."""

    separator: str = ","
    alias: str = "|"
    negative: str = "~"
    case_sensitive: bool = False


USUAL = Dialect()


def claims(source: Source) -> bool:
    """It starts like `name: one, two`, and has none of a state machine's arrows or declarations."""
    without_comments = re.sub(r"(?m)^\s*#.*", "", source.text).strip()
    return not _MACHINE.search(without_comments) and bool(_FIRST_PARAMETER.match(without_comments))


def write(model: Parameters) -> str:
    if model.source is None:
        raise MbtError(gettext("Only parameters that were read from PICT's text can be written as text."))
    return model.source


def read(source: Source, dialect: Dialect = USUAL) -> Parameters:
    """Read the parameters and sub-models line by line, up to the first constraint, and then the constraints."""
    lines = [line.strip() for line in source.lines() if line.strip() and not line.lstrip().startswith("#")]
    end = next((n for n, line in enumerate(lines) if _CONSTRAINT.match(line)), len(lines))
    known: dict[str, Parameter] = {}
    submodels = []
    for line in lines[:end]:
        if line.startswith("{") and not re.match(r"[^}]*\}\s*:", line):  # `{name}: …` is a parameter
            submodels.append(_submodel(line, dialect))
            continue
        parameter = _parameter(line, known, dialect)
        if known.setdefault(_key(parameter.name, dialect), parameter) is not parameter:
            raise MbtError(gettext("Two parameters are named `{name}`. Rename one.", name=parameter.name), line)
    parameters = tuple(known.values())
    constraints = read_constraints(lines[end:], Parameters(parameters=parameters), dialect.case_sensitive)
    name = PurePath(source.file or "").stem
    return Parameters(
        name=name, file=source.file, parameters=parameters, constraints=constraints, submodels=tuple(submodels)
    ).with_source(source.text if dialect == USUAL else None)


def _key(name: str, dialect: Dialect) -> str:
    """What two names that count as the same have in common."""
    return name if dialect.case_sensitive else name.casefold()


def _submodel(line: Span, dialect: Dialect) -> SubModel:
    """A line such as `{A, B, C} @ 3`."""
    match = _SUBMODEL.fullmatch(line)
    if not match:
        raise MbtError(gettext("Write a sub-model as in `{A, B, C} @ 3`."), line)
    # Slices of the line know their place in the file, for errors.
    inside = line[match.start("names") : match.end("names")]
    pieces = re.finditer(f"[^,{re.escape(dialect.separator)}]+", inside)
    names = [inside[piece.start() : piece.end()].strip() for piece in pieces]
    if not any(names):
        raise MbtError(gettext("This sub-model names no parameters."), line)
    strength = int(match["strength"]) if match["strength"] else None
    return SubModel(tuple(filter(None, names)), strength, line.line)


def _parameter(line: Span, known: dict[str, Parameter], dialect: Dialect) -> Parameter:
    """A line such as `os: mac, linux`. `known` has the earlier parameters."""
    head, mark, rest = line.partition(":" if ":" in line else dialect.separator)
    if not mark or not head.strip():
        message = gettext("Write a parameter as in `name: one, two`, and a constraint with `[name]`.")
        if re.search("[：、，]", line):
            message += " " + gettext("Use the plain `:` and `,`, not the full-width ones.")
        raise MbtError(message, line)
    if dialect.separator not in rest and re.search("[、，]", rest):
        message = gettext(
            "This is one value. Separate values by `{separator}`, not a full-width comma.", separator=dialect.separator
        )
        raise MbtError(message, line)
    name: str = head.strip()
    strength = 1 if head.startswith("$") else None  # `$` marks an expected result
    if match := _WITH_STRENGTH.fullmatch(name):
        name = match["name"]
        strength = int(match["strength"])
    return Parameter(name, _levels(rest, known, dialect), strength, line.line)


def _levels(listed: str, known: dict[str, Parameter], dialect: Dialect) -> tuple[Level, ...]:
    """The values after a parameter's name. `<other>` stands for all those of an earlier parameter."""
    texts = [text.strip() for text in listed.split(dialect.separator)]
    while texts and not texts[-1]:
        texts.pop()
    levels: list[Level] = []
    for text in texts:
        is_reference = text.startswith("<") and text.endswith(">")
        reused = known.get(_key(text[1:-1].strip(), dialect)) if is_reference else None
        levels += reused.levels if reused else [_level(text, dialect)]
    values = _typed([level.names[0] for level in levels])
    return tuple(level._replace(value=value) for level, value in zip(levels, values, strict=True))


def _level(text: str, dialect: Dialect) -> Level:
    """One value, with its sign, its aliases and its weight, as in `~none | nothing (3)`."""
    weight = 1
    if match := _WITH_WEIGHT.fullmatch(text):
        text = match["names"]
        weight = int(match["weight"])
    first, *aliases = (name.strip() for name in text.split(dialect.alias))
    name = first.removeprefix(dialect.negative).strip()
    return Level(name, (name, *aliases), negative=first.startswith(dialect.negative), weight=weight)


def _typed(texts: list[str]) -> list[Any]:
    """Numbers, if each is written just as Python would: `007` and `5.10` keep a parameter's values text."""
    with suppress(ValueError):
        numbers = [float(text) if "." in text else int(text) for text in texts]
        if list(map(repr, numbers)) == texts:
            return numbers
    return texts
