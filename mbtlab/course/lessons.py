"""The lessons of a course, as their notebooks describe them."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.errors import MbtError
from mbtlab.formats.source import Source


class Lesson(NamedTuple):
    path: Path
    title: str
    minutes: int
    """The sum of its slides' timings."""
    run: float
    """The share of its code cells that have been run and saved."""


def read_notebook(path: Path) -> dict[str, Any]:
    try:
        notebook = dict(json.loads(Source.open(path).text))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise MbtError(f"This is not a notebook: {error}.", file=str(path)) from None
    return notebook


def read_lesson(path: Path) -> Lesson:
    cells = read_notebook(path)["cells"]
    prose = (cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# +(.*)", "\n".join(prose))
    code = [cell for cell in cells if cell["cell_type"] == "code" and cell["source"].strip()]
    minutes = sum(cell["metadata"].get("mbtlab", {}).get("minutes", 0) for cell in cells)
    run = sum(bool(cell.get("execution_count")) for cell in code) / max(len(code), 1)
    return Lesson(path, heading[1] if heading else path.stem, minutes, run)


def lesson_files(course: Path) -> list[Path]:
    """In order, without the start page and without the copies that an upgrade puts beside changed lessons."""
    return [
        p for p in sorted((course / "notebooks").glob("*.ipynb")) if not p.name.startswith("00") and "." not in p.stem
    ]


def for_learners(path: Path, left_out: Collection[str] = ()) -> bytes:
    """A notebook without outputs, widget state, the instructor's notes, solutions, or links to what is left out."""

    def link(match: re.Match[str]) -> str:
        return f"{match[1]} (not in this copy)" if match[2] == "solutions" or match[3] in left_out else match[0]

    notebook, cells = read_notebook(path), []
    for cell in notebook["cells"]:
        metadata = cell["metadata"]
        if cell["cell_type"] == "markdown":
            cell["source"] = re.sub(r"\[([^][]*)]\(\.\./(exercises|solutions)/([^()/]*)\.ipynb\)", link, cell["source"])
        is_note = metadata.get("slideshow", {}).get("slide_type") == "notes"
        answers = cell["cell_type"] == "code" and re.search(r"""\.answer\(\s*["']""", cell["source"])
        if not (is_note or answers or "solution" in metadata.get("tags", ())):
            metadata.get("mbtlab", {}).pop("notes", None)
            cells.append(cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell)
    kept = {key: value for key, value in notebook.get("metadata", {}).items() if key in ("kernelspec", "language_info")}
    return json.dumps(notebook | {"cells": cells, "metadata": kept}, indent=1, ensure_ascii=False).encode()
