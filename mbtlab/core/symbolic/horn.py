"""Proof that no run of any length reaches a goal, by an inductive invariant that Z3's Horn solver finds.

Each node gets an unknown predicate on the variables, and each leg a clause that carries it from its tail to its head.
A goal's clause concludes `false`. So the clauses have a solution just when no goal can be reached.
"""

from collections.abc import Callable, Sequence
from itertools import product

import z3

from mbtlab.core.logic.expr import Var
from mbtlab.core.logic.smt import BACKSTOP, LOCK, SORTS
from mbtlab.core.symbolic.legs import OUTSIDE, Leg
from mbtlab.core.symbolic.multiples import units
from mbtlab.core.symbolic.spelling import Spelling


def can_reach(legs: Sequence[Leg], goals: Sequence[Leg], spelling: Spelling, rlimit: int) -> bool | None:
    """Whether some run can go on by one of the goals. None if Z3 cannot tell within the limit."""
    held = spelling.held
    unit_of = units(legs)

    def at(node: int, symbol_of: Callable[[Var], str]) -> str:
        """The predicate of a node. Its first argument means nothing, and keeps it well formed with no variables."""
        counts = [f"{symbol_of(var)}_units" if var in unit_of else symbol_of(var) for var in held]
        return f"(at_{node} true {' '.join(counts)})"

    def clause(leg: Leg, conclusion: str) -> str:
        _, relation, chosen = spelling.of(leg)
        names = [f"({spelling.before(var)} {SORTS[var.domain.kind]})" for var in (*held, *chosen)]
        names += [f"({spelling.after(var)} {SORTS[var.domain.kind]})" for var in held]
        premises = [relation]
        sides = [] if conclusion == "false" else [spelling.after]
        if leg.tail != OUTSIDE:
            premises.append(at(leg.tail, spelling.before))
            sides.append(spelling.before)
        for symbol_of, (var, unit) in product(sides, unit_of.items()):
            names.append(f"({symbol_of(var)}_units Int)")
            premises.append(f"(= {symbol_of(var)} (* {unit} {symbol_of(var)}_units))")
        return f"(assert (forall ((unused Bool) {' '.join(names)}) (=> (and {' '.join(premises)}) {conclusion})))"

    sorts = " ".join(SORTS[var.domain.kind] for var in held)
    nodes = {leg.head for leg in legs} | {leg.tail for leg in (*legs, *goals)}
    lines = [f"(declare-fun at_{node} (Bool {sorts}) Bool)" for node in sorted(nodes - {OUTSIDE})]
    lines += [clause(leg, at(leg.head, spelling.after)) for leg in legs]
    lines += [clause(goal, "false") for goal in goals]
    with LOCK:
        # In a context of its own, the answer does not depend on what Z3 was asked before.
        solver = z3.SolverFor("HORN", ctx=z3.Context())
        solver.set("ctrl_c", False, "timeout", BACKSTOP, "rlimit", rlimit)
        solver.from_string("".join(lines).replace("@", "").replace("#", "_next"))
        verdict = solver.check()
    return None if verdict == z3.unknown else bool(verdict == z3.unsat)
