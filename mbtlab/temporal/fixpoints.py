"""The fixed point of a CTL operator, one iteration at a time, as the textbooks compute it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model, Tabular, require_model
from mbtlab.core.statespace import explore
from mbtlab.core.stepping import View
from mbtlab.temporal.atoms import Atoms
from mbtlab.temporal.formulas import Formulas
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.running import Room, run
from mbtlab.temporal.symbolic.ctl import Ctl, existential
from mbtlab.temporal.symbolic.space import BDD
from mbtlab.temporal.syntax.properties import read_property
from mbtlab.temporal.syntax.tree import TIGHTEST, Node, spell

MAX_STATES = 40
RULES = {
    "F": "{p} | {Q}X Y",
    "G": "{p} & {Q}X Y",
    "U": "{q} | ({p} & {Q}X Y)",
    "X": "{Q}X {p}",
}
"""What each iteration makes of Y, the set from the one before."""


class Operand(NamedTuple):
    text: str
    states: frozenset[str]
    """Those in which it holds."""


@dataclass(frozen=True, kw_only=True, repr=False)
class FixedPoint(Tabular):
    formula: str
    operator: str
    rule: str
    states: tuple[str, ...]
    starts: frozenset[str]
    arrows: tuple[tuple[str, str], ...]
    operands: tuple[Operand, ...]
    iterations: tuple[frozenset[str], ...]
    """From no state (a least fixed point) or every state (a greatest), up to the first set that repeats."""

    @property
    def is_greatest(self) -> bool:
        return self.operator[1] == "G"

    def spell(self, states: frozenset[str]) -> str:
        return "{" + ", ".join(state for state in self.states if state in states) + "}"

    def reason(self, number: int, state: str) -> str:
        """Why a state is in that iteration, or is not."""
        p, q = self.operands[0], self.operands[-1]
        op = self.operator[1]
        if op in "FU" and state in q.states:
            return gettext("`{formula}` holds in {state}", formula=q.text, state=state)
        if op == "G" and state not in p.states:
            return gettext("`{formula}` does not hold in {state}", formula=p.text, state=state)
        if op == "U" and state not in p.states:
            return gettext("`{p}` does not hold in {state}, nor does `{q}`", p=p.text, q=q.text, state=state)
        why = self._reason_in_successors(number, state)
        if op in "GU" and state in self.iterations[number]:
            return gettext("`{formula}` holds in {state}, and {reason}", formula=p.text, state=state, reason=why)
        return why

    def _reason_in_successors(self, number: int, state: str) -> str:
        """Why the EX or AX of the rule holds in a state, or does not."""
        quantifier, op = self.operator[0], self.operator[1]
        if op == "X":
            wanted = self.operands[0].states
            called = gettext("the states of `{formula}`", formula=self.operands[0].text)
        else:
            wanted = self.iterations[number - 1]
            called = f"Y{number - 1}"
        successors = [target for source, target in self.arrows if source == state]
        # One successor inside settles an E, and one outside settles an A.
        if quantifier == "E":
            deciding = [successor for successor in successors if successor in wanted]
            settled = N_("{state} has the successor {successor}, which is in {set}")
            otherwise = N_("no successor of {state} is in {set}")
        else:
            deciding = [successor for successor in successors if successor not in wanted]
            settled = N_("{state} has the successor {successor}, which is not in {set}")
            otherwise = N_("every successor of {state} is in {set}")
        if deciding:
            return gettext(settled, state=state, successor=deciding[0], set=called)
        return gettext(otherwise, state=state, set=called)

    def mistakes(self, number: int, guess: frozenset[str]) -> list[str]:
        """What is wrong with a guess at that iteration. Those after the fixed point are the same as it."""
        known = min(number, len(self.iterations) - 1)
        right = self.iterations[known]
        mistakes = []
        for state in sorted(guess ^ right):
            if state in guess:
                message = N_("{state} does not belong in Y{number}: {reason}.")
            else:
                message = N_("{state} is missing from Y{number}: {reason}.")
            mistakes.append(gettext(message, state=state, number=number, reason=self.reason(known, state)))
        return mistakes

    def rows(self) -> list[dict[str, str]]:
        rows = [{"iteration": "Y0", "states": self.spell(self.iterations[0]), "why": gettext("the start")}]
        for number, now in enumerate(self.iterations[1:], 1):
            moved = [state for state in self.states if state in now ^ self.iterations[number - 1]]
            why = "; ".join(self.reason(number, state) for state in moved) or gettext(
                "nothing changes: the fixed point"
            )
            rows.append({"iteration": f"Y{number}", "states": self.spell(now), "why": why})
        return rows

    def __repr__(self) -> str:
        lines = ("{iteration} = {states}".format(**row) for row in self.rows())
        return "\n".join([gettext("{formula}: Y becomes {rule}", formula=self.formula, rule=self.rule), *lines])


def fixed_point(model: Model, formula: str, *, define: Mapping[str, str] | None = None) -> FixedPoint:
    """The iterations of the formula's outermost operator, on a small model that steps."""
    graph = explore(require_model(model, "fixed_point"), budget=Budget(states=MAX_STATES))
    if not graph.stepper.events and model.element_ids():
        raise MbtError(
            gettext("An arrow with no event fires at once, so it is no step. Give each one: `A --> B : go`.")
        )
    if not graph.complete:
        raise MbtError(
            gettext(
                "A fixed point is drawn for up to {limit} states, and this model has more. Use `verify`.",
                limit=MAX_STATES,
            )
        )
    atoms = Atoms(graph)
    # The bound formula is the one to compute with, and the written one is the one to show.
    bound = Formulas(atoms.bind, atoms.types, define, atoms.names).property(formula).formula
    written = read_property(formula, {*atoms.names, *(define or ())}).formula
    if written.op not in [quantifier + op for quantifier in "EA" for op in RULES]:
        raise MbtError(
            gettext("`{formula}` must start with EF, AF, EG, AG, EX, AX, `E [p U q]` or `A [p U q]`.", formula=formula)
        )

    kripke = atoms.kripke()
    names = _state_names(atoms.views)
    sets = [frozenset(names[n] for n in numbers) for numbers in run(iterate, DEFAULT, kripke, bound)]
    arrows = [(names[source], names[target]) for source, target in zip(kripke.sources, kripke.targets, strict=True)]
    quantifier, op = written.op[0], written.op[1]
    return FixedPoint(
        formula=formula,
        operator=written.op,
        rule=RULES[op].format(p=spell(written.args[0], TIGHTEST), q=spell(written.args[-1], TIGHTEST), Q=quantifier),
        states=tuple(sorted(names)),
        starts=frozenset(names[n] for n in kripke.starts),
        arrows=tuple(dict.fromkeys(arrows)),
        operands=tuple(Operand(spell(arg), states) for arg, states in zip(written.args, sets, strict=False)),
        iterations=tuple(sets[len(written.args) :]),
    )


