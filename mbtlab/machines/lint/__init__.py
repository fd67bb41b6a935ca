"""The six-criterion lint of state machines, with one module for each criterion."""

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Report
from mbtlab.machines.lint import abstraction, dead_ends, determinism, guards, negatives, ranges, reachability
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine

_CRITERIA = (reachability, dead_ends, determinism, guards, abstraction, negatives, ranges)
_PARTIAL = "Is that so with the parts that could not be interpreted?"
RULES = [rule for criterion in _CRITERIA for rule in criterion.RULES]


def check(machine: Machine, budget: Budget) -> Report:
    survey = Survey(machine, budget)
    findings = tuple(finding for criterion in _CRITERIA for finding in criterion.check(survey))
    if machine.partial:
        findings = tuple(f.doubted(_PARTIAL) if f.certain else f for f in findings)
    return Report(machine, findings, survey.limits(), tuple(guards.sheet(survey, findings)))
