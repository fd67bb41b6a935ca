"""A learners' copy of a course. Only what is listed here goes into it.

That is the start page, the lessons with their steps, each chosen exercise's notebook and public keys, the
built-in lessons' models and programs, and any file that one of these names.
"""

import json
import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import tidy
from mbtlab.core.files.writing import update_file
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.core.messages import ENGLISH, and_list, gettext, language, ngettext
from mbtlab.course import keys, variants
from mbtlab.course.authoring import validate
from mbtlab.course.copying import START_PAGE, language_of, material, read_record, write_record
from mbtlab.course.lessons import for_learners, lesson_files
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.records import fingerprint, read_json, write_json
from mbtlab.course.roster import Enrolled
from mbtlab.course.steps import FOLDER as STEPS
from mbtlab.course.translating.notebooks import in_language

_LESSON_DATA = r"notebooks/\w+/[\w-]+\.(py|yaml|fsm|csv|process|layers)"
"""The models and programs that come with the built-in lessons."""
LOG = Path("solutions", "released.json")
"""In the instructor's course: what `grade` needs to know of its releases."""


class Log(NamedTuple):
    chosen: list[str]
    """The exercises that the last release named with `--only`."""
    aliases: dict[str, list[str]]
    """For each homework, the aliases of all the ids that were ever given a variant."""

    @staticmethod
    def of(library: Library) -> "Log":
        stored = read_json(library.courses[0] / LOG)
        return Log(stored.get("chosen", []), stored.get("aliases", {}))


@dataclass
class Release:
    exercises: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why an exercise or a lesson was held back."""
    notes: list[str] = field(default_factory=list)
    held_back: set[str] = field(default_factory=set)
    """Their files. An earlier release of these stays, since learners may be working on it."""


def release(library: Library, out: Path, *, only: Sequence[str] = (), roster: Sequence[Enrolled] = ()) -> Release:
    """Write the lessons and the exercises (all, or `only` those) to `out`. One that is faulty is held back."""
    _check_folder(out)
    known = library.names()
    for name in only:
        if name not in known:
            raise MbtError(gettext("There is no exercise `{name}`.", name=name) + did_you_mean(name, known))
    chosen = list(dict.fromkeys(only)) or known

    result = Release()
    ids = [learner.signs_as for learner in roster]
    definitions = _sound_definitions(library, chosen, ids, result)
    if not definitions:
        return result
    result.exercises = list(definitions)

    left_out = [name for name in known if name not in definitions]
    files: dict[str, bytes] = {}
    lesson_data = [name for name, _ in material(BUILT_IN, "notebooks") if re.fullmatch(_LESSON_DATA, name)]
    for course in reversed(library.courses):  # the instructor's own files replace the built-in ones
        own = {name: public for name, public in definitions.items() if library.course_of(name) == course}
        given = {*lesson_data, *(name for name in files if name.startswith("notebooks/"))}
        files |= _files(course, own, left_out, given, result)

    homework = {name: public["variants"] for name, public in definitions.items() if "variants" in public}
    result.notes += _changed_variants(out, homework)
    if homework:
        for learner in roster:
            if not learner.id:
                message = gettext(
                    "{name} has no id on the roster, and must sign with {id}.", name=learner.name, id=learner.signs_as
                )
                result.notes.append(message)
    _write(out, files, result)
    _log(library, list(only), homework)
    return result


def _check_folder(out: Path) -> None:
    """Refuse a folder whose other contents would reach learners with the release."""
    is_empty = out.is_dir() and not any(out.iterdir())
    if out.exists() and not is_empty and not read_record(out).get("released"):
        message = gettext("Release into a new or empty folder, or one that holds an earlier release.")
        raise MbtError(message, file=str(out))
    if (out / "solutions").exists() or (out / "exercises" / "answers").exists():
        message = gettext(
            "This folder holds solutions or answers, which learners would get. Release into a new one. "
            "`mbtlab lab --from` that release brings a learner's copy up to date."
        )
        raise MbtError(message, file=str(out))


def _sound_definitions(library: Library, chosen: list[str], ids: list[str], result: Release) -> dict[str, Any]:
    """The public definitions of the chosen exercises that are valid. The problems of the others go to `result`."""
    definitions = {}
    for name in chosen:
        try:
            if library.is_personal(name) and not (ids and all(ids)):
                message = gettext("This has a variant for each learner, so it needs --roster, with an id for everyone.")
                raise MbtError(message, file=str(library.course_of(name) / "exercises" / f"{name}.yaml"))
            problems = validate(library, name, ids)
        except MbtError as error:
            problems = [str(error)]
        result.problems += problems
        if problems:
            result.held_back |= {f"exercises/{name}.yaml", f"exercises/{name}.ipynb"}
        else:
            definitions[name] = _public(library, name, ids)
    return definitions


def _public(library: Library, name: str, ids: list[str]) -> dict[str, Any]:
    """The definition's public keys, and each learner's values in place of the recipe for them."""
    public = keys.for_learners(library.as_written(name).definition)
    if library.is_personal(name):
        shown = variants.places(public)  # a value that only the solution uses may be the answer
        drawn = {}
        for learner_id in ids:
            values = library.variant(name, learner_id)
            drawn[variants.alias(learner_id)] = {key: value for key, value in values.items() if key in shown}
        public["variants"] = dict(sorted(drawn.items()))
    return public


def _files(
    course: Path, definitions: dict[str, Any], left_out: list[str], given: Collection[str], result: Release
) -> dict[str, bytes]:
    """What one course folder gives to the release, by relative path. It may replace what others have `given`."""
    written_in = language_of(course) or ENGLISH
    others = dict(material(course, "notebooks", "exercises"))
    files = {f"exercises/{name}.yaml": yaml_text(public).encode() for name, public in definitions.items()}

    notebooks = [START_PAGE] if START_PAGE in others else []
    notebooks += [f"notebooks/{path.name}" for path in lesson_files(course)]
    notebooks += [f"exercises/{name}.ipynb" for name in definitions]
    steps = [(STEPS / f"{path.stem}.yaml").as_posix() for path in lesson_files(course)]
    waiting = [*notebooks, *(name for name in {*given, *steps} if name in others and name not in notebooks)]

    # An exercise's own files go in only if it is chosen, whoever names them.
    of_exercises = {f"exercises/{name}{end}" for name in [*left_out, *definitions] for end in (".yaml", ".ipynb")}
    candidates = {name for name in others if name not in of_exercises and not _leads_to_solutions(course, name)}
    unnamed = candidates - set(waiting)
    waiting += files

    # Each file that goes in brings those that it names.
    while waiting:
        name = waiting.pop()
        if name.endswith(".ipynb"):
            try:
                files[name] = for_learners(course / name, left_out, written_in)
            except MbtError as error:
                result.problems.append(str(error))
                result.held_back.add(name)
                continue
        elif name not in files:
            files[name] = in_language(name, others[name], language(), written_in=written_in)
        named = _named_in(name, _text_of(name, files[name]), unnamed)
        unnamed -= set(named)
        waiting += named

    if unnamed and course != BUILT_IN:
        listed = and_list(sorted(unnamed))
        result.notes.append(gettext("Left out, since nothing in the release names them: {files}.", files=listed))
    return files


def _leads_to_solutions(course: Path, name: str) -> bool:
    return (course / name).resolve().is_relative_to((course / "solutions").resolve())


def _text_of(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join(cell["source"] for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def _named_in(name: str, text: str, candidates: Collection[str]) -> list[str]:
    """The files that the text of the file `name` gives by their path from its own folder, or imports."""
    text = tidy(unquote(text))
    named = []
    for candidate in candidates:
        path = tidy(posixpath.relpath(candidate, posixpath.dirname(name)))
        patterns = [rf"(?<![\w./-])(\./)?{re.escape(path)}(?![\w~/-]|\.\w)"]  # not as a piece of a longer path
        if path.endswith(".py"):
            module = re.escape(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
            patterns.append(rf"^\s*(from|import)\s+([\w.]+\s*,\s*)*{module}\b")  # an import
            patterns.append(rf"(?<![\w./-]){module}:\w")  # an adapter, as `module:Class`
        if re.search("|".join(patterns), text, re.MULTILINE | re.ASCII):
            named.append(candidate)
    return named


def _changed_variants(out: Path, homework: dict[str, Any]) -> list[str]:
    """A sentence for each homework in which a learner's values are no longer those of the release in `out`."""
    notes = []
    earlier = Library(out)
    for name in set(homework) & set(earlier.names(out)):
        try:
            before = earlier.as_written(name).definition.get("variants") or {}
        except MbtError:  # edited there, and broken
            continue
        changed = 0
        for alias, values in homework[name].items():
            if any(before.get(alias, {}).get(key, value) != value for key, value in values.items()):
                changed += 1
        if changed:
            message = ngettext(
                "In {name}, {count} learner now has another variant, which their answer must fit.",
                "In {name}, {count} learners now have other variants, which their answers must fit.",
                changed,
                name=name,
            )
            notes.append(message)
    return notes


