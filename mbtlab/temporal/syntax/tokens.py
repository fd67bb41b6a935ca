"""SMV text as tokens, with a cursor that a parser moves along them."""

import re
from typing import NoReturn

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.slips import SPELLINGS, Wanted, explain
from mbtlab.temporal.syntax.tree import RESERVED

END = ""
"""The token after the last one."""
_LOOKAHEAD = 3
_MAX_DIGITS = 20
_TOKEN = re.compile(  # not a message
    r"""(?P<blank>(?:\s+|/--[\s\S]*?--/|--.*|(?m:^)\#\ \d.*)+)  # white space, comments, and the line marks of cpp
    |[^\W\d](?:[\w$\#]|-(?![->]))*      # a name, which may hold `-`, but not `--` or `->`
    |"[^"\n]*"                          # a quoted name
    |0[us]?[bBoOdDhH]\d*_\w+            # a word constant, such as 0b4_1010
    |\d+(?:\.\d+(?!\.))?                # a number
    |<-> |<=> |-> |:= |:: |\.\. |[<>!=]= |=[<>] |<> |<< |>> |&& |\|\| |//|/\*|/--  # operators, and common slips
    |.""",
    re.VERBOSE,
)


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[str] = []
        self._lines: list[int] = []
        self._offsets: list[int] = []
        line = 1
        for match in _TOKEN.finditer(text):
            if match.lastgroup == "blank":
                line += match[0].count("\n")
            else:
                self._tokens.append(match[0])
                self._lines.append(line)
                self._offsets.append(match.start())
        # Pad the end, so that looking ahead never runs off it.
        last_line = self._lines[-1] if self._lines else 1
        self._tokens += [END] * _LOOKAHEAD
        self._lines += [last_line] * _LOOKAHEAD
        self._offsets += [len(text)] * _LOOKAHEAD
        self.at = 0
        """The position of the current token."""

    @property
    def token(self) -> str:
        return self._tokens[self.at]

    @property
    def line(self) -> int:
        return self._lines[self.at]

    def peek(self) -> str:
        """The token after the current one."""
        return self._tokens[self.at + 1]

    def take(self) -> str:
        """Return the current token, and move past it."""
        self.at += 1
        return self._tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        """Move past the current token if it is this one, and say whether it was."""
        if self._tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        """Move past this token, or raise an error if another stands here."""
        if self.accept(token):
            return
        previous_line = self._lines[self.at - 1]
        if token == ";" and self.line > previous_line and self.token not in SPELLINGS:
            raise MbtError(gettext("A `;` is missing at the end of this line."), previous_line)
        self.fail(Wanted.END if token == END else token)

    def since(self, start: int) -> str:
        """The text from a token up to here, on one line and with no comments."""
        written = self._text[self._offsets[start] : self._offsets[self.at]]
        return "".join(" " if match.lastgroup == "blank" else match[0] for match in _TOKEN.finditer(written)).strip()

    def fail(self, wanted: Wanted | str) -> NoReturn:
        """Raise the error for a token that is not the kind, or the very token, that is wanted here."""
        raise MbtError(explain(wanted, self._tokens[self.at - 1], self.token, self.peek()), self.line)

    def at_name(self) -> bool:
        """Whether the current token is a name, bare or quoted, and no reserved word."""
        token = self.token
        if token in RESERVED or token in (END, '"'):
            return False
        return token[0].isalpha() or token[0] in '_"'

    def name(self) -> str:
        if not self.at_name():
            self.fail(Wanted.NAME)
        return self.take().strip('"')

    def integer(self) -> int:
        sign = -1 if self.token == "-" else 1
        if self.token in ("+", "-"):
            self.take()
        if not self.token.isdecimal() or len(self.token) > _MAX_DIGITS:
            self.fail(Wanted.INTEGER)
        return sign * int(self.take())
