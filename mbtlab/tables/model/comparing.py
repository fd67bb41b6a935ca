"""Whether two tables decide alike, and inputs on which they do not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, negate, substitute, within
from mbtlab.core.logic.names import hull
from mbtlab.core.logic.solver import solve
from mbtlab.tables.model.amounts import Amount
from mbtlab.tables.model.classes import bits
from mbtlab.tables.model.deciding import Decision, conclude
from mbtlab.tables.model.parts import ANYTHING, IT, Cell, Condition, Input, Rule, outputs_key
from mbtlab.tables.model.space import Box, Exhausted, Space
from mbtlab.tables.model.structure import Table


class Disagreement(NamedTuple):
    inputs: dict[str, Value]
    old: str
    new: str


def disagreements(old: Table, new: Table, budget: Budget, most: int) -> tuple[list[Disagreement], bool]:
    """Up to `most` of them, and whether the search was complete. Several decisions are paired by name."""
    pairs, found, complete = [(old, new)], [], not (old.unread or new.unread)
    if old.others or new.others:
        olds, news = ({table.name: table for table in side.decisions} for side in (old, new))
        pairs = [(olds[name], news[name]) for name in olds if name in news]
        for name in sorted(olds.keys() ^ news.keys()):
            found.append(
                Disagreement({}, *(f"has {'the' if name in s else 'no'} decision {name}" for s in (olds, news)))
            )
    for pair in pairs:
        search = _Search(*pair, budget)
        try:
            for disagreement in search.run():
                if len(found) >= most:
                    break
                found.append(disagreement)
        except Exhausted:
            complete = False
        complete &= not search.space.undecided
    return found[:most], complete


class _Search:
    """Lays the rules of both tables in one space, and looks at each region of it."""

    def __init__(self, old: Table, new: Table, budget: Budget) -> None:
        self._tables, self._budget = (old, new), budget
        self._inputs = {name: _merged(old.input.get(name), new.input.get(name)) for name in old.input | new.input}
        self._names = names = {name: one.var for name, one in self._inputs.items()}
        columns: dict[Expr, Condition] = {}
        rows: list[dict[Expr, Expr]] = []
        for table in (old, new):
            placed = []
            for condition in table.conditions:
                subject = substitute(condition.subject, names)
                domain = subject.domain if isinstance(subject, Var) else condition.domain
                placed.append(columns.setdefault(subject, Condition(condition.name, subject, domain)))
            envs = [{**names, IT: column.it} for column in placed]
            for rule in table.ranked:
                row: dict[Expr, Expr] = {}
                rows.append(row)
                for column, env, cell in zip(placed, envs, rule.cells, strict=True):
                    row[column.subject] = all_of([row.get(column.subject, True), substitute(cell.test, env)])
        rules = [[Cell("", row[subject]) if subject in row else ANYTHING for subject in columns] for row in rows]
        given = substitute(all_of([old.given, new.given]), names)
        self.space = Space(list(columns.values()), rules, list(self._inputs.values()), given, budget)

    def run(self) -> Iterator[Disagreement]:
        old, new = self._tables
        yield from self._admitted()
        seen = set()
        for box, rules in self.space.regions(self.space.whole):
            sides = (
                [old.ranked[n] for n in bits(rules) if n < len(old.rules)],
                [new.ranked[n - len(old.rules)] for n in bits(rules) if n >= len(old.rules)],
            )
            for values in self._trials(box, sides):
                first, second = conclude(old, sides[0], values), conclude(new, sides[1], values)
                if self._seen(first) != self._seen(second) and (first.rules, second.rules) not in seen:
                    seen.add((first.rules, second.rules))
                    yield Disagreement(self._shown(values), repr(first), repr(second))

    def _admitted(self) -> Iterator[Disagreement]:
        """Inputs that only one table takes, where both say which they take."""
        old, new = self._tables
        both = [
            name
            for name, one in old.input.items()
            if one.declared and new.input.get(name, Input("", one.domain)).declared
        ]
        wide = {name: Var(name, hull(old.input[name].domain, new.input[name].domain)) for name in both}
        takes = [all_of(within(wide[name], table.input[name].domain) for name in both) for table in (old, new)]
        if old.given is not True and new.given is not True:
            takes = [
                all_of([t, substitute(s.given, {**self._names, **wide})])
                for t, s in zip(takes, (old, new), strict=True)
            ]
        words = "takes these inputs", "does not take these inputs"
        for side in (0, 1) if takes[0] != takes[1] else ():
            if (answer := solve(all_of([takes[side], negate(takes[1 - side])]), self._budget)).possible:
                yield Disagreement(self._shown(dict(answer.witness)), words[side], words[1 - side])

    def _trials(self, box: Box, sides: tuple[list[Rule], list[Rule]]) -> Iterator[dict[str, Value]]:
        """One input speaks for a region, unless outputs are formulas: then also each that tells two apart."""
        yield (values := self.space.witness(box))
        rows = [
            [rule.outputs for rule in rules] or ([table.defaults] if table.defaults else [])
            for table, rules in zip(self._tables, sides, strict=True)
        ]
        if not any(isinstance(output, tuple) for side in rows for row in side for output in row):
            return
        self.space.undecided |= any(table.aggregation for table in self._tables) and rows[0] != rows[1]
        outputs = dict.fromkeys(
            substitute(o, self._names) for side in rows for row in side for o in row if o is not None
        )
        for first in (output for output in outputs if isinstance(output, tuple)):
            for second in outputs:
                if first != second and substitute(first, values) == substitute(second, values):
                    answer = solve(all_of([self.space.condition(box), Op("!=", (first, second))]), self._budget)
                    self.space.undecided |= answer.possible is None
                    if answer.possible:
                        yield values | dict(answer.witness)

    def _seen(self, decision: Decision) -> object:
        """What a caller sees. A lone action needs no name, and COLLECT promises no order."""
        lone = all(len(table.actions) == 1 for table in self._tables)
        rows = [
            frozenset(
                ("" if lone else action.name, key)
                for action, output, key in zip(decision.table.actions, row, outputs_key(row), strict=True)
                if output is not None
            )
            for row in decision.outputs
        ]
        unordered = all(table.policy == "COLLECT" for table in self._tables)
        listed = isinstance(decision.result, list)
        return bool(decision.problem), listed, {row: rows.count(row) for row in rows} if unordered else rows

    def _shown(self, values: dict[str, Value]) -> dict[str, Value]:
        return {name: self._inputs[name].show(value) for name, value in values.items() if name in self._inputs}


def _merged(first: Input | None, second: Input | None) -> Input:
    """One input for both tables. A stated domain beats a guessed one."""
    if not (first and second):
        only = first or second
        assert only
        return only
    one, other = first.domain, second.domain
    if one.kind != other.kind and not (one.numeric and other.numeric):
        raise MbtError(f"The input `{first.name}` has a different type in each table. Make them agree.")
    if first.unit and second.unit and Amount("", first.unit).sort != Amount("", second.unit).sort:
        raise MbtError(
            f"The input `{first.name}` is in `{first.unit}` in one table, and in `{second.unit}` in the other."
        )
    if first.declared != second.declared:
        return first if first.declared else second
    return replace(first, domain=hull(one, other))
