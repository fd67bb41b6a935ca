"""Values with which something happens in a machine, and how far they can be trusted."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, spell_values
from mbtlab.core.logic.expr import Expr, Op, all_of, has_unknown, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.trace import Step
from mbtlab.machines.lint.survey import Case, K, Survey
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.reduction import ceilings, idle_variables

_MAX_DEPENDENT = 6
"""Of up to so many undeclared yes/no inputs, every combination is tried."""


class Evidence(NamedTuple):
    """A case, and inputs with which it happens."""

    case: Case
    inputs: dict[str, Value]
    doubt: str
    """The question on which it rests, if it is not proved."""


class Exhibit(NamedTuple):
    """Evidence as a finding shows it."""

    path: tuple[Step, ...]
    witness: dict[str, Value | None]
    doubt: str

    @property
    def values(self) -> str:
        return spell_values(self.witness)


def best_evidence(survey: Survey, suspicions: Mapping[K, list[Case]]) -> Iterator[tuple[K, Evidence]]:
    """For each suspicion that can come true, the first evidence that has no doubt, or failing that, the first."""
    for suspicion, cases in survey.narrowed(suspicions).items():
        best = None
        for case in cases:
            evidence = _evidence(survey, case)
            if evidence and not evidence.doubt:
                best = evidence
                break
            best = best or evidence
        if best:
            yield suspicion, best


def exhibit(survey: Survey, evidence: Evidence, guards: Iterable[Expr]) -> Exhibit:
    """The witness has the inputs, and the variables that these guards read."""
    case = evidence.case
    path = case.sighting.path if case.sighting else survey.path(case.at)
    read = {var.name for var in variables(*guards)}
    stored = {}
    if any(variable.name in read for variable in survey.machine.variables):
        values = case.sighting.view.values if case.sighting else _values_after(survey, path, case.at)
        stored = {name: value for name, value in values.items() if name in read}
    return Exhibit(path, stored | evidence.inputs, evidence.doubt)


def _evidence(survey: Survey, case: Case) -> Evidence | None:
    """How the case can happen, if it can."""
    graph = survey.graph
    condition = all_of([case.condition, graph.stepper.assumed(graph.configurations[case.at])])
    is_reached_surely = survey.is_sure(case.at)
    if case.sighting:
        condition = substitute(condition, case.sighting.view.known)
        is_reached_surely = case.sighting.sure
    possible, witness = solve(condition, survey.budget)
    if possible is False:
        return None
    if possible is None:
        survey.solver_gave_up = True
        return Evidence(case, {}, gettext("Can that happen? The solver could not tell."))

    # An undeclared input may have a value that no guard mentions. Where the guards mention two or more, those may well
    # be all that it has, so look for a witness among them.
    open_ended = [var for var in variables(condition) if OTHER in var.domain.values[2:]]
    mentioned = solve(all_of([condition, *(Op("!=", (var, OTHER)) for var in open_ended)]), survey.budget)
    if not is_reached_surely or has_unknown(condition):
        doubt = gettext("Can the unknown values really come out that way?")
    elif not mentioned.possible:
        doubt = gettext("Can it have a value that the model never mentions? Declare its values to say.")
    elif _needs_independence(survey, condition):
        doubt = gettext("Can these conditions really come together so? Declare them, and `assume` what ties them.")
    else:
        doubt = ""
    return Evidence(case, dict(mentioned.witness if mentioned.possible else witness), doubt)


def _needs_independence(survey: Survey, condition: Expr) -> bool:
    """Whether the condition needs several undeclared yes/no inputs to be just so, when they may well be related.

    It does not if one value of one of them brings it about, whatever the others are.
    """
    undeclared = {one.name for one in survey.machine.inputs if not one.declared and one.domain.kind == "bool"}
    names = [var.name for var in variables(condition) if var.name in undeclared]
    if len(names) <= 1:
        return False
    if len(names) > _MAX_DEPENDENT:
        return True
    settings = [dict(zip(names, row, strict=True)) for row in product((False, True), repeat=len(names))]
    failing = [setting for setting in settings if not solve(substitute(condition, setting), survey.budget).possible]
    not_enough = {(name, value) for setting in failing for name, value in setting.items()}
    return not_enough == set(product(names, (False, True)))


def _values_after(survey: Survey, path: tuple[Step, ...], at: int) -> dict[str, Value | None]:
    """The variables in a configuration. The search stops counters at a ceiling, so a real run gives their values."""
    machine = survey.machine
    searched = survey.graph.view(at)
    if not ceilings(machine) and not idle_variables(machine):
        return dict(searched.values)
    exact = Interpreter(machine, survey.budget)
    configuration: Any
    _, configuration = exact.initial()[0]
    try:
        for step in path:
            _, configuration = outcomes(exact, configuration, step)[0]
    except MbtError:  # the path relies on an unknown value, and the real run went another way
        return dict(searched.values)
    real = exact.view(configuration)
    if real.active != searched.active:
        return dict(searched.values)
    return {name: None if value is None else real.values[name] for name, value in searched.values.items()}
