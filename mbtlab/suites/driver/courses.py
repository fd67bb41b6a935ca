"""What a test does next. Where the system chooses, that depends on what it has done so far."""

from collections.abc import Mapping, Sequence
from typing import Any

from mbtlab.core.testing.expectation import Expect


class Course:
    """Leads one instance of the system through one test. A step is a list of the outcomes that are right."""

    def begin(self, examples: Mapping[str, Sequence[Any]]) -> None:
        """The instance has been made, and offers these values for some inputs."""

    def ahead(self) -> Sequence[Expect]:
        """The next step, with the planned outcome first. It is empty when the test is over."""
        raise NotImplementedError

    def saw(self, fitting: Sequence[int]) -> bool:
        """Take note of the outcomes that the system fits, by position. Says whether it has passed the step."""
        raise NotImplementedError

    def at_rest(self) -> Sequence[Expect]:
        """How the instance may look while the test leaves it alone."""
        raise NotImplementedError


class Fixed(Course):
    """Steps that are written down. One with several outcomes is a list, and each says which it can come `after`."""

    def __init__(self, steps: Sequence[Expect | list[Expect]]) -> None:
        self.steps = steps
        self.taken = 0
        self._offered: dict[int, Expect] = {}
        self._possible: dict[int, Expect] = {}
        """The outcomes of the last step that the system fits, by their positions in it."""

    def ahead(self) -> Sequence[Expect]:
        if self.taken == len(self.steps) or any(outcome.last for outcome in self._possible.values()):
            return []
        step = self.steps[self.taken]
        self._offered = {
            position: outcome
            for position, outcome in enumerate(step if isinstance(step, list) else [step])
            if not outcome.after or not self._possible.keys().isdisjoint(outcome.after)
        }
        return list(self._offered.values())

    def saw(self, fitting: Sequence[int]) -> bool:
        if not has_arrived(list(self._offered.values()), fitting):
            return False
        offered = list(self._offered.items())
        self._possible = dict(offered[index] for index in fitting)
        self.taken += 1
        return True

    def at_rest(self) -> Sequence[Expect]:
        return [resting(outcome) for outcome in self._possible.values()]


def has_arrived(outcomes: Sequence[Expect], fitting: Sequence[int]) -> bool:
    """Whether some outcome fits, other than that of still waiting for the system's own event."""
    return any(not (outcomes[index].awaited and outcomes[index].idle) for index in fitting)


def resting(outcome: Expect) -> Expect:
    """What stays to be seen of an outcome."""
    return Expect(state=outcome.state, inside=outcome.inside, values=outcome.values, marking=outcome.marking)
