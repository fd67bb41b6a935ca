"""Running a model on given events."""

import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.scan import split
from mbtlab.core.messages import and_list, gettext, or_list
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import stepper_of
from mbtlab.core.stepping import Move, Stepper
from mbtlab.core.trace import Moment, Step, Trace, vocabulary


def replay(model: Model, steps: str | Iterable[str | Step], *, budget: Budget = DEFAULT) -> Trace:
    """Run events such as `"tag_card, unplug(charged=3)"`. A refused event changes nothing."""
    stepper = stepper_of(require_model(model, "replay"), budget)
    events = vocabulary(stepper)
    move, configuration = only(stepper, list(stepper.initial()), Step(""), None)
    moments = [Moment(Step(""), move, stepper.view(configuration))]
    if isinstance(steps, str):
        steps = [text for text in split(steps, ",") if text]
    for step in steps:
        if not isinstance(step, str | Step):
            raise MbtError(gettext("A step is an event such as 'unplug(charged=3)', not {step!r}.", step=step))
        if isinstance(step, str):
            step = Step.parse(unicodedata.normalize("NFC", step), events)
        move, configuration = only(stepper, outcomes(stepper, configuration, step), step, configuration)
        moments.append(Moment(step, move, stepper.view(configuration)))
    return Trace(model, tuple(moments))


def outcomes(stepper: Stepper[Any], configuration: Hashable, step: Step) -> list[tuple[Move, Hashable]]:
    """What the step can lead to: by the transitions that it names, if the model can take those."""
    possible = stepper.fire(configuration, step.event, step.inputs)
    if step.chosen:
        possible = [(move, after) for move, after in possible if set(step.chosen) <= set(move.chosen)] or possible
    return [(move, after) for move, after in possible if move.fired == step.via] or possible


def is_systems_choice(possible: list[tuple[Move, Hashable]]) -> bool:
    """Whether there are several outcomes, and only because the model lets the system choose."""
    return len({move.chosen for move, _ in possible}) == len(possible) > 1


def only(
    stepper: Stepper[Any], possible: list[tuple[Move, Hashable]], step: Step, configuration: Hashable
) -> tuple[Move, Hashable]:
    """The one outcome of a step. It is an error if the model leaves several open."""
    is_decided = len({(move.outputs, move.fault, after) for move, after in possible}) == 1
    if is_decided or (not step.event and (stepper.starts_first or is_systems_choice(possible))):
        return possible[0]
    if step.event and is_systems_choice(possible):
        ways = or_list(f"`{step._replace(chosen=move.chosen)}`" for move, _ in possible)
        raise MbtError(gettext("The system chooses here. Say what it picks: {ways}.", ways=ways))
    if step.event:
        state = ", ".join(stepper.view(configuration).active)
        place = gettext("`{step}` in {state}", step=step, state=state)
    else:
        place = gettext("the start")
    ways = and_list(dict.fromkeys(gettext(" then ").join(move.fired) or gettext("nothing") for move, _ in possible))
    if all(move.sure for move, _ in possible):
        problem = gettext("The model does not decide {place}: {ways} are both enabled.", place=place, ways=ways)
    else:
        problem = gettext(
            "The model does not decide {place}: {ways} depend on an unknown value.", place=place, ways=ways
        )
    raise MbtError(problem + " " + gettext("The lint shows how to settle it."))
