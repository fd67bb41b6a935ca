"""The six-criterion lint of state machines, with one module for each criterion."""

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Report
from mbtlab.core.messages import gettext
from mbtlab.machines.lint import abstraction, dead_ends, determinism, guards, negatives, ranges, reachability
from mbtlab.machines.lint.review_sheet import review_sheet
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine

RULES = [
    *reachability.RULES,
    *dead_ends.RULES,
    *determinism.RULES,
    *guards.RULES,
    *abstraction.RULES,
    *negatives.RULES,
    *ranges.RULES,
]


def check(machine: Machine, budget: Budget) -> Report:
    survey = Survey(machine, budget)
    findings = [
        *reachability.check(survey),
        *dead_ends.check(survey),
        *determinism.check(survey),
        *guards.check(survey),
        *abstraction.check(survey),
        *negatives.check(survey),
        *ranges.check(survey),
    ]
    if machine.partial:
        question = gettext("Is that so with the parts that could not be interpreted?")
        findings = [finding.doubted(question) if finding.certain else finding for finding in findings]
    return Report(machine, tuple(findings), survey.limits(), tuple(review_sheet(survey, findings)))
