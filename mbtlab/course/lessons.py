"""The lessons of a course, as their notebooks describe them."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.messages import ENGLISH, gettext, language
from mbtlab.course.translating.notebooks import catalogues, translated_cell

_SPARE = re.compile(r"(?i).*\..*|untitled\d*|.*[-_ ](copy|복사본|사본|の?コピー)[ (\d)]*|.*\(\d+\)|.*-checkpoint")
"""The stems that Jupyter, a file manager, a browser or an upgrade gives to a scratch notebook or a spare copy."""
_CODE_OR_COMMENT = re.compile(r"(?s)(?P<code>(`+).*?\2)|<!--.*?-->")
# [the charger](../exercises/ev-charger.ipynb)
_LINK = re.compile(r"\[(?P<text>[^][]*)]\(\.\./(?P<folder>exercises|solutions)/(?P<name>[^()/]*)\.ipynb\)")
_CELL_KEYS = ("cell_type", "id", "source", "attachments")
_CELL_METADATA = ("slideshow", "tags", "jupyter", "editable", "deletable", "collapsed", "scrolled", "format")


class Lesson(NamedTuple):
    path: Path
    title: str
    minutes: int
    """The sum of its slides' timings."""
    run: float
    """The share of its code cells that have been run and saved."""
    has_steps: bool
    """Whether any cell opens a checked step."""


def read_notebook(path: Path) -> dict[str, Any]:
    """A notebook as plain data, in which each cell has `metadata`, and one text as its `source`."""
    try:
        notebook = dict(json.loads(Source.open(path).text))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            cell.setdefault("metadata", {})
    except json.JSONDecodeError as error:
        message = gettext("This is not a notebook: it is cut short or damaged at line {line}.", line=error.lineno)
        raise MbtError(message, file=str(path)) from None
    except (ValueError, KeyError, TypeError):
        raise MbtError(gettext("This is not a notebook: it has no cells that can be read."), file=str(path)) from None
    return notebook


def read_lesson(path: Path) -> Lesson:
    cells = read_notebook(path)["cells"]
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# +(.*)", prose)
    code_cells = [cell for cell in cells if cell["cell_type"] == "code" and cell["source"].strip()]
    run_cells = [cell for cell in code_cells if cell.get("execution_count")]
    return Lesson(
        path,
        title=heading[1] if heading else path.stem,
        minutes=sum(cell["metadata"].get("mbtlab", {}).get("minutes", 0) for cell in cells),
        run=len(run_cells) / max(len(code_cells), 1),
        has_steps=any("mbt.step(" in cell["source"] for cell in code_cells),
    )


def lesson_files(course: Path) -> list[Path]:
    """In order, without the start page, scratch notebooks and spare copies."""
    notebooks = sorted((course / "notebooks").glob("*.ipynb"))
    return [path for path in notebooks if not path.name.startswith("00") and not _SPARE.fullmatch(path.stem)]


def for_learners(path: Path, left_out: Collection[str] = (), written_in: str = ENGLISH) -> bytes:
    """A notebook without outputs, widget state, the instructor's notes, solutions, or links to what is left out."""
    notebook = read_notebook(path)
    for catalogue in catalogues(path.stem, written_in, language()):
        notebook["cells"] = [translated_cell(cell, catalogue) for cell in notebook["cells"]]
    metadata = notebook.get("metadata", {})
    public = {
        "cells": [_public_cell(cell, left_out) for cell in notebook["cells"] if not _is_private(cell)],
        "metadata": {key: metadata[key] for key in ("kernelspec", "language_info") if key in metadata},
        "nbformat": notebook.get("nbformat", 4),
        "nbformat_minor": notebook.get("nbformat_minor", 0),
    }
    return json.dumps(public, indent=1, ensure_ascii=False).encode()


def _is_private(cell: dict[str, Any]) -> bool:
    """Whether it is a speaker's note, is tagged as a solution, or gives an exercise its answer."""
    metadata = cell["metadata"]
    is_note = metadata.get("slideshow", {}).get("slide_type") == "notes"
    tags = {str(tag).casefold() for tag in metadata.get("tags", ())}
    is_tagged = bool(tags & {"solution", "solutions"})
    answers = cell["cell_type"] == "code" and bool(re.search(r"\.answer\s*\(", cell["source"]))
    # A workbench gives the exercise what the learner has made.
    return is_note or is_tagged or (answers and "workbench" not in tags)


def _public_cell(cell: dict[str, Any], left_out: Collection[str]) -> dict[str, Any]:
    """A cell with only the keys that are known to give nothing away."""

    def link(match: re.Match[str]) -> str:
        if match["folder"] == "solutions" or match["name"] in left_out:
            return gettext("{text} (not in this copy)", text=match["text"])
        return match[0]

    public = {key: cell[key] for key in _CELL_KEYS if key in cell}
    public["metadata"] = {key: cell["metadata"][key] for key in _CELL_METADATA if key in cell["metadata"]}
    if "minutes" in cell["metadata"].get("mbtlab", {}):
        public["metadata"]["mbtlab"] = {"minutes": cell["metadata"]["mbtlab"]["minutes"]}
    if cell["cell_type"] == "code":
        public |= {"outputs": [], "execution_count": None}
    if cell["cell_type"] == "markdown":
        # An HTML comment does not show, so it is the author's own, unless it stands in code.
        text = _CODE_OR_COMMENT.sub(lambda match: match["code"] or "", cell["source"])
        public["source"] = _LINK.sub(link, text)
    return public
