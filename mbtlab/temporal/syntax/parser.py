"""SMV text to expressions, by precedence climbing: building an LALR table takes longer than most checks do."""

import re
from collections.abc import Collection
from typing import NoReturn

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Real
from mbtlab.temporal.syntax.slips import JOINED, SPELLINGS, explain
from mbtlab.temporal.syntax.tree import (
    BINDING,
    FUNCTIONS,
    PREFIX,
    RESERVED,
    SECTIONS,
    TEMPORAL,
    TIGHTEST,
    TRUE,
    Node,
    constant,
)

END = ""
_TOKEN = re.compile(
    r"""(?P<blank>(?:\s+|/--[\s\S]*?--/|--.*|(?m:^)\#\ \d.*)+)
    |[^\W\d](?:[\w$\#]|-(?![->]))* |"[^"\n]*" |0[us]?[bBoOdDhH]\d*_\w+ |\d+(?:\.\d+(?!\.))?
    |<-> |<=> |-> |:= |:: |\.\. |[<>!=]= |=[<>] |<> |<< |>> |&& |\|\| |//|/\*|/-- |.""",
    re.VERBOSE,
)
_PREFIXES = (TEMPORAL & RESERVED) - set(BINDING)


class Parser:
    def __init__(self, text: str, known: Collection[str] | None = None) -> None:
        """`known` is for a formula on one of our own models, whose names may be words that SMV reserves."""
        self._text, self._known = text, known
        self._tokens: list[str] = []
        self._places: list[tuple[int, int]] = []
        line = 1
        for match in _TOKEN.finditer(text):
            if match.lastgroup:
                line += match[0].count("\n")
            else:
                self._tokens.append(match[0])
                self._places.append((line, match.start()))
        self._tokens += [END] * 3
        self._places += [(self._places[-1][0] if self._places else 1, len(text))] * 3
        self.at = 0

    @property
    def token(self) -> str:
        return self._tokens[self.at]

    @property
    def line(self) -> int:
        return self._places[self.at][0]

    def peek(self, ahead: int = 1) -> str:
        return self._tokens[self.at + ahead]

    def take(self) -> str:
        self.at += 1
        return self._tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        self.at += (found := self._tokens[self.at] == token)
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            if token == ";" and self.line > self._places[self.at - 1][0] and self.token not in SPELLINGS:
                raise MbtError("A `;` is missing at the end of this line.", self._places[self.at - 1][0])
            self.fail(f"`{token}`" if token else "the end")

    def since(self, start: int) -> str:
        """The text from a token up to here, on one line and with no comments."""
        written = self._text[self._places[start][1] : self._places[self.at][1]]
        return "".join(" " if match.lastgroup else match[0] for match in _TOKEN.finditer(written)).strip()

    def fail(self, wanted: str) -> NoReturn:
        raise MbtError(explain(wanted, self._tokens[self.at - 1], self.token, self.peek()), self.line)

    def at_name(self) -> bool:
        token = self.token
        return token not in RESERVED and (
            token[:1].isalpha() or token[:1] == "_" or (token[:1] == '"' and token != '"')
        )

    def name(self) -> str:
        if not self.at_name():
            self.fail("a name")
        return self.take().strip('"')

    def integer(self) -> int:
        sign = -1 if self.token in ("+", "-") and self.take() == "-" else 1
        if not self.token.isdecimal() or len(self.token) > 20:
            self.fail("a whole number")
        return sign * int(self.take())

    def listed(self, closing: str) -> tuple[Node, ...]:
        items = [self.expression()]
        while self.accept(","):
            items.append(self.expression())
        self.expect(closing)
        return tuple(items)

    def expression(self, level: int = 0, *, until: bool = True) -> Node:
        """All that binds at least as tightly as `level`. Inside `A [ … ]`, `U` ends it."""
        left = self._operand()
        while (binding := BINDING.get(op := self._tokens[self.at], -1)) >= level and (until or op != "U"):
            self.at += 1
            if op == "?":
                then = self.expression()
                self.expect(":")
                left = Node("case", (left, then, TRUE, self.expression(binding, until=until)), None, left.line)
                continue
            bounds = self._bounds() if op in ("U", "S") and self.token == "[" else None
            args = [left, self.expression(binding + (op != "->"), until=until)]
            while op in ("&", "|") and self.accept(op):
                args.append(self.expression(binding + 1, until=until))
            left = Node(op, tuple(args), bounds, left.line)
        return left

    def reference(self) -> Node:
        """A name with its fields and indexes."""
        line = self.line
        return self._suffixed(Node("name", (), "self" if self.accept("self") else self.name(), line))

    def _suffixed(self, node: Node) -> Node:
        while self.token in (".", "["):
            if self.take() == ".":
                node = Node(".", (node,), self.take() if self.token.isdecimal() else self.name(), node.line)
            else:
                node = Node("[]", (node, self.expression()), None, node.line)
                if self.token == ":":
                    raise MbtError("Words (bit vectors) are not supported, so neither is `[high:low]`.", self.line)
                self.expect("]")
        return node

    def _operand(self) -> Node:
        token, line = self.token, self.line
        if self.at_name() or token == "self" or self._is_own_name():
            self.at += 1
            if self.accept("("):
                if token in SPELLINGS or JOINED.fullmatch(token):
                    self.at -= 1
                    self.fail("an operator")
                return Node("call", self.listed(")"), token.strip('"'), line)
            return self._suffixed(Node("name", (), token.strip('"'), line))
        if re.fullmatch(r"\d+\.\d+", token):
            return Node("real", (), Real(self.take()), line)
        if token.isdecimal() or (token in ("+", "-") and self.peek().isdecimal()):
            return constant(self.integer(), line)
        if token in ("TRUE", "FALSE"):
            return constant(self.take() == "TRUE", line)
        if token in FUNCTIONS and self.peek() == "(":
            self.at += 2
            args = self.listed(")")
            if FUNCTIONS[token] not in (None, len(args)):
                raise MbtError(f"`{token}` takes {FUNCTIONS[token]} in its brackets, not {len(args)}.", line)
            return self._suffixed(Node("tobool" if token == "bool" else token, args, None, line))
        if token in ("A", "E") and self.peek() in ("[", "("):
            return self._until()
        if token in _PREFIXES and self._starts_operand(self.peek()):
            self.at += 1
            bounds = self._bounds() if token[1:2] == "B" or (token in "GFHO" and self.token == "[") else None
            return Node(token, (self.expression(PREFIX),), bounds, line)
        if self.accept("!") or self.accept("-"):
            return Node("!" if token == "!" else "neg", (self.expression(TIGHTEST),), None, line)
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return self._suffixed(inner)
        if self.accept("{") or self.accept("["):
            return Node("set" if token == "{" else "array", self.listed("}" if token == "{" else "]"), None, line)
        if self.accept("case"):
            return self._case(line)
        if token in ("A", "E") and self.peek() in _PREFIXES:
            raise MbtError(f"Write `{token}{self.peek()}` as one word.", line)
        if token in _PREFIXES and self.peek() in (END, ")"):
            raise MbtError(f"`{token}` is a temporal operator, and needs a formula after it.", line)
        self.fail("a name" if token.isalpha() and len(token) == 1 else "an expression")

    def _starts_operand(self, token: str) -> bool:
        return token not in (END, ")", "]", "}", ",", ";", ":", ":=") and (token not in BINDING or token == "-")

    def _is_own_name(self) -> bool:
        token, after = self.token, self.peek()
        if not self._known or token not in self._known:
            return False
        if token in _PREFIXES:
            return not self._starts_operand(after)
        return after != "(" and (after != "[" or token not in ("A", "E"))

    def _bounds(self) -> tuple[int, int]:
        bracketed, line = self.accept("["), self.line
        first = self.integer()
        self.expect("," if bracketed else "..")
        last = self.integer()
        if bracketed:
            self.expect("]")
        if not 0 <= first <= last:
            raise MbtError(f"The steps {first}..{last} must count upwards from 0 or more.", line)
        return first, last

    def _until(self) -> Node:
        line, quantifier = self.line, self.take()
        if self.take() == "(":
            start = self.at
            self.expression()
            raise MbtError(f"CTL's until takes square brackets. Write `{quantifier} [{self.since(start)}]`.", line)
        first = self.expression(until=False)
        bounds = self._bounds() if self.accept("BU") else None
        if not bounds:
            self.expect("U")
        second = self.expression(until=False)
        self.expect("]")
        return Node(quantifier + ("BU" if bounds else "U"), (first, second), bounds, line)

    def _case(self, line: int) -> Node:
        args: list[Node] = []
        while not args or not self.accept("esac"):
            if self.token in SECTIONS or self.token == END:
                raise MbtError("This `case` has no `esac`.", line)
            args.append(self.expression())
            if self.token == ":=":
                raise MbtError("This `case` has no `esac`, or a branch has `:=` where `:` belongs.", line)
            self.expect(":")
            args.append(self.expression())
            self.expect(";")
        return Node("case", tuple(args), None, line)
