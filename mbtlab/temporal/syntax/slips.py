"""What to say of a token that does not fit, given what people most often meant by it."""

import re
import unicodedata
from collections.abc import Collection

from mbtlab.core.errors import did_you_mean
from mbtlab.temporal.syntax.tree import RESERVED, SECTIONS, TEMPORAL, WORD_SYNTAX

JOINED = re.compile(r"[AE]?[XFG]{2,}|([AE][XFG])+")
"""Operators with no space between them."""
SPELLINGS = {
    "&&": "&",
    "and": "&",
    "AND": "&",
    "∧": "&",
    "||": "|",
    "or": "|",
    "OR": "|",
    "∨": "|",
    "==": "=",
    "%": "mod",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "=<": "<=",
    "=>": "->",
    "→": "->",
    "implies": "->",
    "<=>": "<->",
    "↔": "<->",
    "¬": "!",
    "~": "!",
    "not": "!",
    "^": "xor",
    "R": "V",
    "until": "U",
    "//": "--",
    "#": "--",
    "/*": "/--",
    "□": "G",
    "◇": "F",
}


def explain(wanted: str, before: str, token: str, after: str) -> str:
    """`before` and `after` are its neighbours. An empty token is the end of the text."""
    if message := _unsupported(token, after) or _misspelt(wanted, before, token):
        return message
    if wanted == "a name" and token in RESERVED - SECTIONS:
        return f"`{token}` is a reserved word in SMV. Choose another name, such as `{token}1`."
    message = f"Expected {wanted}, but found {f'`{token}`' if token else 'the end'}."
    if token.upper() in SECTIONS - {token} or before.upper() in SECTIONS - {before, "INIT"}:
        return f"{message} Keywords such as VAR and ASSIGN are written in capitals."
    if wanted in ("the end", "`)`") and (token.isidentifier() or token == "!"):
        if small := [word for word in (token, before) if word.upper() in TEMPORAL - {word}]:
            return f"{message} Temporal operators are written in capitals: `{small[-1].upper()}`."
        if before.isidentifier():
            return f"{message} A formula is no sentence: join its names with operators, as in `G (p -> F q)`."
    return message


def _unsupported(token: str, after: str) -> str:
    if token in WORD_SYNTAX or re.fullmatch(r"0[us]?[bBoOdDhH]\d*_\w+", token):
        return f"Words (bit vectors) are not supported, and `{token}` belongs to them. Use a range such as 0..255."
    if token == "#" and after in ("define", "include", "if", "ifdef", "ifndef"):
        return f"`#{after}` is for the C preprocessor. Run `cpp` on the file first."
    return "SMV has no weak until. For `p W q`, write `(p U q) | G p`." if token == "W" else ""


def _misspelt(wanted: str, before: str, token: str) -> str:
    if wanted == "an expression" and (token == "<>" or before + token == "[]"):
        return "SMV has no `<>`. Write `F`." if token == "<>" else "SMV has no `[]`. Write `G`."
    if token in SPELLINGS or before == "not":
        other = token if token in SPELLINGS else before
        return f"SMV has no `{other}`. Write `{SPELLINGS[other]}`."
    if not token.isascii() and unicodedata.east_asian_width(token[0]) == "F":
        return f"`{token}` is full-width. Write the plain `{unicodedata.normalize('NFKC', token)}`."
    if token == "/--":
        return "This comment never ends. Close it with `--/`."
    if JOINED.fullmatch(before) or re.fullmatch(r"[AE]?[XFG][a-z]\w*", before):
        spaced = re.sub(r"([AE]?[XFG])(?=[A-Z]*$|[a-z])", r"\1 ", before).strip()
        return f"`{before}` reads as one name. Write `{spaced}`, with spaces."
    return ""


def advise(unknown: str, known: Collection[str]) -> str:
    """What a name that nobody declared was probably meant as."""
    if unknown.upper() in ("TRUE", "FALSE"):
        return f" Write `{unknown.upper()}`, in capitals."
    if unknown == "running":
        return " It exists only in an instance that is declared with `process`."
    if re.fullmatch(r"\w+-\d*", unknown):
        return f" A name can hold `-`, so put spaces around a minus: `{unknown.replace('-', ' - ').strip()}`."
    if (joined := re.fullmatch(r"([AE]?[XFG])(.+)", unknown)) and joined[2] in known:
        return f" Write `{joined[1]} {joined[2]}`, with a space."
    if called := re.match(r"([ae]?[xfg])\(", unknown):
        return f" Temporal operators are written in capitals: `{called[1].upper()}`."
    return did_you_mean(unknown, known)
