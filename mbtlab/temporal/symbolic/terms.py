"""SMV expressions as BDDs.

A term is an expression's value in all states at once: for a condition, the BDD of the states in which it holds, and
otherwise a `Scalar`. An expression that may take any of several values is a list of `Choice`s. Throughout, `ahead`
means that variables are read in the next state. What can go wrong on the way is gathered in `Terms.hazards`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from mbtlab.temporal.symbolic import numbers
from mbtlab.temporal.symbolic.hazards import Hazard, Problem, division_by_zero, index_out_of_range, no_branch
from mbtlab.temporal.symbolic.numbers import Number
from mbtlab.temporal.symbolic.space import BDD, Space
from mbtlab.temporal.syntax.tree import Constant, Node, branches, constant, make, spell, without_lines


class Scalar(NamedTuple):
    """Where it is each symbol, where it is a number, and which number."""

    symbols: Mapping[str, BDD]
    numeric: BDD
    number: Number


Term: TypeAlias = BDD | Scalar


class Choice(NamedTuple):
    """Part of a set: a value, or the numbers from it up to `last`."""

    where: BDD
    first: Term
    last: Number | None
    line: int | None


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": numbers.negate,
    "abs": numbers.absolute,
    "<->": BDD.equiv,
    "xnor": BDD.equiv,
    "xor": BDD.__xor__,
    "<": numbers.less,
    ">": lambda a, b: numbers.less(b, a),
    "<=": lambda a, b: ~numbers.less(b, a),
    ">=": lambda a, b: ~numbers.less(a, b),
    "+": numbers.add,
    "-": numbers.subtract,
    "*": numbers.multiply,
    "/": lambda a, b: numbers.divide(a, b).quotient,
    "mod": lambda a, b: numbers.divide(a, b).remainder,
    "min": lambda a, b: numbers.choose(numbers.less(a, b), a, b),
    "max": lambda a, b: numbers.choose(numbers.less(a, b), b, a),
}


class Terms:
    def __init__(self, space: Space, defines: Mapping[str, Node], variable: Callable[[str, bool], Term]) -> None:
        """`variable` gives a variable's value, now or in the next state."""
        self.hazards: list[Hazard] = []
        self._space, self._defines, self._variable = space, defines, variable
        self._zero, self._one = numbers.fixed(0, space.true), numbers.fixed(1, space.true)
        self._named: dict[tuple[str, bool], tuple[Term, list[Hazard]]] = {}
        self._elements: dict[tuple[Node, bool], tuple[Term, list[Hazard], int | None]] = {}
        self._constants: dict[int | str, Scalar] = {}
        self._comparisons: dict[tuple[str, bool, Constant], BDD] = {}

    def truth(self, node: Node, ahead: bool = False) -> BDD:
        """Where a condition holds. The type check has made sure that it is one."""
        return self.value(node, ahead)  # type: ignore[return-value]

    def value(self, node: Node, ahead: bool = False) -> Term:
        """The value of an expression that is not a set."""
        op, args, name, _ = node
        if op == "name":
            return self._lookup(name, ahead)
        if not args:
            return self.constant(name)
        if op == "=" or op == "!=":
            same = self._equal(args[0], args[1], ahead)
            return same if op == "=" else ~same
        if op in ("&", "|", "->"):
            return self._connect(node, ahead)
        if op == "!":
            return ~self.truth(args[0], ahead)
        if op == "next":
            return self.value(args[0], True)
        if op == "case":
            return self._chosen(node, ahead)
        if op == "select":
            return self._element(node, ahead)
        if op == "in":
            return self._subset(self.choices(args[0], ahead), self.choices(args[1], ahead))
        return self._calculate(node, ahead)

    def _chosen(self, node: Node, ahead: bool) -> Term:
        return self.select([(choice.where, choice.first) for choice in self.choices(node, ahead)])

    def _element(self, node: Node, ahead: bool) -> Term:
        """The value of `array[index]`. It is worked out once, and its hazards count on the line of each use."""
        key = (without_lines(node), ahead)
        if key not in self._elements:
            start = len(self.hazards)
            self._elements[key] = self._chosen(node, ahead), self.take_hazards(start), node.line
        term, hazards, first_line = self._elements[key]
        for where, problem in hazards:
            self._add_hazard(where, problem._replace(line=node.line) if problem.line == first_line else problem)
        return term

    def _subset(self, wanted: list[Choice], offered: list[Choice]) -> BDD:
        """Where every wanted value is among those offered."""
        return self._space.all(
            choice.where.imp(self.among(value, offered)) for choice in wanted for value in self._each_value(choice)
        )

    def _calculate(self, node: Node, ahead: bool) -> Term:
        """The value of an operator or function whose operands are all numbers or conditions."""
        terms = [self.value(arg, ahead) for arg in node.args]
        operands: list[Any] = [term.number if isinstance(term, Scalar) else term for term in terms]
        if node.op in ("/", "mod"):
            self._add_hazard(numbers.equal(operands[1], self._zero), division_by_zero(spell(node), node.line))
        if node.op == "tobool":
            return ~numbers.equal(operands[0], self._zero) if isinstance(terms[0], Scalar) else terms[0]
        if node.op in ("toint", "count"):
            result = reduce(numbers.add, map(self._as_number, operands))
        else:
            result = _OPERATIONS[node.op](*operands)
        return result if isinstance(result, BDD) else Scalar({}, self._space.true, result)

    def _as_number(self, operand: BDD | Number) -> Number:
        """A condition counts as 1 where it holds, and as 0 elsewhere."""
        return numbers.choose(operand, self._one, self._zero) if isinstance(operand, BDD) else operand

    def choices(self, node: Node, ahead: bool = False) -> list[Choice]:
        """The values that an expression, set or not, can take."""
        op, args, name, line = node
        if op in ("set", "union"):
            return [choice for arg in args for choice in self.choices(arg, ahead)]
        if op == "..":
            first, last = (self.constant(end.value) for end in args)
            return [Choice(self._space.true, first, last.number, line)]  # type: ignore[union-attr]
        if op == "next":
            return self.choices(args[0], True)
        if op == "name" and name in self._defines and self._is_set(node):
            return self.choices(self._defines[name], ahead)
        if op == "case":
            return self._branches(list(branches(node)), ahead, no_branch(line))
        if op == "select":  # `array[index]` is a `case` with a branch for each element
            index, *elements = args
            lowest = node.value
            cases = [(make("=", index, constant(n)), element) for n, element in enumerate(elements, lowest)]
            return self._branches(cases, ahead, index_out_of_range(spell(node), lowest, lowest + len(cases) - 1, line))
        return [Choice(self._space.true, self.value(node, ahead), None, line)]

    def among(self, term: Term, choices: Sequence[Choice]) -> BDD:
        """Where the term has one of the values that the choices offer."""
        result = self._space.false
        for where, first, last, _ in choices:
            if last is None:
                result |= where & self.same(term, first)
            else:
                assert isinstance(term, Scalar) and isinstance(first, Scalar)
                outside = numbers.less(term.number, first.number) | numbers.less(last, term.number)
                result |= where & term.numeric & ~outside
        return result

    def same(self, a: Term, b: Term) -> BDD:
        """Where two terms are equal: the same truth value, the same number or the same symbol."""
        if isinstance(a, BDD) or isinstance(b, BDD):
            return a.equiv(b)  # type: ignore[union-attr, arg-type]
        result = a.numeric & b.numeric
        if result.satisfiable():
            result &= numbers.equal(a.number, b.number)
        for symbol, where in b.symbols.items():
            if symbol in a.symbols:
                result |= where & a.symbols[symbol]
        return result

    def constant(self, value: Constant) -> Term:
        true, false = self._space.true, self._space.false
        if isinstance(value, bool):
            return true if value else false
        if value not in self._constants:
            self._constants[value] = (
                Scalar({value: true}, false, self._zero)
                if isinstance(value, str)
                else Scalar({}, true, numbers.fixed(value, true))
            )
        return self._constants[value]

    def select(self, cases: Sequence[tuple[BDD, Term]]) -> Term:
        """The term that is each of these where its condition holds. No two conditions overlap."""
        false = self._space.false
        if isinstance(cases[0][1], BDD):
            return self._space.any(where & term for where, term in cases)  # type: ignore[operator]
        symbols: dict[str, BDD] = {}
        numeric, number = false, None
        for where, term in reversed(cases):
            assert isinstance(term, Scalar)
            for symbol, there in term.symbols.items():
                symbols[symbol] = symbols.get(symbol, false) | where & there
            if term.numeric != false:
                numeric |= where & term.numeric
                number = numbers.choose(where, term.number, number) if number else term.number
        return Scalar(symbols, numeric if symbols else self._space.true, number or self._zero)

    def _lookup(self, name: str, ahead: bool) -> Term:
        """The value of a variable or define. It is worked out once, but its hazards count at each use."""
        if (name, ahead) not in self._named:
            start = len(self.hazards)
            term = self.value(self._defines[name], ahead) if name in self._defines else self._variable(name, ahead)
            self._named[name, ahead] = term, self.take_hazards(start)
        term, hazards = self._named[name, ahead]
        self.hazards += hazards
        return term

    def _equal(self, left: Node, right: Node, ahead: bool) -> BDD:
        """Where two expressions are equal. `variable = constant` is so common that its answer is kept."""
        if right.args or right.op == "name":
            return self._compare(left, right, ahead)
        if left.op == "next":
            return self._equal(left.args[0], right, True)
        if left.op != "name" or left.value in self._defines:
            return self._compare(left, right, ahead)
        key = (left.value, ahead, right.value)
        if key not in self._comparisons:
            self._comparisons[key] = self._compare(left, right, ahead)
        return self._comparisons[key]

    def _compare(self, a: Node, b: Node, ahead: bool) -> BDD:
        return self.same(self.value(a, ahead), self.value(b, ahead))

    def _connect(self, node: Node, ahead: bool) -> BDD:
        """Where an `&`, `|` or `->` holds. One operand that settles the result hides the hazards of the others."""
        space = self._space
        mark = len(self.hazards)
        hazards: list[Hazard] = []
        settling = []  # where each operand settles the result, as a false one does for `&`
        safely_settling = []  # the same, less where that operand has a hazard of its own
        for position, operand in enumerate(node.args):
            settles = self.truth(operand, ahead)
            if node.op == "&" or (node.op == "->" and position == 0):
                settles = ~settles
            settling.append(settles)
            if len(self.hazards) > mark:
                own_hazards = self.take_hazards(mark)
                hazards += own_hazards
                settles &= ~space.any(hazard.where for hazard in own_hazards)
            safely_settling.append(settles)
        if hazards:
            self._keep_hazards(hazards, ~space.any(safely_settling))
        while len(settling) > 8:  # neighbours first, which keeps the diagrams small
            settling = [space.any(settling[n : n + 2]) for n in range(0, len(settling), 2)]
        settled = space.any(settling)
        return ~settled if node.op == "&" else settled

    def _branches(self, cases: list[tuple[Node, Node]], ahead: bool, if_none_applies: Problem) -> list[Choice]:
        """The values of a `case`. The hazards of a condition or a result count only where it is reached."""
        found: list[Choice] = []
        unmatched = self._space.true
        for condition, result in cases:
            mark = len(self.hazards)
            applies = unmatched & self.truth(condition, ahead)
            self._keep_hazards(self.take_hazards(mark), unmatched)
            if applies.satisfiable() or not found:  # the first is always kept, since it gives the type
                mark = len(self.hazards)
                found += [choice._replace(where=applies & choice.where) for choice in self.choices(result, ahead)]
                self._keep_hazards(self.take_hazards(mark), applies)
            unmatched &= ~applies
        self._add_hazard(unmatched, if_none_applies)
        return found

    def _is_set(self, node: Node) -> bool:
        """Whether an expression may offer several values. A name that already has a term does not."""
        if node.op == "name":
            known = (node.value, False) in self._named or (node.value, True) in self._named
            return not known and node.value in self._defines and self._is_set(self._defines[node.value])
        inner = {"case": node.args[1::2], "select": node.args[1:], "next": node.args}.get(node.op, ())
        return node.op in ("set", "union", "..") or any(map(self._is_set, inner))

    def _each_value(self, choice: Choice) -> Iterator[Term]:
        """The choice's one value, or each number of its range."""
        if choice.last is None:
            yield choice.first
        else:
            yield from map(self.constant, range(choice.first.number.low, choice.last.low + 1))  # type: ignore[union-attr]

    def take_hazards(self, start: int = 0) -> list[Hazard]:
        """Remove and return the hazards that were gathered since the list had this length."""
        taken = self.hazards[start:]
        del self.hazards[start:]
        return taken

    def _keep_hazards(self, hazards: list[Hazard], where: BDD) -> None:
        """Put hazards back, narrowed to `where`, with one entry for each problem."""
        merged: dict[Problem, BDD] = {}
        for hazard in hazards:
            merged[hazard.problem] = merged.get(hazard.problem, self._space.false) | (hazard.where & where)
        for problem, there in merged.items():
            self._add_hazard(there, problem)

    def _add_hazard(self, where: BDD, problem: Problem) -> None:
        if where.satisfiable():
            self.hazards.append(Hazard(where, problem))
