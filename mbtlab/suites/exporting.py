"""Suites as files for other tools and for people. Each format is a template, which users can replace."""

from __future__ import annotations

import csv
import inspect
import io
import json
import os
import re
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files import sheets
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.files.surplus import surplus
from mbtlab.core.files.writing import StrPath, protecting_inputs, write_file
from mbtlab.core.messages import gettext
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.suites import java
from mbtlab.suites.driver_copy import copy_of
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, Location, MappingFile, expectations, is_typed, wiring_of
from mbtlab.suites.outcomes import Outcomes, written_out
from mbtlab.suites.player import Player
from mbtlab.suites.running import require_suite
from mbtlab.suites.settings import require_timeout, require_wait
from mbtlab.suites.sheet_columns import testers_entry

TEMPLATES = {
    ".py": "pytest.py.jinja",
    ".java": "junit.java.jinja",
    ".feature": "gherkin.feature.jinja",
    ".csv": "sheet.csv.jinja",
    ".xlsx": "sheet.csv.jinja",
    ".json": "suite.json.jinja",
    ".txt": "suite.txt.jinja",
}
_SHEETS = (".csv", ".xlsx")
_FOR_TESTERS = {"result": ("pass", "fail", "blocked"), "notes": ()}
_COUNT = re.compile(r"0|[1-9][0-9]{0,8}")
"""A cell that Excel should hold as a number. It would drop a leading zero, and round a long number."""
_WORD = re.compile(rb"[^\s\d,.:()=]+")


def export(
    suite: Suite,
    path: StrPath,
    adapter: Adapter = None,
    *,
    mapping: MappingFile = None,
    template: StrPath | None = None,
    timeout: float | None = TIMEOUT,
    wait: float = 0,
) -> None:
    """Write a suite in the format that the suffix names. A pytest or JUnit file needs a mapping or an adapter."""
    content = exported(suite, path, adapter, mapping=mapping, template=template, timeout=timeout, wait=wait)
    with protecting_inputs([*suite.model.files(), template, *_files_of(adapter, mapping)]):
        write_file(path, content, surplus=_unlike_template if template else _beyond_an_export)


def is_current(path: StrPath, content: str | bytes) -> bool:
    """Whether a file holds this already. Git may have changed its line ends, and a workbook knows when it was made."""
    if not Path(path).is_file():
        return False
    new = content.encode() if isinstance(content, str) else content
    old = Source.open(path, most=None)
    if Path(path).suffix.lower() in _SHEETS:
        return _cells(old) == _cells(Source(new, str(path)))
    return old.content.splitlines() == new.splitlines()


def _cells(source: Source) -> list[object]:
    """Column by column, without those that testers fill in."""
    return [[column for column in grid.turned().rows if column[0] not in _FOR_TESTERS] for grid in grids(source)]


def exported(
    suite: Suite,
    path: StrPath,
    adapter: Adapter,
    *,
    mapping: MappingFile,
    template: StrPath | None,
    timeout: float | None,
    wait: float,
) -> str | bytes:
    """What `export` writes."""
    require_suite(suite, "export")
    require_timeout(timeout)
    require_wait(wait)
    suffix = Path(path).suffix.lower()
    source = Source.open(template) if template else Source(built_in(suffix))

    # Our templates for code need to know how to reach the system. A user's is told if a mapping or adapter is given.
    context = _context(suite)
    if suffix == ".java" and (not template or (mapping and wiring_of(suite.model).junit)):
        context |= _java_context(suite, adapter, mapping, Path(path).stem) | {"timeout": timeout}
    elif adapter or mapping or (suffix == ".py" and not template):
        context |= _python_context(Harness.of(suite, adapter, mapping), Path(path).resolve().parent, timeout)
        context["wait"] = wait
        outcomes = Outcomes(Player(suite.model), waits=wait > 0)
        for entry, test in zip(context["tests"], suite, strict=True):
            entry["outcomes"] = written_out(test, outcomes)
    return _content(_rendered(source, context), suffix)


def _rendered(template: Source, context: dict[str, Any]) -> str:
    from jinja2 import StrictUndefined, TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters.update(_FILTERS)
    with in_file(template.file):
        try:
            return environment.from_string(template.text).render(context)
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            line = getattr(error, "lineno", None)
            raise MbtError(gettext("This template fails: {cause}.", cause=error), line) from None


def _content(text: str, suffix: str) -> str | bytes:
    """What to write for a template's text. That of a sheet is CSV, and is written again so that cells stay text."""
    if suffix == ".java":
        return java.in_ascii(text)
    if suffix not in _SHEETS:
        return text
    rows = list(csv.reader(io.StringIO(text)))
    if suffix == ".csv":
        return sheets.csv_bytes(rows)
    typed = [[int(cell) if _COUNT.fullmatch(cell) else cell or None for cell in row] for row in rows]
    return sheets.excel_bytes({"Tests": typed}, sheets.Look(to_fill=_FOR_TESTERS))


def _files_of(adapter: Adapter, mapping: MappingFile) -> list[StrPath]:
    """The files that these name, if they do."""
    files: list[StrPath] = [adapter.rpartition(":")[0]] if isinstance(adapter, str) else []
    if isinstance(mapping, os.PathLike) or (isinstance(mapping, str) and not is_typed(mapping)):
        files.append(mapping)
    return files


def _beyond_an_export(suffix: str, old: bytes, new: bytes) -> str:
    """A sheet has the same columns before and after testers have filled it in, so its cells must be looked at."""
    if lost := surplus(suffix, old, new):
        return lost
    if suffix in _SHEETS:
        name = f"tests{suffix}"
        if cell := testers_entry(grids(Source(old, name)), grids(Source(new, name))):
            return gettext("This sheet has been filled in, as in row {row}, and that would be lost.", row=cell.line)
    return ""


