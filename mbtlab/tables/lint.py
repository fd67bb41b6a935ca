"""The lint of decision tables: conflicts, overlaps, gaps and dead rules, each with a witness."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mbtlab.core.budget import Budget
from mbtlab.core.errors import counted
from mbtlab.core.findings import Finding, Remedy, Report, Rule
from mbtlab.core.logic.domain import Value, spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, is_constant, variables
from mbtlab.core.logic.solver import solve
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import say
from mbtlab.tables.model.parts import UNDECIDED, domain_of, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, meet

CONFLICT = Rule("rule-conflict", 3, "error")
OVERLAP = Rule("rule-overlap", 4, "warning")
GAP = Rule("rule-gap", 4, "error")
DEAD = Rule("dead-rule", 1, "error")
OPEN = Rule("undecided-action", 4, "error")
RULES = [CONFLICT, OVERLAP, GAP, DEAD, OPEN]
MAX_PAIRS, MAX_MISSING, MAX_NARROWED = 3000, 50, 40


def check(table: Table, budget: Budget) -> Report:
    reviews = [_Review(one, budget, named=bool(table.others)) for one in table.decisions]
    findings = tuple(finding for review in reviews for finding in review.findings)
    return Report(table, findings, tuple(dict.fromkeys(limit for review in reviews for limit in review.limits)))


def missing_rules(report: Report, decision: str) -> list[list[str]]:
    """The condition cells of the rules that would close a decision's gaps."""
    gaps = (f for f in report.findings if f.rule == GAP.name and not f.waived and f.state in (None, decision))
    return [cells for gap in gaps for cells in gap.remedies[0].arguments["rules"]]


