"""What is written on a transition: the UML label, the course's arrow, and actions."""

import re
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.expr import Op, Var
from mbtlab.core.logic.parse import parse
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.model import Action, Assign, Output

_COMPARES = re.compile(r"(?<![-=])>|<(?!-)|[≤≥≠]|[=!]=|=>")
_ASSIGNS = re.compile(r"""((?!\d) *+[\w.]++(?: ++[\w.]++)*+|"_*")\s*+(?:(\+\+|--)$|(:|[-+*/%]|//)?=(?![=><]))""")
_REFUSES = re.compile(r"(?i)\b(reject|refuse)(s|d|ed)?\b|거부|拒否|^(HTTP ?)?4(\d\d|xx)(?![\d원円])")


class Label(NamedTuple):
    event: str = ""
    guard: str = ""
    action: str = ""
    bare_slash: bool = False
    """It is the course's arrow, where a slash in the guard or action would look like a separator."""


def uml_label(text: str) -> Label:
    """Read `event [guard] / action`."""
    head, *action = split(text, "/", 1)
    event, guard = head, head[:0]
    if bracket := re.search(r"\[_*\]", masked(head)):
        event, guard = head[: bracket.start()].strip(), head[bracket.start() + 1 : bracket.end() - 1].strip()
        if rest := head[bracket.end() :].strip():
            raise MbtError(f"`{rest}` follows the guard. Put `/` before an action: `event [guard] / action`.", rest)
        if not guard:
            raise MbtError("The guard is empty. Write a condition in the brackets, or drop them.", guard)
    _check_event(event, "`event [guard] / action`")
    return Label(event, guard, action[0] if action else "")


def course_label(text: str) -> Label:
    """Read `event / guard / action`."""
    event, *rest = split(text, "/")
    if "[" in masked(event):
        return uml_label(text)
    _check_event(event, "`--[ event / guard / action ]-->`")
    if len(rest) > 2:
        raise MbtError(
            "This arrow has more parts than `event / guard / action`. Put a division in brackets: `(a / b)`.", rest[2]
        )
    guard, action = (*rest, "", "")[:2]
    if (match := _ASSIGNS.match(masked(guard))) and (match[2] or match[3]):
        raise MbtError(f"`{guard}` stands where the guard does. Write `{event} / always / {guard}`.", guard)
    return Label(event, guard, action, bare_slash=True)


def _check_event(event: Span, shape: str) -> None:
    bare = masked(event, brackets=False)
    if stray := re.search(r'[][]|"(?!_*")', re.sub(r'"_*"', lambda quoted: "_" * len(quoted[0]), bare)):
        raise MbtError(f"This `{stray[0]}` has no partner. Write {shape}.", event[stray.start() :])
    if re.search(r"[<>=≤≥≠]", bare):
        raise MbtError(f"`{event}` stands where the event does. Write {shape}.", event)
    if event.lower() == "else":
        raise MbtError(f"`else` is a guard, not an event. Write {shape}.", event)


def assigned_name(text: str) -> str | None:
    """The name that this text would assign to, if it were an action."""
    match = _ASSIGNS.match(masked(text))
    return unquote(text[: match.end(1)]) if match else None


def parse_action(text: Span) -> Action:
    """An assignment, whose value has no types yet, or else an output."""
    bare = masked(text)
    if not (match := _ASSIGNS.match(bare)):
        if _COMPARES.search(bare):
            raise MbtError(
                f"`{text}` is a comparison, but stands where the action does. Write `event [{text}]` or "
                f"`--[ event / {text} ]-->` for a guard, or put an output in quotes.",
                text,
            )
        if "=" in bare:
            raise MbtError(f"`{text}` assigns to no name. Write `name = value`, or put an output in quotes.", text)
        return Output(unquote(text))
    name, rest = unquote(text[: match.end(1)]), text[match.end() :].strip()
    if match[2]:
        return Assign(name, Op(match[2][0], (Var(name), 1)))
    if not rest:
        raise MbtError(f"`{text}` has no value. Write `{name} = 0`.", text)
    if second := re.search(r"(?<![=!<>])=(?!=)", masked(rest)):
        raise MbtError("Join actions with `;`, and write `==` to compare inside one.", rest[second.start() :])
    value = parse(rest)
    return Assign(name, Op(match[3], (Var(name), value)) if match[3] not in (None, ":") else value)


def says_refusal(action: Action) -> bool:
    return isinstance(action, Output) and bool(_REFUSES.search(action.text))
