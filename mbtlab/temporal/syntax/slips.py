"""What to say of a token that does not fit, given what people most often meant by it."""

import re
import unicodedata
from collections.abc import Collection
from enum import Enum

from mbtlab.core.errors import did_you_mean
from mbtlab.core.messages import N_, gettext
from mbtlab.temporal.syntax.tree import RESERVED, SECTIONS, TEMPORAL, WORD_SYNTAX

JOINED = re.compile(r"[AE]?[XFG]{2,}|([AE][XFG])+")
"""Operators with no space between them."""
_STUCK_TO_NAME = re.compile(r"[AE]?[XFG][a-z]\w*")  # AFdone
_OPERATOR_IN_NAME = re.compile(r"([AE]?[XFG])(?=[A-Z]*$|[a-z])")  # the AG and the EF of AGEF, the AF of AFdone
_WORD_CONSTANT = re.compile(r"0[us]?[bBoOdDhH]\d*_\w+")  # 0b4_1010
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
"""How other languages write an operator, and how SMV does."""


class Wanted(Enum):
    """What a parser can want, other than one certain token, with what to say if it finds a token or the end instead."""

    NAME = N_("Expected a name, but found `{token}`."), N_("Expected a name, but found the end.")
    INTEGER = N_("Expected a whole number, but found `{token}`."), N_("Expected a whole number, but found the end.")
    EXPRESSION = N_("Expected an expression, but found `{token}`."), N_("Expected an expression, but found the end.")
    OPERATOR = N_("Expected an operator, but found `{token}`."), N_("Expected an operator, but found the end.")
    DELAY = N_("Expected `MIN` or `MAX`, but found `{token}`."), N_("Expected `MIN` or `MAX`, but found the end.")
    SECTION = (
        N_("Expected a keyword such as VAR, ASSIGN or SPEC, but found `{token}`."),
        N_("Expected a keyword such as VAR, ASSIGN or SPEC, but found the end."),
    )
    END = N_("Expected the end, but found `{token}`."), ""


def explain(wanted: Wanted | str, before: str, token: str, after: str) -> str:
    """The error for an unexpected token. `before` and `after` are its neighbours. An empty token is the end."""
    if message := _unsupported(token, after) or _misspelt(wanted, before, token):
        return message
    if wanted is Wanted.NAME and token in RESERVED - SECTIONS:
        return gettext("`{word}` is a reserved word in SMV. Choose another name, such as `{word}1`.", word=token)
    return f"{_expected(wanted, token)} {_hint(wanted, before, token)}".strip()


def _expected(wanted: Wanted | str, token: str) -> str:
    """The sentence that says what was expected, and what was found."""
    if isinstance(wanted, Wanted):
        found_token, found_end = wanted.value
        return gettext(found_token if token else found_end, token=token)
    if token:
        return gettext("Expected `{wanted}`, but found `{token}`.", wanted=wanted, token=token)
    return gettext("Expected `{wanted}`, but found the end.", wanted=wanted)


def _hint(wanted: Wanted | str, before: str, token: str) -> str:
    """Advice for a keyword or operator in small letters, or for names with no operator between. It may be empty."""
    if token.upper() in SECTIONS - {token} or before.upper() in SECTIONS - {before, "INIT"}:
        return gettext("Keywords such as VAR and ASSIGN are written in capitals.")
    if wanted in (Wanted.END, ")") and (token.isidentifier() or token == "!"):
        for word in (before, token):
            if word.upper() in TEMPORAL - {word}:
                return _in_capitals(word)
        if before.isidentifier():
            return gettext("A formula is no sentence: join its names with operators, as in `G (p -> F q)`.")
    return ""


def _in_capitals(operator: str) -> str:
    return gettext("Temporal operators are written in capitals: `{operator}`.", operator=operator.upper())


def _unsupported(token: str, after: str) -> str:
    """The error for a feature that is not supported, or nothing if the token belongs to none."""
    if token in WORD_SYNTAX or _WORD_CONSTANT.fullmatch(token):
        return gettext(
            "Words (bit vectors) are not supported, and `{token}` belongs to them. Use a range such as 0..255.",
            token=token,
        )
    if token == "#" and after in ("define", "include", "if", "ifdef", "ifndef"):
        return gettext("`#{directive}` is for the C preprocessor. Run `cpp` on the file first.", directive=after)
    if token == "W":
        return gettext("SMV has no weak until. For `p W q`, write `(p U q) | G p`.")
    return ""


def _misspelt(wanted: Wanted | str, before: str, token: str) -> str:
    """The error for something that SMV writes another way, or nothing if the token is no such thing."""
    if wanted is Wanted.EXPRESSION and token == "<>":
        return _write_instead("<>", "F")
    if wanted is Wanted.EXPRESSION and before + token == "[]":
        return _write_instead("[]", "G")
    if token in SPELLINGS:
        return _write_instead(token, SPELLINGS[token])
    if before == "not":
        return _write_instead(before, SPELLINGS[before])
    if not token.isascii() and unicodedata.east_asian_width(token[0]) == "F":
        plain = unicodedata.normalize("NFKC", token)
        return gettext("`{token}` is full-width. Write the plain `{plain}`.", token=token, plain=plain)
    if token == "/--":
        return gettext("This comment never ends. Close it with `--/`.")
    if JOINED.fullmatch(before) or _STUCK_TO_NAME.fullmatch(before):
        spaced = _OPERATOR_IN_NAME.sub(r"\1 ", before).strip()
        return gettext("`{joined}` reads as one name. Write `{spaced}`, with spaces.", joined=before, spaced=spaced)
    return ""


def _write_instead(wrong: str, right: str) -> str:
    return gettext("SMV has no `{wrong}`. Write `{right}`.", wrong=wrong, right=right)


def advise(unknown: str, known: Collection[str]) -> str:
    """A sentence to append, on what a name that nobody declared was probably meant as. It may be empty."""
    if unknown.upper() in ("TRUE", "FALSE"):
        return " " + gettext("Write `{constant}`, in capitals.", constant=unknown.upper())
    if unknown == "running":
        return " " + gettext("It exists only in an instance that is declared with `process`.")
    if re.fullmatch(r"\w+-\d*", unknown):  # x-1
        spaced = unknown.replace("-", " - ").strip()
        return " " + gettext("A name can hold `-`, so put spaces around a minus: `{spaced}`.", spaced=spaced)
    joined = re.fullmatch(r"(?P<operator>[AE]?[XFG])(?P<name>.+)", unknown)  # AFDone
    if joined and joined["name"] in known:
        return " " + gettext("Write `{operator} {name}`, with a space.", **joined.groupdict())
    if called := re.match(r"([ae]?[xfg])\(", unknown):  # ag(p)
        return " " + _in_capitals(called[1])
    return did_you_mean(unknown, known)