def _write(out: Path, files: dict[str, bytes], result: Release) -> None:
    """Replace or take out only those files that are still as an earlier release left them."""
    record = read_record(out)
    record |= {"released": True, "language": language()}
    written: dict[str, str] = record.setdefault("files", {})
    there = {name: fingerprint(content) for name, content in material(out, "notebooks", "exercises")}
    write_record(out, record)
    try:
        for name, content in files.items():
            new = fingerprint(content)
            if there.get(name) in (None, new, written.get(name)):
                update_file(out / name, content)
                written[name] = new
            elif new != written.get(name):
                message = gettext(
                    "{file} was edited in the release, and is kept. To give out your course's version, delete it "
                    "and release again.",
                    file=out / name,
                )
                result.notes.append(message)
        for name in sorted(there.keys() - files.keys() - result.held_back):
            if there[name] == written.pop(name, None):
                (out / name).unlink()
            else:
                message = gettext("{file} was added or edited in the release, so it stays there.", file=out / name)
                result.notes.append(message)
    finally:
        write_record(out, record)


def _log(library: Library, only: list[str], homework: dict[str, Any]) -> None:
    """Note this release in the instructor's course, for `grade`."""
    course = library.courses[0]
    if course == BUILT_IN or not (course / LOG).parent.is_dir():
        return
    aliases = Log.of(library).aliases
    for name, drawn in homework.items():
        aliases[name] = sorted({*aliases.get(name, ()), *drawn})
    write_json(course / LOG, Log(only, aliases)._asdict())
