"""A pseudo-language, in which whatever has gone through a catalogue is written in ｗｉｄｅ letters."""

import re
import shutil
import string

import polib

from mbtlab.core.locales import LOCALE
from tests.conftest import ROOT

CODE = "xx"
_WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in string.ascii_letters}
_KEPT = re.compile(
    r"(```.*?```|`[^`]*`|Ctrl\+\w+"  # code and keys
    r"|\{[\w!:,.]+\}|%\(\w+\)[.\d]*\w"  # places
    r"|\]\([^)]*\)|</?[a-z][^<>]*>|&\w+;|\$[^$]+\$)",  # links, HTML and formulas
    re.DOTALL,
)


def marked(text):
    pieces = _KEPT.split(text)
    pieces[::2] = [piece.translate(_WIDE) for piece in pieces[::2]]
    return "".join(pieces)


def install(folder):
    """Copy mbtlab to the folder, and give the copy the pseudo-language, which like any other is only catalogues.

    Its models take their Korean names, since which words of a model can be swapped is a translator's choice.
    """
    for name in ("mbtlab", "notebooks", "exercises", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("answers", "*.po"))
    for path in (LOCALE / "ko").glob("*/*.po"):
        catalogue = polib.pofile(str(path), wrapwidth=0)
        catalogue.metadata["Plural-Forms"] = "nplurals=2; plural=(n != 1);"
        for entry in catalogue:
            if entry.msgid_plural:
                entry.msgstr_plural = {0: marked(entry.msgid), 1: marked(entry.msgid_plural)}
            elif not entry.msgctxt:
                entry.msgstr = marked(entry.msgid)
        target = folder / "mbtlab/locale" / CODE / path.parent.name / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        catalogue.save(str(target))
