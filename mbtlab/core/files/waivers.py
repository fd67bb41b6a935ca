"""Waivers, as a model's `allow` line or a project's `pyproject.toml` writes them."""

from pathlib import Path

from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.model import Waiver


def parse_waiver(text: str) -> Waiver:
    """Read `guard-gap Paused : the reason`."""
    what, *reason = split(text, ":", 1)
    if not what or not reason or not reason[0]:
        raise MbtError("A waiver needs a rule and a reason. Write `allow guard-gap Paused : why`.", text)
    rule, *elements = split(what, r"\s+", 1)
    named = split(elements[0], ",") if elements else []
    return Waiver(str(rule), tuple(map(unquote, named)), str(reason[0]), Span.of(text).line)


def waiver_text(waiver: Waiver) -> str:
    """What `parse_waiver` reads back, whatever the elements are called."""
    return f"{waiver.rule} {', '.join(map(quote, waiver.elements))} : {waiver.reason}"


def project_waivers(model_file: Path) -> list[Waiver]:
    """From `[tool.mbtlab]` in the nearest `pyproject.toml`: a list `allow`, or a table of lists by file."""
    settings = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in model_file.parents)), None)
    if not settings or "tool.mbtlab" not in (text := Source.open(settings).text):
        return []
    import tomllib

    with in_file(str(settings)):
        try:
            allow = tomllib.loads(text).get("tool", {}).get("mbtlab", {}).get("allow", [])
        except tomllib.TOMLDecodeError as error:
            raise MbtError(f"This is not valid TOML: {error}.") from None
        by_file = allow if isinstance(allow, dict) else {"*": allow}
        if not all(isinstance(v, list) and all(isinstance(line, str) for line in v) for v in by_file.values()):
            raise MbtError('In [tool.mbtlab], write `allow = ["guard-gap Paused : why"]`.')
        relative = model_file.relative_to(settings.parent)
        return [parse_waiver(line) for pattern, lines in by_file.items() if relative.match(pattern) for line in lines]
