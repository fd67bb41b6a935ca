"""PICT's constraint language. Each comparison is worked out at once, into the levels for which it holds."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase
from itertools import product
from typing import Any, NoReturn

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.expr import COMPARISONS, Expr, all_of, any_of, negate
from mbtlab.core.messages import gettext
from mbtlab.inputs.model import Constraint, Parameter, Parameters

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,6})?"
_TOKEN = re.compile(
    rf'(?i)\[(?:\\.|[^\]\\])*\]|"(?:\\.|[^"\\])*"|Is(?:Negative|Positive)\s*\([^)]*\)|{_NUMBER}|<>|[<>=!]=|&&|\|\||\w+|\S'
)
_RELATIONS = {"=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_SPELLINGS = {"==": "=", "!=": "<>", "&&": "AND", "&": "AND", "||": "OR", "|": "OR", "!": "NOT", "'": '"'}
_DEEPEST = 60


def read_constraints(lines: Sequence[Span], model: Parameters, case_sensitive: bool = False) -> tuple[Constraint, ...]:
    tokens = [line[found.start() : found.end()] for line in lines for found in _TOKEN.finditer(line)]
    reader, constraints = _Reader(tokens, model, case_sensitive), []
    while (start := reader.place) < len(tokens):
        holds = reader.constraint()
        text = re.sub(r"(?<=[({]) | (?=[)},])", "", " ".join(tokens[start : reader.place - 1]))
        constraints.append(Constraint(text, holds, tokens[start].line))
    return tuple(constraints)


def _inside(token: str) -> str:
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
        return self.tokens[self.place] if self.place < len(self.tokens) else Span()

    def take(self, word: str) -> bool:
        self.place += (found := self.ahead.upper() == word)
        return found

    def expect(self, word: str) -> None:
        if not self.take(word):
            self.fail(f"`{word}`")

    def fail(self, wanted: str) -> NoReturn:
        if not self.ahead:
            raise MbtError(f"This constraint stops where it needs {wanted}.", self.tokens[-1])
        if self.ahead in _SPELLINGS:
            raise MbtError(f"PICT has no `{self.ahead}`. Write `{_SPELLINGS[self.ahead]}`.", self.ahead)
        if wanted == "`;`" and self.ahead.line != (last := self.tokens[self.place - 1]).line:
            raise MbtError("A `;` is missing at the end of this line.", last)
        late = "Parameters" if ":" in self.tokens[self.place : self.place + 3] else "Sub-models" * (self.ahead == "{")
        hint = late and f" {late} come before the constraints."
        raise MbtError(f"Expected {wanted} here, not `{self.ahead}`.{hint}", self.ahead)

    def constraint(self) -> Expr:
        if self.take("IF"):
            condition = self.predicate(0)
            self.expect("THEN")
            holds = any_of([negate(condition), self.predicate(0)])
            if self.take("ELSE"):
                holds = all_of([holds, any_of([condition, self.predicate(0)])])
        else:
            holds = self.predicate(0)
        self.expect(";")
        return holds

    def predicate(self, depth: int) -> Expr:
        alternatives = [[self.clause(depth)]]
        while (both := self.take("AND")) or self.take("OR"):
            alternatives += [] if both else [[]]
            alternatives[-1].append(self.clause(depth))
        return any_of([all_of(clauses) for clauses in alternatives])

    def clause(self, depth: int) -> Expr:
        if depth > _DEEPEST:
            raise MbtError(f"This constraint is nested more than {_DEEPEST} deep.", self.ahead)
        if self.take("NOT"):
            return negate(self.clause(depth + 1))
        if self.take("("):
            inner = self.predicate(depth + 1)
            self.expect(")")
            return inner
        if call := re.fullmatch(r"(?i)Is(Negative|Positive)\s*\(\s*\[?(.*?)\]?\s*\)", self.ahead):
            negative = call[1].lower() == "negative"
            chosen = [self.parameter(call[2])] if call[2] else self.model.parameters
            self.place += 1
            tests = [_where(one, (level.negative == negative for level in one.levels)) for one in chosen]
            return any_of(tests) if negative else all_of(tests)
        return self.term()

    def term(self) -> Expr:
        left = self.named()
        keys, negated = self.keys(left), self.take("NOT")
        if self.take("IN"):
            self.expect("{")
            wanted = self.values(left)
            return _where(left, ((key in wanted) != negated for key in keys))
        if self.take("LIKE"):
            if _is_numeric(left):
                raise MbtError(f"LIKE is for text, and the values of `{left.name}` are numbers.", self.ahead)
            pattern = self.value(left).replace("[", "[[]")
            return _where(left, (fnmatchcase(key, pattern) != negated for key in keys))
        if negated or (relation := self.ahead) not in _RELATIONS:
            self.fail("IN or LIKE" if negated else "one of `=`, `<>`, `<`, `<=`, `>`, `>=`, IN and LIKE")
        self.place += 1
        compare = COMPARISONS[_RELATIONS[relation]]
        if not self.ahead.startswith("["):
            value = self.value(left, known=relation in ("=", "<>"))
            if relation not in ("=", "<>"):  # `= 1` names the value with all its aliases
                _require_one_answer(compare, _numbers(left), [[value]], left, relation)
            return _where(left, (compare(key, value) for key in keys))
        right = self.named()
        if _is_numeric(left) != _is_numeric(right):
            raise MbtError(f"Of `{left.name}` and `{right.name}`, one has numbers and the other text.", relation)
        _require_one_answer(compare, _numbers(left), _numbers(right), left, relation)
        others = self.keys(right)
        return any_of(
            all_of([left.at(level), _where(right, (compare(key, other) for other in others))])
            for level, key in enumerate(keys)
        )

    def named(self) -> Parameter:
        if not re.fullmatch(r"\[.*\]", self.ahead):
            self.fail("a parameter in square brackets")
        found = self.parameter(_inside(self.ahead).strip())
        self.place += 1
        return found

    def parameter(self, name: str) -> Parameter:
        column = self.model.find(name)
        if column is None or self.fold(self.model.names[column]) != self.fold(name):
            raise MbtError(f"There is no parameter `{name}`.{did_you_mean(name, self.model.names)}", self.ahead)
        return self.model.parameters[column]

    def keys(self, parameter: Parameter) -> list[Any]:
        convert = Decimal if _is_numeric(parameter) else self.fold
        return [convert(level.names[0]) for level in parameter.levels]

    def values(self, parameter: Parameter) -> list[Any]:
        """A set. An alias in it loses nothing if its value's first name is there too."""
        listed = [(self.ahead, self.value(parameter))]
        while self.take(","):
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
        token, numeric = self.ahead, _is_numeric(parameter)
        quoted = len(token) > 1 and token.startswith('"')
        if not quoted and not re.fullmatch(_NUMBER, token):
            self.fail("a number" if numeric else "a value in double quotes")
        if quoted == numeric:
            advice = "numbers, so write it without" if numeric else "text, so write it in double"
            raise MbtError(f"The values of `{parameter.name}` are {advice} quotes.", token)
        text = _inside(token) if quoted else str(token)
        key = Decimal(text) if numeric else self.fold(text)
        if known:
            self.require(parameter, token, key)
        self.place += 1
        return key

    def require(self, parameter: Parameter, token: Span, key: Any) -> None:
        if key not in self.keys(parameter):
            raise MbtError(f"`{parameter.name}` has no value {token}.{self.hint(parameter, str(key))}", token)

    def hint(self, parameter: Parameter, text: str) -> str:
        for level in parameter.levels:
            if self.fold(text) in map(self.fold, (str(level), *level.names)):
                return f" A constraint knows a value by its first name, without `~`: write `{level.names[0]}`."
        if self.fold(f'"{text}"') in self.keys(parameter):
            return " Quotes in a parameter's line are part of the value. Leave them out there."
        return did_you_mean(text, [level.names[0] for level in parameter.levels])


def _where(parameter: Parameter, holds: Iterable[bool]) -> Expr:
    levels = [level for level, yes in enumerate(holds) if yes]
    return len(levels) == len(parameter.levels) or any_of(map(parameter.at, levels))
