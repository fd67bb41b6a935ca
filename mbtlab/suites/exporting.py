"""Suites as files for other tools and for people. Each format is a template, which users can replace."""

from __future__ import annotations

import ast
import csv
import inspect
import io
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files import sheets
from mbtlab.core.files.source import Source
from mbtlab.core.files.surplus import surplus
from mbtlab.core.files.writing import StrPath, protecting_inputs, write_file
from mbtlab.core.messages import gettext
from mbtlab.core.testing import expectation
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import spell_steps
from mbtlab.suites import java
from mbtlab.suites.harness import TIMEOUT, Adapter, Harness, MappingFile, expectations, is_typed, wiring_of
from mbtlab.suites.running import require_suite, require_timeout

TEMPLATES = {
    ".py": "pytest.py.jinja",
    ".java": "junit.java.jinja",
    ".feature": "gherkin.feature.jinja",
    ".csv": "sheet.csv.jinja",
    ".xlsx": "sheet.csv.jinja",
    ".json": "suite.json.jinja",
    ".txt": "suite.txt.jinja",
}
_GETTEXT = """def gettext(message, **places):
    return message.format(**places)"""
"""What stands in for our own in a copy of the driver."""


def export(
    suite: Suite,
    path: StrPath,
    adapter: Adapter = None,
    *,
    mapping: MappingFile = None,
    template: StrPath | None = None,
    timeout: float | None = TIMEOUT,
) -> None:
    """Write a suite in the format that the suffix names. A pytest or JUnit file needs a mapping or an adapter."""
    from jinja2 import StrictUndefined, TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    require_suite(suite, "export")
    require_timeout(timeout)
    suffix = Path(path).suffix.lower()
    source = Source.open(template) if template else Source(built_in(suffix))
    context = _context(suite)
    if suffix == ".java" and (not template or (mapping and wiring_of(suite.model).junit)):
        context |= _java(suite, adapter, mapping, Path(path).stem) | {"timeout": timeout}
    elif adapter or mapping or (suffix == ".py" and not template):
        context |= _code(Harness.of(suite, adapter, mapping), Path(path).resolve().parent, timeout)
    environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters.update(_FILTERS)
    with in_file(source.file):
        try:
            text = environment.from_string(source.text).render(context)
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise MbtError(f"This template fails: {error}.", getattr(error, "lineno", None)) from None
    if suffix in (".csv", ".xlsx"):
        rows = list(csv.reader(io.StringIO(text)))
        typed = [[int(cell) if re.fullmatch(r"0|[1-9][0-9]{0,8}", cell) else cell for cell in row] for row in rows]
        content: str | bytes = sheets.csv_bytes(rows) if suffix == ".csv" else sheets.excel_bytes({"Tests": typed})
    else:
        content = java.in_ascii(text) if suffix == ".java" else text
    with protecting_inputs([*suite.model.files(), template, *_files_of(adapter, mapping)]):
        write_file(path, content, surplus=_unlike_template if template else None)


def _files_of(adapter: Adapter, mapping: MappingFile) -> list[StrPath]:
    files: list[StrPath] = [adapter.rpartition(":")[0]] if isinstance(adapter, str) else []
    if isinstance(mapping, os.PathLike) or (isinstance(mapping, str) and not is_typed(mapping)):
        files.append(mapping)
    return files


def _unlike_template(suffix: str, old: bytes, new: bytes) -> str:
    """What a user's template writes bears no mark of ours. An earlier result is known by its words."""
    if suffix in (".csv", ".xlsx"):
        return surplus(suffix, old, new)
    old_words, new_words = (set(re.findall(rb"[^\s\d,.:()=]+", content)) for content in (old, new))
    if 2 * len(old_words & new_words) < min(len(old_words), len(new_words)):
        return gettext("This file holds text that does not come from this template.")
    return ""


def built_in(suffix: str) -> str:
    """The text of the template for a suffix, to start one's own from."""
    if suffix not in TEMPLATES:
        hint = did_you_mean(suffix, TEMPLATES)
        raise MbtError(f"Suites are not exported as `{suffix or '(no suffix)'}` without a template of yours.{hint}")
    return (Path(__file__).with_name("templates") / TEMPLATES[suffix]).read_text(encoding="utf-8")


