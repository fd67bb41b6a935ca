"""Grading different answers to the EV charger, beside nbgrader on the same task."""

import importlib.util
import sys
import tempfile
from pathlib import Path
from random import Random

import nbformat

from benchmarks.harness import MBTLAB, Figure, command_seconds
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.course.answers import Answers, Learner
from mbtlab.course.library import Library

CLASS, SAMPLE = 300, 20
CHECK = """from mbtlab.course.checking import check
from mbtlab.course.library import Library
assert check(Library().load("ev-charger"), answers).passed"""


def answers(number):
    """Each learner has their own recovery events and boundary, and about half make mistakes."""
    random, parts = Random(number), Library().load("ev-charger").parts
    repair = parts["repair"].solution.replace("reset", f"reset{number}")
    repair += f"Error --> Idle : service [charged > {number}]\nreject Error : service [else]\n"
    lines = [line for line in repair.splitlines() if not line.startswith(("T", "N")) or random.random() > 0.04]
    defects = random.sample(parts["defects"].solution, random.randint(3, 5))
    return {"defects": defects, "forbidden": parts["forbidden"].solution, "repair": "\n".join(lines)}


def ours(folder, size):
    (handed := folder / f"class-{size}").mkdir()
    for number in range(size):
        file = Answers("ev-charger", Learner(f"learner {number}", str(number)), answers(number))
        (handed / f"{number}.yaml").write_text(yaml_text(file.to_data()), "utf-8")
    return command_seconds([*MBTLAB, "grade", handed, "-o", folder / f"out-{size}"], repeat=1, ok=(0,))


def nbgrader(folder, size):
    """Its submissions hold the same answers, and its test cell calls the same check."""

    def write(path, given):
        cells = [nbformat.v4.new_code_cell(f"answers = {given!r}"), nbformat.v4.new_code_cell(CHECK)]
        common = {"schema_version": 3, "task": False}
        cells[0].metadata.nbgrader = {
            **common,
            "grade_id": "answers",
            "grade": False,
            "solution": True,
            "locked": False,
        }
        cells[1].metadata.nbgrader = {
            **common,
            "grade_id": "check",
            "grade": True,
            "solution": False,
            "locked": True,
            "points": 12,
        }
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        path.parent.mkdir(parents=True)
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)

    course, command = folder / f"nbgrader-{size}", [sys.executable, "-m", "nbgrader"]
    write(course / "source/charger/task.ipynb", {})
    command_seconds([*command, "generate_assignment", "charger", "--CourseDirectory.course_id=c"], 1, (0,), cwd=course)
    for number in range(size):
        write(course / f"submitted/s{number}/charger/task.ipynb", answers(number))
    return command_seconds([*command, "autograde", "charger", "--CourseDirectory.course_id=c"], 1, (0,), cwd=course)


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, whole = ours(folder, CLASS // 10), ours(folder, CLASS)
        yield Figure(f"`grade`, {CLASS} submissions, with all reports", whole)
        yield Figure(f"{CLASS} submissions against {CLASS // 10}", whole / small, "×", at_most=10)
        if not importlib.util.find_spec("nbgrader"):
            yield Figure("against nbgrader", None, note="the package `nbgrader` is not installed")
            return
        first, sample = nbgrader(folder, 1), nbgrader(folder, SAMPLE)
        theirs = first + (sample - first) / (SAMPLE - 1) * (CLASS - 1)
        note = f"nbgrader: {sample:.1f} s for {SAMPLE}, so {theirs:.0f} s for {CLASS}"
        yield Figure("against nbgrader", theirs / whole, "×", at_least=10, note=note)
