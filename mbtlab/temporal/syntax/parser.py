"""SMV text to expressions, by precedence climbing: building an LALR table takes longer than most checks do.

`expression` reads one operand, and then takes in operators for as long as they bind tightly enough. It reads each right
operand by calling itself with a tighter level.
"""

import re
from collections.abc import Collection
from typing import NoReturn

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Real
from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.slips import JOINED, SPELLINGS, Wanted
from mbtlab.temporal.syntax.tokens import END, Tokens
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

_PREFIXES = (TEMPORAL & RESERVED) - set(BINDING)
"""The temporal operators that stand before their one operand."""
_DECIMAL = re.compile(r"\d+\.\d+")


class Parser(Tokens):
    def __init__(self, text: str, known: Collection[str] | None = None) -> None:
        """`known` is for a formula on one of our own models, whose names may be words that SMV reserves."""
        super().__init__(text)
        self._known = known

    def listed(self, closing: str) -> tuple[Node, ...]:
        """Expressions with commas between them, up to a closing bracket."""
        items = [self.expression()]
        while self.accept(","):
            items.append(self.expression())
        self.expect(closing)
        return tuple(items)

    def expression(self, level: int = 0, *, until: bool = True) -> Node:
        """All that binds at least as tightly as `level`. Without `until`, as inside `A [ … ]`, a `U` ends it."""
        left = self._operand()
        while True:
            op = self._tokens[self.at]
            binding = BINDING.get(op, -1)
            if binding < level or (op == "U" and not until):
                return left
            self.at += 1
            if op == "?":  # `c ? a : b` is a `case`
                then = self.expression()
                self.expect(":")
                left = Node("case", (left, then, TRUE, self.expression(binding, until=until)), None, left.line)
                continue
            bounds = self._bounds() if op in ("U", "S") and self.token == "[" else None
            right_level = binding if op == "->" else binding + 1  # only `->` groups to the right
            args = [left, self.expression(right_level, until=until)]
            while op in ("&", "|") and self.accept(op):  # a long chain is one node, so that the tree stays shallow
                args.append(self.expression(right_level, until=until))
            left = Node(op, tuple(args), bounds, left.line)

    def reference(self) -> Node:
        """A name with its fields and indexes."""
        line = self.line
        text = "self" if self.accept("self") else self.name()
        return self._suffixed(Node("name", (), text, line))

    def _suffixed(self, node: Node) -> Node:
        """The node with each `.field` and `[index]` that follows it."""
        while self.token in (".", "["):
            if self.take() == ".":
                field = self.take() if self.token.isdecimal() else self.name()
                node = Node(".", (node,), field, node.line)
            else:
                node = Node("[]", (node, self.expression()), None, node.line)
                if self.token == ":":
                    message = gettext("Words (bit vectors) are not supported, so neither is `[high:low]`.")
                    raise MbtError(message, self.line)
                self.expect("]")
        return node

    def _operand(self) -> Node:
        """Anything that can stand beside a binary operator. Its first token or two tell which kind it is."""
        token, line = self.token, self.line
        if self.at_name() or token == "self" or self._is_own_name():
            return self._name_or_call(token, line)
        if _DECIMAL.fullmatch(token):
            return Node("real", (), Real(self.take()), line)
        if token.isdecimal() or (token in ("+", "-") and self.peek().isdecimal()):
            return constant(self.integer(), line)
        if token in ("TRUE", "FALSE"):
            return constant(self.take() == "TRUE", line)
        if token in FUNCTIONS and self.peek() == "(":
            return self._function(line)
        if token in ("A", "E") and self.peek() in ("[", "("):
            return self._until(line)
        if token in _PREFIXES and _starts_operand(self.peek()):
            return self._temporal_prefix(line)
        if self.accept("!"):
            return Node("!", (self.expression(TIGHTEST),), None, line)
        if self.accept("-"):
            return Node("neg", (self.expression(TIGHTEST),), None, line)
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return self._suffixed(inner)
        if self.accept("{"):
            return Node("set", self.listed("}"), None, line)
        if self.accept("["):
            return Node("array", self.listed("]"), None, line)
        if self.accept("case"):
            return self._case(line)
        self._refuse_operand()

    def _refuse_operand(self) -> NoReturn:
        """Say why the current token starts no operand."""
        token, after = self.token, self.peek()
        if token in ("A", "E") and after in _PREFIXES:
            raise MbtError(gettext("Write `{operator}` as one word.", operator=token + after), self.line)
        if token in _PREFIXES and after in (END, ")"):
            message = gettext("`{operator}` is a temporal operator, and needs a formula after it.", operator=token)
            raise MbtError(message, self.line)
        is_reserved_letter = token.isalpha() and len(token) == 1
        self.fail(Wanted.NAME if is_reserved_letter else Wanted.EXPRESSION)

    def _name_or_call(self, token: str, line: int) -> Node:
        self.at += 1
        if self.token != "(":
            return self._suffixed(Node("name", (), token.strip('"'), line))
        if token in SPELLINGS or JOINED.fullmatch(token):  # `not (…)` and `AGEF (…)` only look like calls
            self.fail(Wanted.OPERATOR)
        self.expect("(")
        return Node("call", self.listed(")"), token.strip('"'), line)

    def _function(self, line: int) -> Node:
        """A call of one of SMV's own functions."""
        function = self.take()
        self.expect("(")
        args = self.listed(")")
        wanted = FUNCTIONS[function]
        if wanted is not None and wanted != len(args):
            message = gettext(
                "`{function}` takes {wanted} in its brackets, not {given}.",
                function=function,
                wanted=wanted,
                given=len(args),
            )
            raise MbtError(message, line)
        return self._suffixed(Node("tobool" if function == "bool" else function, args, None, line))

    def _temporal_prefix(self, line: int) -> Node:
        """`AG p`, or with bounds, `ABG 1..3 p` or `G [1, 3] p`."""
        op = self.take()
        is_bounded = op.startswith(("AB", "EB")) or (op in ("G", "F", "H", "O") and self.token == "[")
        bounds = self._bounds() if is_bounded else None
        return Node(op, (self.expression(PREFIX),), bounds, line)

    def _is_own_name(self) -> bool:
        """Whether a reserved word, such as `A` or `F`, stands here for the model's state or variable of that name."""
        token, after = self.token, self.peek()
        if not self._known or token not in self._known:
            return False
        if token in _PREFIXES:
            return not _starts_operand(after)
        starts_until = token in ("A", "E") and after == "["
        return after != "(" and not starts_until

    def _bounds(self) -> tuple[int, int]:
        """The first and last step of a bounded operator: `[1, 3]` in LTL, and `1..3` in CTL."""
        is_bracketed = self.accept("[")
        line = self.line
        first = self.integer()
        self.expect("," if is_bracketed else "..")
        last = self.integer()
        if is_bracketed:
            self.expect("]")
        if not 0 <= first <= last:
            message = gettext("The steps {first}..{last} must count upwards from 0 or more.", first=first, last=last)
            raise MbtError(message, line)
        return first, last

    def _until(self, line: int) -> Node:
        """`A [p U q]` or `E [p U q]`, or with bounds, `A [p BU 1..3 q]`."""
        quantifier = self.take()
        if self.take() == "(":
            start = self.at
            self.expression()
            meant = f"{quantifier} [{self.since(start)}]"
            raise MbtError(gettext("CTL's until takes square brackets. Write `{formula}`.", formula=meant), line)
        hold = self.expression(until=False)
        bounds = self._bounds() if self.accept("BU") else None
        if not bounds:
            self.expect("U")
        goal = self.expression(until=False)
        self.expect("]")
        return Node(quantifier + ("BU" if bounds else "U"), (hold, goal), bounds, line)

    def _case(self, line: int) -> Node:
        """One or more branches, `condition : result;`, up to `esac`."""
        args: list[Node] = []
        while not args or not self.accept("esac"):
            if self.token in SECTIONS or self.token == END:
                raise MbtError(gettext("This `case` has no `esac`."), line)
            args.append(self.expression())
            if self.token == ":=":
                raise MbtError(gettext("This `case` has no `esac`, or a branch has `:=` where `:` belongs."), line)
            self.expect(":")
            args.append(self.expression())
            self.expect(";")
        return Node("case", tuple(args), None, line)


def _starts_operand(token: str) -> bool:
    """Whether an operand can begin with this token, as it cannot with a closing bracket or a binary operator."""
    if token in (END, ")", "]", "}", ",", ";", ":", ":="):
        return False
    return token not in BINDING or token == "-"
