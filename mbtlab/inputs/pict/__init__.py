"""PICT's model files: parameters, then sub-models, then constraints."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.inputs.model import Level, Parameter, Parameters, SubModel
from mbtlab.inputs.pict.constraints import read_constraints

_CONSTRAINT = re.compile(r"(?i)(if\b|not\b|[\s(])*(\[[^\]]*\](?!\s*[:,])|Is(Negative|Positive)\s*\(|$)")


class Dialect(NamedTuple):
    """What PICT's options /d, /a, /n and /c set."""

    separator: str = ","
    alias: str = "|"
    negative: str = "~"
    case_sensitive: bool = False


USUAL = Dialect()


def claims(source: Source) -> bool:
    """It starts like `name: one, two`, and has none of a state machine's arrows or declarations."""
    code = re.sub(r"(?m)^\s*#.*", "", source.text).strip()
    machine = re.search(r"(?m)-\s*>|→|^\s*(var|input|state|machine)\s+\S+\s*[:{]\s*(\{|\S*\.\.|bool|int|real|$)", code)
    return not machine and bool(re.match(r"(?!(states|상태|状態|final)\s*:)[^:{\n]+:.*,", code))


def write(model: Parameters) -> str:
    if model.source is None:
        raise MbtError("Only parameters that were read from PICT's text can be written as text.")
    return model.source


def read(source: Source, dialect: Dialect = USUAL) -> Parameters:
    lines = [line.strip() for line in source.lines() if line.strip() and not line.lstrip().startswith("#")]
    end = next((n for n, line in enumerate(lines) if _CONSTRAINT.match(line)), len(lines))
    known: dict[str, Parameter] = {}
    submodels = []
    for line in lines[:end]:
        if line.startswith("{") and not re.match(r"[^}]*\}\s*:", line):
            submodels.append(_submodel(line, dialect))
            continue
        parameter = _parameter(line, known, dialect)
        if known.setdefault(_key(parameter.name, dialect), parameter) is not parameter:
            raise MbtError(f"Two parameters are named `{parameter.name}`. Rename one.", line)
    parameters = tuple(known.values())
    constraints = read_constraints(lines[end:], Parameters(parameters=parameters), dialect.case_sensitive)
    name = PurePath(source.file or "").stem
    return Parameters(
        name=name, file=source.file, parameters=parameters, constraints=constraints, submodels=tuple(submodels)
    ).with_source(source.text if dialect == USUAL else None)


def _key(name: str, dialect: Dialect) -> str:
    return name if dialect.case_sensitive else name.casefold()


def _submodel(line: Span, dialect: Dialect) -> SubModel:
    if not (match := re.fullmatch(r"\{(.*)\}\s*(?:@\s*([0-9]{1,6}))?", line)):
        raise MbtError("Write a sub-model as in `{A, B, C} @ 3`.", line)
    pieces = re.finditer(f"[^,{re.escape(dialect.separator)}]+", line[: match.end(1)][1:])
    names = [line[1 + piece.start() : 1 + piece.end()].strip() for piece in pieces]
    if not any(names):
        raise MbtError("This sub-model names no parameters.", line)
    return SubModel(tuple(filter(None, names)), int(match[2]) if match[2] else None, line.line)


def _parameter(line: Span, known: dict[str, Parameter], dialect: Dialect) -> Parameter:
    head, mark, rest = line.partition(":" if ":" in line else dialect.separator)
    if not mark or not head.strip():
        wide = " Use the plain `:` and `,`, not the full-width ones." * bool(re.search("[：、，]", line))
        raise MbtError(f"Write a parameter as in `name: one, two`, and a constraint with `[name]`.{wide}", line)
    if dialect.separator not in rest and re.search("[、，]", rest):
        raise MbtError(f"This is one value. Separate values by `{dialect.separator}`, not a full-width comma.", line)
    name, strength = head.strip(), 1 if head.startswith("$") else None  # `$` marks an expected result
    if own := re.fullmatch(r"(.*?)\s*@\s*([1-9][0-9]{0,5})", name):
        name, strength = own[1], int(own[2])
    texts = [text.strip() for text in rest.split(dialect.separator)]
    while texts and not texts[-1]:
        texts.pop()
    levels: list[Level] = []
    for text in texts:
        reused = known.get(_key(text[1:-1].strip(), dialect)) if text[:1] + text[-1:] == "<>" else None
        levels += reused.levels if reused else [_level(text, dialect)]
    values = _typed([level.names[0] for level in levels])
    typed = (level._replace(value=value) for level, value in zip(levels, values, strict=True))
    return Parameter(name, tuple(typed), strength, line.line)


def _level(text: str, dialect: Dialect) -> Level:
    weighted = re.fullmatch(r"(.*)\(\s*\+?0*([1-9][0-9]{0,8})\s*\)", text)
    first, *others = (name.strip() for name in (weighted[1] if weighted else text).split(dialect.alias))
    names = (first.removeprefix(dialect.negative).strip(), *others)
    return Level(names[0], names, first.startswith(dialect.negative), int(weighted[2]) if weighted else 1)


def _typed(texts: list[str]) -> list[Any]:
    """Numbers, if each is written just as Python would: `007` and `5.10` keep a parameter's values text."""
    with suppress(ValueError):
        numbers = [float(text) if "." in text else int(text) for text in texts]
        if list(map(repr, numbers)) == texts:
            return numbers
    return texts
