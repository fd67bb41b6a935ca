"""The words in a machine's diagram, as plain text and as Graphviz's HTML-like labels."""

import re
import textwrap
from collections.abc import Iterable

from mbtlab.core.logic.show import show
from mbtlab.core.pictures.picture import FAINT, INK, TONES, Mark, dot_text
from mbtlab.core.terms import term
from mbtlab.machines.formats.fsm.writer import assignment_text
from mbtlab.machines.model import Action, Assign, Output, Return, State, Transition

_ONE_LINE = 18
"""A longer label has its event, its guard and its actions each on a line of their own."""


def label_parts(transition: Transition) -> list[str]:
    """The parts of the UML label `event [guard] / action` that a transition has."""
    parts = [transition.event] if transition.event else []
    if transition.otherwise:
        parts.append("[else]")
    elif transition.guard is not True:
        # A guard that could not be interpreted is shown as it was written.
        guard = re.sub(r"^unread\((.*)\)$", r"\1", show(transition.guard))
        parts.append(f"[{guard}]")
    if transition.actions:
        parts.append(f"/ {_actions_text(transition.actions)}")
    return parts


def state_label(state: State, mark: Mark | None, inner: list[tuple[Transition, Mark | None]]) -> str:
    """A state's name, and under a rule its entry and exit actions and the `inner` transitions, which have no arrow."""
    title = dot_text(state.name[:500])
    if mark:
        title += " " + _font(mark.badge, _color(mark))
    rows = f"<tr><td>{title}</td></tr>"

    lines = []
    for moment, actions in ((term("entry"), state.entry), (term("exit"), state.exit)):
        if actions:
            lines.append(_font(f"{moment} / {_actions_text(actions)}", size=10))
    for transition, own_mark in inner:
        lines += _inner_lines(transition, own_mark)
    if lines:
        rows += f'<tr><td border="1" sides="t" color="{FAINT}" align="left">{_left_aligned(lines)}</td></tr>'
    return f'<<table border="0" cellspacing="0" cellpadding="3">{rows}</table>>'


def arrow_label(transitions: list[tuple[Transition, Mark | None]]) -> str:
    """The labels of the transitions that share an arrow. Empty cells at the sides keep them clear of the line."""
    rows = ""
    for transition, mark in transitions:
        for line in _arrow_lines(transition, mark):
            rows += f'<tr><td width="6" height="14"></td><td align="left">{line}</td><td width="4"></td></tr>'
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def start_label(actions: Iterable[Action]) -> str:
    """The actions on an initial arrow."""
    return f"<{_font('/ ' + _actions_text(actions))}>"


def badge_label(mark: Mark) -> str:
    """A mark alone, for a pseudostate, which has no room inside."""
    return f"<{_font(mark.badge, _color(mark))}>"


def declarations_label(declarations: Iterable[str]) -> str:
    lines = []
    for declaration in declarations:
        keyword, _, rest = declaration.partition(" ")
        lines.append(_font(f"{term(keyword)} {rest}", FAINT))
    return f"<{_left_aligned(lines)}>"


def _actions_text(actions: Iterable[Action]) -> str:
    texts = []
    for action in actions:
        if isinstance(action, Assign):
            texts.append(re.sub(r"= unread\(.*", "= ?", assignment_text(action)))  # a value that is unknown
        elif isinstance(action, Output):
            texts.append(action.text)
        elif isinstance(action, Return):
            texts.append(f"{term('return')} {show(action.value)}")
        else:
            texts.append(f"{term('raise')} {action.event}")
    return "; ".join(texts)


def _inner_lines(transition: Transition, mark: Mark | None) -> list[str]:
    """The lines for a transition that is listed in its state: a `reject`, an internal one, or a loop, marked `↺`."""
    words = [_tag(transition, mark)]
    if transition.rejects:
        words.append(term("reject"))
    if transition.targets:
        words.append("↺")
    text = " ".join(words + label_parts(transition))
    width = 44 if transition.targets else 30
    return [_font(line, _color(mark), size=10) for line in _wrapped(text, width)]


def _arrow_lines(transition: Transition, mark: Mark | None) -> list[str]:
    """The lines for a transition beside its arrow. The first starts with its id."""
    parts = label_parts(transition)
    if len(" ".join(parts)) <= _ONE_LINE:
        parts = [" ".join(parts)]
    lines = [_font(line, _color(mark)) for part in parts for line in _wrapped(part)]
    tag = _font(_tag(transition, mark) + " ", _color(mark) if mark else FAINT, size=10)
    first, *others = lines or [""]
    return [tag + first, *others]


def _tag(transition: Transition, mark: Mark | None) -> str:
    """The mark and the id. The id stands next to the label, or `✖ 3` and `n += 1` would read as a product."""
    if not mark:
        return transition.id
    if mark.text:
        return f"{mark.badge} · {transition.id}"
    return f"{mark.badge} {transition.id}"


def _wrapped(text: str, width: int = 30) -> list[str]:
    """At most eight lines. Operators get no-break spaces, so that lines break at `and`, not inside a comparison."""
    text = re.sub(r" ([-+*<>=!]=?) ", "\u00a0\\1\u00a0", text)
    return textwrap.wrap(text[:2000], width, break_on_hyphens=False, max_lines=8, placeholder=" …")


def _left_aligned(lines: list[str]) -> str:
    return "".join(f'{line}<br align="left"/>' for line in lines)


def _font(text: str, color: str = INK, size: int = 11) -> str:
    return f'<font color="{color}" point-size="{size}">{dot_text(text)}</font>'


def _color(mark: Mark | None) -> str:
    return TONES[mark.tone].line if mark else INK
