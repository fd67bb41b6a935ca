"""What a site needs to speak the language that it is built in. An English site needs none of it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import polib
from jupyterlab_server.translation_utils import get_language_pack, get_language_packs

from mbtlab.core.locales import LOCALE
from mbtlab.core.messages import ENGLISH, language
from mbtlab.course.library import Library
from mbtlab.course.practice import naming
from mbtlab.course.practice.naming import UNIT as PRACTICE
from mbtlab.course.steps import FOLDER as STEPS
from mbtlab.course.translating.catalogue import path_of
from mbtlab.course.translating.exercises import translated
from mbtlab.course.translating.extracting import Recorder
from mbtlab.course.translating.jupyter import lab_locale


def catalogues(course: Path) -> dict[str, bytes]:
    """Those that the browser's Python gets, by their paths in the package."""
    if language() == ENGLISH:
        return {}
    files = {f"locale/{language()}/messages/all.mo": _compiled_messages()}
    if path_of(PRACTICE, language()).is_file():  # it has only names and options, and so gives nothing away
        files[f"locale/{language()}/course/{PRACTICE}.po"] = path_of(PRACTICE, language()).read_bytes()
    # Practice problems are made up in the browser, so their names are no secret.
    files[f"locale/{language()}/course/{naming.UNIT}.po"] = path_of(naming.UNIT, language()).read_bytes()
    library = Library(course)
    for unit in [*library.names(course), *(path.stem for path in (course / STEPS).glob("*.yaml"))]:
        if path_of(unit, language()).is_file():
            public = polib.POFile(wrapwidth=0)
            public.extend(_entries_for(unit, library))
            files[f"locale/{language()}/course/{unit}.po"] = str(public).encode()
    return files


def _compiled_messages() -> bytes:
    """As one catalogue, which loads many times faster than its sources."""
    merged, *others = [polib.pofile(str(path)) for path in sorted((LOCALE / language() / "messages").glob("*.po"))]
    for other in others:
        merged.extend(other)
    return merged.to_binary()


def _entries_for(unit: str, library: Library) -> Iterator[polib.POEntry]:
    """A whole catalogue holds the solution too. These entries translate only what the course's own files say."""
    definition, solution = library.as_written(unit)
    recorder = Recorder()
    for data in filter(None, (definition, solution)):
        translated(data, definition, recorder)
    asked = {entry.text for entry in recorder.entries}

    entries = polib.pofile(str(path_of(unit, language()))).translated_entries()
    prose = [entry for entry in entries if not entry.msgctxt and entry.msgid in asked]
    yield from prose

    # Even a name can give a solution away, so it stays only if a learner can read it, in either language.
    in_english = "\n".join([*asked, *recorder.code])
    in_translation = "\n".join(entry.msgstr for entry in prose)
    for entry in entries:
        is_named = re.search(rf"(?<!\w){re.escape(entry.msgid)}(?!\w)", in_english) or entry.msgstr in in_translation
        if entry.msgctxt and is_named:
            yield entry


def language_pack() -> dict[str, bytes]:
    """JupyterLab's own, where JupyterLite looks for it in a site."""
    locale = lab_locale()
    if not locale:
        return {}
    known, _ = get_language_packs()
    pack, _ = get_language_pack(locale)
    replies = {"all": {name: known[name] for name in (ENGLISH, locale)}, locale: pack}
    return {
        f"api/translations/{name}.json": json.dumps({"data": data, "message": ""}, ensure_ascii=False).encode()
        for name, data in replies.items()
    }
