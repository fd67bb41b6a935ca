"""A breadth-first search of two models together, for steps at which they look different.

Each side is a set of configurations, since a model may be nondeterministic. The search goes on only from pairs that
look alike, so an unknown variable that both models have is the same unknown on both sides. If no step makes them differ
for any value of the unknowns, they are the same by induction. A difference that rests on an unknown is only a
suspicion, until real inputs are found that show it, or it is proved that no run gets there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.difference import Difference
from mbtlab.core.logic.domain import Value, Values
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, has_unknown, is_constant, negate, substitute, variables
from mbtlab.core.logic.solver import cases
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.statespace.graph import EDGES_PER_STATE, bound_by
from mbtlab.core.statespace.sides import Outcome, Side, Sides
from mbtlab.core.stepping import Fault, Move
from mbtlab.core.symbolic.legs import OUTSIDE, Leg, Reached
from mbtlab.core.trace import Step

MAX_PAIRS = 100_000
_FEW_VALUES = 16
_FEW_CONDITIONS = 32
"""An event with more conditions than this is tried value by value, if its inputs have few values."""
_MAX_CONDITIONS = 700


class Found(NamedTuple):
    place: Hashable
    """The states and the event at which it arises."""
    difference: Difference
    is_proved: bool


class Pair(NamedTuple):
    old: frozenset[Hashable]
    new: frozenset[Hashable]


class Trial(NamedTuple):
    """A step that stands for a class of inputs, and what each side can do with any of them."""

    step: Step
    condition: Expr
    old: list[Outcome]
    new: list[Outcome]
    alike: list[tuple[int, int]]
    """The old and the new outcomes, by index, that look alike."""

    @property
    def differs(self) -> bool:
        """Whether some outcome has no match on the other side."""
        old_matched = {old for old, _ in self.alike}
        new_matched = {new for _, new in self.alike}
        return len(old_matched) < len(self.old) or len(new_matched) < len(self.new)

    def stores(self) -> tuple[tuple[Var, Expr], ...]:
        """What the step leaves in the unknown variables. Where it can go several ways, those may be anything."""
        stored: dict[Var, Expr] = {}
        for outcome in (*self.old, *self.new):
            stored |= outcome.stores
        if len(self.old) > 1 or len(self.new) > 1:
            return tuple((var, var._replace(name=f"any {var.name}")) for var in stored)
        return tuple(stored.items())

    def successors(self) -> list[Pair]:
        """A pair for each group of outcomes that a tester cannot tell apart."""
        groups: list[tuple[set[int], set[int]]] = []
        for old, new in self.alike:
            olds, news = {old}, {new}
            for group in [group for group in groups if old in group[0] or new in group[1]]:
                groups.remove(group)
                olds |= group[0]
                news |= group[1]
            groups.append((olds, news))
        return [
            Pair(frozenset(self.old[n].after for n in olds), frozenset(self.new[n].after for n in news))
            for olds, news in groups
        ]


def searches_of_both(old: Model, new: Model, budget: Budget) -> list[Budget]:
    """The ways to search two models together. Whichever has amounts decides."""
    *earlier, last = max(old.searches(budget), new.searches(budget), key=lambda ways: (ways[0].symbolic, len(ways)))
    # Trying the inputs value by value costs far more for two models than for one, so it is left for the last resort.
    return [*(replace(way, values=min(way.values, _FEW_VALUES)) for way in earlier), last]


class PairSearch:
    def __init__(self, sides: Sides, budget: Budget) -> None:
        self._sides = sides
        self._budget = budget
        self._numbers: dict[Pair | None, int] = {None: OUTSIDE}
        self._legs: list[Leg] = []
        """In a symbolic search, each step on which the sides agree. Its label is its trial."""
        self._suspicions: dict[Hashable, list[Leg]] = {}
        """In a symbolic search, the steps at which they differ, by their place."""
        self._found_by: dict[Pair, tuple[Pair | None, Trial]] = {}
        self._queue: list[Pair] = []
        self._effort = 0
        self.is_complete = True
        """Whether every pair was searched, and the solver answered every question."""

    def differences(self) -> Iterator[Found]:
        """Nearest first."""
        yield from self._search()
        if self._suspicions:
            yield from sorted(self._settled(), key=lambda found: len(found.difference.steps))

    def _search(self) -> Iterator[Found]:
        for trial in self._start_trials():
            yield from self._follow(None, trial)
        steppers = [side.stepper for side in self._sides.both]
        limit = self._budget.states or min(MAX_PAIRS, *(stepper.state_limit for stepper in steppers))
        for count, pair in enumerate(self._queue):
            effort = self._effort + sum(stepper.effort for stepper in steppers)
            if count == limit or effort > max(limit, 1000) * EDGES_PER_STATE:
                self.is_complete = False
                return
            if count % 10_000 == 9_999:
                self._budget.report(gettext("{count:,} pairs of states", count=count + 1))
            for trial in self._trials(pair):
                yield from self._follow(pair, trial)

    def _follow(self, pair: Pair | None, trial: Trial) -> Iterator[Found]:
        """Report the trial if the sides differ at it, and else queue what it leads to."""
        if any(outcome.move.fault is Fault.LIMIT for outcome in (*trial.old, *trial.new)):
            self.is_complete = False
        elif trial.differs:
            states = pair and frozenset(self._sides.old.stepper.view(one).active for one in pair.old)
            place = states, trial.step.event
            if self._budget.symbolic:
                self._suspicions.setdefault(place, []).append(self._leg(pair, trial, pair))
            else:
                yield self._checked(place, [*self._path(pair), trial])
        else:
            for successor in trial.successors():
                if successor not in self._found_by:
                    self._found_by[successor] = pair, trial
                    self._numbers[successor] = len(self._queue)
                    self._queue.append(successor)
                if self._budget.symbolic:
                    self._legs.append(self._leg(pair, trial, successor))

    def _leg(self, pair: Pair | None, trial: Trial, successor: Pair | None) -> Leg:
        return Leg(self._numbers[pair], self._numbers[successor], trial.condition, trial.stores(), label=trial)

    def _path(self, pair: Pair | None) -> list[Trial]:
        trials = []
        while pair is not None:
            pair, trial = self._found_by[pair]
            trials.append(trial)
        return trials[::-1]

    # What to try

    def _start_trials(self) -> Iterator[Trial]:
        """Guards may choose the start, so each class of their inputs is compared by itself."""
        offers = []
        for side in self._sides.both:
            read = {var for move, _ in side.starts for var in variables(move.when) if not var.unknown}
            takes = self._sides.takes(side, read)
            offers.append([[self._sides.outcome(side, 0, move, after, takes) for move, after in side.starts]])
        yield from self._by_class(Step(""), offers, [[None], [None]], True)

    def _trials(self, pair: Pair) -> Iterator[Trial]:
        """Each event that either side says something about, with each class of its inputs."""
        sides = self._sides
        configurations = [list(pair.old), list(pair.new)]
        offered: dict[tuple[str, tuple[Value, ...]], list[list[list[tuple[Move, Hashable]]]]] = {}
        for index, side in enumerate(sides.both):
            for copy, configuration in enumerate(configurations[index]):
                for move, after in side.stepper.moves(configuration):
                    if (move.event, move.args) not in offered:
                        offered[move.event, move.args] = [[[] for _ in own] for own in configurations]
                    offered[move.event, move.args][index][copy].append((move, after))

        # What one model assumes of the inputs is a fact, unless the other assumes something else.
        assumed = [
            all_of(sides.translated(side, copy, side.stepper.assumed(c)) for copy, c in enumerate(own))
            for side, own in zip(sides.both, configurations, strict=True)
        ]
        is_disputed = assumed[0] != assumed[1] and not any(one is True for one in assumed)
        given = True if is_disputed else all_of(assumed)

        for (event, _), moves in sorted(offered.items(), key=lambda item: item[0][0]):
            step = self._plainest_step(event, moves)
            conditions = {move.when for own in moves for listed in own for move, _ in listed}
            if len(conditions) > _FEW_CONDITIONS and (choices := self._every_input(step)):
                yield from self._by_value(step, choices, pair, given)
            elif len(conditions) > _MAX_CONDITIONS:
                self.is_complete = False
            else:
                offers = []
                for side, own, its_assumption in zip(sides.both, moves, assumed, strict=True):
                    takes = True if side.binds else sides.takes(side, side.stepper.inputs(event))
                    allowed = all_of([takes, its_assumption]) if is_disputed else takes
                    offers.append(
                        [[sides.outcome(side, n, *made, allowed) for made in listed] for n, listed in enumerate(own)]
                    )
                yield from self._by_class(step, offers, configurations, given)

    def _plainest_step(self, event: str, moves: list[list[list[tuple[Move, Hashable]]]]) -> Step:
        inputs: dict[str, Value] = {}
        for side, own in zip(self._sides.both, moves, strict=True):
            if not side.binds:
                inputs |= {var.name: self._sides.inputs[var.name].domain.default for var in side.stepper.inputs(event)}
            elif made := [move for listed in own for move, _ in listed]:
                return Step(event, bound_by(side.stepper, made[0]))
        return Step(event, inputs)

    def _by_class(
        self, step: Step, offers: list[list[list[Outcome]]], configurations: list[list[Hashable]], given: Expr
    ) -> Iterator[Trial]:
        """`offers` has, for each side and each configuration that it may be in, the outcomes of one event."""
        guards = [outcome.when for own in offers for listed in own for outcome in listed]
        for holding, condition, witness in self._classes(guards, given):
            if not holding and not any(guard is True for guard in guards):
                continue  # both refuse
            enabled: list[list[Outcome]] = [[], []]
            for index, own in enumerate(offers):
                for listed, configuration in zip(own, configurations[index], strict=True):
                    possible = [outcome for outcome in listed if outcome.when is True or outcome.when in holding]
                    enabled[index] += possible or [self._refusal(index, step.event, configuration)]
            yield from self._by_likeness(step, enabled[0], enabled[1], condition, witness)

    def _by_likeness(
        self, step: Step, old: list[Outcome], new: list[Outcome], given: Expr, witness: Values
    ) -> Iterator[Trial]:
        """The same moves may store equal values for some inputs of a class, and different ones for others."""
        likeness = {
            (m, n): self._sides.alike(first, second)
            for (m, first), (n, second) in product(enumerate(old), enumerate(new))
        }
        if all(map(is_constant, likeness.values())):
            classes: Iterator[tuple[set[Expr], Expr, Values]] = iter([(set(), given, witness)])
        else:
            classes = self._classes(list(likeness.values()), given)
        for holding, condition, values in classes:
            chosen = {name: value for name, value in values.items() if name in self._sides.inputs}
            if step.event:
                chosen = {name: chosen.get(name, plainest) for name, plainest in step.inputs.items()}
            alike = [indices for indices, when in likeness.items() if when is True or when in holding]
            yield Trial(Step(step.event, chosen), condition, old, new, alike)

    def _classes(self, conditions: list[Expr], given: Expr) -> Iterator[tuple[set[Expr], Expr, Values]]:
        """Each set of the conditions that can hold while the others do not, when that is so, and an example."""
        open_ones = list(dict.fromkeys(one for one in conditions if not is_constant(one)))
        for indices, answer in cases(open_ones, self._budget, given=given):
            if answer.possible is None:
                self.is_complete = False
                continue
            holding = {open_ones[index] for index in indices}
            condition = all_of([given, *(one if one in holding else negate(one) for one in open_ones)])
            yield holding, condition, answer.witness

    def _refusal(self, index: int, event: str, configuration: Hashable) -> Outcome:
        if configuration is None:  # no start takes these inputs
            configuration = self._sides.both[index].starts[0][1]
        return Outcome(Move(event, fault=Fault.BLANK), configuration, True, {})

    def _every_input(self, step: Step) -> list[dict[str, Value]]:
        """All combinations of values for a step's inputs, or none if they are too many."""
        most = self._budget.values
        ranges = [self._sides.inputs[name].domain.members(most) or () for name in step.inputs]
        if not ranges or prod(map(len, ranges)) > most:
            return []
        return [dict(zip(step.inputs, values, strict=True)) for values in product(*ranges)]

    def _by_value(self, step: Step, choices: list[dict[str, Value]], pair: Pair, given: Expr) -> Iterator[Trial]:
        self._effort += 2 * len(choices)
        for inputs in choices:
            if substitute(given, inputs) is False:
                continue
            if trial := self._concrete_trial(Step(step.event, inputs), pair):
                yield trial
            else:
                self.is_complete = False

    def _concrete_trial(self, step: Step, pair: Pair) -> Trial | None:
        """What real inputs do. None if that still rests on an unknown value."""
        old, new = (self._fired(side, step, own) for side, own in zip(self._sides.both, pair, strict=True))
        if not all(outcome.move.sure for outcome in (*old, *new)):
            return None
        alike = []
        for (m, first), (n, second) in product(enumerate(old), enumerate(new)):
            likeness = self._sides.alike(first, second)
            if not is_constant(likeness):
                return None
            if likeness:
                alike.append((m, n))
        pinned = all_of(Op("==", (self._sides.inputs[name], value)) for name, value in step.inputs.items())
        return Trial(step, pinned, old, new, alike)

    def _fired(self, side: Side, step: Step, configurations: frozenset[Hashable]) -> list[Outcome]:
        return [
            self._sides.outcome(side, copy, move, after)
            for copy, configuration in enumerate(configurations)
            for move, after in side.fire(configuration, step)
        ]

    # What was found

    def _settled(self) -> Iterator[Found]:
        """Each suspicion of a symbolic search that a run may get to."""
        from mbtlab.core.symbolic.program import Program

        for place, reached in Program(self._legs, self._budget).reach(self._suspicions).items():
            if reached.possible is False:
                continue
            if shown := self._replayed(reached):
                yield Found(place, self._difference(shown), is_proved=True)
            else:
                first = self._suspicions[place][0]
                pair = None if first.tail == OUTSIDE else self._queue[first.tail]
                yield Found(place, self._difference([*self._path(pair), _trial_of(first)]), is_proved=False)

    def _checked(self, place: Hashable, trials: list[Trial]) -> Found:
        """The difference at the end of a path. If that rests on unknown values, inputs are sought along the path."""
        if not has_unknown(*(trial.condition for trial in trials)):
            return Found(place, self._difference(trials), is_proved=True)
        from mbtlab.core.symbolic.program import along

        path = [Leg(OUTSIDE, OUTSIDE, trial.condition, trial.stores(), label=trial) for trial in trials]
        shown = self._replayed(along(path, self._budget))
        return Found(place, self._difference(shown or trials), is_proved=bool(shown))

    def _replayed(self, reached: Reached) -> list[Trial] | None:
        """The run on the two models themselves, as far as the step that differs. None if none does."""
        if not reached.possible:
            return None
        first, *passages = reached.run
        exact = self._exact
        starts = [trial for trial in exact._start_trials() if substitute(trial.condition, first.inputs) is True]
        if not starts:
            return None
        replayed = [starts[0]]
        if starts[0].differs:
            return replayed
        pairs = starts[0].successors()
        for leg, inputs in passages:
            planned = _trial_of(leg).step
            step = Step(planned.event, {name: inputs.get(name, value) for name, value in planned.inputs.items()})
            made = [real for pair in pairs if (real := exact._concrete_trial(step, pair))]
            for real in made:
                if real.differs:
                    return [*replayed, real]
            replayed += made[:1]
            pairs = [successor for real in made for successor in real.successors()]
        return None

    @cached_property
    def _exact(self) -> PairSearch:
        """The same two models, with every value that real inputs give them."""
        if not self._budget.symbolic:
            return self
        budget = replace(self._budget, symbolic=False)
        return PairSearch(self._sides.searched_by(budget), budget)

    def _difference(self, trials: Sequence[Trial]) -> Difference:
        start, last = trials[0].step, trials[-1]
        steps = [Step("start", start.inputs)] if start.inputs else []
        steps += [trial.step for trial in trials[1:]]
        old = self._sides.described(self._sides.old, last.old, last.step)
        new = self._sides.described(self._sides.new, last.new, last.step)
        return Difference(tuple(steps), old, new)


def _trial_of(leg: Leg) -> Trial:
    assert isinstance(leg.label, Trial)
    return leg.label
