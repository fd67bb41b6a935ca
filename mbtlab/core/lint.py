"""The lint. Each notation has its own rules; waivers and the order of findings are the same for all."""

from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.findings import SEVERITIES, Finding, Report
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Unread, require_model
from mbtlab.core.notation import notation_of

_NO_CRITERION = 9
"""Findings that belong to none of the six criteria come after those that do."""


def lint(model: Model, *, budget: Budget = DEFAULT) -> Report:
    """What is wrong with a model, worst first, each finding with a reason and a fix."""
    notation = notation_of(require_model(model, "lint"))
    known = [rule.name for rule in notation.rules()]
    for waiver in model.waivers:
        # A waiver with no line comes from the project's settings, and may be meant for another notation.
        if waiver.line and waiver.rule not in known:
            problem = gettext("There is no rule `{rule}`.", rule=waiver.rule)
            raise MbtError(problem + did_you_mean(waiver.rule, known), waiver.line, file=model.file)
    report = notation.lint(model, budget)
    findings = sorted((_with_file_and_waiver(finding, model) for finding in report.findings), key=_urgency)
    return replace(report, findings=tuple(findings), incomplete=(*report.incomplete, *map(_not_read, model.unread)))


def _with_file_and_waiver(finding: Finding, model: Model) -> Finding:
    named = {*finding.elements, finding.state, finding.event}
    reasons = (w.reason for w in model.waivers if w.rule == finding.rule and named.issuperset(w.elements))
    return replace(finding, file=finding.file or model.file, waived=finding.waived or next(reasons, None))


def _urgency(finding: Finding) -> tuple[bool, int, int, int]:
    is_waived = finding.waived is not None
    return is_waived, SEVERITIES.index(finding.severity), finding.criterion or _NO_CRITERION, finding.line or 0


def _not_read(unread: Unread) -> str:
    if unread.line:
        return gettext("{part} on line {line} could not be interpreted", part=unread.what, line=unread.line)
    return gettext("{part} could not be interpreted", part=unread.what)
