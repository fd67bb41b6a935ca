"""A learners' copy of a course, with no solution in its files or in its notebooks' outputs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mbtlab.course import variants
from mbtlab.course.answers import Learner
from mbtlab.course.copying import fingerprint, material, read_record, write_record
from mbtlab.course.lessons import for_learners
from mbtlab.course.library import Library
from mbtlab.errors import MbtError, did_you_mean
from mbtlab.files import write_file
from mbtlab.formats.yaml_text import yaml_text


def release(library: Library, out: Path, *, only: Sequence[str] = (), roster: Sequence[Learner] = ()) -> list[str]:
    """Write the lessons and the exercises (all, or `only` those) to `out`. Gives the exercises' names."""
    record = read_record(out)
    if out.exists() and not (out.is_dir() and (record.get("released") or not any(out.iterdir()))):
        raise MbtError("Release into a new or empty folder, or one that holds an earlier release.", file=str(out))
    if (out / "solutions").exists() or (out / "exercises" / "answers").exists():
        raise MbtError(
            "This folder holds solutions or answers, which learners would get. Use a new one.", file=str(out)
        )
    known = library.names()
    for name in only:
        if name not in known:
            raise MbtError(f"There is no exercise `{name}`.{did_you_mean(name, known)}")
    chosen = list(only) or known
    files = dict(_files(library, [name for name in known if name not in chosen]))
    files |= {f"exercises/{name}.yaml": yaml_text(_public(library, name, roster)).encode() for name in chosen}
    for name, content in files.items():
        write_file(out / name, content)
    for name, content in list(material(out, "notebooks", "exercises")):
        if name not in files and record.get("files", {}).get(name) == fingerprint(content):
            (out / name).unlink()
    write_record(out, {"released": True, "files": {name: fingerprint(content) for name, content in files.items()}})
    return chosen


def _files(library: Library, left_out: list[str]) -> Iterator[tuple[str, bytes]]:
    for course in reversed(library.courses):  # the instructor's own files replace the built-in ones
        for name, content in material(course, "notebooks", "exercises"):
            path = Path(name)
            if not (path.parts[0] == "exercises" and path.stem in left_out):
                yield name, for_learners(course / name, left_out) if path.suffix == ".ipynb" else content


def _public(library: Library, name: str, roster: Sequence[Learner]) -> dict[str, Any]:
    """The definition without its comments, and with each learner's values in place of the recipe for them."""
    definition = dict(library.files(name)[0])
    if "vary" in definition:
        if not roster or not all(learner.id for learner in roster):
            raise MbtError(f"{name} has a variant for each learner, so it needs --roster, with an id for everyone.")
        course = library.course_of(name)
        drawn = {variants.alias(one.id): variants.values_for(name, definition, one.id, course) for one in roster}
        del definition["vary"]
        definition["variants"] = dict(sorted(drawn.items()))
    library.load(name, roster[0].id if roster else "")  # so that a broken exercise is never handed out
    return definition
