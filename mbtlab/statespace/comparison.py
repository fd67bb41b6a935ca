"""Whether two models behave alike, and the shortest events that tell them apart.

A tester sees whether an event is accepted, its outputs, the variables that both models have, and the
state where both models know its name. So renaming, merging or flattening states changes nothing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mbtlab.budget import DEFAULT, Budget
from mbtlab.errors import MbtError
from mbtlab.logic.domain import Value, spell_values
from mbtlab.logic.expr import Expr, all_of, variables
from mbtlab.logic.solver import cases
from mbtlab.models.base import Model, Tabular, require_model
from mbtlab.models.stepping import REFUSALS, Fault, Move, Stepper, TooLarge, View
from mbtlab.models.trace import Step, spell_steps
from mbtlab.statespace.graph import EDGES_PER_STATE, bound_by

_MAX_PAIRS = 100_000
_UNSEEN = View((), {})
Outcomes = list[tuple[Move, Hashable]]
Pair = tuple[frozenset[Hashable], frozenset[Hashable]]
Offers = dict[tuple[int, Hashable], Outcomes]
"""The moves of one event, by side and configuration."""


class Difference(NamedTuple):
    steps: tuple[Step, ...]
    old: str
    new: str


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    kind = "comparison"
    columns = ("after", "old", "new")
    differences: tuple[Difference, ...]
    """Shortest first."""
    complete: bool = True

    @property
    def same(self) -> bool:
        """True only when that is proved."""
        return self.complete and not self.differences

    @property
    def summary(self) -> str:
        if self.differences:
            return "The models behave differently."
        return "The models behave the same." if self.same else "No difference was found, but the search is incomplete."

    def rows(self) -> list[dict[str, str]]:
        return [
            {"after": spell_steps(steps) or "the start", "old": old, "new": new} for steps, old, new in self.differences
        ]

    def to_json(self) -> dict[str, Any]:
        listed = [{"steps": list(map(str, d.steps)), "old": d.old, "new": d.new} for d in self.differences]
        return {"same": self.same, "complete": self.complete, "differences": listed}

    def __repr__(self) -> str:
        return "\n".join(
            [self.summary, *("After {after}:\n  old: {old}\n  new: {new}".format(**r) for r in self.rows())]
        )


def compare(old: Model, new: Model, *, budget: Budget = DEFAULT, most: int = 10) -> Comparison:
    """Up to `most` places where the models differ, each with the shortest events that show it."""
    if require_model(old, "diff") == require_model(new, "diff") and not old.unread:
        return Comparison(())
    if "table" in (old.kind, new.kind):
        return _compare_tables(old, new, budget, most)
    search = _Search(old, new, budget)
    differences: dict[tuple[object, ...], Difference] = {}
    was, now = old.roles(), new.roles()
    for task in [task for task in was if now.get(task, was[task]) != was[task]][: most - 1]:
        differences[task,] = Difference((), f"{was[task]} does {task}", f"{now[task]} does {task}")
    try:
        for place, difference in search.differences():
            differences.setdefault(place, difference)
            if len(differences) == most:
                break
    except TooLarge:
        search.complete = False
    return Comparison(tuple(differences.values()), search.complete and not (old.unread or new.unread))


def _compare_tables(old: Model, new: Model, budget: Budget, most: int) -> Comparison:
    """Rules are compared region by region, which is far quicker than stepping through their cases."""
    from mbtlab.models.table import Table
    from mbtlab.models.table.comparing import disagreements
    from mbtlab.models.table.stepper import DECIDE

    if not isinstance(old, Table) or not isinstance(new, Table):
        raise MbtError(f"One cannot compare {old.called} with {new.called}. Give two tables.")
    found, complete = disagreements(old, new, budget, most)
    return Comparison(tuple(Difference((Step(DECIDE, inputs),), *told) for inputs, *told in found), complete)


class _Search:
    """Walks both models together. Each side is a set of configurations, as a model may be nondeterministic."""

    def __init__(self, old: Model, new: Model, budget: Budget) -> None:
        self._budget = budget
        self._sides: tuple[Stepper[Any], Stepper[Any]] = old.stepper(budget), new.stepper(budget)
        self._starts = [list(side.initial()) for side in self._sides]
        named = [side.view(start[0][1]).values for side, start in zip(self._sides, self._starts, strict=True)]
        self._variables = [name for name in named[0] if name in named[1]]
        self._states = old.state_names() & new.state_names()
        self._nets = old.kind == new.kind == "net"
        self._parents: dict[Pair, tuple[Pair, Step] | None] = {}
        self._todo: list[Pair] = []
        self.complete = True

    def differences(self) -> Iterator[tuple[tuple[object, ...], Difference]]:
        """Each difference, with the states and event where it arises."""
        yield from self._at_the_start()
        limit = self._budget.states or min(_MAX_PAIRS, *(side.state_limit for side in self._sides))
        for index, pair in enumerate(self._todo):
            if index == limit or sum(side.effort for side in self._sides) > max(limit, 1000) * EDGES_PER_STATE:
                self.complete = False
                return
            if index % 10_000 == 9_999:
                self._budget.report(f"{index + 1:,} pairs of states")
            for step, first, second in self._experiments(pair):
                if told := self._advance(first, second, (pair, step)):
                    where = frozenset(self._sides[0].view(c).active for c in pair[0])
                    yield (where, step.event), Difference((*self._path(pair), step), *told)

    def _at_the_start(self) -> Iterator[tuple[tuple[object, ...], Difference]]:
        """Guards may choose the start, so each class of their inputs is compared by itself."""
        whens = list(dict.fromkeys(move.when for side in self._starts for move, _ in side))
        _check_types(whens)
        for holding, answer in cases(whens, self._budget):
            first, second = ([one for one in side if whens.index(one[0].when) in holding] for side in self._starts)
            if answer.possible is None:
                self.complete = False
            elif holding and (told := self._advance(first, second, None)):
                yield (), Difference((Step("start", answer.witness),) if answer.witness else (), *told)

    def _experiments(self, pair: Pair) -> Iterator[tuple[Step, Outcomes, Outcomes]]:
        """Each event with each class of inputs, and what both sides can then do."""
        offered: dict[tuple[str, tuple[Value, ...]], Offers] = {}
        for index, side in enumerate(self._sides):
            for c in pair[index]:
                for move, after in side.moves(c):
                    offered.setdefault((move.event, move.args), {}).setdefault((index, c), []).append((move, after))
        given = all_of(side.assumed(c) for side, cs in zip(self._sides, pair, strict=True) for c in cs)
        for (event, args), offers in sorted(offered.items(), key=lambda item: item[0][0]):
            for step, held in self._input_classes(event, offers, given, bound=self._nets or bool(args)):
                results: tuple[Outcomes, Outcomes] = [], []
                for index, cs in enumerate(pair):
                    for c in cs:
                        own = [(move, after) for move, after in offers.get((index, c), ()) if move.when in held]
                        results[index].extend(own or [(Move(event, fault=Fault.BLANK), c)])
                yield step, *results

    def _input_classes(
        self, event: str, offers: Offers, given: Expr, *, bound: bool
    ) -> Iterator[tuple[Step, list[Expr]]]:
        """A step for each set of the moves' conditions that can hold together. A net's binding leaves nothing open."""
        whens = list(dict.fromkeys(move.when for outcomes in offers.values() for move, _ in outcomes))
        if bound:
            (index, _), outcomes = next(iter(offers.items()))
            yield Step(event, bound_by(self._sides[index], outcomes[0][0])), whens
            return
        inputs = {var.name: var for side in self._sides for var in side.inputs(event)}
        _check_types(whens)
        for holding, answer in cases(whens, self._budget, given=given):
            if answer.possible is None:
                self.complete = False
            elif holding:
                values = {name: answer.witness.get(name, var.domain.default) for name, var in inputs.items()}
                yield Step(event, values), [whens[index] for index in holding]

    def _advance(self, first: Outcomes, second: Outcomes, origin: tuple[Pair, Step] | None) -> tuple[str, str] | None:
        """Queue what follows if both sides look alike; otherwise describe each."""
        seen: list[dict[object, set[Hashable]]] = [{}, {}]
        names: list[set[frozenset[str]]] = [set(), set()]
        for index, results in enumerate((first, second)):
            for move, after in results:
                view = _UNSEEN if self._nets else self._sides[index].view(after)
                values: Hashable = tuple(view.values[name] for name in self._variables)
                if self._nets:
                    values = self._sides[index].showing(after, self._states)
                refused = Fault.REJECTED if move.fault in REFUSALS else move.fault
                outputs = () if move.fault in REFUSALS else move.outputs
                seen[index].setdefault((refused, outputs, values), set()).add(after)
                names[index].add(frozenset(view.active))
                self.complete &= move.fault is not Fault.LIMIT and move.sure
        comparable = all(active <= self._states for side in names for active in side)
        said = [{m.outputs for m, _ in results if m.fault in REFUSALS and m.outputs} for results in (first, second)]
        if (
            seen[0].keys() != seen[1].keys()
            or (comparable and names[0] != names[1])
            or (all(said) and said[0] != said[1])
        ):
            return self._tell(0, first), self._tell(1, second)
        for observation, reached in seen[0].items():
            pair = frozenset(reached), frozenset(seen[1][observation])
            if pair not in self._parents:
                self._parents[pair] = origin
                self._todo.append(pair)
        return None

    def _path(self, pair: Pair) -> list[Step]:
        steps = []
        while origin := self._parents[pair]:
            pair, step = origin
            steps.append(step)
        return steps[::-1]

    def _tell(self, index: int, results: Outcomes) -> str:
        told = []
        for move, after in results:
            view = self._sides[index].view(after)
            where = ", ".join(view.active)
            if move.fault in REFUSALS:
                what = f"refuses, and stays in {where}"
            elif move.why:
                what = f"cannot fire: {move.why}"
            else:
                what = f"goes to {where}" if move.event else f"starts in {where}"
            extras = [*(f"outputs {text}" for text in move.outputs), spell_values(view.values)]
            told.append("; ".join([what, *filter(None, extras)]))
        return ", or ".join(sorted(set(told)))


def _check_types(conditions: Iterable[Expr]) -> None:
    kinds: dict[str, str] = {}
    for var in variables(*conditions):
        kind = "number" if var.domain.numeric else var.domain.kind
        if kinds.setdefault(var.name, kind) != kind:
            raise MbtError(f"The input `{var.name}` has a different type in each model. Make them agree.")
