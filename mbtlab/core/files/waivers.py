"""Waivers, as a model's `allow` line or a project's `pyproject.toml` writes them."""

from pathlib import Path

from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Waiver


def parse_waiver(text: str) -> Waiver:
    """Read `guard-gap Paused : the reason`."""
    what, *reason = split(text, ":", 1)
    if not what or not reason or not reason[0]:
        raise MbtError(gettext("A waiver needs a rule and a reason. Write `allow guard-gap Paused : why`."), text)
    rule, *elements = split(what, r"\s+", 1)
    named = split(elements[0], ",") if elements else []
    return Waiver(str(rule), tuple(map(unquote, named)), str(reason[0]), Span.of(text).line)


def waiver_text(waiver: Waiver) -> str:
    """What `parse_waiver` reads back, whatever the elements are called."""
    return f"{waiver.rule} {', '.join(map(quote, waiver.elements))} : {waiver.reason}"


def project_waivers(model_file: Path) -> list[Waiver]:
    """From `[tool.mbtlab]` in the nearest `pyproject.toml`: a list `allow`, or a table of lists by file."""
    candidates = (folder / "pyproject.toml" for folder in model_file.parents)
    settings = next((file for file in candidates if file.is_file()), None)
    if settings is None:
        return []
    waivers = []
    with in_file(str(settings)):
        for pattern, lines in _allowed_by_file(Source.open(settings).text).items():
            if model_file.relative_to(settings.parent).match(pattern):
                waivers += [parse_waiver(line) for line in lines]
    return waivers


def _allowed_by_file(settings: str) -> dict[str, list[str]]:
    if "tool.mbtlab" not in settings:
        return {}
    import tomllib

    try:
        allow = tomllib.loads(settings).get("tool", {}).get("mbtlab", {}).get("allow", [])
    except tomllib.TOMLDecodeError as error:
        raise MbtError(gettext("This is not valid TOML: {cause}.", cause=error)) from None
    by_file = allow if isinstance(allow, dict) else {"*": allow}
    for lines in by_file.values():
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise MbtError(gettext('In [tool.mbtlab], write `allow = ["guard-gap Paused : why"]`.'))
    return by_file
