"""Reading and writing models, with one module for each format.

A format's module has `KIND` (of model), `read(source)`, and `write(model)` if it can be written.
`ALSO_WRITES` names further kinds that it can write.
Where formats share a suffix, all but the last also have `claims(source)`.
One whose files can hold several models has `parts(source)` in place of `read`,
and one that goes by several suffixes has `write_as(model, suffix)` in place of `write`.
"""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import cast

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files.source import Part, Source, no_parts
from mbtlab.core.files.writing import StrPath, protecting_inputs, write_file
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Unread, require_model

SUFFIXES = {
    ".bpmn": ["process.bpmn"],
    ".csv": ["machines.sheet", "table"],
    ".dmn": ["dmn"],
    ".fnet": ["net"],
    ".layers": ["layers"],
    ".md": ["machines.page", "table.book"],
    ".pict": ["pict"],
    ".pnml": ["net.pnml"],
    ".process": ["process"],
    ".table": ["table.handout"],
    ".tsv": ["machines.sheet", "table"],
    ".xlsx": ["machines.sheet", "table.book"],
    ".fsm": ["fsm"],
    ".scxml": ["machines.scxml"],
    ".xml": ["machines.scxml"],
    ".json": ["machines.graphwalker"],
    **{suffix: ["machines.dot"] for suffix in (".dot", ".gv")},
    **{suffix: ["machines.mermaid"] for suffix in (".mmd", ".mermaid")},
    **{suffix: ["machines.plantuml"] for suffix in (".puml", ".plantuml", ".pu", ".iuml", ".wsd")},
    **{suffix: ["machines.page", "table.book"] for suffix in (".markdown", ".mdx")},
    ".smv": ["smv"],
}
_PAGES = (".md", ".markdown", ".mdx")
TYPED = [
    "layers",
    "net",
    "process",
    "machines.typed",
    "table",
    "smv",
    "pict",
    "fsm",
]
"""The formats of text that comes with no suffix, such as a notebook cell."""


def load(path: StrPath) -> Model:
    """Read a model from a file of any format, by its suffix, or a decision table from a DataFrame."""
    if hasattr(path, "itertuples"):
        from mbtlab.tables.formats.layout import read_frame

        return read_frame(path)
    return _load(path, ())


def load_all(path: StrPath) -> Iterator[Callable[[], Model]]:
    """A way to read each of a file's models. A page or workbook can hold several."""
    file, number = _numbered(path)
    parts = _parts_of(file, ())
    return (partial(_model_of, file, parts, n) for n in ([number] if number else range(1, len(parts) + 1)))


def read(text: str, suffix: str | None = None, *, resolve: Callable[[str], Model] = no_parts) -> Model:
    """Read a model from text. Without a suffix, the text itself says which notation it is in."""
    return _chosen(_parts(_typed(text, resolve), _formats(suffix) if suffix else TYPED), None)


def machine(text: str) -> Model:
    """Read a state machine from text."""
    try:
        return _chosen(_parts(_typed(text), ["machines.typed", "fsm"]), None)
    except MbtError:
        if (kind := _module_for(_typed(text), TYPED).KIND) != "machine":
            raise MbtError(f"This text is not a state machine ({kind}). Read it with `mbt.read(text)`.") from None
        raise


def write(model: Model, suffix: str | None = None) -> str | bytes:
    """A model in the format of that suffix, or else in its own text form."""
    require_model(model, "write")
    for module in map(_module, _formats(suffix) if suffix else TYPED[::-1]):
        if model.kind in (module.KIND, *getattr(module, "ALSO_WRITES", ())):
            if suffix and hasattr(module, "write_as"):
                return cast(str | bytes, module.write_as(model, suffix.lower()))
            if hasattr(module, "write"):
                return cast(str | bytes, module.write(model))
    raise MbtError(f"This kind of model ({model.kind}) cannot be written as {suffix or 'text'}.")


def to_text(model: Model) -> str:
    """A model in its own text form, comments and all if it was read from that."""
    return str(write(model))


def save(model: Model, path: StrPath) -> None:
    """Write a model to a file, in the format that its suffix names. `.states.csv` asks for a state table."""
    layout = ".states" * Path(path).stem.lower().endswith(".states")
    content = write(model, layout + (Path(path).suffix or "(no suffix)"))
    # Saving over the model's own file is an edit. Saving over one of its parts is a slip.
    with protecting_inputs(file for file in model.files() if file != model.file):
        write_file(path, content, surplus=partial(_beyond_one_model, Path(path), model))


