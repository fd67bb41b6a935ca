"""Writing an exercise without Python: a scaffold to start from, and proof that it works."""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files.writing import write_file
from mbtlab.core.messages import gettext
from mbtlab.course import steps, variants
from mbtlab.course.checking import check, is_blank
from mbtlab.course.exercise import Exercise, Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.lessons import read_notebook
from mbtlab.course.library import NAME, Library
from mbtlab.course.naming import Glossary
from mbtlab.course.practice import is_practice

SAMPLE_VARIANTS = 25
_SCAFFOLD = Path(__file__).with_name("scaffold")


_COMMENT_LINE = re.compile(r"(?m)^\s*#.*")
_OPENING = re.compile(r"""\bexercise\(\s*(?:name\s*=\s*)?["']([^"']*)["']""")  # exercise("x") or exercise(name="x")
_NUMBER = re.compile(r"[-+]?\d[\d.,/]*\s*%?")  # 12, 1,200, 7/8 or 87.5 %


def new_exercise(name: str, course: Path, *, homework: bool = False) -> list[Path]:
    """Write a small exercise that already works. Homework gives each learner a variant of their own."""
    if not NAME.fullmatch(name) or is_practice(name):
        raise MbtError(
            gettext("`{name}` cannot name an exercise. Use letters, digits and `-`, as in `door-lock`.", name=name)
        )
    sort = "homework" if homework else "exercise"
    definition = (_SCAFFOLD / f"{sort}.yaml").read_text("utf-8")
    solution = (_SCAFFOLD / f"{sort}-solution.yaml").read_text("utf-8")
    files = {
        course / "exercises" / f"{name}.yaml": definition,
        course / "solutions" / f"{name}.yaml": solution.replace("NAME", name),
        course / "exercises" / f"{name}.ipynb": exercise_notebook(name),
    }
    for path in files:
        if path.exists():
            raise MbtError(gettext("This file exists already. Pick another name."), file=str(path))
    if homework and not (course / variants.SECRET).exists():
        _refuse_a_second_secret(course)
        files[course / variants.SECRET] = secrets.token_hex(16) + "\n"
    for path, text in files.items():
        write_file(path, text)
    return list(files)


def _refuse_a_second_secret(course: Path) -> None:
    """With a new secret, homework that is out already would be marked against other variants."""
    library = Library(course)
    for name in library.names(course):
        if library.is_personal(name):
            message = gettext("The variants of {name} are drawn from this file. Restore it first.", name=name)
            raise MbtError(message, file=str(course / variants.SECRET))


def exercise_notebook(name: str) -> str:
    """The text of a notebook that opens this exercise."""
    escaped = json.dumps(name, ensure_ascii=False)[1:-1]  # without the quotes
    return (_SCAFFOLD / "exercise.json").read_text("utf-8").replace("NAME", escaped)


def validate(library: Library, name: str, learner_ids: Sequence[str] = ()) -> list[str]:
    """What is wrong with an exercise, each with its file.

    Homework is tried in the variants of these learners, or else in a sample of its variants.
    """
    if library.is_lesson(name):
        return _step_problems(library, name)
    problems = []
    for find in (_solution_problems(library, name, learner_ids), _notebook_problems(library, name)):
        try:
            for problem in find:
                problems.append(str(problem))
        except MbtError as error:
            problems.append(str(error))
    return list(dict.fromkeys(problems))


def _step_problems(library: Library, lesson: str) -> list[str]:
    file = str(library.course_of(lesson) / steps.FOLDER / f"{lesson}.yaml")
    try:
        with in_file(file):
            return [str(MbtError(flaw, file=file)) for flaw in flaws(library.load(lesson))]
    except MbtError as error:
        return [str(error)]


def _solution_problems(library: Library, name: str, learner_ids: Sequence[str]) -> Iterator[MbtError]:
    file = str(library.course_of(name) / "solutions" / f"{name}.yaml")
    if library.files(name).solution is None:
        yield MbtError(gettext("There is no such file, so {name} has no solution.", name=name), file=file)
        return
    ids: Sequence[str] = [""]
    if library.is_personal(name):
        ids = learner_ids or [f"sample-{number}" for number in range(SAMPLE_VARIANTS)]
    with in_file(file):
        # Learners who have the same variant need only one trial.
        one_id_each = {repr(library.variant(name, learner_id)): learner_id for learner_id in ids}
        for learner_id in one_id_each.values():
            for flaw in flaws(library.load(name, learner_id)):
                yield MbtError(flaw, file=file)


