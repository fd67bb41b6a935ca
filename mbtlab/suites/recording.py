"""A suite as the model plays it, kept so that a mutant need play only the steps that its fault can change.

Away from the sites of a local fault, its mutant does what the model does. So it joins a test at a step that passes a
site, and leaves the test as soon as it stands where the model does again.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mbtlab.core.testing.faults import NOWHERE, Local, Site, sites_passed
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Moment
from mbtlab.suites.player import Player
from mbtlab.suites.telling import followed


class _Frame(NamedTuple):
    """One moment of a test, between two of the model's configurations."""

    before: Hashable
    moment: Moment
    after: Hashable
    steps_run: int
    """In the whole suite, with this one. The start of a test is no step."""


class Recording:
    def __init__(self, player: Player, tests: Suite) -> None:
        self._frames: list[_Frame] = []
        """Of one test after another."""
        self._passing: dict[Site, list[int]] = {}
        """The frames, by index, that pass each site."""
        steps_before = 0
        for test in tests:
            before: Hashable = None
            view = NOWHERE
            for index, moment in enumerate(test.moments):
                _, after = player.advance(before, moment.step)
                for site in sites_passed(view, moment.move, moment.step.event):
                    self._passing.setdefault(site, []).append(len(self._frames))
                self._frames.append(_Frame(before, moment, after, steps_before + index))
                before, view = after, moment.view
            steps_before += len(test.moments) - 1

    def failing_step(self, mutant: Player, fault: Local | None) -> int | None:
        """How many steps of the suite have run when it first fails. With no local fault, the mutant plays them all."""
        frames = self._frames
        played = 0  # the frames before this one are done with
        for first in self._where_it_joins(fault):
            if first < played:
                continue
            configuration = frames[first].before
            for index in range(first, len(frames)):
                frame = frames[index]
                if index > first and frame.before is None:  # the next test starts
                    break
                instead, configuration = followed(mutant, configuration, frame.moment)
                if instead is not None:
                    return frame.steps_run
                played = index + 1
                if fault and configuration == frame.after:
                    break
        return None

    def _where_it_joins(self, fault: Local | None) -> Iterable[int]:
        if fault is None:
            return range(len(self._frames))
        return sorted(index for site in fault.sites for index in self._passing.get(site, ()))