def _beyond_one_model(path: Path, model: Model, suffix: str, old: bytes, new: bytes) -> str:
    """A model may take the place of another of its kind, but not of anything else that the file holds."""
    from mbtlab.core.files import surplus

    try:
        held = _chosen(_parts(Source(old, str(path)), _formats(suffix)), None)
    except MbtError:
        # Under a suffix that only models have, it is a draft. Under any other, it may be anything.
        is_general = suffix in (".csv", ".tsv", ".xlsx", ".json", ".xml", *_PAGES)
        return gettext("This file holds something other than a model, which would be lost.") if is_general else ""
    if held.kind != model.kind and suffix != ".smv":
        return gettext("This file holds another kind of model, which would be lost.")
    if held.unread:
        return gettext("This file holds something that would be lost: {part}.", part=held.unread[0].what)
    if len(held.siblings()) > len(model.siblings()):
        return gettext("This file holds further decisions, which would be lost.")
    if suffix not in (".xlsx", *_PAGES):
        return ""

    # Whatever a page or workbook holds beyond its model, written back, is a person's.
    alone = write(held, suffix)
    if isinstance(alone, bytes):
        return surplus.of_workbook(old, alone, columns=False)
    return surplus.of_page(old, alone.encode())


def _typed(text: str, resolve: Callable[[str], Model] = no_parts) -> Source:
    if not isinstance(text, str):
        raise MbtError(f"A model is read from text, not from {type(text).__name__}.")
    if re.fullmatch(r"[^\n>]+\.\w+", text) and Path(text).suffix.lower() in SUFFIXES:
        raise MbtError(f"`{text}` is the name of a file, not a model's text. Read it with `mbt.load`.")
    return Source(text, resolve=resolve)


def _load(path: StrPath, loading: tuple[Path, ...]) -> Model:
    file, number = _numbered(path)
    return _model_of(file, _parts_of(file, loading), number)


def _numbered(path: StrPath) -> tuple[str, int | None]:
    """`README.md#2` is the second model in that file."""
    if re.search(r"[\n\0]", str(path)):
        raise MbtError("`load` takes the path of a file. To read a model from text, use `mbt.machine(text)`.")
    numbered = re.fullmatch(r"(.+\.\w+)#([1-9]\d{0,5})", str(path))
    return (numbered[1], int(numbered[2])) if numbered else (str(path), None)


def _parts_of(file: str, loading: tuple[Path, ...]) -> list[Part]:
    place = Path(os.path.realpath(file))
    with in_file(file):
        if place in loading:
            raise MbtError("This model uses itself as one of its parts.")
        source = Source.open(file, lambda name: _load(Path(file).parent / name, (*loading, place)))
        return _parts(source, _formats(Path(file).suffix or "(no suffix)"))


def _model_of(file: str, parts: list[Part], number: int | None) -> Model:
    from mbtlab.core.files.waivers import project_waivers

    with in_file(file):
        model = _chosen(parts, number)
    if waivers := project_waivers(Path(file).resolve()):
        return replace(model, waivers=(*model.waivers, *waivers)).with_source(model.source)
    return model


def _module_for(source: Source, formats: list[str]) -> ModuleType:
    claimed = (module for module in map(_module, formats[:-1]) if module.claims(source))
    return next(claimed, None) or _module(formats[-1])


def _parts(source: Source, formats: list[str]) -> list[Part]:
    module = _module_for(source, formats)
    return list(module.parts(source)) if hasattr(module, "parts") else [Part(None, partial(module.read, source))]


def _chosen(parts: list[Part], number: int | None) -> Model:
    """With no number it is the first, and it names the others as not read."""
    if number and number > len(parts):
        raise MbtError(f"There is no model {number} here, only {len(parts)}.")
    try:
        model = parts[(number or 1) - 1].read()
    except RecursionError:
        raise MbtError("This model nests too deeply to be read. Split it.") from None
    others = [
        Unread(f"another model (add `#{n}` to the file's name for it)", p.line) for n, p in enumerate(parts[1:], 2)
    ]
    return replace(model, unread=(*model.unread, *others)) if others and not number else model


def _formats(suffix: str) -> list[str]:
    suffix = re.sub(r"(?i)^\.states(?=\.)", "", suffix)
    if suffix.lower() not in SUFFIXES:
        raise MbtError(f"No format goes by `{suffix}`.{did_you_mean(suffix, SUFFIXES)}")
    return SUFFIXES[suffix.lower()]


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
