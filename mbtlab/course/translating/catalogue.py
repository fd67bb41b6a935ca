"""The catalogue of one lesson or exercise."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from mbtlab.core.locales import LOCALE
from mbtlab.core.messages import ENGLISH

NAME, OPTION = "name", "option"
"""The contexts of entries that are no prose. A name is swapped wherever it is a word, and an option as a whole."""


class Catalogue:
    def __init__(self, prose: Mapping[str, str], names: Mapping[str, str], options: Mapping[str, str]) -> None:
        self._prose = prose
        self._names = _both_ways(names)
        self._options = _both_ways(options)

    def reversed(self) -> Catalogue:
        """The catalogue that leads back to English."""
        return Catalogue({theirs: ours for ours, theirs in self._prose.items()}, self._names, self._options)

    def prose(self, text: str) -> str:
        """The white space around a text is no part of its entry."""
        words = text.strip()
        return text.replace(words, self._prose.get(words, words), 1)

    def option(self, text: str) -> str:
        return self.swapped(text)

    def swapped(self, text: str) -> str:
        """Each name in the place of its translation, and the other way round. Doing it twice gives the text back."""
        if text in self._options:
            return self._options[text]
        other = self._with_names_swapped(text)
        is_reversible = other not in self._options and self._with_names_swapped(other) == text
        return other if is_reversible else text

    def _with_names_swapped(self, text: str) -> str:
        return self._any_name.sub(lambda match: self._names[match[0]], text) if self._names else text

    @cached_property
    def _any_name(self) -> re.Pattern[str]:
        longest_first = sorted(self._names, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def path_of(unit: str, language: str) -> Path:
    return LOCALE / language / "course" / f"{unit}.po"


@cache
def catalogue_of(unit: str, language: str) -> Catalogue | None:
    """`unit` is the name of an exercise, or the stem of a lesson. None if there is nothing to translate it by."""
    if language == ENGLISH or not re.fullmatch(r"[\w-]+", unit) or not path_of(unit, language).is_file():
        return None
    import polib

    entries: dict[str | None, dict[str, str]] = {None: {}, NAME: {}, OPTION: {}}
    for entry in polib.pofile(str(path_of(unit, language))).translated_entries():
        entries[entry.msgctxt][entry.msgid] = entry.msgstr
    return Catalogue(entries[None], entries[NAME], entries[OPTION])


def _both_ways(pairs: Mapping[str, str]) -> dict[str, str]:
    return {**pairs, **{theirs: ours for ours, theirs in pairs.items()}}
