"""The lint of decision tables: conflicts, overlaps, gaps and dead rules, each with a witness.

A `LintRule` is a kind of finding. Any other "rule" here is a rule of the table, known by its number in `table.ranked`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Finding, Remedy, Report
from mbtlab.core.findings import Rule as LintRule
from mbtlab.core.logic.domain import Value, spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, is_constant, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import and_list, gettext, ngettext
from mbtlab.tables.model import Table
from mbtlab.tables.model.bits import below, mask_of
from mbtlab.tables.model.deciding import say
from mbtlab.tables.model.parts import UNDECIDED, domain_of, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, meet
from mbtlab.tables.questions import (
    ONE_OF,
    amounts_question,
    as_questions,
    listed_amounts,
    one_of_questions,
    with_one_of,
)

CONFLICT = LintRule("rule-conflict", 3, "error")
OVERLAP = LintRule("rule-overlap", 4, "warning")
GAP = LintRule("rule-gap", 4, "error")
DEAD = LintRule("dead-rule", 1, "error")
UNDECIDED_ACTION = LintRule("undecided-action", 4, "error")
RULES = [CONFLICT, OVERLAP, GAP, DEAD, UNDECIDED_ACTION, ONE_OF]
MAX_PAIRS = 3000
MAX_MISSING = 50
_MAX_WITH_REMEDIES = 40
"""Only so many overlaps get remedies, which take a search each."""
_MAX_NAMED_HIDERS = 8
_MAX_NAMED_GAPS = 5


def check(table: Table, budget: Budget) -> Report:
    findings: list[Finding] = []
    limits: list[str] = []
    for decision in table.decisions:
        review = _Review(decision, budget, is_one_of_several=bool(table.others))
        found = review.run()
        if decision.one_of and any(finding.severity == "error" for finding in found):
            # Ask whether the rows exclude each other, and report only what is wrong even if they do.
            review = _Review(with_one_of(decision), budget, is_one_of_several=bool(table.others))
            found = [*one_of_questions(decision), *review.run()]
        findings += as_questions(decision, found)
        limits += review.limits
    return Report(table, tuple(findings), tuple(dict.fromkeys(limits)))


def missing_rules(report: Report, decision: str) -> list[list[str]]:
    """The condition cells of the rules that would close a decision's gaps."""
    missing = []
    for finding in report.findings:
        if finding.rule == GAP.name and not finding.waived and finding.state in (None, decision):
            missing += finding.remedies[0].arguments["rules"]
    return missing


