"""Running a model on given events."""

import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.scan import split
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import stepper_of
from mbtlab.core.stepping import Move, Stepper
from mbtlab.core.trace import Moment, Step, Trace, vocabulary


def replay(model: Model, steps: str | Iterable[str | Step], *, budget: Budget = DEFAULT) -> Trace:
    """Run events such as `"tag_card, unplug(charged=3)"`. A refused event changes nothing."""
    stepper = stepper_of(require_model(model, "replay"), budget)
    events = vocabulary(stepper)
    move, c = only(stepper, list(stepper.initial()), Step(""), None)
    moments = [Moment(Step(""), move, stepper.view(c))]
    for given in filter(None, split(steps, ",")) if isinstance(steps, str) else steps:
        if not isinstance(given, str | Step):
            raise MbtError(f"A step is an event such as 'unplug(charged=3)', not {given!r}.")
        step = Step.parse(unicodedata.normalize("NFC", given), events) if isinstance(given, str) else given
        move, c = only(stepper, outcomes(stepper, c, step), step, c)
        moments.append(Moment(step, move, stepper.view(c)))
    return Trace(model, tuple(moments))


def outcomes(stepper: Stepper[Any], c: Hashable, step: Step) -> list[tuple[Move, Hashable]]:
    """What the step can lead to: by the transitions that it names, if the model can take those."""
    possible = stepper.fire(c, step.event, step.inputs)
    return [pair for pair in possible if pair[0].fired == step.via] or possible


def only(
    stepper: Stepper[Any], possible: list[tuple[Move, Hashable]], step: Step, c: Hashable
) -> tuple[Move, Hashable]:
    """The one outcome of a step. It is an error if the model leaves several open."""
    if not step.event and stepper.starts_first:
        return possible[0]
    if len({(move.outputs, move.fault, after) for move, after in possible}) > 1:
        ways = " and ".join(dict.fromkeys(" then ".join(move.fired) or "nothing" for move, _ in possible))
        where = f"`{step}` in {', '.join(stepper.view(c).active)}" if step.event else "the start"
        cause = "are both enabled" if all(move.sure for move, _ in possible) else "depend on an unknown value"
        raise MbtError(f"The model does not decide {where}: {ways} {cause}. The lint shows how to settle it.")
    return possible[0]