def _notebook_problems(library: Library, name: str) -> Iterator[MbtError]:
    path = library.course_of(name) / "exercises" / f"{name}.ipynb"
    if not path.is_file():
        yield MbtError(gettext("There is no such file, so {name} has no notebook.", name=name), file=str(path))
        return
    code = "\n".join(cell["source"] for cell in read_notebook(path)["cells"] if cell["cell_type"] == "code")
    code = _COMMENT_LINE.sub("", code)
    for other in _OPENING.findall(code):
        if other != name and not is_practice(other):
            message = gettext("This notebook opens the exercise `{other}`, not `{name}`.", other=other, name=name)
            yield MbtError(message, file=str(path))
    if not re.search(r"\bexercise\(", code):
        message = gettext('This notebook opens no exercise. Add a cell with `mbt.exercise("{name}")`.', name=name)
        yield MbtError(message, file=str(path))


def flaws(exercise: Exercise) -> Iterator[str]:
    """The stored solution must pass, and neither the blank form nor the text that it starts with may."""
    stored = {name: part.solution for name, part in exercise.parts.items()}
    untouched = {name: part.spec.get("start", part.spec.get("model")) for name, part in exercise.parts.items()}
    for name, verdict in check(exercise, stored).parts.items():
        if verdict.faulty:
            why = " ".join(remark.text for remark in verdict.remarks if remark.lost)
            yield gettext("The solution of `{part}` fails: {why}", part=name, why=why)
    for name, verdict in check(exercise, untouched).parts.items():
        if verdict.passed and not is_blank(untouched[name]):
            yield gettext("`{part}` passes with no change to what it starts with.", part=name)
    for part in exercise.parts.values():
        for flaw in kind_of(part).flaws(part):
            yield gettext("In `{part}`: {flaw}", part=part.name, flaw=flaw)
        yield from _stray_entries(part)
    if check(exercise, {}).passed:
        yield gettext("The blank exercise passes, as it has no part that is checked.")


def _stray_entries(part: Part) -> Iterator[str]:
    """Entries of `feedback` and `also` that name no item or option of the part, and so would never be used."""
    if part.spec["kind"] not in ("choice", "number"):
        return
    items = [str(item) for item in part.spec.get("items") or ()]
    for key in ("feedback", "also"):
        entries = part.spec.get(key) or {}
        if not items:
            yield from _stray_options(part, key, entries)
        elif not isinstance(entries, dict):
            yield gettext("In `{part}`, give `{key}` for each item.", part=part.name, key=key)
        else:
            for item, own in entries.items():
                if str(item) in items:
                    yield from _stray_options(part, key, own or ())
                else:
                    places = {"part": part.name, "key": key, "item": item}
                    message = gettext("In `{part}`, `{key}` names `{item}`, which is no item.", **places)
                    yield message + did_you_mean(str(item), items)


def _stray_options(part: Part, key: str, named: object) -> Iterator[str]:
    """The answers `named` under `key` that a learner could never give."""
    if not isinstance(named, list | dict | tuple):
        yield gettext("In `{part}`, `{key}` must list the answers that it is for.", part=part.name, key=key)
        return
    options = [str(option) for option in part.spec.get("options") or ()]
    meaning = Glossary(options, part.spec.get("aka"))
    for option in map(str, named):
        places = {"part": part.name, "key": key, "option": option}
        if part.spec["kind"] == "choice" and meaning(option) is None:
            message = gettext("In `{part}`, `{key}` names `{option}`, which is no option.", **places)
            yield message + did_you_mean(option, options)
        if part.spec["kind"] == "number" and not _NUMBER.fullmatch(option):
            yield gettext("In `{part}`, `{key}` names `{option}`, which is no number.", **places)
