"""What a test can see of the system, and so which departures from the model it notices.

The rules are those of the runner. A model says what must happen, so a test misses whatever the model leaves open:
an output where none is stated, or an answer to an event whose cell is blank.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.stepping import REFUSALS, Fault, Move, View

STATE, OUTPUTS, REFUSING = "state", "outputs", "refusals"


class Sight(NamedTuple):
    unseen: frozenset[str] = frozenset()
    """Any of `state`, `outputs` and `refusals`, and the names of variables."""
    hidden_states: frozenset[str] = frozenset()
    is_decision: bool = False
    """A decision always gives a result, so even an empty one is compared."""

    @staticmethod
    def of(model: Model, variables: Iterable[str], unseen: str | Iterable[str] = ()) -> Sight:
        """The sight of a test that sees all but these."""
        names = [unseen] if isinstance(unseen, str) else list(unseen)
        known = [STATE, OUTPUTS, REFUSING, *variables]
        for name in names:
            if name not in known:
                problem = gettext(
                    "`{name}` cannot be unseen. Name `state`, `outputs`, `refusals` or a variable.", name=name
                )
                raise MbtError(problem + did_you_mean(str(name), known))
        return Sight(frozenset(names), frozenset(model.hidden_states()), is_decision=not model.state_names())

    @property
    def sees_state(self) -> bool:
        return STATE not in self.unseen

    def tells_views(self, expected: View, actual: View) -> bool:
        """Whether the state or a variable shows that the system is not where it should be."""
        for name, value in expected.values.items():
            theirs = actual.values.get(name)
            if name not in self.unseen and value is not None and theirs is not None and value != theirs:
                return True
        shown = set(expected.active) - self.hidden_states
        return self.sees_state and bool(shown) and shown != set(actual.active) - self.hidden_states

    def tells_answers(self, expected: Move, actual: Move) -> bool:
        """Whether the system's answer to the event shows that it did not do as it should."""
        sees_refusals = REFUSING not in self.unseen
        if sees_refusals and actual.fault not in (None, *REFUSALS):
            return actual.fault != expected.fault  # it breaks down
        if expected.fault in (Fault.BLANK, Fault.GAP):
            return False  # the code may ignore the event or refuse it
        if bool(expected.fault) != bool(actual.fault) and sees_refusals:
            return True
        if expected.fault and actual.fault and not actual.outputs:
            return False  # an exception may stand for the output of a `reject`
        is_stated = bool(expected.outputs) or self.is_decision
        return OUTPUTS not in self.unseen and is_stated and expected.outputs != actual.outputs
