"""The catalogues on disk. They are apart from `messages.py` so that English starts without importing any of this."""

import io
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

LOCALE = Path(__file__).parents[1] / "locale"
"""It has a folder for each language, with the catalogues `messages/*.po` and `course/*.po`."""


def translated_languages() -> list[str]:
    return sorted(folder.parent.name for folder in LOCALE.glob("*/messages"))


def translations(code: str) -> NullTranslations:
    """The messages of all of a language's catalogues."""
    chain = NullTranslations()
    for path in sorted((LOCALE / code / "messages").glob("*.[mp]o")):
        chain.add_fallback(GNUTranslations(io.BytesIO(_compiled(path))))
    return chain


def _compiled(catalogue: Path) -> bytes:
    if catalogue.suffix == ".mo":  # as a site has it
        return catalogue.read_bytes()
    import polib

    return polib.pofile(str(catalogue)).to_binary()
