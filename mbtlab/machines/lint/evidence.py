"""Values with which something happens in a machine, and how far they can be trusted."""

from collections.abc import Hashable, Iterable
from itertools import product
from typing import Any, Generic, NamedTuple, TypeVar

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, spell_values
from mbtlab.core.logic.expr import Expr, Op, all_of, has_unknown, substitute, variables
from mbtlab.core.logic.names import OTHER
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.replay import outcomes
from mbtlab.core.trace import Step
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.machines.model.reduction import ceilings, idle_variables

_MAX_DEPENDENT = 6
"""Of up to so many undeclared yes/no inputs, every combination is tried."""

K = TypeVar("K", bound=Hashable)


class Evidence(NamedTuple):
    """A configuration, and inputs with which something happens there."""

    at: int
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


class BestEvidence(Generic[K]):
    """For each suspicion, the first evidence that has no doubt, or failing that, the first."""

    def __init__(self, survey: Survey) -> None:
        self.found: dict[K, Evidence] = {}
        self._survey = survey

    def is_proved(self, suspicion: K) -> bool:
        return suspicion in self.found and not self.found[suspicion].doubt

    def consider(self, suspicion: K, at: int, condition: Expr, doubt: str = "") -> bool:
        """Look for the condition in a configuration. Says whether that gave the best evidence so far."""
        if self.is_proved(suspicion):
            return False
        evidence = _evidence(self._survey, at, condition)
        if evidence is None:
            return False
        if doubt:
            evidence = evidence._replace(doubt=doubt)
        if evidence.doubt and suspicion in self.found:
            return False
        self.found[suspicion] = evidence
        return True


def exhibit(survey: Survey, evidence: Evidence, guards: Iterable[Expr]) -> Exhibit:
    """The witness has the inputs, and the variables that these guards read."""
    path = survey.path(evidence.at)
    read = {var.name for var in variables(*guards)}
    stored = {}
    if any(variable.name in read for variable in survey.machine.variables):
        stored = {name: value for name, value in _values_after(survey, path, evidence.at).items() if name in read}
    return Exhibit(path, stored | evidence.inputs, evidence.doubt)


def _evidence(survey: Survey, at: int, condition: Expr) -> Evidence | None:
    """How the condition can hold in a configuration, if it can."""
    graph = survey.graph
    condition = all_of([condition, graph.stepper.assumed(graph.configurations[at])])
    possible, witness = solve(condition, survey.budget)
    if possible is False:
        return None
    if possible is None:
        survey.solver_gave_up = True
        return Evidence(at, {}, gettext("Can that happen? The solver could not tell."))

    # An undeclared input may have a value that no guard mentions. Where the guards mention two or more, those may well
    # be all that it has, so look for a witness among them.
    open_ended = [var for var in variables(condition) if OTHER in var.domain.values[2:]]
    mentioned = solve(all_of([condition, *(Op("!=", (var, OTHER)) for var in open_ended)]), survey.budget)
    if not survey.is_sure(at) or has_unknown(condition):
        doubt = gettext("Can the unknown values really come out that way?")
    elif not mentioned.possible:
        doubt = gettext("Can it have a value that the model never mentions? Declare its values to say.")
    elif _needs_independence(survey, condition):
        doubt = gettext("Can these conditions really come together so? Declare them, and `assume` what ties them.")
    else:
        doubt = ""
    return Evidence(at, dict(mentioned.witness if mentioned.possible else witness), doubt)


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
