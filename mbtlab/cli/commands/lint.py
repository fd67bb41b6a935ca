"""find what is wrong with models"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from mbtlab.cli.options import FileNames, add_budget, add_format, budget, show_json
from mbtlab.core.errors import MbtError

if TYPE_CHECKING:
    from mbtlab.core.files.format import Reading
    from mbtlab.core.findings import Report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", action=FileNames, metavar="FILE")
    parser.add_argument("--strict", action="store_true", help="fail on warnings and an incomplete search too")
    add_format(parser, "markdown", "csv", "github")
    add_budget(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.lint import lint
    from mbtlab.core.loading import load_all, readings

    # A file or model that cannot be read does not keep the others from being linted.
    reports: list[Report] = []
    problems: list[str] = []
    doubts: list[str] = []
    contents: dict[str, Sequence[Reading]] = {}
    for file in options.files:
        with _noting(problems, doubts):
            if found := readings(file):
                contents[str(file)] = found
            for read in load_all(file):
                with _noting(problems, doubts):
                    reports.append(lint(read(), budget=budget(options)))

    if reports and options.format == "json":
        merged = _as_one_json(reports, are_all_read=not problems and not doubts)
        merged["incomplete"] += doubts
        if contents:
            merged["read"] = [{"file": file, **one._asdict()} for file, found in contents.items() for one in found]
        show_json(merged)
    elif reports:
        from mbtlab.core.views.report_text import as_csv, as_github, as_markdown, as_text, contents_text

        writers = {"text": as_text, "markdown": as_markdown, "csv": as_csv, "github": as_github}
        if options.format in ("text", "markdown"):
            for file, found in contents.items():
                print(contents_text(file, found), end="\n\n")
        print(writers[options.format](reports))
    if problems or (doubts and (options.strict or not reports)):
        raise MbtError("\n".join([*problems, *doubts]))
    for doubt in doubts:
        print(doubt, file=sys.stderr)
    if options.strict and any(report.warnings or not report.complete for report in reports):
        return 1
    return any(report.errors for report in reports)


@contextmanager
def _noting(problems: list[str], doubts: list[str]) -> Iterator[None]:
    """Add an error to one of the lists instead of raising it."""
    from mbtlab.core.files.format import Unclear

    try:
        yield
    except Unclear as doubt:
        doubts.append(str(doubt))
    except MbtError as error:
        problems.append(str(error))


def _as_one_json(reports: list[Report], *, are_all_read: bool) -> dict[str, Any]:
    """The JSON of one report, with the lists of all joined."""
    merged: dict[str, Any] = {"complete": are_all_read and all(report.complete for report in reports)}
    for report in reports:
        for key, items in report.to_json().items():
            if key != "complete":
                merged.setdefault(key, []).extend(items)
    return merged
