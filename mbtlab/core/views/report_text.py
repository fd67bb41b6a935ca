"""Lint reports for a terminal, a pull request, a spreadsheet or a CI log."""

import re
from collections.abc import Iterator, Sequence

from mbtlab.core.files.format import Reading
from mbtlab.core.files.sheets import csv_text
from mbtlab.core.findings import Report
from mbtlab.core.messages import N_, gettext

_COLUMNS = ("severity", "type", "element", "why", "fix", "path")
_READINGS = {
    "diagram": N_("Read as a state diagram: {places}."),
    "transition list": N_("Read as a transition list: {places}."),
    "state table": N_("Read as a state table: {places}."),
    "decision table": N_("Read as a decision table: {places}."),
    "unclear": N_("Not read, since it has two readings: {places}."),
    "passed over": N_("Passed over as no model: {places}."),
}


def contents_text(file: str, readings: Sequence[Reading]) -> str:
    """What the tables and diagrams of a file were taken for, with a line for each kind."""
    lines = []
    for kind, sentence in _READINGS.items():
        places = [one.sheet or gettext("line {line}", line=one.line) for one in readings if one.kind == kind]
        if places:
            lines.append(f"{file}: {gettext(sentence, places=', '.join(places))}")
    return "\n".join(lines)


def as_text(reports: Sequence[Report]) -> str:
    return "\n\n".join(f"{report.model.file}\n{report}" if len(reports) > 1 else repr(report) for report in reports)


def as_markdown(reports: Sequence[Report]) -> str:
    return "\n\n".join(part for report in reports for part in _markdown(report))


def as_csv(reports: Sequence[Report]) -> str:
    rows: list[Sequence[object]] = [("file", "line", *_COLUMNS)]
    for report in reports:
        for finding, row in zip(report.findings, report.rows(), strict=True):
            rows.append((finding.file, finding.line, *row.values()))
        rows += [(report.model.file, "", "note", "incomplete", "", why, "", "") for why in report.incomplete]
    return csv_text(rows).rstrip("\n")


def as_github(reports: Sequence[Report]) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""
    lines = []
    for report in reports:
        for finding in report.findings:
            level = "notice" if finding.waived or finding.severity == "note" else finding.severity
            place = f"file={_command(finding.file or '', ':,')}"
            if finding.line:
                place += f",line={finding.line}"
            lines.append(f"::{level} {place},title={finding.rule}::{_command(finding.explanation)}")
        file = _command(report.model.file or "", ":,")
        lines += [f"::warning file={file},title=incomplete::{_command(why)}" for why in report.incomplete]
    return "\n".join(lines)


def _markdown(report: Report) -> Iterator[str]:
    yield f"### {_inline(report.model.file or report.model.name)}"
    yield _inline(report.summary)
    for rows in (report.rows(), report.sheet):
        if rows:
            cells = [list(rows[0]), ["---"] * len(rows[0]), *(map(_inline, row.values()) for row in rows)]
            yield "\n".join(f"| {' | '.join(line)} |" for line in cells)
    if report.model.assumed:
        yield _inline(report.assumptions)


def _inline(text: str) -> str:
    """Markdown that shows as this text, keeping its code spans."""
    escaped = re.sub(r"(?P<code>`[^`]+`)|[\\`*<>[\]&]|(?<!\w)_", lambda found: found["code"] or "\\" + found[0], text)
    return escaped.replace("|", "\\|").replace("\n", " ")


def _command(text: str, also: str = "") -> str:
    """Text as a workflow command takes it: `%`, line ends and the signs in `also` are percent-encoded."""
    return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)
