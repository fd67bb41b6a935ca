"""Other tools' machines in text that has no suffix, such as a notebook cell."""

import re
from functools import partial
from importlib import import_module
from types import ModuleType

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Part, Source

KIND = "machine"
_SIGNS = {
    "page": r"^(```|~~~)",
    "mermaid": r"^[ \t]*stateDiagram(-v2)?[ \t]*$",
    "plantuml": r"^[ \t]*@startuml\b",
    "scxml": r"\A\s*<(?s:.*)(?<=[<:])scxml\b",
    "graphwalker": r'\A\s*[{/](?s:.*)"models"\s*:',
    "dot": r"^[ \t]*(strict\s+)?digraph\b[^\n{]*\s*\{",
    "sheet": r"\A(?!(?s:.*)(-->|--\[))(?!(\s*#.*\n)*+\s*+(?!var |input )[^,;|\t\n]*:)(?s:.*)[,;|\t]",  # not PICT
}


def claims(source: Source) -> bool:
    module = _module(source)
    try:
        return bool(module and (not hasattr(module, "claims") or module.claims(source)))
    except MbtError:
        return False


def parts(source: Source) -> list[Part]:
    module = _module(source)
    assert module
    found: list[Part] = module.parts(source) if hasattr(module, "parts") else [Part(1, partial(module.read, source))]
    return found


def _module(source: Source) -> ModuleType | None:
    name = next((name for name, sign in _SIGNS.items() if re.search(sign, source.text, re.MULTILINE)), None)
    return import_module(f"{__package__}.{name}") if name else None
