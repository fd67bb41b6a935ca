"""The fixed point of a CTL operator, one iteration at a time, as the textbooks compute it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.model import Model, Tabular, require_model
from mbtlab.core.statespace import explore
from mbtlab.temporal.atoms import Atoms
from mbtlab.temporal.formulas import Formulas
from mbtlab.temporal.kripke import Kripke, KripkeEncoding
from mbtlab.temporal.running import Room, run
from mbtlab.temporal.symbolic.ctl import Ctl, existential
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


@dataclass(frozen=True, kw_only=True, repr=False)
class FixedPoint(Tabular):
    formula: str
    operator: str
    rule: str
    states: tuple[str, ...]
    starts: frozenset[str]
    arrows: tuple[tuple[str, str], ...]
    operands: tuple[tuple[str, frozenset[str]], ...]
    """Each operand as written, and the states in which it holds."""
    iterations: tuple[frozenset[str], ...]
    """From no state (a least fixed point) or every state (a greatest), up to the first set that repeats."""

    @property
    def is_greatest(self) -> bool:
        return self.operator[1] == "G"

    def spell(self, states: frozenset[str]) -> str:
        return "{" + ", ".join(state for state in self.states if state in states) + "}"

    def reason(self, number: int, state: str) -> str:
        """Why a state is in that iteration, or is not."""
        (p, where_p), (q, where_q) = self.operands[0], self.operands[-1]
        quantifier, op = self.operator[0], self.operator[1]
        if op in "FU" and state in where_q:
            return f"`{q}` holds in {state}"
        if op in "GU" and state not in where_p:
            return f"`{p}` does not hold in {state}" + f", nor does `{q}`" * (op == "U")
        inside, called = (
            (where_p, f"the states of `{p}`") if op == "X" else (self.iterations[number - 1], f"Y{number - 1}")
        )
        successors = [target for source, target in self.arrows if source == state]
        deciding = next((target for target in successors if (target in inside) == (quantifier == "E")), None)
        if deciding is None:
            why = f"{'no' if quantifier == 'E' else 'every'} successor of {state} is in {called}"
        else:
            why = f"{state} has the successor {deciding}, which is {'not ' * (quantifier == 'A')}in {called}"
        return f"`{p}` holds in {state}, and {why}" if op in "GU" and state in self.iterations[number] else why

    def mistakes(self, number: int, guess: frozenset[str]) -> list[str]:
        """What is wrong with a guess at that iteration. Those after the fixed point are the same as it."""
        known = min(number, len(self.iterations) - 1)
        right = self.iterations[known]
        problems = dict.fromkeys(guess - right, "does not belong in") | dict.fromkeys(right - guess, "is missing from")
        return [f"{state} {problems[state]} Y{number}: {self.reason(known, state)}." for state in sorted(problems)]

    def rows(self) -> list[dict[str, str]]:
        rows = [{"iteration": "Y0", "states": self.spell(self.iterations[0]), "why": "the start"}]
        for number, now in enumerate(self.iterations[1:], 1):
            moved = [state for state in self.states if state in now ^ self.iterations[number - 1]]
            why = "; ".join(self.reason(number, state) for state in moved) or "nothing changes: the fixed point"
            rows.append({"iteration": f"Y{number}", "states": self.spell(now), "why": why})
        return rows

    def __repr__(self) -> str:
        lines = ("{iteration} = {states}".format(**row) for row in self.rows())
        return "\n".join([f"{self.formula}: Y becomes {self.rule}", *lines])


def fixed_point(model: Model, formula: str, *, define: Mapping[str, str] | None = None) -> FixedPoint:
    """The iterations of the formula's outermost operator, on a small model that steps."""
    graph = explore(require_model(model, "fixed_point"), budget=Budget(states=MAX_STATES))
    if not graph.stepper.events and model.element_ids():
        raise MbtError("An arrow with no event fires at once, so it is no step. Give each one: `A --> B : go`.")
    if not graph.complete:
        raise MbtError(f"A fixed point is drawn for up to {MAX_STATES} states, and this model has more. Use `verify`.")
    atoms = Atoms(graph)
    bound = Formulas(atoms.bind, atoms.types, define, atoms.names).property(formula).formula
    written = read_property(formula, {*atoms.names, *(define or ())}).formula
    if written.op not in [quantifier + op for quantifier in "EA" for op in RULES]:
        raise MbtError(f"`{formula}` must start with EF, AF, EG, AG, EX, AX, `E [p U q]` or `A [p U q]`.")
    kripke = atoms.kripke()
    names = [" + ".join(view.active) + f" ({spell_values(view.values)})" * bool(view.values) for view in atoms.views]
    names = [f"{name} #{n}" if names.count(name) > 1 else name for n, name in enumerate(names)]
    sets = [frozenset(names[n] for n in numbers) for numbers in run(iterate, DEFAULT, kripke, bound)]
    p, q = (spell(written.args[n], TIGHTEST) for n in (0, -1))
    return FixedPoint(
        formula=formula,
        operator=written.op,
        rule=RULES[written.op[1]].format(p=p, q=q, Q=written.op[0]),
        states=tuple(sorted(names)),
        starts=frozenset(names[n] for n in kripke.starts),
        arrows=tuple(dict.fromkeys((names[a], names[b]) for a, b in zip(kripke.sources, kripke.targets, strict=True))),
        operands=tuple(zip(map(spell, written.args), sets, strict=False)),
        iterations=tuple(sets[len(written.args) :]),
    )


def iterate(kripke: Kripke, formula: Node, room: Room) -> list[list[int]]:
    """The states of each operand, then those of each iteration."""
    encoding = KripkeEncoding(kripke, room)
    system, every, quantifier, op = encoding.system, encoding.system.reachable, formula.op[0], formula.op[1]
    operands = [Ctl(system, encoding.condition).states(existential(arg)) for arg in formula.args]
    p, q, found = operands[0], operands[-1], [every if op == "G" else system.space.false]
    while len(found) < 2 or (found[-1] != found[-2] and op != "X"):
        y = p if op == "X" else found[-1]
        before = system.predecessors(y) if quantifier == "E" else every & ~system.predecessors(every & ~y)
        found.append({"F": p | before, "G": p & before, "U": q | p & before, "X": before}[op])
    return [[n for n in range(kripke.size) if (s & encoding.states([n])).satisfiable()] for s in (*operands, *found)]
