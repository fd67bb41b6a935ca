"""The outputs of the lessons, as they are when the site is built.

A page falls back on them for a cell that turns out to need what a browser lacks: see `kernel/lacking.py`.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.course.lessons import lesson_files
from mbtlab.course.records import fingerprint
from mbtlab.course.slides import run_lesson
from mbtlab.site.downloads import cached
from mbtlab.site.packs import files_in, zipped

_WIDGET = "application/vnd.jupyter.widget-view+json"
_AT_ONCE = 2


def saved_outputs(course: Path) -> dict[str, bytes]:
    """For each lesson's path in the course, JSON that gives each code cell's `id`, `source` and `outputs`."""

    def run_all(folder: Path) -> None:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            lessons = [path.relative_to(course) for path in lesson_files(course)]
            for lesson, cells in zip(lessons, pool.map(lambda lesson: _run(course, lesson), lessons), strict=True):
                (folder / lesson).parent.mkdir(exist_ok=True)
                (folder / lesson).write_text(json.dumps(cells), "utf-8")

    package = Path(__file__).parents[1]
    code = {name: content for name, content in files_in(package).items() if not name.startswith(("site/", "room/"))}
    key = [fingerprint(zipped(files)) for files in (files_in(course), code)]
    return files_in(cached("outputs", (key, Path(__file__).read_bytes()), run_all))


def _run(course: Path, lesson: Path) -> list[dict[str, Any]]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # a lesson may write files as it runs
        copy = copytree(course, Path(scratch, "course"))
        try:
            notebook = run_lesson(copy / lesson)
        except MbtError as error:
            raise MbtError(error.message, file=lesson.as_posix()) from None
    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            outputs = [_without_widget(output) for output in cell["outputs"]]
            cells.append({"id": cell.get("id"), "source": cell["source"], "outputs": outputs})
    return cells


def _without_widget(output: dict[str, Any]) -> dict[str, Any]:
    """A widget lives only as long as its kernel."""
    output.get("data", {}).pop(_WIDGET, None)
    return output
