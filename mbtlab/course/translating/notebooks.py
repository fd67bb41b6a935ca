"""Translates the course's notebooks, and the files that lie beside them."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from mbtlab.core.messages import ENGLISH
from mbtlab.course.steps import FOLDER as STEPS
from mbtlab.course.translating.catalogue import Catalogue, catalogue_of
from mbtlab.course.translating.python_code import translated_code

_COMMENT = re.compile(r"(?m)(?<!\S)(# )(.*)$")


def unit_of(name: str) -> str:
    """The catalogue of a course's file is named after the file, or after the folder of a lesson's models."""
    path = PurePosixPath(name)
    is_in_own_folder = len(path.parts) > 2 and path.parts[:2] != STEPS.parts
    return path.parts[1] if is_in_own_folder else path.stem


def is_translated(name: str) -> bool:
    """An exercise's YAML files stay in English on disk, and are translated as they are loaded."""
    path = PurePosixPath(name)
    return path.suffix in (".ipynb", ".md", ".py") or (len(path.parts) > 2 and path.parts[:2] != STEPS.parts)


def in_language(name: str, content: bytes, language: str, *, written_in: str = ENGLISH) -> bytes:
    """A file of the course, by its relative path. What the catalogues do not know stays as it is."""
    for catalogue in catalogues(unit_of(name), written_in, language) if is_translated(name) else ():
        content = translated_file(name, content, catalogue)
    return content


def catalogues(unit: str, written_in: str, language: str) -> list[Catalogue]:
    """Those that lead from the one language to the other, by way of English."""
    if written_in == language:
        return []
    back, onward = catalogue_of(unit, written_in), catalogue_of(unit, language)
    return [catalogue for catalogue in (back and back.reversed(), onward) if catalogue]


def translated_file(name: str, content: bytes, catalogue: Catalogue) -> bytes:
    try:
        text = content.decode()
        if name.endswith(".ipynb"):
            notebook = json.loads(text)
            notebook["cells"] = [translated_cell(cell, catalogue) for cell in notebook["cells"]]
            for cell in notebook["cells"]:
                cell["source"] = cell["source"].splitlines(keepends=True)  # as Jupyter writes it
            return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
    except (ValueError, KeyError, TypeError):  # it is damaged, which whoever opens it will say
        return content
    if name.endswith(".md"):
        return "\n\n".join(map(catalogue.prose, text.split("\n\n"))).encode()
    if name == f"notebooks/{unit_of(name)}.py":  # a lesson's helper, whose texts are translated as a cell's are
        return translated_code(text, catalogue).encode()
    return _model(text, catalogue).encode()


def translated_cell(cell: dict[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        source = catalogue.prose(source)
    elif source.startswith("%%model"):
        magic, line_break, model = source.partition("\n")
        source = magic + line_break + _model(model, catalogue)
    else:
        source = translated_code(source, catalogue)
    for_speaker = cell.get("metadata", {}).get("mbtlab", {})
    if "notes" in for_speaker:
        for_speaker["notes"] = catalogue.prose(for_speaker["notes"])
    return {**cell, "source": source}


def _model(text: str, catalogue: Catalogue) -> str:
    """Splitting gives the model, the sign of a comment, and the comment, by turns."""
    pieces = _COMMENT.split(text)
    pieces[0::3] = map(catalogue.swapped, pieces[0::3])
    pieces[2::3] = map(catalogue.prose, pieces[2::3])
    return "".join(pieces)
