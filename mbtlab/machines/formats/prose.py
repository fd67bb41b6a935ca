"""Labels and names as people write them in drawings, where no grammar held them to a form."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split
from mbtlab.machines.formats.labels import Label, uml_label

# An event with a slash of its own: `GET /users`, an address, or an abbreviation such as `I/O` before another word.
_REQUEST = re.compile(r"(GET|POST|PUT|PATCH|DELETE|HEAD) +/\S*|\S*://\S*|(?<!\w)[A-Za-z]/[A-Za-z](?=\s\w)")
_ELSE = re.compile(r"(?i)\[?\s*(else|otherwise|그 ?외|それ以外)\s*]?")
_CODE = re.compile(r"(?a)[\w.]+(\(| ?[-+:]?=|\+\+|--)")
"""The start of `beep()`, `n += 1` or `n++`."""


def loose_label(text: Span) -> Label:
    """Read `event [guard] / action`. What does not have that form is the name of an event."""
    if _ELSE.fullmatch(text):
        return Label(guard=like(text, "else"))
    if "/" in text and not re.search(r"[/\[]", re.sub(r"（[^（）]*）", "", text)):  # its slashes are in wide brackets
        return Label(quote(" ".join(text.split())))
    if request := _REQUEST.match(masked(text)):  # its slashes separate nothing
        rest = loose_label(text[request.end() :].strip())
        return rest._replace(event=quote(f"{text[: request.end()]} {rest.event}".strip()))
    try:
        label = uml_label(text)
    except MbtError:
        return Label(quote(" ".join(text.split())))
    event = "" if label.event in ('""', "''") else label.event
    guard = like(text, "else") if _ELSE.fullmatch(label.guard) else label.guard
    return Label(event, guard, unbraced(label.action))


def may_mean_or(text: Span) -> bool:
    """Whether a label has a slash between words, with no guard before it and no code after it."""
    label = loose_label(text)
    return bool(label.event and label.action) and not label.guard and not _CODE.match(label.action)


def seldom_have_actions(labels: Iterable[Span]) -> bool:
    """Whether most labels have no slash and no guard. Their writer then uses a slash as in `Back/Close`."""
    read = [loose_label(text) for text in labels if text]
    return 2 * sum(bool(label.action or label.guard) for label in read) < len(read)


def unbraced(action: str) -> Span:
    """Actions without braces around them, and with `;` for the commas between assignments."""
    action = Span.of(action)
    if re.fullmatch(r"\{_*}", masked(action)):
        action = action[1:-1].strip()
    if re.search(r"=|\+\+", masked(action)):
        return like(action, "; ".join(split(action, r",(?!\d)")))  # but not the comma in 1,000
    return action


def mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text, and not inside a longer one. Korean and Japanese set no space after it."""
    return name in text and bool(re.search(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", text))


def like(place: str, text: str) -> Span:
    """`text`, on the line where `place` stands, so that an error in it can name that line."""
    return Span.at(text, Span.of(place).line)


def names_of(titles: Mapping[str, str]) -> dict[str, str]:
    """A name for each id: its title, with the id beside it where titles repeat."""
    shown = {id: " ".join(title.split()) or id for id, title in titles.items()}
    uses = Counter(shown.values())
    names = (title if uses[title] == 1 or title == id else f"{title} ({id})" for id, title in shown.items())
    return dict(zip(shown, distinct(names), strict=True))


def distinct(names: Iterable[str], joint: str = " ") -> list[str]:
    """The names, with a number after each that has been used before."""
    taken: dict[str, int] = {}
    for name in names:
        fresh = name
        while fresh in taken:
            taken[name] += 1
            fresh = f"{name}{joint}{taken[name]}"
        taken[fresh] = 1
    return list(taken)


def identifiers(names: Iterable[str], reserved: str = "(?!)") -> dict[str, str]:
    """For each name, a distinct one of letters, digits and `_` that the pattern `reserved` does not match."""
    words = {name: _identifier(name, reserved) for name in names}
    # Names that need no change come first, so that a clash never renames them.
    order = sorted(words, key=lambda name: words[name] != name)
    return dict(zip(order, distinct((words[name] for name in order), "_"), strict=True))


def _identifier(name: str, reserved: str) -> str:
    """`Wait_for_card` for `Wait for card`, and `s_2nd` for `2nd`."""
    word = name
    if re.search(r"\W", name):
        word = re.sub(r"\W+", "_", name).strip("_")
    if word.isidentifier() and not re.fullmatch(reserved, word):
        return word
    return "s_" + "".join(letter for letter in word if f"_{letter}".isidentifier())