def _unlike_template(suffix: str, old: bytes, new: bytes) -> str:
    """What a user's template writes bears no mark of ours. An earlier result is known by its words."""
    if suffix in _SHEETS:
        return _beyond_an_export(suffix, old, new)
    old_words = set(_WORD.findall(old))
    new_words = set(_WORD.findall(new))
    if 2 * len(old_words & new_words) < min(len(old_words), len(new_words)):
        return gettext("This file holds text that does not come from this template.")
    return ""


def built_in(suffix: str) -> str:
    """The text of the template for a suffix, to start one's own from."""
    if suffix not in TEMPLATES:
        named = suffix or gettext("(no suffix)")
        message = gettext("Suites are not exported as `{suffix}` without a template of yours.", suffix=named)
        raise MbtError(message + did_you_mean(suffix, TEMPLATES))
    return (Path(__file__).with_name("templates") / TEMPLATES[suffix]).read_text(encoding="utf-8")


def _context(suite: Suite) -> dict[str, Any]:
    """What every template is given."""
    tests = []
    for number, test in enumerate(suite, 1):
        start, *steps = expectations(test)
        text = spell_steps(test.script)
        tests.append({"number": number, "title": title_of(steps), "start": start, "steps": steps, "text": text})
        tests[-1]["choices"] = [moment.move.chosen for moment in test.moments[1:]]
        tests[-1]["requirements"] = test.requirements
    name = suite.model.name or Path(suite.model.file or "model").stem
    return {
        "name": name,
        "summary": suite.summary,
        "tests": tests,
        "requirements": suite.model.requirements,
        "rows": suite.rows(),
        "data": suite.to_json(),
    }


def title_of(steps: list[Expect]) -> str:
    """A test is named after its last step. A net's marking would be too long for a name."""
    if not steps:
        return "start"
    last = steps[-1]
    if not last.refused:
        return last.event
    if last.state and last.marking is None:
        return f"{last.event} refused in {', '.join(last.state)}"
    return f"{last.event} refused"


def _java_context(suite: Suite, adapter: Adapter, mapping: MappingFile, class_name: str) -> dict[str, Any]:
    junit = wiring_of(suite.model).junit
    if junit is None:
        message = gettext(
            "JUnit files are made for nets. For {model}, give a template of your own.", model=suite.model.noun
        )
        raise MbtError(message)
    if adapter or not mapping:
        raise MbtError(gettext("A JUnit file needs a mapping whose values are Java, and no adapter."))
    table = Harness.of(suite, None, mapping, java=True).mapping
    return junit(suite, table, class_name) | {"longest": max((len(test.moments) for test in suite), default=1)}


def _python_context(harness: Harness, home: Path, timeout: float | None) -> dict[str, Any]:
    """Paths are written from `home`, the exported file's folder, so that the project can move."""

    def relative(path: Path) -> str:
        if path.drive == home.drive:
            path = Path(os.path.relpath(path, home))
        return path.as_posix()

    adapter = None
    if harness.adapter:
        location = harness.location if isinstance(harness.adapter, str) else _defined_at(harness.adapter)
        adapter = relative(location.file), location.name
    return {
        "adapter": adapter,
        "mapping": harness.mapping,
        "folder": relative(harness.folder),
        "project": relative(harness.project) if harness.project else None,
        "timeout": timeout,
        "driver": copy_of(harness.wiring.driver),
        "driver_class": harness.wiring.driver.__name__,
    }


def _defined_at(adapter: Any) -> Location:
    """Where another program can import a class or function from. One made in a notebook has no such place."""
    module = inspect.getmodule(adapter)
    name = getattr(adapter, "__name__", "")
    file = getattr(module, "__file__", None)
    if not file or getattr(module, name, None) is not adapter:
        raise MbtError(
            gettext("An exported file has to import its adapter. Put it in a .py file, and give `FILE.py:CLASS`.")
        )
    return Location(Path(file).resolve(), name)


# The filters that templates can use.


def _as_python(value: object) -> str:
    """Python's own spelling. An expectation shows only the fields that differ from their defaults."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_python, value))}]"
    if not isinstance(value, Expect):
        return repr(value)
    if value.marking is not None:
        value = value._replace(state=())  # the marking says it all
    arguments = []
    for field, given in value._asdict().items():
        if given != Expect._field_defaults[field]:
            text = repr(list(given) if isinstance(given, tuple) else given)
            arguments.append(text if field == "event" else f"{field}={text}")
    return f"Expect({', '.join(arguments)})"


def _as_identifier(text: str) -> str:
    """Fit for the tail of a name."""
    return "".join(character if f"_{character}".isidentifier() else "_" for character in text)


def _as_csv_line(cells: list[object]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\r\n").writerow(cells)
    return out.getvalue().removesuffix("\r\n")


def _as_tag(id: str) -> str:
    """Without the spaces and signs that Gherkin or JUnit do not allow in a tag."""
    return re.sub(r"[\s\x00-\x1f@#,()&|!\\]+", "_", id)


def _as_statement(java_code: str) -> str:
    code = java_code.rstrip()
    return code if not code or code.endswith((";", "}")) else code + ";"


_FILTERS: dict[str, Any] = {
    "python": _as_python,
    "identifier": _as_identifier,
    "tag": _as_tag,
    "cells": _as_csv_line,
    "json": lambda value, indent=None: json.dumps(value, indent=indent, ensure_ascii=False),
    "java": java.text,
    "statement": _as_statement,
    "line": lambda text: " ".join(str(text).split()),
}
