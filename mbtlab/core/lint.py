"""The lint. The package `linter.<kind>` has `RULES` and `check(model, budget)` for each kind of model."""

from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.findings import SEVERITIES, Finding, Remedy, Report, Rule
from mbtlab.core.model import Model, require_model

__all__ = ["Finding", "Remedy", "Report", "Rule", "lint"]


def lint(model: Model, *, budget: Budget = DEFAULT) -> Report:
    """What is wrong with a model, worst first, each finding with a reason and a fix."""
    name = f"{__name__}.{require_model(model, 'lint').kind}"
    if not find_spec(name):
        raise MbtError(f"The lint has no rules for this kind of model ({model.kind}).")
    rules = import_module(name)
    known = [rule.name for rule in rules.RULES]
    for waiver in model.waivers:
        if waiver.line and waiver.rule not in known:
            message = f"There is no rule `{waiver.rule}`.{did_you_mean(waiver.rule, known)}"
            raise MbtError(message, waiver.line, file=model.file)
    report: Report = rules.check(model, budget)
    findings = sorted(
        (_placed(finding, model) for finding in report.findings),
        key=lambda f: (f.waived is not None, SEVERITIES.index(f.severity), f.criterion or 9, f.line or 0),
    )
    unread = (f"{what}{f' on line {line}' if line else ''} could not be interpreted" for what, line in model.unread)
    return replace(report, findings=tuple(findings), incomplete=(*report.incomplete, *unread))


def _placed(finding: Finding, model: Model) -> Finding:
    named = {*finding.elements, finding.state, finding.event}
    reasons = (w.reason for w in model.waivers if w.rule == finding.rule and named.issuperset(w.elements))
    return replace(finding, file=finding.file or model.file, waived=finding.waived or next(reasons, None))