def _state_names(views: list[View]) -> list[str]:
    """A name for each configuration, such as `Idle (n = 1)`. Those that look the same get their numbers too."""
    names = []
    for view in views:
        active = " + ".join(view.active)
        names.append(f"{active} ({spell_values(view.values)})" if view.values else active)
    return [f"{name} #{number}" if names.count(name) > 1 else name for number, name in enumerate(names)]


def iterate(kripke: Kripke, formula: Node, room: Room) -> list[list[int]]:
    """The states of each operand, then those of each iteration, by their numbers."""
    encoding = KripkeEncoding(kripke, room)
    system = encoding.system
    quantifier, op = formula.op[0], formula.op[1]
    operands = [Ctl(system, encoding.condition).states(existential(arg)) for arg in formula.args]
    p, q = operands[0], operands[-1]

    def one_step_before(states: BDD) -> BDD:
        """EX or AX of a set."""
        if quantifier == "E":
            return system.predecessors(states)
        return system.reachable & ~system.predecessors(system.reachable & ~states)

    def apply_rule(y: BDD) -> BDD:
        if op == "F":
            return p | one_step_before(y)
        if op == "G":
            return p & one_step_before(y)
        return q | (p & one_step_before(y))

    def numbers_in(states: BDD) -> list[int]:
        return [n for n in range(kripke.size) if (states & encoding.states([n])).satisfiable()]

    iterations = [system.reachable if op == "G" else system.space.false]
    if op == "X":
        iterations.append(one_step_before(p))
    else:
        while len(iterations) < 2 or iterations[-1] != iterations[-2]:
            iterations.append(apply_rule(iterations[-1]))
    return [numbers_in(states) for states in (*operands, *iterations)]
