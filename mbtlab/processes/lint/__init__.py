"""The lint of processes: whether every run can end properly, and whether the gateways decide."""

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Report
from mbtlab.processes.lint import gateways, soundness, wiring
from mbtlab.processes.lint.survey import Survey
from mbtlab.processes.model import Process

_CRITERIA = (soundness, gateways, wiring)
RULES = [rule for criterion in _CRITERIA for rule in criterion.RULES]


def check(process: Process, budget: Budget) -> Report:
    survey = Survey(process, budget)
    findings = tuple(finding for criterion in _CRITERIA for finding in criterion.check(survey))
    return Report(process, findings, survey.limits)
