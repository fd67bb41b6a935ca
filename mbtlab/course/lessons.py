"""The lessons of a course, as their notebooks describe them."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext

_SPARE = re.compile(r"(?i).*\..*|untitled\d*|.*[-_ ](copy|복사본|사본|の?コピー)[ (\d)]*|.*\(\d+\)|.*-checkpoint")
"""The stems that Jupyter, a file manager, a browser or an upgrade gives to a scratch notebook or a spare copy."""
_CELL_KEYS = ("cell_type", "id", "source", "attachments")
_CELL_METADATA = ("slideshow", "tags", "jupyter", "editable", "deletable", "collapsed", "scrolled", "format")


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
            cell.setdefault("metadata", {})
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
    """In order, without the start page, scratch notebooks and spare copies."""
    notebooks = sorted((course / "notebooks").glob("*.ipynb"))
    return [path for path in notebooks if not path.name.startswith("00") and not _SPARE.fullmatch(path.stem)]


def for_learners(path: Path, left_out: Collection[str] = ()) -> bytes:
    """A notebook without outputs, widget state, the instructor's notes, solutions, or links to what is left out."""
    notebook = read_notebook(path)
    metadata = notebook.get("metadata", {})
    public = {
        "cells": [_public_cell(cell, left_out) for cell in notebook["cells"] if not _is_private(cell)],
        "metadata": {key: metadata[key] for key in ("kernelspec", "language_info") if key in metadata},
        "nbformat": notebook.get("nbformat", 4),
        "nbformat_minor": notebook.get("nbformat_minor", 0),
    }
    return json.dumps(public, indent=1, ensure_ascii=False).encode()


def _is_private(cell: dict[str, Any]) -> bool:
    metadata = cell["metadata"]
    is_note = metadata.get("slideshow", {}).get("slide_type") == "notes"
    is_tagged = any(str(tag).casefold() in ("solution", "solutions") for tag in metadata.get("tags", ()))
    answers = cell["cell_type"] == "code" and bool(re.search(r"\.answer\s*\(", cell["source"]))
    return is_note or is_tagged or answers


def _public_cell(cell: dict[str, Any], left_out: Collection[str]) -> dict[str, Any]:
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
        text = re.sub(r"(?s)(?P<code>(`+).*?\2)|<!--.*?-->", lambda match: match["code"] or "", cell["source"])
        links = r"\[(?P<text>[^][]*)]\(\.\./(?P<folder>exercises|solutions)/(?P<name>[^()/]*)\.ipynb\)"
        public["source"] = re.sub(links, link, text)
    return public
