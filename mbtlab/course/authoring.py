"""Writing an exercise without Python: a scaffold to start from, and proof that it works."""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path

from mbtlab.course import variants
from mbtlab.course.checking import check, is_blank
from mbtlab.course.exercise import Exercise
from mbtlab.course.library import NAME, Library
from mbtlab.course.practice import is_practice
from mbtlab.errors import MbtError
from mbtlab.files import write_file

SAMPLE_VARIANTS = 25
_SCAFFOLD = Path(__file__).with_name("scaffold")


def new_exercise(name: str, course: Path, *, homework: bool = False) -> list[Path]:
    """Write a small exercise that already works. Homework gives each learner a variant of their own."""
    if not NAME.fullmatch(name) or is_practice(name):
        raise MbtError(f"`{name}` cannot name an exercise. Use letters, digits and `-`, as in `door-lock`.")
    sort = "homework" if homework else "exercise"
    files = {
        course / "exercises" / f"{name}.yaml": (_SCAFFOLD / f"{sort}.yaml").read_text("utf-8"),
        course / "solutions" / f"{name}.yaml": (_SCAFFOLD / f"{sort}-solution.yaml")
        .read_text("utf-8")
        .replace("NAME", name),
        course / "exercises" / f"{name}.ipynb": exercise_notebook(name),
    }
    for path in filter(Path.exists, files):
        raise MbtError("This file exists already. Pick another name.", file=str(path))
    if homework and not (course / variants.SECRET).exists():
        files[course / variants.SECRET] = secrets.token_hex(16) + "\n"
    for path, text in files.items():
        write_file(path, text)
    return list(files)


def exercise_notebook(name: str) -> str:
    return (_SCAFFOLD / "exercise.json").read_text("utf-8").replace("NAME", json.dumps(name, ensure_ascii=False)[1:-1])


def validate(library: Library, name: str) -> list[str]:
    """What is wrong with an exercise. Homework is tried in a sample of its variants."""
    if library.files(name)[1] is None:
        return [f"there is no solutions/{name}.yaml"]
    ids = [f"sample-{number}" for number in range(SAMPLE_VARIANTS)] if library.is_personal(name) else [""]
    missing = not (library.course_of(name) / "exercises" / f"{name}.ipynb").is_file()
    problems = (problem for learner_id in ids for problem in flaws(library.load(name, learner_id)))
    return [*[f"there is no exercises/{name}.ipynb"] * missing, *dict.fromkeys(problems)]


def flaws(exercise: Exercise) -> Iterator[str]:
    """The stored solution must pass, and neither the blank form nor the text that it starts with may."""
    stored = {name: part.solution for name, part in exercise.parts.items()}
    untouched = {name: part.spec.get("start", part.spec.get("model")) for name, part in exercise.parts.items()}
    for name, verdict in check(exercise, stored).parts.items():
        if verdict.faulty:
            yield f"the solution of `{name}` fails: {' '.join(r.text for r in verdict.remarks if r.lost)}"
    for name, verdict in check(exercise, untouched).parts.items():
        if verdict.passed and not is_blank(untouched[name]):
            yield f"`{name}` passes with no change to what it starts with"
    for part in exercise.parts.values():
        yield from (f"in `{part.name}`, {flaw}" for flaw in getattr(part.kind, "flaws", lambda _: ())(part))
    if check(exercise, {}).passed:
        yield "the blank exercise passes, as it has no part that is checked"
