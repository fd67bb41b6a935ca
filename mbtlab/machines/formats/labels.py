"""What is written on a transition: the UML label, the course's arrow, and actions."""

import re
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.expr import Op, Var
from mbtlab.core.logic.parse import parse
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.model import Action, Assign, Output

# A comparison's operator. The `>` and `<` of `->` and `<-` are none.
_COMPARES = re.compile(r"(?<![-=])>|<(?!-)|[≤≥≠]|[=!]=|=>")
# The start of an assignment in masked text: `tries++`, `tries = `, `tries += `, `failed tries := `.
_ASSIGNS = re.compile(
    r'(?P<name>(?!\d) *+[\w.]++(?: ++[\w.]++)*+|"_*")\s*+'
    r"(?:(?P<step>\+\+|--)$|(?P<operator>:|[-+*/%]|//)?=(?![=><]))"
)
# An output that says no: a word for it, or an HTTP status such as 403 or 4xx. `400원` is an amount.
_REFUSES = re.compile(r"(?i)\b(reject|refuse)(s|d|ed)?\b|거부|拒否|^(HTTP ?)?4(\d\d|xx)(?![\d원円])")


class Label(NamedTuple):
    event: str = ""
    guard: str = ""
    action: str = ""
    bare_slash: bool = False
    """It is the course's arrow, where a slash in the guard or action would look like a separator."""


def uml_label(text: str) -> Label:
    """Read `event [guard] / action`. Each part may be left out."""
    head, *action = split(text, "/", 1)
    event = head
    guard = head[:0]  # empty, but it knows its line
    if bracket := re.search(r"\[_*\]", masked(head)):
        event = head[: bracket.start()].strip()
        guard = head[bracket.start() + 1 : bracket.end() - 1].strip()
        if rest := head[bracket.end() :].strip():
            problem = gettext(
                "`{text}` follows the guard. Put `/` before an action: `event [guard] / action`.", text=rest
            )
            raise MbtError(problem, rest)
        if not guard:
            raise MbtError(gettext("The guard is empty. Write a condition in the brackets, or drop them."), guard)
    _check_event(event, "`event [guard] / action`")
    return Label(event, guard, action[0] if action else "")


def course_label(text: str) -> Label:
    """Read `event / guard / action`. With a guard in brackets, it is a UML label."""
    event, *rest = split(text, "/")
    if "[" in masked(event):
        return uml_label(text)
    _check_event(event, "`--[ event / guard / action ]-->`")
    if len(rest) > 2:
        problem = gettext(
            "This arrow has more parts than `event / guard / action`. Put a division in brackets: `(a / b)`."
        )
        raise MbtError(problem, rest[2])
    guard = rest[0] if rest else ""
    action = rest[1] if len(rest) == 2 else ""
    # `n++` and `n += 1` can only be actions. A plain `n = 1` may be a comparison, and is judged when names are known.
    assignment = _ASSIGNS.match(masked(guard))
    if assignment and (assignment["step"] or assignment["operator"]):
        problem = gettext(
            "`{text}` stands where the guard does. Write `{event} / always / {text}`.", text=guard, event=event
        )
        raise MbtError(problem, guard)
    return Label(event, guard, action, bare_slash=True)


def _check_event(event: Span, shape: str) -> None:
    """Refuse an event that is really a misplaced or half-written guard. `shape` shows how a label is written."""
    bare = masked(event, brackets=False)
    outside_quotes = re.sub(r'"_*"', lambda quoted: "_" * len(quoted[0]), bare)
    if stray := re.search(r'[][]|"(?!_*")', outside_quotes):
        problem = gettext("This `{mark}` has no partner. Write {shape}.", mark=stray[0], shape=shape)
        raise MbtError(problem, event[stray.start() :])
    if re.search(r"[<>=≤≥≠]", bare):
        raise MbtError(gettext("`{text}` stands where the event does. Write {shape}.", text=event, shape=shape), event)
    if event.lower() == "else":
        raise MbtError(gettext("`else` is a guard, not an event. Write {shape}.", shape=shape), event)


def assigned_name(text: str) -> str | None:
    """The name that this text would assign to, if it were an action."""
    match = _ASSIGNS.match(masked(text))
    return unquote(text[: match.end("name")]) if match else None


def parse_action(text: Span) -> Action:
    """An assignment, whose value has no types yet, or else an output."""
    assignment = _ASSIGNS.match(masked(text))
    if not assignment:
        return _output(text)
    name = unquote(text[: assignment.end("name")])
    if assignment["step"]:
        return Assign(name, Op("+" if assignment["step"] == "++" else "-", (Var(name), 1)))

    rest = text[assignment.end() :].strip()
    if not rest:
        raise MbtError(gettext("`{text}` has no value. Write `{name} = 0`.", text=text, name=name), text)
    if second_equals := re.search(r"(?<![=!<>])=(?!=)", masked(rest)):
        problem = gettext("Join actions with `;`, and write `==` to compare inside one.")
        raise MbtError(problem, rest[second_equals.start() :])
    value = parse(rest)
    if assignment["operator"] in (None, ":"):
        return Assign(name, value)
    return Assign(name, Op(assignment["operator"], (Var(name), value)))


def _output(text: Span) -> Output:
    """The text as an output, unless it looks like a guard or like a broken assignment."""
    bare = masked(text)
    if _COMPARES.search(bare):
        problem = gettext(
            "`{text}` is a comparison, but stands where the action does. Write `event [{text}]` or "
            "`--[ event / {text} ]-->` for a guard, or put an output in quotes.",
            text=text,
        )
        raise MbtError(problem, text)
    if "=" in bare:
        problem = gettext("`{text}` assigns to no name. Write `name = value`, or put an output in quotes.", text=text)
        raise MbtError(problem, text)
    return Output(unquote(text))


def says_refusal(action: Action) -> bool:
    """Whether it is an output such as `rejected` or `HTTP 403`."""
    return isinstance(action, Output) and bool(_REFUSES.search(action.text))
