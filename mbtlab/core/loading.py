"""Reading and writing models. The notations say which formats there are."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from mbtlab.core.errors import MbtError, did_you_mean, in_file
from mbtlab.core.files.format import Format, Reading
from mbtlab.core.files.source import Part, Source, no_parts
from mbtlab.core.files.waivers import project_waivers
from mbtlab.core.files.writing import StrPath, protecting_inputs, write_file
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, Unread, require_model
from mbtlab.core.notation import notation_named, notation_of, notations

M = TypeVar("M", bound=Model)
TYPED = ""
"""In the place of a suffix, for text that was typed into a cell or given as a string."""
_PAGES = (".md", ".markdown", ".mdx")


def suffixes() -> list[str]:
    return sorted({suffix for notation in notations() for suffix in notation.suffixes})


def load(path: StrPath) -> Model:
    """The model in a file, by its suffix. `README.md#2` is the second one there."""
    return _load(path, ())


def load_all(path: StrPath) -> Iterator[Callable[[], Model]]:
    """A way to read each of a file's models. A page or workbook can hold several."""
    file, number = _numbered(path)
    parts = _parts_of(file, ())
    numbers = [number] if number else range(1, len(parts) + 1)
    return (partial(_model_of, file, parts, n) for n in numbers)


def readings(path: StrPath) -> Sequence[Reading]:
    """What each table and diagram of a page or workbook is taken for. Empty for a file that is just one model."""
    file, number = _numbered(path)
    suffix = _suffix_of(file)
    if number or suffix.lower() not in (".xlsx", *_PAGES):
        return ()
    with in_file(file):
        for format in _formats(suffix):
            if format.readings:
                return format.readings(Source.open(file))
    return ()


def read(text: str, suffix: str | None = None, *, resolve: Callable[[str], Model] = no_parts) -> Model:
    """The model in a text. Without a suffix, the text itself says which notation it is in."""
    source = _typed(text, resolve)
    return _chosen(_format_for(source, _formats(suffix or TYPED)).parts(source), None)


def read_as(text: str, wanted: type[M]) -> M:
    """A model that must be of this kind. Only that notation's formats are tried, so its messages are the ones shown."""
    source, kind = _typed(text), wanted.kind
    try:
        return cast(M, _chosen(_format_for(source, iter(notation_named(kind).formats(TYPED))).parts(source), None))
    except MbtError:
        for notation in notations():
            if any(format.claims and format.claims(source) for format in notation.formats(TYPED)):
                if notation.kind == kind:
                    break
                message = gettext(
                    "This text is not {wanted} ({kind}). Read it with `mbt.read(text)`.",
                    wanted=gettext(wanted.called),
                    kind=notation.kind,
                )
                raise MbtError(message) from None
        raise


def write(model: Model, suffix: str | None = None) -> str | bytes:
    """A model in the format of that suffix, or else in its own text form."""
    require_model(model, "write")
    for format in _formats(suffix) if suffix else notation_of(model).formats(TYPED):
        if model.kind in format.writers:
            return format.writers[model.kind](model)
    if suffix:
        message = gettext("This kind of model ({kind}) cannot be written as {suffix}.", kind=model.kind, suffix=suffix)
    else:
        message = gettext("This kind of model ({kind}) cannot be written as text.", kind=model.kind)
    raise MbtError(message)


def to_text(model: Model) -> str:
    """A model in its own text form, comments and all if it was read from that."""
    return str(write(model))


def save(model: Model, path: StrPath) -> None:
    """Write a model in the format that the suffix names. `.states.csv` asks for a state table."""
    suffix = _suffix_of(path)
    if Path(path).stem.lower().endswith(".states"):
        suffix = ".states" + suffix
    content = write(model, suffix)
    # Saving over the model's own file is an edit. Saving over one of its parts is a slip.
    with protecting_inputs(file for file in model.files() if file != model.file):
        write_file(path, content, surplus=partial(_beyond_one_model, Path(path), model))