class _Review:
    """The lint of one decision."""

    def __init__(self, table: Table, budget: Budget, *, is_one_of_several: bool) -> None:
        self._table = table
        self._budget = budget
        self._space = table.space(budget)
        self._names = [rule.name for rule in table.ranked]
        self._decision = table.name if is_one_of_several else None
        self._has_unknowns = bool(table.unread) and (
            table.loose or any(var.unknown for var in variables(*table.matching.values()))
        )
        self.limits: list[str] = []
        """Why there may be more to find."""

    def run(self) -> list[Finding]:
        findings = [*self._dead_rules(), *self._overlaps(), *self._gaps(), *self._undecided_actions()]
        if self._space.undecided:
            self.limits.append(gettext("the solver could not decide some conditions"))
        return findings

    # Dead rules

    def _dead_rules(self) -> Iterator[Finding]:
        for rule, box in enumerate(self._space.boxes):
            if not self._space.possible(box):
                claim = gettext("{rule} can never match: no input meets all its conditions.", rule=self._names[rule])
                fix = gettext("Correct its conditions, or delete it.")
                yield self._finding(DEAD, [rule], claim, fix, remedies=[self._deletion(rule)])
            elif self._table.first_wins and self._is_covered(box, below(rule)):
                yield self._hidden_rule(rule)

    def _hidden_rule(self, rule: int) -> Finding:
        space, name = self._space, self._names[rule]
        box = space.boxes[rule]
        hiders = [other for other, _ in space.meeting(box, below(rule))]
        hiding_alone = [other for other in hiders if meet(box, space.boxes[other]) == box]
        if hiding_alone:
            hiders = hiding_alone[:1]
        claim = ngettext(
            "{rule} is never the one hit: wherever it matches, {others} wins.",
            "{rule} is never the one hit: wherever it matches, {others} win.",
            len(hiders),
            rule=name,
            others=", ".join(_abridged([self._names[other] for other in hiders], _MAX_NAMED_HIDERS)),
        )
        remedies = [self._deletion(rule)]
        if self._table.policy == "FIRST":
            fix = gettext("Move it up, or delete it.")
            title = gettext("Move {rule} before {other}", rule=name, other=self._names[hiders[0]])
            remedies.insert(0, self._remedy(title, "move_rule", rule=name, by=hiders[0] - rule))
        else:
            fix = gettext("Narrow the others, or delete it.")
        doubt = ""
        if self._may_serve_unlisted_values(rule):
            doubt = gettext("Is it meant for a value that the table never mentions? List the values to say.")
        rules = [rule, *hiders[:_MAX_NAMED_HIDERS]]
        return self._finding(DEAD, rules, claim, fix, witness=space.witness(box), remedies=remedies, doubt=doubt)

    def _may_serve_unlisted_values(self, rule: int) -> bool:
        """Whether a hidden rule takes any text for some input, and would be hit by a text that no cell mentions."""
        table = self._table

        def takes_anything(number: int, axis: int) -> bool:
            return table.ranked[number].cells[axis].test is True

        open_axes = [axis for axis in _axes_of_unlisted_text(table) if takes_anything(rule, axis)]
        if not open_axes:
            return False
        as_open = mask_of(other for other in range(rule) if all(takes_anything(other, axis) for axis in open_axes))
        return not self._is_covered(self._space.boxes[rule], as_open)

    def _is_covered(self, box: Box, rules: int) -> bool:
        """False if that is not proved."""
        try:
            return self._space.is_covered(box, rules)
        except Exhausted:
            self.limits.append(gettext("the search for hidden rules was cut short"))
            return False

    def _deletion(self, rule: int) -> Remedy:
        name = self._names[rule]
        return self._remedy(gettext("Delete {rule}", rule=name), "delete_rule", rule=name)

    # Overlaps and conflicts

    def _overlaps(self) -> Iterator[Finding]:
        if self._table.policy not in ("UNIQUE", "ANY"):
            return
        pairs = self._overlapping_pairs()
        for count, (first, second, shared) in enumerate(islice(pairs, MAX_PAIRS)):
            yield self._overlap(first, second, shared, with_remedies=count < _MAX_WITH_REMEDIES)
        if next(pairs, None):
            self.limits.append(gettext("only the first {most:,} overlaps are listed", most=MAX_PAIRS))

    def _overlapping_pairs(self) -> Iterator[tuple[int, int, Box]]:
        for second, box in enumerate(self._space.boxes):
            for first, shared in self._space.meeting(box, below(second)):
                yield first, second, shared

    def _overlap(self, first: int, second: int, shared: Box, *, with_remedies: bool) -> Finding:
        names = {"first": self._names[first], "second": self._names[second]}
        conflict = self._conflicting_inputs(first, second, shared)
        if conflict is not None:
            lint_rule = CONFLICT
            one, other = map(self._outputs_in_words, self._differing_outputs(first, second))
            verdict = gettext("{first} gives {one}, but {second} gives {other}.", one=one, other=other, **names)
        elif self._table.policy == "UNIQUE":
            lint_rule = OVERLAP._replace(severity="error")
            verdict = gettext("They agree, but UNIQUE allows only one.")
        else:
            lint_rule = OVERLAP
            verdict = gettext("They agree, so one of them is not needed there.")

        witness = conflict or self._space.witness(shared)
        if witness:
            both = gettext("{first} and {second} both match when {inputs}.", inputs=self._spelt(witness), **names)
        else:
            both = gettext("{first} and {second} both match.", **names)
        remedies = self._separations(first, second) if with_remedies else []
        fix = _one_or_the_other(remedies)
        return self._finding(lint_rule, [first, second], f"{both} {verdict}", fix, witness=witness, remedies=remedies)

    def _outputs_in_words(self, outputs: Sequence[Expr | None]) -> str:
        return and_list(say(self._table, outputs)) or gettext("nothing")

    def _differing_outputs(self, first: int, second: int) -> tuple[list[Expr | None], list[Expr | None]]:
        """The outputs of two rules, with blanks where they are the same."""
        ones, others = list(self._table.ranked[first].outputs), list(self._table.ranked[second].outputs)
        for action, (one, other) in enumerate(zip(ones, others, strict=True)):
            if outputs_key((one,)) == outputs_key((other,)):
                ones[action] = others[action] = None
        return ones, others

    def _conflicting_inputs(self, first: int, second: int, shared: Box) -> dict[str, Value] | None:
        """Inputs for which two rules both match and give different outputs, if there are any."""
        space = self._space
        formulas_differ = []
        for one, other in zip(*self._differing_outputs(first, second), strict=True):
            if one is not None and other is not None and _are_formulas(one, other):
                formulas_differ.append(Op("!=", (one, other)))
            elif one is not None or other is not None:
                return space.witness(shared)  # these differ whatever the inputs
        if not formulas_differ:
            return None
        answer = solve(all_of([space.condition(shared), any_of(formulas_differ)]), self._budget)
        space.undecided |= answer.possible is None
        return space.witness(shared) | dict(answer.witness) if answer.possible else None

    def _separations(self, first: int, second: int) -> list[Remedy]:
        """Either rule can give way, by leaving out what the other matches."""
        remedies = []
        for loser, winner in ((second, first), (first, second)):
            try:
                rest = list(self._space.uncovered(self._space.boxes[loser], 1 << winner))
            except Exhausted:
                break
            name, other = self._names[loser], self._names[winner]
            if rest:
                title = gettext("Narrow {rule}, so that {other} decides there", rule=name, other=other)
                remedies.append(self._remedy(title, "narrow_rule", rule=name, parts=list(map(self._texts, rest))))
            else:
                title = gettext("Delete {rule}, which lies within {other}", rule=name, other=other)
                remedies.append(self._remedy(title, "delete_rule", rule=name))
        return remedies

    # Gaps, and actions that are still open

    def _gaps(self) -> Iterator[Finding]:
        if self._table.defaults:
            return
        boxes, is_all = self._space.gaps(MAX_MISSING)
        if not is_all:
            self.limits.append(gettext("more rules may be missing than are listed"))
        if not boxes:
            return
        witness = self._space.witness(boxes[0])
        if witness:
            example = gettext("No rule matches when {inputs}.", inputs=self._spelt(witness))
        else:
            example = gettext("No rule matches.")
        rules = list(map(self._texts, boxes))
        claim = f"{example} {self._list_of_missing(rules, is_all)}"
        fix = gettext("Add the missing rules, or a default rule named `else`.")
        title = ngettext("Add the missing rule", "Add the {count} missing rules", len(rules))
        lint_rule = GAP._replace(severity="note") if self._table.collects else GAP
        remedy = self._remedy(title, "add_rules", rules=rules)
        finding = self._finding(lint_rule, [], claim, fix, witness=witness, remedies=[remedy])
        amounts = listed_amounts(self._table)
        if amounts and not replace(self._table, given=all_of(amounts.values())).space(self._budget).gaps(1)[0]:
            finding = amounts_question(self._table, finding, amounts)
        yield finding

    def _list_of_missing(self, rules: list[list[str]], is_all: bool) -> str:
        described = []
        for cells in rules:
            named = zip(self._table.conditions, cells, strict=True)
            asked = ", ".join(f"{condition.name}: {text}" for condition, text in named if text != "-")
            described.append(f"`{asked or gettext('any input')}`")
        listed = "; ".join(_abridged(described, _MAX_NAMED_GAPS))
        count = len(rules)
        if is_all:
            return ngettext(
                "{count} rule is missing: {rules}.", "{count} rules are missing: {rules}.", count, rules=listed
            )
        return ngettext(
            "At least {count} rule is missing: {rules}.",
            "At least {count} rules are missing: {rules}.",
            count,
            rules=listed,
        )

    def _undecided_actions(self) -> Iterator[Finding]:
        rules = [number for number, rule in enumerate(self._table.ranked) if UNDECIDED in rule.outputs]
        if rules:
            claim = gettext("An action of {rules} is still `?`.", rules=", ".join(self._names[rule] for rule in rules))
            yield self._finding(UNDECIDED_ACTION, rules, claim, gettext("Write what should happen."))

    # Reporting

    def _finding(
        self,
        lint_rule: LintRule,
        rules: list[int],
        claim: str,
        fix: str,
        *,
        witness: dict[str, Value] | None = None,
        remedies: Sequence[Remedy] = (),
        doubt: str = "",
    ) -> Finding:
        """A finding on these rules, at the line of the first."""
        if self._has_unknowns:
            doubt = gettext("Is that so, given what could not be interpreted?")
        elif self._space.undecided:
            doubt = gettext("Can that happen? The solver could not tell.")
        if self._decision:
            claim = gettext("In `{decision}`: {claim}", decision=self._decision, claim=claim)
        line = self._table.ranked[rules[0]].line if rules else None
        return lint_rule.finding(
            [self._names[rule] for rule in rules],
            claim,
            fix,
            doubt=doubt,
            state=self._decision,
            witness=self._shown(witness) if witness else {},
            remedies=tuple(remedies),
            line=line or self._table.line,
        )

    def _remedy(self, title: str, edit: str, **arguments: object) -> Remedy:
        """`edit` names a function of `formats/edit.py`."""
        if self._decision:
            arguments["decision"] = self._decision
        return Remedy(title, edit, arguments)

    def _texts(self, box: Box) -> list[str]:
        """The condition cells of a rule that matches just this box."""
        return [cell.text for cell in self._space.cells(box)]

    def _shown(self, witness: dict[str, Value]) -> dict[str, Value]:
        """With its dates as text."""
        return {name: one.show(witness[name]) for name, one in self._table.input.items()}

    def _spelt(self, witness: dict[str, Value]) -> str:
        return spell_values(self._shown(witness))


def _axes_of_unlisted_text(table: Table) -> list[int]:
    """For each text input whose values are only guessed, the last condition that tests it."""
    axes = {}
    for axis, condition in enumerate(table.conditions):
        one = table.input.get(condition.subject.name) if isinstance(condition.subject, Var) else None
        if one and one.is_open and condition.domain.kind == "enum":
            axes[one.name] = axis
    return list(axes.values())


def _one_or_the_other(remedies: Sequence[Remedy]) -> str:
    """The fix for an overlap, which has up to two remedies."""
    if not remedies:
        return gettext("Narrow one of them.")
    if len(remedies) == 1:
        return f"{remedies[0].title}."
    return gettext("{first}. Or: {second}.", first=remedies[0].title, second=remedies[1].title)


def _abridged(texts: list[str], most: int) -> list[str]:
    return texts if len(texts) <= most else [*texts[:most], "…"]


def _are_formulas(*outputs: Expr) -> bool:
    """Whether they are numbers that depend on the inputs, and so may agree wherever both are given."""
    return all(domain_of(output).numeric for output in outputs) and not all(map(is_constant, outputs))
