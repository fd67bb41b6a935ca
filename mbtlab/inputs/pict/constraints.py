"""PICT's constraint language, read by recursive descent.

    constraint = (IF predicate THEN predicate [ELSE predicate] | predicate) ";"
    predicate  = clause {(AND | OR) clause}
    clause     = NOT clause | "(" predicate ")" | IsNegative(…) | IsPositive(…) | term
    term       = [name] ([NOT] IN {values} | [NOT] LIKE "pattern" | relation (value | [name]))

Each comparison is worked out at once, into the levels for which it holds. A value is compared by its *key*: a number
if all its parameter's values are numbers, and else its text, in small letters unless case matters.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from fnmatch import fnmatchcase
from itertools import product
from typing import Any, NoReturn

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.expr import COMPARISONS, Expr, all_of, any_of, negate
from mbtlab.core.messages import N_, gettext
from mbtlab.inputs.model import Constraint, Parameter, Parameters

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,6})?"
# A [name], a "text", a function with its argument, a number, an operator of two signs, a word, or any other sign.
_TOKEN = re.compile(
    rf'(?i)\[(?:\\.|[^\]\\])*\]|"(?:\\.|[^"\\])*"|Is(?:Negative|Positive)\s*\([^)]*\)|{_NUMBER}|<>|[<>=!]=|&&|\|\||\w+|\S'
)
_RELATIONS = {"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_SPELLINGS = {"==": "=", "!=": "<>", "&&": "AND", "&": "AND", "||": "OR", "|": "OR", "!": "NOT", "'": '"'}
_DEEPEST = 60
_FUNCTION = re.compile(r"(?i)Is(?P<sign>Negative|Positive)\s*\(\s*\[?(?P<name>.*?)\]?\s*\)")  # IsNegative([os])
_SPARE_SPACE = re.compile(r"(?<=[({]) | (?=[)},])")  # after an opening bracket, or before a closing one or a comma


class _Wanted(Enum):
    """What the reader can want, with what to say if it finds a token, or the end, instead."""

    WORD = N_("Expected `{word}` here, not `{token}`."), N_("This constraint stops where it needs `{word}`.")
    IN_OR_LIKE = N_("Expected IN or LIKE here, not `{token}`."), N_("This constraint stops where it needs IN or LIKE.")
    RELATION = (
        N_("Expected one of `=`, `<>`, `<`, `<=`, `>`, `>=`, IN and LIKE here, not `{token}`."),
        N_("This constraint stops where it needs one of `=`, `<>`, `<`, `<=`, `>`, `>=`, IN and LIKE."),
    )
    PARAMETER = (
        N_("Expected a parameter in square brackets here, not `{token}`."),
        N_("This constraint stops where it needs a parameter in square brackets."),
    )
    NUMBER = N_("Expected a number here, not `{token}`."), N_("This constraint stops where it needs a number.")
    TEXT = (
        N_("Expected a value in double quotes here, not `{token}`."),
        N_("This constraint stops where it needs a value in double quotes."),
    )


def read_constraints(lines: Sequence[Span], model: Parameters, case_sensitive: bool = False) -> tuple[Constraint, ...]:
    tokens = [line[found.start() : found.end()] for line in lines for found in _TOKEN.finditer(line)]
    reader = _Reader(tokens, model, case_sensitive)
    constraints = []
    while reader.place < len(tokens):
        start = reader.place
        holds = reader.constraint()
        text = _SPARE_SPACE.sub("", " ".join(tokens[start : reader.place - 1]))
        constraints.append(Constraint(text, holds, tokens[start].line))
    return tuple(constraints)


def _inside(token: str) -> str:
    """The text between a token's brackets or quotes, without its escaping backslashes."""
    return re.sub(r'\\([\\"\]])', r"\1", str(token[1:-1]))


def _is_numeric(parameter: Parameter) -> bool:
    return all(re.fullmatch(_NUMBER, level.names[0]) for level in parameter.levels)


def _numbers(parameter: Parameter) -> list[list[Decimal]]:
    """For each value of a numeric parameter, the numbers that a row may show for it."""
    levels = parameter.levels if _is_numeric(parameter) else ()
    return [[Decimal(name) for name in level.names if re.fullmatch(_NUMBER, name)] for level in levels]


def _require_one_answer(
    compare: Callable[[Any, Any], bool], left: list[list[Any]], right: list[list[Any]], parameter: Parameter, at: Span
) -> None:
    """Aliases take turns in the rows, so a row could break a comparison that holds only of their first names."""
    if all(len(names) == 1 for names in (*left, *right)):
        return
    for ones, others in product(left, right):
        if len({compare(one, other) for one, other in product(ones, others)}) > 1:
            message = gettext(
                "This comparison of `{name}` holds for some of the aliases in `{aliases}`, and not for others. "
                "Make them values of their own, with commas between them.",
                name=parameter.name,
                aliases="|".join(map(str, ones if len(ones) > 1 else others)),
            )
            raise MbtError(message, at)