def _beyond_one_model(path: Path, model: Model, suffix: str, old: bytes, new: bytes) -> str:
    """A model may take the place of another of its kind, but not of anything else that the file holds."""
    from mbtlab.core.files import surplus

    source = Source(old, str(path))
    try:
        format = _format_for(source, _formats(suffix))
        held = _chosen(format.parts(source), None)
    except MbtError:
        # Under a suffix that only models have, it is a draft. Under any other, it may be anything.
        is_general = suffix in (".csv", ".tsv", ".xlsx", ".json", ".xml", *_PAGES)
        return gettext("This file holds something other than a model, which would be lost.") if is_general else ""
    if model.kind not in format.writers:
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
        raise MbtError(gettext("A model is read from text, not from {type}.", type=type(text).__name__))
    if re.fullmatch(r"[^\n>]+\.\w+", text) and Path(text).suffix.lower() in suffixes():
        raise MbtError(
            gettext("`{text}` is the name of a file, not a model's text. Read it with `mbt.load`.", text=text)
        )
    return Source(text, resolve=resolve)


def _load(path: StrPath, loading: tuple[Path, ...]) -> Model:
    """`loading` has the files that are waiting for this one, as a layered model waits for its parts."""
    file, number = _numbered(path)
    return _model_of(file, _parts_of(file, loading), number)


def _numbered(path: StrPath) -> tuple[str, int | None]:
    if re.search(r"[\n\0]", str(path)):
        raise MbtError(gettext("`load` takes the path of a file. To read a model from text, use `mbt.machine(text)`."))
    numbered = re.fullmatch(r"(.+\.\w+)#([1-9]\d{0,5})", str(path))
    if numbered:
        return numbered[1], int(numbered[2])
    return str(path), None


def _parts_of(file: str, loading: tuple[Path, ...]) -> Sequence[Part]:
    place = Path(os.path.realpath(file))
    with in_file(file):
        if place in loading:
            raise MbtError(gettext("This model uses itself as one of its parts."))
        source = Source.open(file, lambda name: _load(Path(file).parent / name, (*loading, place)))
        return _format_for(source, _formats(_suffix_of(file))).parts(source)


def _model_of(file: str, parts: Sequence[Part], number: int | None) -> Model:
    with in_file(file):
        model = _chosen(parts, number)
    if waivers := project_waivers(Path(file).resolve()):
        return replace(model, waivers=(*model.waivers, *waivers)).with_source(model.source)
    return model


def _chosen(parts: Sequence[Part], number: int | None) -> Model:
    """With no number it is the first, and it names the others as not read."""
    if number and number > len(parts):
        raise MbtError(gettext("There is no model {number} here, only {count}.", number=number, count=len(parts)))
    try:
        model = parts[(number or 1) - 1].read()
    except RecursionError:
        raise MbtError(gettext("This model nests too deeply to be read. Split it.")) from None
    if number or len(parts) == 1:
        return model
    others = [
        Unread(gettext("another model (add `#{number}` to the file's name for it)", number=n), part.line)
        for n, part in enumerate(parts[1:], 2)
    ]
    return replace(model, unread=(*model.unread, *others))


def _suffix_of(path: StrPath) -> str:
    return Path(path).suffix or "(no suffix)"


def _formats(suffix: str) -> Iterator[Format]:
    """The formats that go by a suffix. Each notation's are imported only when the search gets to them."""
    plain = suffix.lower().removeprefix(".states")
    if suffix != TYPED and plain not in suffixes():
        problem = gettext("No format goes by `{suffix}`.", suffix=suffix)
        raise MbtError(problem + did_you_mean(plain, suffixes()))
    for notation in notations():
        if suffix == TYPED or plain in notation.suffixes:
            yield from notation.formats(suffix.lower())


def _format_for(source: Source, formats: Iterator[Format]) -> Format:
    """The first format that claims the source, or else the one that takes whatever is left."""
    left_over = None
    for format in formats:
        if format.claims is None:
            left_over = left_over or format
        elif format.claims(source):
            return format
    if left_over is None:
        raise MbtError(gettext("There is no model here that mbtlab can read."))
    return left_over


def changed(model: Model, old: str, new: str, added: str) -> Model:
    """The model that its text gives with `new` in place of `old`, and with the `added` lines at its end."""
    text = to_text(model)
    if old not in text or (new and not old):
        raise MbtError(gettext("The model's text has no `{old}`. `mbt.to_text` shows how it is written.", old=old))
    return read(f"{text.replace(old, new).rstrip()}\n{added}\n")
