"""Whether two tables decide alike, and inputs on which they do not.

The rules of both are laid in one space. In each region of it the same rules match, so one input speaks for the region.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.amounts import unit_key
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, is_constant, negate, substitute, within
from mbtlab.core.logic.names import hull
from mbtlab.core.logic.solver import solve
from mbtlab.core.messages import gettext
from mbtlab.tables.model.bits import below, bits
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.deciding import Decision, conclude
from mbtlab.tables.model.parts import ANYTHING, IT, Cell, Condition, DecisionRule, Input, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, Space


class Disagreement(NamedTuple):
    """Some inputs, and what each table does with them, in words."""

    inputs: dict[str, Value]
    old: str
    new: str
    new_has_gap: bool = False
    """Whether the new table says nothing of these inputs."""


def disagreements(old: TableData, new: TableData, budget: Budget, most: int) -> tuple[list[Disagreement], bool]:
    """Up to `most` of them, and whether the search was complete. Several decisions are paired by name."""
    pairs = [(old, new)]
    found = []
    if old.others or new.others:
        olds = {table.name: table for table in old.decisions}
        news = {table.name: table for table in new.decisions}
        pairs = [(olds[name], news[name]) for name in olds if name in news]
        for name in sorted(olds.keys() ^ news.keys()):
            has = gettext("has the decision {name}", name=name)
            lacks = gettext("has no decision {name}", name=name)
            found.append(Disagreement({}, has, lacks) if name in olds else Disagreement({}, lacks, has))

    complete = not (old.unread or new.unread)
    for old_decision, new_decision in pairs:
        overlay = _Overlay(old_decision, new_decision, budget)
        try:
            for disagreement in overlay.disagreements():
                if len(found) >= most:
                    break
                found.append(disagreement)
        except Exhausted:
            complete = False
        if overlay.space.undecided:
            complete = False
    return found[:most], complete


class _Overlay:
    """The rules of two tables in one space: first the old one's, then the new one's."""

    def __init__(self, old: TableData, new: TableData, budget: Budget) -> None:
        self._old = old
        self._new = new
        self._budget = budget
        self._inputs = old.input | new.input
        for name in old.input:
            if name in new.input:
                self._inputs[name] = _shared_input(old.input[name], new.input[name])
        self._vars = {name: one.var for name, one in self._inputs.items()}

        self._conditions: dict[Expr, Condition] = {}
        """One for each subject that either table tests."""
        rules = [*self._tests_by_subject(old), *self._tests_by_subject(new)]
        cells = [
            [Cell("", tests[subject]) if subject in tests else ANYTHING for subject in self._conditions]
            for tests in rules
        ]
        given = substitute(all_of([old.given, new.given]), self._vars)
        self.space = Space(list(self._conditions.values()), cells, list(self._inputs.values()), given, budget)

    def _tests_by_subject(self, table: TableData) -> Iterator[dict[Expr, Expr]]:
        """For each rule, what it asks of each subject. The table's conditions are added to the shared ones."""
        shared = []
        for condition in table.conditions:
            subject = substitute(condition.subject, self._vars)
            domain = subject.domain if isinstance(subject, Var) else condition.domain
            shared.append(self._conditions.setdefault(subject, Condition(condition.name, subject, domain)))
        renamings = [{**self._vars, IT: condition.it} for condition in shared]
        for rule in table.ranked:
            tests: dict[Expr, Expr] = {}
            for condition, renaming, cell in zip(shared, renamings, rule.cells, strict=True):
                earlier = tests.get(condition.subject, True)  # a table may test one subject in two rows
                tests[condition.subject] = all_of([earlier, substitute(cell.test, renaming)])
            yield tests

    def disagreements(self) -> Iterator[Disagreement]:
        """One for each way in which rules of the two are hit together and decide differently."""
        old, new = self._old, self._new
        yield from self._inputs_that_only_one_takes()
        reported = set()
        for region, rules in self.space.regions(self.space.whole):
            old_rules = [old.ranked[number] for number in bits(rules & below(len(old.rules)))]
            new_rules = [new.ranked[number] for number in bits(rules >> len(old.rules))]
            for values in self._trials(region, old_rules, new_rules):
                before, after = conclude(old, old_rules, values), conclude(new, new_rules, values)
                hit = before.rules, after.rules
                if self._as_seen(before) != self._as_seen(after) and hit not in reported:
                    reported.add(hit)
                    yield Disagreement(self._shown(values), repr(before), repr(after), after.is_gap)

    def _inputs_that_only_one_takes(self) -> Iterator[Disagreement]:
        """This counts only where both tables say which inputs they take."""
        old, new = self._old, self._new
        widened = {
            name: Var(name, hull(one.domain, new.input[name].domain))
            for name, one in old.input.items()
            if one.declared and name in new.input and new.input[name].declared
        }

        def taken_by(table: TableData) -> Expr:
            limits = [within(var, table.input[name].domain) for name, var in widened.items()]
            if old.given is not True and new.given is not True:
                limits.append(substitute(table.given, {**self._vars, **widened}))
            return all_of(limits)

        old_takes, new_takes = taken_by(old), taken_by(new)
        if old_takes == new_takes:
            return
        takes, refuses = gettext("takes these inputs"), gettext("does not take these inputs")
        only_old = solve(all_of([old_takes, negate(new_takes)]), self._budget)
        if only_old.possible:
            yield Disagreement(self._shown(dict(only_old.witness)), takes, refuses)
        only_new = solve(all_of([new_takes, negate(old_takes)]), self._budget)
        if only_new.possible:
            yield Disagreement(self._shown(dict(only_new.witness)), refuses, takes)

    def _trials(
        self, region: Box, old_rules: list[DecisionRule], new_rules: list[DecisionRule]
    ) -> Iterator[dict[str, Value]]:
        """One input speaks for a region, unless outputs are formulas: then also each that tells two apart."""
        values = self.space.witness(region)
        yield values
        old_rows, new_rows = _output_rows(self._old, old_rules), _output_rows(self._new, new_rules)
        written = [output for row in old_rows + new_rows for output in row if output is not None]
        if all(map(is_constant, written)):
            return
        if (self._old.aggregation or self._new.aggregation) and old_rows != new_rows:
            self.space.undecided = True  # sums of formulas are not compared

        outputs = dict.fromkeys(substitute(output, self._vars) for output in written)
        formulas = [output for output in outputs if not is_constant(output)]
        for formula in formulas:
            for other in outputs:
                # They agree on the first input, which may be by chance.
                if formula != other and substitute(formula, values) == substitute(other, values):
                    answer = solve(all_of([self.space.condition(region), Op("!=", (formula, other))]), self._budget)
                    self.space.undecided |= answer.possible is None
                    if answer.possible:
                        yield values | dict(answer.witness)

    def _as_seen(self, decision: Decision) -> object:
        """What a caller sees of a decision. A lone action needs no name, and COLLECT promises no order."""
        old, new = self._old, self._new
        names = [action.name for action in decision.table.actions]
        if len(old.actions) == len(new.actions) == 1:
            names = [""]
        rows = []
        for row in decision.outputs:
            named = zip(names, row, outputs_key(row), strict=True)
            rows.append(frozenset((name, key) for name, output, key in named if output is not None))
        is_unordered = old.policy == new.policy == "COLLECT"
        return bool(decision.problem), isinstance(decision.result, list), Counter(rows) if is_unordered else rows

    def _shown(self, values: dict[str, Value]) -> dict[str, Value]:
        return {name: self._inputs[name].show(value) for name, value in values.items() if name in self._inputs}


def _output_rows(table: TableData, matches: list[DecisionRule]) -> list[tuple[Expr | None, ...]]:
    """The outputs of the rules that match, or else of the default."""
    if not matches and table.defaults:
        return [table.defaults]
    return [rule.outputs for rule in matches]


def _shared_input(old: Input, new: Input) -> Input:
    """One input for both tables. A stated domain beats a guessed one."""
    if old.domain.kind != new.domain.kind and not (old.domain.numeric and new.domain.numeric):
        message = gettext("The input `{name}` has a different type in each table. Make them agree.", name=old.name)
        raise MbtError(message)
    if old.unit and new.unit and unit_key(old.unit) != unit_key(new.unit):
        message = gettext(
            "The input `{name}` is in `{old}` in one table, and in `{new}` in the other.",
            name=old.name,
            old=old.unit,
            new=new.unit,
        )
        raise MbtError(message)
    if old.declared != new.declared:
        return old if old.declared else new
    return replace(old, domain=hull(old.domain, new.domain))
