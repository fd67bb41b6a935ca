"""The lint of parameters: values that the constraints allow in no row."""

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Finding, Report, Rule
from mbtlab.core.logic.expr import all_of, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext, or_list
from mbtlab.inputs.model import Parameter, Parameters

DEAD_VALUE = Rule("dead-value", 1, "error")
RULES = [DEAD_VALUE]


def check(model: Parameters, budget: Budget) -> Report:
    allowed = all_of(constraint.holds for constraint in model.constraints)
    if solve(allowed, budget).possible is False:
        claim = gettext("No row meets all the constraints.")
        fix = gettext("Correct the constraints that contradict each other.")
        return Report(model, (DEAD_VALUE.finding(model.names, claim, fix, line=model.constraints[0].line),))

    constrained = {var.name for var in variables(allowed)}
    seen: set[tuple[str, object]] = set()  # a row that has one value shows that its other values are usable too
    findings = []
    limits: tuple[str, ...] = ()
    for parameter in model.parameters:
        dead = []
        for number, level in enumerate(parameter.levels):
            if parameter.name not in constrained or (parameter.name, number) in seen:
                continue
            answer = solve(all_of([parameter.at(number), allowed]), budget)
            if answer.possible:
                seen.update(answer.witness.items())
            elif answer.possible is None:
                limits = (gettext("the solver could not decide some conditions"),)
            else:
                dead.append(f"`{level}`")
        if dead:
            findings.append(_dead_values(parameter, dead))
    return Report(model, tuple(findings), limits)


def _dead_values(parameter: Parameter, values: list[str]) -> Finding:
    claim = gettext(
        "The constraints allow no row in which {name} is {values}.", name=parameter.name, values=or_list(values)
    )
    fix = gettext("Correct the constraints, or delete what cannot be used.")
    return DEAD_VALUE.finding([parameter.name], claim, fix, line=parameter.line)
