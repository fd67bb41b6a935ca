"""The questions that a caller asks of a model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import in_file
from mbtlab.core.model import Model, require_model
from mbtlab.core.testing.verdicts import Reachable, Run, Verdict, Verification, verdict
from mbtlab.smv.model import Smv
from mbtlab.smv.model.structure import title
from mbtlab.temporal.formulas import Formulas, Texts, listed
from mbtlab.temporal.running import run
from mbtlab.temporal.syntax.tree import spell_constant
from mbtlab.temporal.syntax.typecheck import Types

if TYPE_CHECKING:
    from mbtlab.core.statespace import Graph
    from mbtlab.temporal.checker import Outcome, Rows


def verify(
    model: Model,
    *formulas: Texts,
    define: Mapping[str, str] | None = None,
    fairness: Texts = (),
    budget: Budget = DEFAULT,
) -> Verification:
    """Check CTL or LTL formulas, or else the properties that the model states.

    `define` names expressions for the formulas to use. Only runs on which each condition of `fairness` holds again
    and again count.
    """
    texts = [text for given in formulas for text in listed(given)]
    with in_file(require_model(model, "verify").file):
        if isinstance(model, Smv):
            return Verification(model, tuple(_smv_verdicts(model, texts, define, fairness, budget)))
        if model.kind == "net" and not texts and not listed(fairness):
            from mbtlab.nets.claims import claims

            return Verification(model, tuple(claims(model, budget)))
        from mbtlab.temporal.explored import verdicts

        return Verification(model, tuple(verdicts(model, texts, define, fairness, budget)))


def explore(model: Model, *, budget: Budget = DEFAULT, reduced: bool = False) -> Graph | Reachable:
    """Every configuration that the model can reach, nearest first. Those of an SMV model are only counted."""
    if isinstance(model, Smv):
        with in_file(model.file):
            return Reachable(*run("checker:measure", budget, model))
    from mbtlab.core import statespace

    return statespace.explore(model, budget=budget, reduced=reduced)


def smv_formulas(model: Smv, define: Mapping[str, str] | None = None) -> Formulas:
    return Formulas(model.names.resolve, lambda: Types(model.variables, model.defines), define)


def smv_run(model: Smv, rows: Rows) -> Run:
    inputs = [v.name for v in model.variables.values() if v.section == "IVAR"]
    names = sorted(model.variables, key=lambda name: model.variables[name].section == "IVAR")
    states = ({title(name): row[name] for name in names if name in row} for row in rows.states)
    idle = tuple(frozenset(map(title, names)) for names in rows.idle)
    return Run(model, tuple(states), rows.loop_start, tuple(map(title, inputs)), idle=idle)


def _smv_verdicts(
    model: Smv, texts: list[str], define: Mapping[str, str] | None, fairness: Texts, budget: Budget
) -> list[Verdict]:
    formulas = smv_formulas(model, define)
    properties = [formulas.property(text) for text in texts] or model.properties
    fair = replace(model, constraints=(*model.constraints, *(("FAIRNESS", c) for c in formulas.fairness(fairness))))
    outcomes: list[Outcome] = run("checker:check", budget, fair, properties, True)
    return [
        verdict(prop, outcome, outcome.run and smv_run(model, outcome.run), _deadlock_notes(outcome.deadlock))
        for prop, outcome in zip(properties, outcomes, strict=True)
    ]


def _deadlock_notes(way: Rows | None) -> list[str]:
    if way is None:
        return []
    values = [f"{name} = {spell_constant(value)}" for name, value in way.states[-1].items()]
    state = ", ".join(values[:12] + ["…"] * (len(values) > 12))
    return [
        f"It holds only because of a deadlock: SMV ignores runs that end, as they do in `{state}`. "
        "It would fail if they stayed there."
    ]
