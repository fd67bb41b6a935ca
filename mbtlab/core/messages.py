"""How a message is worded, so that it can be translated.

A message is a whole sentence with named places, and the call fills them in:

    gettext("No transition fires on `{event}` in {state}.", event=event, state=state)
    ngettext("{count} test failed.", "{count} tests failed.", len(failures))

Never build a sentence from fragments, and never read a message back. Rule names, JSON keys and what is stored in files
are not messages.
"""

import os
from collections.abc import Iterable
from functools import cache
from gettext import NullTranslations

ENGLISH = "en"
VARIABLE = "MBTLAB_LANG"


def languages() -> list[str]:
    from mbtlab.core.locales import translated_languages

    return [ENGLISH, *translated_languages()]


def language() -> str:
    """The one that the environment names. A value such as `ko_KR.UTF-8` names `ko`, and an unknown one English."""
    return _known(os.environ.get(VARIABLE, ""))


def speak(code: str) -> None:
    """Use this language from now on, and in the processes that this one starts."""
    os.environ[VARIABLE] = code


@cache
def _known(named: str) -> str:
    code = named.strip()[:2].lower()
    return code if code and code in languages() else ENGLISH


@cache
def _catalogue(code: str) -> NullTranslations:
    if code == ENGLISH:
        return NullTranslations()
    from mbtlab.core.locales import translations

    return translations(code)


def gettext(message: str, /, **places: object) -> str:
    """The message in the user's language, with its places filled in."""
    translated = _catalogue(language()).gettext(message)
    return fitted(translated.format(**places)) if places else translated


def ngettext(singular: str, plural: str, count: int, /, **places: object) -> str:
    """The form of a message that suits `count`, which also fills the place `{count}`."""
    return fitted(plural_form(singular, plural, count).format(count=f"{count:,}", **places))


def fitted(sentence: str) -> str:
    """The sentence with its grammar fitted to the names that have been put into it."""
    if sentence.isascii() or language() != "ko":
        return sentence
    from mbtlab.core.korean import with_particles

    return with_particles(sentence)


def plural_form(singular: str, plural: str, count: int) -> str:
    """That form with its places still open, for a template to fill."""
    return _catalogue(language()).ngettext(singular, plural, count)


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
