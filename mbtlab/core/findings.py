"""What the lint reports, for every notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from mbtlab.core.errors import counted
from mbtlab.core.logic.domain import Value, plain_values
from mbtlab.core.model import Model, Tabular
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
        plain = ("file", "line", "criterion", "rule", "severity", "certain", "state", "event", "why", "fix", "waived")
        return {
            **{key: getattr(self, key) for key in plain},
            "elements": list(self.elements),
            "witness": plain_values(self.witness),
            "path": [step.event for step in self.path],
            "steps": list(map(str, self.path)),
        }

    def __repr__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file and self.line else f"{self.file}: " if self.file else ""
        place = place or (f"line {self.line}: " if self.line else "")
        lines = [f"{place}{'waived' if self.waived else self.severity} [{self.rule}] {self.why}"]
        if self.path:
            lines.append(f"Reach it with: {spell_steps(self.path)}")
        return "\n  ".join([*lines, f"Waived: {self.waived}" if self.waived else f"Fix: {self.fix}"])


class Rule(NamedTuple):
    name: str
    criterion: int | None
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
        counts = [(len(self.having(severity)), severity) for severity in SEVERITIES]
        parts = [counted(count, f"{severity}s") for count, severity in counts if count]
        parts += [f"{waived} waived" for waived in [sum(bool(f.waived) for f in self.findings)] if waived]
        if self.complete:
            return ", ".join(parts) + "." if parts else "No findings."
        return f"{', '.join(parts) or 'Nothing found'} so far. Incomplete: {'; '.join(self.incomplete)}."

    def rows(self) -> list[dict[str, str]]:
        """The course's review table."""
        return [
            {
                "severity": "waived" if f.waived else f.severity,
                "type": f.rule,
                "element": ", ".join(f.elements),
                "why": f.why,
                "fix": f"Waived: {f.waived}" if f.waived else f.fix,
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
        assumed = [f"Assumed: {'; '.join(self.model.assumed)}."] * bool(self.model.assumed)
        return "\n".join([*map(repr, self.findings), *assumed, self.summary])
