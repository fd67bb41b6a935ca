"""The six-criterion lint of state machines, with one module for each criterion."""

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Report
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.graph import Graph
from mbtlab.machines.lint import (
    abstraction,
    dead_ends,
    determinism,
    drift,
    guards,
    invariants,
    negatives,
    ranges,
    reachability,
)
from mbtlab.machines.lint.questions import as_questions
from mbtlab.machines.lint.review_sheet import review_sheet
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.lint.symbolic_survey import SymbolicSurvey
from mbtlab.machines.model import Machine
from mbtlab.machines.model.interpreter import Interpreter

RULES = [
    *reachability.RULES,
    *dead_ends.RULES,
    *determinism.RULES,
    *guards.RULES,
    *abstraction.RULES,
    *negatives.RULES,
    *ranges.RULES,
    *invariants.RULES,
    *drift.RULES,
]


def check(machine: Machine, budget: Budget) -> Report:
    """The report of the first way of searching that is complete. Failing that, of the one before the last resort."""
    surveys = []
    for limits in machine.searches(budget):
        graph = Graph(machine, Interpreter(machine, limits, reduced=True), limits)
        survey = SymbolicSurvey(machine, graph) if graph.is_symbolic else Survey(machine, graph)
        if not survey.limits():
            report = _report(survey)
            if report.complete:
                return report
        surveys.append(survey)
    return _report(surveys[-2] if len(surveys) > 1 else surveys[0])


def _report(survey: Survey) -> Report:
    machine = survey.machine
    findings = [
        *reachability.check(survey),
        *dead_ends.check(survey),
        *determinism.check(survey),
        *guards.check(survey),
        *abstraction.check(survey),
        *negatives.check(survey),
        *ranges.check(survey),
        *invariants.check(survey),
    ]
    if machine.partial:
        question = gettext("Is that so with the parts that could not be interpreted?")
        findings = [finding.doubted(question) if finding.certain else finding for finding in findings]
    sheet = tuple(review_sheet(survey, findings))
    return Report(machine, (*as_questions(machine, findings), *drift.check(machine)), survey.limits(), sheet)
