"""Translates the Python of a cell. Its texts, comments and the model's names change, and what it does stays."""

import re

from mbtlab.course.translating.catalogue import Catalogue

# A call that names a step, an exercise or a part; a text; a comment; a bracket;
# or a word, which is the name of a keyword argument if `=` follows.
_TOKEN = re.compile(
    r"""(?P<id>\.(?:step|exercise|practice)\([^()]*\)|\.answer\(\s*"[^"]*")"""
    r"""|(?P<quote>\"\"\"|["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"""
    r"""|(?P<sign>\# )(?P<comment>.*)"""
    r"""|(?P<opening>\()|(?P<closing>\))"""
    r"""|(?P<word>\w+)(?P<keyword>(?==[^=]))?"""
)
_UNINDENTED = re.compile(r"(?m)^\w+")
_OWN_FUNCTION = re.compile(r"\bmbt\.\w+\Z")


def translated_code(source: str, catalogue: Catalogue) -> str:
    calls_mbtlab = [False]  # for each bracket that is open

    def translated(token: re.Match[str]) -> str:
        if token["quote"]:
            return token["quote"] + catalogue.swapped(token["text"]) + token["quote"]
        if token["sign"]:
            return token["sign"] + catalogue.prose(token["comment"])
        if token["word"]:
            # `table.decide(age=3)` names an input of the model, and `mbt.changed(add=…)` does not.
            is_input = token["keyword"] is not None and not calls_mbtlab[-1]
            is_of_model = is_input or _is_in_class(source[: token.start()])
            return catalogue.swapped(token[0]) if is_of_model else token[0]
        if token["opening"] or token[0].startswith(".answer"):
            calls_mbtlab.append(bool(_OWN_FUNCTION.search(source, 0, token.start())))
        elif token["closing"] and len(calls_mbtlab) > 1:
            calls_mbtlab.pop()
        return token[0]

    return _TOKEN.sub(translated, source)


def _is_in_class(before: str) -> bool:
    """A class is an adapter, whose methods and their parameters bear the names of the model's events and inputs."""
    return _UNINDENTED.findall(before)[-1:] == ["class"] and not before.endswith("\n")
