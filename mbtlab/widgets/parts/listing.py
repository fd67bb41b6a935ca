"""The widget in which each kind of part is answered. Each is imported only when a part needs it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mbtlab.course.exercise import Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.widgets.panel import Panel


def widget_for(part: Part, answer: Any, save: Callable[[Any], None]) -> Panel | None:
    """It starts from `answer`, and gives each new one to `save`. A kind with none has `templates/parts/<kind>.html`."""
    read = kind_of(part).read_answer
    match part.spec["kind"]:
        case "model":
            from mbtlab.course.judging import read_answer
            from mbtlab.widgets.machine_editor import MachineEditor

            return MachineEditor(_first_text(part, answer), read=partial(read_answer, part), changed=save)
        case "table":
            from mbtlab.widgets.parts.table import TableByHand

            return TableByHand(_first_text(part, answer), read=read, changed=save)
        case "process":
            from mbtlab.widgets.process_editor import ProcessEditor

            return ProcessEditor(_first_text(part, answer), read=read, changed=save)
        case "net":
            from mbtlab.widgets.text_editors import NetEditor

            return NetEditor(_first_text(part, answer), read=read, changed=save)
        case "suite":
            from mbtlab.widgets.parts.suite import builder_for

            return builder_for(part, answer, save)
        case "interview":
            from mbtlab.widgets.parts.interview import Interview

            return Interview(part, answer, save)
        case _:
            return None


def _first_text(part: Part, answer: Any) -> str:
    """What an editor opens with: the answer so far, or else what the part gives to start from."""
    if isinstance(answer, str):
        return answer
    given: str = part.spec.get("start", part.spec.get("model", ""))
    return given
