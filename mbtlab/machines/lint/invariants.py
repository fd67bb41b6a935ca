"""Runs after which an `invariant` does not hold."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.expr import Expr, any_of, defined, negate, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, gettext
from mbtlab.machines.lint.evidence import Evidence, best_evidence, exhibit
from mbtlab.machines.lint.remedies import change_transition
from mbtlab.machines.lint.survey import Case, Survey
from mbtlab.machines.model import in_state
from mbtlab.machines.model.parts import Invariant
from mbtlab.machines.model.run import Configuration

INVARIANT = Rule("invariant", None, "error")
RULES = [INVARIANT]


def check(survey: Survey) -> Iterator[Finding]:
    """One finding for each invariant that a run breaks, with the shortest such run."""
    suspicions = {invariant: list(_cases(survey, invariant)) for invariant in survey.machine.invariants}
    for invariant, evidence in best_evidence(survey, {key: cases for key, cases in suspicions.items() if cases}):
        yield _finding(survey, invariant, evidence)


def _cases(survey: Survey, invariant: Invariant) -> Iterator[Case]:
    """The configurations in which it may be false, nearest first. One that divides by zero is false too."""
    machine = survey.machine
    broken = any_of([negate(defined(invariant.condition)), negate(invariant.condition)])
    read = variables(broken)
    watched = [name for name in machine.state if in_state(name) in read]
    names = [variable.name for variable in machine.variables]
    for n in survey.order:
        configuration = survey.graph.configurations[n]
        assert isinstance(configuration, Configuration)
        env: dict[str, Expr] = dict(zip(names, configuration.values, strict=True))
        if watched:
            active = machine.tree.names(configuration.active)
            env |= {in_state(name).name: name in active for name in watched}
        condition = substitute(broken, env)
        if condition is not False:
            yield Case(n, condition)


def _finding(survey: Survey, invariant: Invariant, evidence: Evidence) -> Finding:
    shown = exhibit(survey, evidence._replace(inputs={}), [invariant.condition])
    state = survey.graph.view(evidence.case.at).active[0]
    culprits = list(dict.fromkeys(shown.path[-1].via or ())) if shown.path else []
    if shown.witness:
        claim = N_("`{invariant}` does not hold in {state} when {values}.")
    else:
        claim = N_("`{invariant}` does not hold in {state}.")
    if culprits:
        fix = gettext("Guard {name} against that case, or correct its actions or the invariant.", name=culprits[0])
    else:
        fix = gettext("Correct the initial values, or the invariant.")
    return INVARIANT.finding(
        culprits or [state],
        gettext(claim, invariant=show(invariant.condition), state=state, values=shown.values),
        fix,
        state=state,
        line=invariant.line,
        remedies=tuple(map(change_transition, culprits[:1])),
        **shown._asdict(),
    )