class _Reader:
    def __init__(self, tokens: list[Span], model: Parameters, case_sensitive: bool) -> None:
        self.tokens, self.model, self.place = tokens, model, 0
        self.fold: Callable[[str], str] = str if case_sensitive else str.casefold

    @property
    def ahead(self) -> Span:
        """The next token, which is empty at the end."""
        return self.tokens[self.place] if self.place < len(self.tokens) else Span()

    def accept(self, word: str) -> bool:
        """Move past the next token if it is this word, in any case, and say whether it was."""
        if self.ahead.upper() != word:
            return False
        self.place += 1
        return True

    def expect(self, word: str) -> None:
        if not self.accept(word):
            self.fail(_Wanted.WORD, word)

    def fail(self, wanted: _Wanted, word: str = "") -> NoReturn:
        """Raise the error for a token that is not what is wanted, with the likeliest cause."""
        found_token, found_end = wanted.value
        token = self.ahead
        if not token:
            raise MbtError(gettext(found_end, word=word), self.tokens[-1])
        if token in _SPELLINGS:
            raise MbtError(
                gettext("PICT has no `{wrong}`. Write `{right}`.", wrong=token, right=_SPELLINGS[token]), token
            )
        previous = self.tokens[self.place - 1]
        if word == ";" and token.line != previous.line:
            raise MbtError(gettext("A `;` is missing at the end of this line."), previous)
        message = gettext(found_token, word=word, token=token)
        if ":" in self.tokens[self.place : self.place + 3]:
            message += " " + gettext("Parameters come before the constraints.")
        elif token == "{":
            message += " " + gettext("Sub-models come before the constraints.")
        raise MbtError(message, token)

    def constraint(self) -> Expr:
        """One constraint with its `;`. `IF c THEN a ELSE b` means `(not c or a) and (c or b)`."""
        if self.accept("IF"):
            condition = self.predicate(0)
            self.expect("THEN")
            holds = any_of([negate(condition), self.predicate(0)])
            if self.accept("ELSE"):
                holds = all_of([holds, any_of([condition, self.predicate(0)])])
        else:
            holds = self.predicate(0)
        self.expect(";")
        return holds

    def predicate(self, depth: int) -> Expr:
        """Clauses joined by AND and OR, of which AND binds more tightly."""
        alternatives = [[self.clause(depth)]]
        while True:
            if self.accept("AND"):
                alternatives[-1].append(self.clause(depth))
            elif self.accept("OR"):
                alternatives.append([self.clause(depth)])
            else:
                return any_of([all_of(clauses) for clauses in alternatives])

    def clause(self, depth: int) -> Expr:
        """What can stand beside an AND or an OR."""
        if depth > _DEEPEST:
            raise MbtError(gettext("This constraint is nested more than {limit} deep.", limit=_DEEPEST), self.ahead)
        if self.accept("NOT"):
            return negate(self.clause(depth + 1))
        if self.accept("("):
            inner = self.predicate(depth + 1)
            self.expect(")")
            return inner
        if call := _FUNCTION.fullmatch(self.ahead):
            return self.sign_test(call["name"], negative=call["sign"].lower() == "negative")
        return self.term()

    def sign_test(self, name: str, *, negative: bool) -> Expr:
        """IsNegative or IsPositive of a parameter. With no name: that some value is negative, or that none is."""
        parameters = [self.parameter(name)] if name else self.model.parameters
        self.place += 1
        tests = [_where(one, (level.negative == negative for level in one.levels)) for one in parameters]
        return any_of(tests) if negative else all_of(tests)

    def term(self) -> Expr:
        """A test of one parameter: against a set, a pattern, a value or another parameter."""
        left = self.bracketed_parameter()
        negated = self.accept("NOT")
        if self.accept("IN"):
            self.expect("{")
            wanted = self.values(left)
            return _where(left, ((key in wanted) != negated for key in self.keys(left)))
        if self.accept("LIKE"):
            if _is_numeric(left):
                raise MbtError(
                    gettext("LIKE is for text, and the values of `{name}` are numbers.", name=left.name), self.ahead
                )
            pattern = self.value(left).replace("[", "[[]")  # only `*` and `?` are wildcards
            return _where(left, (fnmatchcase(key, pattern) != negated for key in self.keys(left)))
        if negated:
            self.fail(_Wanted.IN_OR_LIKE)
        relation = self.ahead
        if relation not in _RELATIONS:
            self.fail(_Wanted.RELATION)
        self.place += 1
        if self.ahead.startswith("["):
            return self.against_parameter(left, relation)
        return self.against_value(left, relation)

    def against_value(self, left: Parameter, relation: Span) -> Expr:
        """The rest of `[left] <= 3`."""
        compare = COMPARISONS[_RELATIONS[relation]]
        is_equality = relation in ("=", "<>")
        value = self.value(left, known=is_equality)
        if not is_equality:  # `= 1` names the value with all its aliases
            _require_one_answer(compare, _numbers(left), [[value]], left, relation)
        return _where(left, (compare(key, value) for key in self.keys(left)))

    def against_parameter(self, left: Parameter, relation: Span) -> Expr:
        """The rest of `[left] <= [right]`: for each level on the left, the levels on the right that go with it."""
        compare = COMPARISONS[_RELATIONS[relation]]
        right = self.bracketed_parameter()
        if _is_numeric(left) != _is_numeric(right):
            message = gettext(
                "Of `{left}` and `{right}`, one has numbers and the other text.", left=left.name, right=right.name
            )
            raise MbtError(message, relation)
        _require_one_answer(compare, _numbers(left), _numbers(right), left, relation)
        right_keys = self.keys(right)
        return any_of(
            all_of([left.at(level), _where(right, (compare(key, other) for other in right_keys))])
            for level, key in enumerate(self.keys(left))
        )

    def bracketed_parameter(self) -> Parameter:
        if not re.fullmatch(r"\[.*\]", self.ahead):
            self.fail(_Wanted.PARAMETER)
        found = self.parameter(_inside(self.ahead).strip())
        self.place += 1
        return found

    def parameter(self, name: str) -> Parameter:
        column = self.model.find(name)
        if column is None or self.fold(self.model.names[column]) != self.fold(name):
            message = gettext("There is no parameter `{name}`.", name=name)
            raise MbtError(message + did_you_mean(name, self.model.names), self.ahead)
        return self.model.parameters[column]

    def keys(self, parameter: Parameter) -> list[Any]:
        """The key of each of a parameter's values."""
        convert = Decimal if _is_numeric(parameter) else self.fold
        return [convert(level.names[0]) for level in parameter.levels]

    def values(self, parameter: Parameter) -> list[Any]:
        """The keys in a set, up to its `}`. An alias may be in it if its value's first name is there too."""
        listed = [(self.ahead, self.value(parameter))]
        while self.accept(","):
            listed.append((self.ahead, self.value(parameter)))
        self.expect("}")
        wanted = [key for _, key in listed]
        named = (level for level, key in zip(parameter.levels, self.keys(parameter), strict=True) if key in wanted)
        aliases = {self.fold(name) for level in named for name in level.names}
        for token, key in listed:
            if str(key) not in aliases:
                self.require(parameter, token, key)
        return wanted

    def value(self, parameter: Parameter, *, known: bool = False) -> Any:
        """The key of the next token, a value to compare a parameter with. With `known`, it must be one of its own."""
        token = self.ahead
        is_numeric = _is_numeric(parameter)
        is_quoted = len(token) > 1 and token.startswith('"')
        if not is_quoted and not re.fullmatch(_NUMBER, token):
            self.fail(_Wanted.NUMBER if is_numeric else _Wanted.TEXT)
        if is_quoted and is_numeric:
            message = gettext("The values of `{name}` are numbers, so write it without quotes.", name=parameter.name)
            raise MbtError(message, token)
        if not is_quoted and not is_numeric:
            message = gettext("The values of `{name}` are text, so write it in double quotes.", name=parameter.name)
            raise MbtError(message, token)
        key = Decimal(str(token)) if is_numeric else self.fold(_inside(token))
        if known:
            self.require(parameter, token, key)
        self.place += 1
        return key

    def require(self, parameter: Parameter, token: Span, key: Any) -> None:
        """Raise an error unless the parameter has a value with this key."""
        if key not in self.keys(parameter):
            message = gettext("`{name}` has no value {value}.", name=parameter.name, value=token)
            raise MbtError(message + self.hint(parameter, str(key)), token)

    def hint(self, parameter: Parameter, text: str) -> str:
        """A sentence to append, on what an unknown value was probably meant as. It may be empty."""
        for level in parameter.levels:
            if self.fold(text) in map(self.fold, (str(level), *level.names)):
                return " " + gettext(
                    "A constraint knows a value by its first name, without `~`: write `{name}`.", name=level.names[0]
                )
        if self.fold(f'"{text}"') in self.keys(parameter):
            return " " + gettext("Quotes in a parameter's line are part of the value. Leave them out there.")
        return did_you_mean(text, [level.names[0] for level in parameter.levels])


def _where(parameter: Parameter, holds: Iterable[bool]) -> Expr:
    """The condition that a parameter has one of the levels for which `holds` is true."""
    levels = [level for level, yes in enumerate(holds) if yes]
    if len(levels) == len(parameter.levels):
        return True
    return any_of(map(parameter.at, levels))
