"""Running the instructor's own copy of an exercise notebook, under nbval, on a learner's answers."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mbtlab.core.files.writing import write_file
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.core.messages import gettext
from mbtlab.course.answers import Answers
from mbtlab.course.copying import FOLDERS, material
from mbtlab.course.grading.submission import Submission
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.practice import is_practice

SECONDS = 300
_PYTEST = ["-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env", "-p", "no:cacheprovider", "--color=no"]


_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def confirmed(submission: Submission, library: Library) -> Submission:
    """Its marks stand only if the notebook passes or fails as they say that it should."""
    if not submission.result or not submission.answers or is_practice(submission.exercise):
        return submission
    name = submission.exercise
    if library.is_lesson(name):  # steps have no notebook that checks them
        return submission
    try:
        run = _run_notebook(library.course_of(name), submission.answers)
    except subprocess.TimeoutExpired:
        problem = gettext("The notebook took more than {seconds} s under nbval.", seconds=SECONDS)
        return submission.with_problem(problem, result=None)

    output = (run.stdout + run.stderr).decode(errors="replace")
    passes_rightly = run.returncode == 0 and submission.result.passed
    fails_rightly = run.returncode == 1 and submission.result.summary in output
    if passes_rightly or fails_rightly:
        return submission
    if run.returncode == 0:
        problem = gettext("Under nbval, your {name}.ipynb passes on wrong answers. Does it call `check()`?", name=name)
    else:
        last_words = " ".join(_COLOUR.sub("", output).split()[-40:])
        problem = gettext("Under nbval, your notebook {name}.ipynb fails: {output}", name=name, output=last_words)
    return submission.with_problem(problem, result=None)


def _run_notebook(course: Path, answers: Answers) -> subprocess.CompletedProcess[bytes]:
    """Run the exercise's notebook in a scratch copy of the course that holds these answers."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # The notebook finds what it finds in a release: the lessons' files too, and the instructor's over the built-in.
        files = dict(material(BUILT_IN, "notebooks")) | dict(material(course, *FOLDERS))
        for path, content in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(content)
        exercises = Path(folder, "exercises")
        write_file(exercises / "answers" / f"{answers.exercise}.yaml", yaml_text(answers.to_data()))
        return subprocess.run(
            [sys.executable, *_PYTEST, f"{answers.exercise}.ipynb"],
            cwd=exercises,
            capture_output=True,
            timeout=SECONDS,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
