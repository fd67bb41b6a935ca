"""Lists what there is to translate, and brings a language's catalogues up to date with that."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib
from jinja2.ext import extract_from_ast

from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.locales import LOCALE
from mbtlab.core.pictures.markup import environment
from mbtlab.course.copying import FOLDERS, material
from mbtlab.course.library import BUILT_IN
from mbtlab.course.practice import naming
from mbtlab.course.translating.catalogue import NAME, OPTION, Catalogue
from mbtlab.course.translating.exercises import translated
from mbtlab.course.translating.notebooks import is_translated, translated_file, unit_of

_MARKS = {"gettext": 1, "N_": 1, "_": 1, "ngettext": 2, "plural_form": 2}
"""The functions that mark a message, and how many forms of it they take."""


class Entry(NamedTuple):
    text: str
    plural: str = ""
    context: str | None = None


class Wanted(NamedTuple):
    """What one catalogue must translate."""

    entries: dict[Entry, str]
    """Each with the file that it comes from."""
    code: str = ""
    """Its models and code, in which a translator may pick names and options to translate."""


class Recorder(Catalogue):
    """Translates nothing, and notes what it is asked for."""

    def __init__(self) -> None:
        super().__init__({}, {}, {})
        self.entries: dict[Entry, str] = {}
        self.code: list[str] = []
        self.file = ""

    def prose(self, text: str) -> str:
        self._note(Entry(text.strip()))
        return text

    def option(self, text: str) -> str:
        self._note(Entry(text, context=OPTION))
        return text

    def swapped(self, text: str) -> str:
        self.code.append(text)
        return text

    def _note(self, entry: Entry) -> None:
        if re.search(r"[A-Za-z]{2}", entry.text):
            self.entries.setdefault(entry, self.file)


def wanted() -> dict[str, Wanted]:
    """By the catalogue's path in a language's folder."""
    return {**_messages(), **_course(), **_practice()}


def _messages() -> dict[str, Wanted]:
    """A message goes into the catalogue of the first folder that has it."""
    package = LOCALE.parent
    catalogues: dict[str, Wanted] = {}
    listed = set()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.html")]):
        file = path.relative_to(package)
        name = f"messages/{file.parts[0] if len(file.parts) > 1 else 'core'}.po"
        for entry in _marked_in(path):
            if entry not in listed:
                listed.add(entry)
                catalogues.setdefault(name, Wanted({})).entries[entry] = file.as_posix()
    return catalogues


def _marked_in(path: Path) -> Iterator[Entry]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        for _, _, message in extract_from_ast(environment(path.parent).parse(text), list(_MARKS)):
            if forms := [form for form in (message if isinstance(message, tuple) else [message]) if form]:
                yield Entry(*forms)
        return
    calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        count = _MARKS.get(call.func.id, 0) if isinstance(call.func, ast.Name) else 0
        forms = [
            form.value for form in call.args[:count] if isinstance(form, ast.Constant) and isinstance(form.value, str)
        ]
        if forms and len(forms) == count:
            yield Entry(*forms)


def _course() -> dict[str, Wanted]:
    recorders: dict[str, Recorder] = {}
    for name, content in material(BUILT_IN, *FOLDERS):
        recorder = recorders.setdefault(unit_of(name), Recorder())
        recorder.file = name
        if is_translated(name):
            translated_file(name, content, recorder)
        elif name.endswith(".yaml"):
            definition = BUILT_IN / name.replace("solutions/", "exercises/")
            translated(read_yaml(Source(content.decode())), read_yaml(Source.open(definition)), recorder)
    return {f"course/{unit}.po": Wanted(one.entries, "\n".join(one.code)) for unit, one in recorders.items()}


def _practice() -> dict[str, Wanted]:
    """Its prose is messages. Its names and options stand in the code that makes the problems up."""
    sources = [path for path in Path(naming.__file__).parent.rglob("*") if path.suffix in (".py", ".yaml")]
    code = "\n".join(path.read_text(encoding="utf-8") for path in sorted(sources))
    return {f"course/{naming.UNIT}.po": Wanted({}, code.replace("\\n", "\n"))}


def updated(path: Path, wanted: Wanted, language: str) -> polib.POFile:
    """The catalogue with an entry for each text, in order. Those that nothing needs any more are gone."""
    old = polib.pofile(str(path)) if path.is_file() else polib.POFile()
    known = {Entry(one.msgid, one.msgid_plural, one.msgctxt): one for one in old}
    new = polib.POFile(wrapwidth=0)
    new.metadata = old.metadata or _header(language)
    forms = int(new.metadata["Plural-Forms"].split(";")[0].removeprefix("nplurals="))
    for entry in (*_picked(known, wanted), *wanted.entries):
        blank = polib.POEntry(msgid=entry.text, msgctxt=entry.context)
        if entry.plural:
            blank.msgid_plural = entry.plural
            blank.msgstr_plural = dict.fromkeys(range(forms), "")
        kept = known.get(entry, blank)
        kept.occurrences = [(wanted.entries[entry], "")] if entry in wanted.entries else []
        new.append(kept)
    return new


def _picked(known: dict[Entry, polib.POEntry], wanted: Wanted) -> Iterator[Entry]:
    """The names and options that the translator has added, and that the code still has."""
    for entry in known:
        is_added = entry.context in (NAME, OPTION) and entry not in wanted.entries
        if is_added and re.search(rf"(?<!\w){re.escape(entry.text)}(?!\w)", wanted.code):
            yield entry


def _header(language: str) -> dict[str, str]:
    from babel.messages.plurals import get_plural

    return {
        "Language": language,
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": str(get_plural(language)),
    }
