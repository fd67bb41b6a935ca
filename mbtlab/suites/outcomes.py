"""All that a right system may do at a step: what it picks, and the events that it causes by itself meanwhile."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.statespace.search import BreadthFirst
from mbtlab.core.stepping import REFUSALS, Move
from mbtlab.core.testing.expectation import Expect
from mbtlab.core.trace import Moment, Step, Trace
from mbtlab.suites.driver.courses import resting
from mbtlab.suites.harness import expectation, expectations
from mbtlab.suites.player import Player

MAX_DRIFT = 50
"""How many configurations the system may pass by its own events between two looks."""
_MAX_WRITTEN = 8
"""An exported test goes on from so many outcomes of a step, besides those that look like the planned one."""


class Passage(NamedTuple):
    """A moment, and the configurations around it."""

    before: Hashable
    moment: Moment
    after: Hashable

    def is_like(self, other: "Passage") -> bool:
        mine, theirs = self.moment.move, other.moment.move
        return (self.before, mine.event, mine.fired) == (other.before, theirs.event, theirs.fired)


class Outcome(NamedTuple):
    passages: tuple[Passage, ...]
    """The step itself, with the system's own events before and after it."""
    own: Passage | None
    """The step itself. None while an event of the system's has not come."""
    after: Hashable
    expect: Expect


class Outcomes:
    def __init__(self, player: Player, *, waits: bool) -> None:
        """Only a run that `waits` reckons with the system's own events."""
        self.player = player
        self.internal = set(player.stepper.internal) if waits else set()
        self.onward = cache(self._find_onward)
        self._drift = cache(self._find_drift)

    def branch_in(self, test: Trace) -> bool:
        """Whether a right system may take another way than the test plans."""
        return bool(self.internal) or any(moment.move.chosen for moment in test.moments)

    def passages(self, test: Trace) -> list[Passage]:
        passages = []
        before = None
        for planned in test.moments:
            moment, after = self.player.advance(before, planned.step)
            passages.append(Passage(before, moment, after))
            before = after
        return passages

    def of(self, configuration: Hashable, step: Step) -> list[Outcome]:
        """Those of a step, the planned one first. There are none if the model cannot say what is right."""
        try:
            if step.event in self.internal:
                found = list(self._awaiting(configuration, step))
            else:
                found = list(self._causing(configuration, step))
        except MbtError:
            return []
        if any(outcome.own and outcome.own.moment.move.fault not in (None, *REFUSALS) for outcome in found):
            return []
        return sorted(found, key=lambda outcome: not outcome.own or outcome.own.moment.move.fired != step.via)

    def at_rest(self, configuration: Hashable, shown: Expect) -> list[Expect]:
        """How a system may look that looked as `shown`, and has been left alone since."""
        return [resting(self._expect(way[-1].moment) if way else shown) for way in self._drift(configuration)]

    def _causing(self, configuration: Hashable, step: Step) -> Iterator[Outcome]:
        for earlier in self._drift(configuration) if step.event else [()]:
            before = earlier[-1].after if earlier else configuration
            alternatives = self.player.alternatives(before, step)
            for moment, after in alternatives:
                expect = self._expect(moment)._replace(idle=len(alternatives) > 1 and after == before)
                yield from self._drifting(earlier, Passage(before, moment, after), expect)

    def _awaiting(self, configuration: Hashable, step: Step) -> Iterator[Outcome]:
        """Any event of the system's will do, if the model has it here."""
        coming = self._own_events(configuration)
        for passage in coming:
            expect = resting(self._expect(passage.moment))._replace(event=step.event, awaited=True)
            yield from self._drifting((), passage, expect)
        unchanged = Moment(step, Move(step.event), self.player.stepper.view(configuration))
        expect = resting(self._expect(unchanged))._replace(event=step.event, awaited=True, idle=bool(coming))
        yield Outcome((), None, configuration, expect)

    def _drifting(self, earlier: tuple[Passage, ...], own: Passage, expect: Expect) -> Iterator[Outcome]:
        """The step's answer, with each place that the system may have gone on to before the test looks."""
        for later in self._drift(own.after):
            passages = (*earlier, own, *later)
            if later:
                end = self._expect(later[-1].moment)
                moved = expect._replace(state=end.state, inside=end.inside, values=end.values)
                moved = moved._replace(idle=later[-1].after == own.before and not expect.awaited)
                yield Outcome(passages, own, later[-1].after, moved)
            else:
                yield Outcome(passages, own, own.after, expect)

    def _expect(self, moment: Moment) -> Expect:
        return expectation(self.player.model, moment)

    def _find_drift(self, start: Hashable) -> list[tuple[Passage, ...]]:
        """A way to each configuration that the system's own events lead to. The first is to stay."""
        if not self.internal:
            return [()]

        def successors(configuration: Hashable) -> list[tuple[Passage, Hashable]]:
            return [(one, one.after) for one in self._own_events(configuration)] if len(search) < MAX_DRIFT else []

        search: BreadthFirst[Hashable, Passage] = BreadthFirst([start], successors)
        return [tuple(search.path(configuration)) for configuration in search]

    def _own_events(self, configuration: Hashable) -> list[Passage]:
        return [passage for passage in self.onward(configuration) if passage.moment.step.event in self.internal]

    def _find_onward(self, configuration: Hashable) -> list[Passage]:
        """Each move that can happen in a run, with its plainest inputs."""
        stepper = self.player.stepper
        passages = []
        for move, _ in stepper.moves(configuration):
            if not move.fault and (move.event in self.internal or move.event not in stepper.internal):
                with suppress(MbtError):
                    moment, after = self.player.advance(configuration, step_for(stepper, configuration, move))
                    passages.append(Passage(configuration, moment, after))
        return passages


def written_out(test: Trace, outcomes: Outcomes) -> list[Expect | list[Expect]]:
    """A test for an exported file, which has no model at hand. Its events stay, whatever the system picks."""
    if not outcomes.branch_in(test):
        return list(expectations(test))
    levels: list[list[Expect]] = []
    ends: dict[Hashable, list[int]] = {None: []}  # the positions of the last step's outcomes, by where they lead
    for planned in outcomes.passages(test):
        level: list[Outcome] = []
        for configuration, positions in ends.items():
            found = outcomes.of(configuration, planned.moment.step)
            if not found:
                _end_at(levels[-1], positions)
            after = tuple(positions) if len(ends) > 1 or (levels and len(levels[-1]) > 1) else ()
            level += [outcome._replace(expect=outcome.expect._replace(after=after)) for outcome in found]
        if not level:
            break
        level.sort(key=lambda outcome: outcome.after != planned.after)
        levels.append([outcome.expect for outcome in level])

        ends = {}
        for position, outcome in enumerate(level):
            is_like_plan = resting(outcome.expect) == resting(level[0].expect)
            if outcome.after in ends or len(ends) < (MAX_DRIFT if is_like_plan else _MAX_WRITTEN):
                ends.setdefault(outcome.after, []).append(position)
            else:
                _end_at(levels[-1], [position])
    return [level if len(level) > 1 else level[0] for level in levels]


def _end_at(level: list[Expect], positions: list[int]) -> None:
    for position in positions:
        level[position] = level[position]._replace(last=True)
