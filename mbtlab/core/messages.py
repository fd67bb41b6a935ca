"""How a message is worded, so that it can be translated.

A message is a whole sentence with named places, and the call fills them in:

    gettext("No transition fires on `{event}` in {state}.", event=event, state=state)
    ngettext("{count} test failed.", "{count} tests failed.", len(failures))

Never build a sentence from fragments, and never read a message back. Rule names, JSON keys and what is stored in files
are not messages.
"""

from collections.abc import Iterable
from gettext import NullTranslations

_catalogue = NullTranslations()


def use(catalogue: NullTranslations) -> None:
    """Take all messages from this catalogue from now on."""
    global _catalogue
    _catalogue = catalogue


def gettext(message: str, /, **places: object) -> str:
    """The message in the user's language, with its places filled in."""
    translated = _catalogue.gettext(message)
    return translated.format(**places) if places else translated


def ngettext(singular: str, plural: str, count: int, /, **places: object) -> str:
    """The form of a message that suits `count`, which also fills the place `{count}`."""
    return plural_form(singular, plural, count).format(count=f"{count:,}", **places)


def plural_form(singular: str, plural: str, count: int) -> str:
    """That form with its places still open, for a template to fill."""
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message in a constant. It is translated where it is used, by `gettext(CONSTANT)`."""
    return message


def and_list(names: Iterable[str]) -> str:
    """`A`, `A and B`, `A, B and C`."""
    *others, last = list(names) or [""]
    return gettext("{others} and {last}", others=", ".join(others), last=last) if others else last


def or_list(names: Iterable[str]) -> str:
    """`A`, `A or B`, `A, B or C`."""
    *others, last = list(names) or [""]
    return gettext("{others} or {last}", others=", ".join(others), last=last) if others else last