def _context(suite: Suite) -> dict[str, Any]:
    tests = []
    for number, test in enumerate(suite, 1):
        start, *steps = expectations(test)
        last = f" {steps[-1].event}" + " refused" * steps[-1].refused if steps else " start"
        where = " in " + ", ".join(steps[-1].state) if steps and steps[-1].refused and steps[-1].state else ""
        where = where if start.marking is None else ""
        title = (last + where).strip()
        tests.append(
            {"number": number, "title": title, "start": start, "steps": steps, "text": spell_steps(test.script)}
        )
    name = suite.model.name or Path(suite.model.file or "model").stem
    return {"name": name, "summary": suite.summary, "tests": tests, "rows": suite.rows(), "data": suite.to_json()}


def _java(suite: Suite, adapter: Adapter, mapping: MappingFile, name: str) -> dict[str, Any]:
    junit = wiring_of(suite.model).junit
    if junit is None:
        raise MbtError(f"JUnit files are made for nets. For {suite.model.called}, give a template of your own.")
    if adapter or not mapping:
        raise MbtError("A JUnit file needs a mapping whose values are Java, and no adapter.")
    table = Harness.of(suite, None, mapping, java=True).mapping
    return junit(suite, table, name) | {"longest": max((len(test.moments) for test in suite), default=1)}


def _code(harness: Harness, home: Path, timeout: float | None) -> dict[str, Any]:
    """Paths are written from the exported file's folder, so that the project can move."""

    def relative(path: Path) -> str:
        return (Path(os.path.relpath(path, home)) if path.drive == home.drive else path).as_posix()

    adapter: Any = harness.adapter
    place = harness.location if isinstance(adapter, str) else _defined_at(adapter) if adapter else None
    return {
        "adapter": place and (relative(place[0]), place[1]),
        "mapping": harness.mapping,
        "folder": relative(harness.folder),
        "project": harness.project and relative(harness.project),
        "timeout": timeout,
        "driver": _copy_of(harness.wiring.driver),
        "driver_class": harness.wiring.driver.__name__,
    }


def _copy_of(driver_class: type[Any]) -> str:
    """The source of a driver and of what it builds on, as one text that needs no mbtlab."""
    classes = [expectation.Expect, *reversed(driver_class.__mro__[:-1])]
    imports: dict[str, None] = {}
    bodies = []
    for module in dict.fromkeys(sys.modules[one.__module__] for one in classes):
        source = inspect.getsource(module)
        statements = ast.parse(source).body[1:]  # without the docstring
        own_imports = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
        imports |= dict.fromkeys(ast.unparse(node) for node in own_imports if "mbtlab" not in ast.unparse(node))
        bodies.append("\n".join(source.splitlines()[own_imports[-1].end_lineno :]).strip())
    return "\n\n\n".join(["\n".join(imports), _GETTEXT, *bodies])


def _defined_at(adapter: Any) -> tuple[Path, str]:
    module, name = inspect.getmodule(adapter), getattr(adapter, "__name__", "")
    if not (file := getattr(module, "__file__", None)) or getattr(module, name, None) is not adapter:
        raise MbtError("An exported file has to import its adapter. Put it in a .py file, and give `FILE.py:CLASS`.")
    return Path(file).resolve(), name


def _python(value: object) -> str:
    """Python's own spelling. An expectation shows only what it has."""
    if not isinstance(value, expectation.Expect):
        return repr(value)
    value = value if value.marking is None else value._replace(state=())
    given = {
        k: list(v) if isinstance(v, tuple) else v for k, v in value._asdict().items() if v != value._field_defaults[k]
    }
    return f"Expect({', '.join(repr(v) if k == 'event' else f'{k}={v!r}' for k, v in given.items())})"


def _cells(cells: list[object]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\r\n").writerow(cells)
    return out.getvalue().removesuffix("\r\n")


_FILTERS: dict[str, Any] = {
    "python": _python,
    "identifier": lambda text: "".join(c if f"_{c}".isidentifier() else "_" for c in text),
    "cells": _cells,
    "json": lambda value, indent=None: json.dumps(value, indent=indent, ensure_ascii=False),
    "java": java.text,
    "statement": lambda code: code.rstrip() + ";" * (code.rstrip()[-1:] not in ";}"),
    "line": lambda text: " ".join(str(text).split()),
}