class _Review:
    def __init__(self, table: Table, budget: Budget, *, named: bool) -> None:
        self._table, self._budget, self._space = table, budget, table.space(budget)
        self._decision = table.name if named else None
        self._unsure = any(var.unknown for var in variables(*table.matching.values())) if table.unread else False
        self._narrowed = 0
        self.limits: list[str] = []
        self.findings = [*self._dead(), *self._overlaps(), *self._gaps(), *self._undecided()]
        if self._space.undecided:
            self.limits.append("the solver could not decide some conditions")

    def _dead(self) -> Iterator[Finding]:
        table, space = self._table, self._space
        for n, (rule, box) in enumerate(zip(table.ranked, space.boxes, strict=True)):
            delete = self._remedy(f"Delete {rule.name}", "delete_rule", rule=rule.name)
            if not space.possible(box):
                claim = f"{rule.name} can never match: no input meets all its conditions."
                yield self._finding(DEAD, [n], claim, "Correct its conditions, or delete it.", None, delete)
            elif table.first_wins and self._is_covered(box, earlier := (1 << n) - 1):
                hiding = [m for m, _ in space.meeting(box, earlier)]
                hiding = [m for m in hiding if meet(box, space.boxes[m]) == box][:1] or hiding
                names = ", ".join(table.ranked[m].name for m in hiding[:8]) + ", …" * bool(hiding[8:])
                claim = (
                    f"{rule.name} is never the one hit: wherever it matches, {names} {'win' if hiding[1:] else 'wins'}."
                )
                fix = "Move it up, or delete it." if table.policy == "FIRST" else "Narrow the others, or delete it."
                remedies = [delete]
                if table.policy == "FIRST":
                    title = f"Move {rule.name} before {table.ranked[hiding[0]].name}"
                    remedies.insert(0, self._remedy(title, "move_rule", rule=rule.name, by=hiding[0] - n))
                yield self._finding(DEAD, [n, *hiding[:8]], claim, fix, box, *remedies, doubt=self._unlisted(n))

    def _unlisted(self, n: int) -> str:
        """A rule that takes any text may be there for a value that the table does not mention."""
        table, rules = self._table, self._table.ranked
        subjects = {c.subject.name: i for i, c in enumerate(table.conditions) if isinstance(c.subject, Var)}
        unlisted = [i for name, i in subjects.items() if name in table.input and table.input[name].is_open]
        wide = [i for i in unlisted if table.conditions[i].domain.kind == "enum" and rules[n].cells[i].test is True]
        alike = sum(1 << m for m in range(n) if all(rules[m].cells[i].test is True for i in wide))
        if not wide or self._is_covered(self._space.boxes[n], alike):
            return ""
        return "Is it meant for a value that the table never mentions? List the values to say."

    def _overlaps(self) -> Iterator[Finding]:
        table, space = self._table, self._space
        if table.policy not in ("UNIQUE", "ANY"):
            return
        pairs = ((m, n, shared) for n, box in enumerate(space.boxes) for m, shared in space.meeting(box, (1 << n) - 1))
        for m, n, shared in islice(pairs, MAX_PAIRS):
            first, second = table.ranked[m], table.ranked[n]
            witness = self._disagreement(m, n, shared)
            claim = f"{first.name} and {second.name} both match{self._when(witness or space.witness(shared))}."
            if witness is not None:
                one, other = (" and ".join(say(table, own)) or "nothing" for own in self._differing(m, n))
                rule, claim = CONFLICT, f"{claim} {first.name} gives {one}, but {second.name} gives {other}."
            elif table.policy == "UNIQUE":
                rule, claim = OVERLAP._replace(severity="error"), f"{claim} They agree, but UNIQUE allows only one."
            else:
                rule, claim = OVERLAP, f"{claim} They agree, so one of them is not needed there."
            fix, remedies = self._separate(m, n)
            finding = self._finding(rule, [m, n], claim, fix, shared, *remedies)
            yield replace(finding, witness=self._shown(witness)) if witness else finding
        if any(pairs):
            self.limits.append(f"only the first {MAX_PAIRS:,} overlaps are listed")

    def _differing(self, m: int, n: int) -> tuple[list[Expr | None], list[Expr | None]]:
        """The outputs of two rules, with blanks where they are the same."""
        first, second = (self._table.ranked[index].outputs for index in (m, n))
        same = [a == b for a, b in zip(outputs_key(first), outputs_key(second), strict=True)]
        one, other = ([None if same[k] else output for k, output in enumerate(own)] for own in (first, second))
        return one, other

    def _disagreement(self, m: int, n: int, shared: Box) -> dict[str, Value] | None:
        """Inputs for which two rules both match and give different outputs."""
        formulas = []
        for one, other in zip(*self._differing(m, n), strict=True):
            if one is not None and other is not None and _are_formulas(one, other):
                formulas.append(Op("!=", (one, other)))
            elif one is not None or other is not None:
                return self._space.witness(shared)
        if not formulas:
            return None
        answer = solve(all_of([self._space.condition(shared), any_of(formulas)]), self._budget)
        self._space.undecided |= answer.possible is None
        return self._space.witness(shared) | dict(answer.witness) if answer.possible else None

    def _separate(self, m: int, n: int) -> tuple[str, list[Remedy]]:
        """Either rule can give way, by leaving out what the other matches."""
        rules, space = self._table.ranked, self._space
        remedies = []
        self._narrowed += 1
        for loser, winner in ((n, m), (m, n)) if self._narrowed <= MAX_NARROWED else ():
            name, rest = rules[loser].name, space.regions(space.boxes[loser], 1 << winner, only_gaps=True)
            try:
                parts = [[cell.text for cell in space.cells(box)] for box, _ in rest]
            except Exhausted:
                break
            if parts:
                title = f"Narrow {name}, so that {rules[winner].name} decides there"
                remedies.append(self._remedy(title, "narrow_rule", rule=name, parts=parts))
            else:
                title = f"Delete {name}, which lies within {rules[winner].name}"
                remedies.append(self._remedy(title, "delete_rule", rule=name))
        return f"{'. Or: '.join(remedy.title for remedy in remedies) or 'Narrow one of them'}.", remedies

    def _gaps(self) -> Iterator[Finding]:
        table, space = self._table, self._space
        if table.defaults:
            return
        boxes, is_all = space.gaps(MAX_MISSING)
        if not is_all:
            self.limits.append("more rules may be missing than are listed")
        if not boxes:
            return
        rules = [[cell.text for cell in space.cells(box)] for box in boxes]
        named = [
            ", ".join(f"{c.name}: {text}" for c, text in zip(table.conditions, cells, strict=True) if text != "-")
            for cells in rules[:5]
        ]
        listed = "; ".join(f"`{words or 'any input'}`" for words in named) + "; …" * bool(rules[5:])
        many = f"{'At least ' * (not is_all)}{counted(len(rules), 'rules')} {'are' if rules[1:] else 'is'} missing"
        claim = f"No rule matches{self._when(space.witness(boxes[0]))}. {many}: {listed}."
        add = self._remedy(
            f"Add the {'missing rule' if len(rules) == 1 else f'{len(rules)} missing rules'}", "add_rules", rules=rules
        )
        rule = GAP._replace(severity="note") if table.collects else GAP
        yield self._finding(rule, [], claim, "Add the missing rules, or a default rule named `else`.", boxes[0], add)

    def _undecided(self) -> Iterator[Finding]:
        if waiting := [n for n, rule in enumerate(self._table.ranked) if UNDECIDED in rule.outputs]:
            names = ", ".join(self._table.ranked[n].name for n in waiting)
            yield self._finding(OPEN, waiting, f"An action of {names} is still `?`.", "Write what should happen.", None)

    def _is_covered(self, box: Box, rules: int) -> bool:
        try:
            return not any(self._space.regions(box, rules, only_gaps=True))
        except Exhausted:
            self.limits.append("the search for hidden rules was cut short")
            return False

    def _finding(
        self, rule: Rule, numbers: list[int], claim: str, fix: str, box: Box | None, *remedies: Remedy, doubt: str = ""
    ) -> Finding:
        table, space = self._table, self._space
        rules = [table.ranked[n] for n in numbers]
        if self._unsure:
            doubt = "Is that so, given what could not be interpreted?"
        elif space.undecided:
            doubt = "Can that happen? The solver could not tell."
        return rule.finding(
            [one.name for one in rules],
            f"In `{self._decision}`: {claim}" if self._decision else claim,
            fix,
            doubt=doubt,
            state=self._decision,
            witness=self._shown(space.witness(box)) if box else {},
            remedies=remedies,
            line=(rules[0].line if rules else None) or table.line,
        )

    def _remedy(self, title: str, edit: str, **arguments: object) -> Remedy:
        return Remedy(title, edit, {**arguments, **({"decision": self._decision} if self._decision else {})})

    def _shown(self, witness: dict[str, Value]) -> dict[str, Value]:
        return {name: one.show(witness[name]) for name, one in self._table.input.items()}

    def _when(self, witness: dict[str, Value]) -> str:
        return f" when {spell_values(self._shown(witness))}" if self._table.inputs else ""


def _are_formulas(*outputs: Expr) -> bool:
    """Whether they are numbers that depend on the inputs, and so may agree wherever both are given."""
    return all(domain_of(output).numeric for output in outputs) and not all(map(is_constant, outputs))
