"""Running the instructor's own copy of an exercise notebook, under nbval, on a learner's answers."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mbtlab.course.copying import material
from mbtlab.course.grading.submission import Submission
from mbtlab.course.library import Library
from mbtlab.course.practice import is_practice
from mbtlab.files import write_file
from mbtlab.formats.yaml_text import yaml_text

SECONDS = 300
_PYTEST = ["-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", "-p", "no:cacheprovider", "--color=no"]


def confirmed(submission: Submission, library: Library) -> Submission:
    """Its marks stand only if the notebook passes or fails as they say that it should."""
    if not submission.result or not submission.answers or is_practice(submission.exercise):
        return submission
    name, course = submission.exercise, library.course_of(submission.exercise)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for path, content in material(course, "exercises", "solutions"):
            if not path.endswith(".ipynb") or path == f"exercises/{name}.ipynb":
                write_file(Path(folder, path), content)
        exercises = Path(folder, "exercises")
        write_file(exercises / "answers" / f"{name}.yaml", yaml_text(submission.answers.to_data()))
        try:
            run = subprocess.run(
                [sys.executable, *_PYTEST, f"{name}.ipynb"], cwd=exercises, capture_output=True, timeout=SECONDS
            )
        except subprocess.TimeoutExpired:
            return submission.with_problem(f"The notebook took more than {SECONDS} s under nbval.", result=None)
    output = (run.stdout + run.stderr).decode(errors="replace")
    own_failure = run.returncode == 1 and submission.result.summary in output
    if (run.returncode == 0 and submission.result.passed) or own_failure:
        return submission
    last = " ".join(re.sub(r"\x1b\[[\d;]*m", "", output).split()[-40:])
    what = "passes, though the answers are wrong: does it call `check()`?" if run.returncode == 0 else f"fails: {last}"
    return submission.with_problem(f"Under nbval, your notebook {name}.ipynb {what}", result=None)
