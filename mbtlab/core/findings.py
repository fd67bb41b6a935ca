"""What the lint reports, for every notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, plain_values
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model, Tabular
from mbtlab.core.terms import term
from mbtlab.core.trace import Step, spell_steps

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Remedy(NamedTuple):
    """A fix that an editor can apply: one of the notation's edits, with its arguments."""

    title: str
    edit: str
    arguments: Mapping[str, Any]
    complete: bool = True
    """False when the user must still decide something, so the editor opens its form filled in."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Finding:
    rule: str
    criterion: int | None
    severity: Severity
    elements: tuple[str, ...]
    """The one at fault first."""
    why: str
    fix: str
    certain: bool = True
    state: str | None = None
    event: str | None = None
    witness: Mapping[str, Value | None] = field(default_factory=dict)
    path: tuple[Step, ...] = ()
    """The shortest steps that lead there."""
    remedies: tuple[Remedy, ...] = ()
    file: str | None = None
    line: int | None = None
    waived: str | None = None
    """The reason that the model's author gave for accepting it."""

    def doubted(self, question: str) -> Finding:
        """The same claim, resting on this question. That makes it at most a warning."""
        severity: Severity = "warning" if self.severity == "error" else self.severity
        return replace(self, certain=False, severity=severity, why=f"{self.why} {question}")

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.line,
            "criterion": self.criterion,
            "rule": self.rule,
            "severity": self.severity,
            "certain": self.certain,
            "state": self.state,
            "event": self.event,
            "why": self.why,
            "fix": self.fix,
            "waived": self.waived,
            "elements": list(self.elements),
            "witness": plain_values(self.witness),
            "path": [step.event for step in self.path],
            "steps": [str(step) for step in self.path],
        }

    @property
    def level(self) -> str:
        """Its severity, or `waived`."""
        return "waived" if self.waived else self.severity

    @property
    def explanation(self) -> str:
        """What is wrong, how to get there, and what to do about it, a line each."""
        lines = [self.why]
        if self.path:
            lines.append(gettext("Reach it with: {steps}", steps=spell_steps(self.path)))
        if self.waived:
            lines.append(gettext("Waived: {reason}", reason=self.waived))
        else:
            lines.append(gettext("Fix: {fix}", fix=self.fix))
        return "\n  ".join(lines)

    def __repr__(self) -> str:
        """As a compiler would put it, so that editors can jump to the line."""
        text = f"{term(self.level)} [{self.rule}] {self.explanation}"
        return str(MbtError(text, self.line, file=self.file))


class Rule(NamedTuple):
    """One thing that the lint looks for."""

    name: str
    criterion: int | None
    """Which of the course's six criteria it falls under."""
    severity: Severity

    def finding(self, elements: Iterable[str], claim: str, fix: str, *, doubt: str = "", **details: Any) -> Finding:
        """`doubt` is the question on which the claim rests, if it is not proved."""
        name, criterion, severity = self
        found = Finding(
            rule=name, criterion=criterion, severity=severity, elements=tuple(elements), why=claim, fix=fix, **details
        )
        return found.doubted(doubt) if doubt else found


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    columns = ("severity", "type", "element", "why", "fix", "path")
    model: Model
    findings: tuple[Finding, ...]
    incomplete: tuple[str, ...] = ()
    """Why there may be more to find."""
    sheet: tuple[Mapping[str, str], ...] = ()
    """For each state and event with guards or rivals: are they exclusive, and are they complete?"""

    @property
    def complete(self) -> bool:
        return not self.incomplete

    def under(self, criterion: int) -> Report:
        """The report with only the findings of one of the six criteria."""
        if criterion not in range(1, 7):
            raise MbtError(gettext("The criteria are numbered 1 to 6, so there is no {given}.", given=criterion))
        return replace(self, findings=tuple(found for found in self.findings if found.criterion == criterion))

    def having(self, severity: Severity) -> tuple[Finding, ...]:
        """The findings of that severity that are not waived."""
        return tuple(f for f in self.findings if f.severity == severity and not f.waived)

    @property
    def errors(self) -> tuple[Finding, ...]:
        return self.having("error")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return self.having("warning")

    @property
    def summary(self) -> str:
        errors, warnings, notes = (len(self.having(severity)) for severity in SEVERITIES)
        waived = sum(bool(finding.waived) for finding in self.findings)
        parts = []
        if errors:
            parts.append(ngettext("{count} error", "{count} errors", errors))
        if warnings:
            parts.append(ngettext("{count} warning", "{count} warnings", warnings))
        if notes:
            parts.append(ngettext("{count} note", "{count} notes", notes))
        if waived:
            parts.append(gettext("{count} waived", count=waived))
        counts, reasons = ", ".join(parts), "; ".join(self.incomplete)
        if self.complete:
            return f"{counts}." if parts else gettext("No findings.")
        if parts:
            return gettext("{counts} so far. Incomplete: {reasons}.", counts=counts, reasons=reasons)
        return gettext("Nothing found so far. Incomplete: {reasons}.", reasons=reasons)

    @property
    def assumptions(self) -> str:
        """What the reader had to assume, as a sentence. Empty if nothing."""
        return gettext("Assumed: {facts}.", facts="; ".join(self.model.assumed)) if self.model.assumed else ""

    def rows(self) -> list[dict[str, str]]:
        """The course's review table."""
        return [
            {
                "severity": f.level,
                "type": f.rule,
                "element": ", ".join(f.elements),
                "why": f.why,
                "fix": gettext("Waived: {reason}", reason=f.waived) if f.waived else f.fix,
                "path": spell_steps(f.path),
            }
            for f in self.findings
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "complete": self.complete,
            "findings": [finding.to_json() for finding in self.findings],
            "incomplete": list(self.incomplete),
            "assumed": list(self.model.assumed),
        }

    def __repr__(self) -> str:
        return "\n".join(filter(None, [*map(repr, self.findings), self.assumptions, self.summary]))
