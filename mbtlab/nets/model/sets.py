"""Running a function net. Each token that has come to light is a bit of the marking.

A rule is matched through a tree of partial bindings, which grows as markings call for its branches. So names are
compared and guards are worked out once, and after that a step is a few operations on integers.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple, cast

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values, spell_values
from mbtlab.core.logic.expr import Op, Var, variables
from mbtlab.core.stepping import Fault, Move, TooLarge
from mbtlab.nets.model.conditions import fit, lookups, solutions, value_of
from mbtlab.nets.model.parts import ANY, Arc, Rule, Token
from mbtlab.nets.model.stepper import NetStepper
from mbtlab.nets.model.structure import Net

MAX_TOKENS, MAX_BRANCHES, MAX_NUMBER = 12_000, 300_000, 10**100
Cell = list[int]
Firing = tuple[Move, int, int, tuple[Cell, ...]]
"""A move, the bits that it takes, those that it sets, and the tokens that it resets."""
Branch = tuple[int, tuple[Cell, ...], Cell | None, dict[int, Any], "Partial", list[Firing] | None]
"""The bits that must be set; tokens that must be absent; the tokens to choose among next, with the branch for each;
how far the match has come; and the firings, unless they depend on a guard that looks at the marking."""
_NEVER: Any = (-1, (), None, {}, None, [])


class Partial(NamedTuple):
    rule: Rule
    binding: Values
    left: tuple[tuple[Arc, bool], ...]
    """The arcs still to match, and whether each takes its token."""
    inhibitors: tuple[Arc, ...]
    taken: int = 0


class Sets(NetStepper):
    def __init__(self, net: Net) -> None:
        self._tokens: list[Token] = []
        self._bits: dict[tuple[str, tuple[Value, ...]], int] = {}
        self._cells: defaultdict[str, dict[tuple[int, ...], defaultdict[tuple[Value, ...], Cell]]] = defaultdict(dict)
        self._branches, self._most_tokens = 0, MAX_TOKENS + sum(map(len, net.initial))
        self.effort = 0
        super().__init__(net)
        if any(map(computes, net.rules)):
            self.state_limit = 100_000
        self._binds = {rule.id: {v.name for arc in rule.needs for v in variables(*arc.terms)} for rule in net.rules}
        self._watched = {rule.id: [self.mask(arc) for arc in lookups(rule.guard)] for rule in net.rules}
        arcs = [(*((arc, True) for arc in r.takes), *((arc, False) for arc in r.reads)) for r in net.rules]
        self._roots = [self._branch(Partial(r, {}, a, r.inhibitors)) for r, a in zip(net.rules, arcs, strict=True)]

    def pack(self, tokens: Iterable[Token]) -> int:
        return sum({self._bit(token.place, token.values) for token in tokens})

    def tokens(self, marking: int) -> list[Token]:
        found = []
        while marking:
            found.append(self._tokens[index := marking.bit_length() - 1])
            marking ^= 1 << index
        return sorted(found, key=attrgetter("order"))

    def mask(self, arc: Arc, binding: Values | None = None) -> Cell:
        binding = binding or {}
        fixed = tuple(i for i, term in enumerate(arc.terms) if all(v.name in binding for v in variables(term)))
        if fixed not in self._cells[arc.place]:
            cells = self._cells[arc.place][fixed] = defaultdict(lambda: [0])
            for index, token in enumerate(self._tokens):
                if token.place == arc.place:
                    cells[tuple(token.values[i] for i in fixed)][0] |= 1 << index
        return self._cells[arc.place][fixed][tuple(value_of(arc.terms[i], binding) for i in fixed)]

    def moves(self, c: int) -> list[tuple[Move, int]]:
        found: list[tuple[Move, int]] = []
        todo = self._roots.copy()
        for need, barred, choices, branches, partial, firings in todo:
            if c & need != need:
                continue
            for cell in barred:
                if c & cell[0]:
                    break
            else:
                if choices:
                    rest = c & choices[0]
                    while rest:
                        rest ^= (bit := rest & -rest)
                        branch = branches.get(index := bit.bit_length()) or self._grow(branches, index, partial)
                        if c & branch[0] == branch[0]:
                            todo.append(branch)
                    continue
                for move, taken, add, resets in self._guarded(c, branches, partial) if firings is None else firings:
                    after = c ^ taken
                    for cell in resets:
                        after &= ~cell[0]
                    found.append((move, after | add))
        self.effort += len(todo) >> 2
        return found

    def _bit(self, place: str, values: tuple[Value, ...]) -> int:
        if (place, values) not in self._bits:
            numbers = (value for value in values if isinstance(value, int | Fraction))
            if any(abs(number.numerator) + number.denominator > MAX_NUMBER for number in numbers):
                raise TooLarge(f"A number in `{place}` passes 100 digits.")
            if len(self._tokens) >= self._most_tokens:
                raise TooLarge(f"More than {MAX_TOKENS:,} different tokens arise.")
            self._bits[place, values] = len(self._tokens)
            for fixed, cells in self._cells[place].items():
                cells[tuple(values[i] for i in fixed)][0] |= 1 << len(self._tokens)
            self._tokens.append(Token.of(place, values))
        return 1 << self._bits[place, values]

    def _grow(self, branches: dict[int, Branch], index: int, partial: Partial) -> Branch:
        """The branch on which the next arc meets a token."""
        self._branches += 1
        self.effort += 5
        if self._branches > MAX_BRANCHES:
            raise TooLarge(f"The rules match tokens in more than {MAX_BRANCHES:,} ways.")
        rule, binding, ((arc, takes), *left), inhibitors, taken = partial
        bit, more = 1 << index - 1, fit(arc.terms, self._tokens[index - 1].values, binding)
        if more is None or (takes and taken & bit):
            branches[index] = _NEVER
        else:
            branches[index] = self._branch(Partial(rule, more, tuple(left), inhibitors, taken | bit * takes))
        return branches[index]

    def _branch(self, partial: Partial) -> Branch:
        """Arcs that leave no choice need no branches of their own."""
        rule, binding, arcs, inhibitors, taken = partial
        need, left = 0, []
        for arc, takes in arcs:
            known = all(var.name in binding for var in variables(*arc.terms))
            index = self._bits.get((arc.place, tuple(value_of(t, binding) for t in arc.terms))) if known else None
            if index is None:
                left.append((arc, takes))
            elif takes and taken >> index & 1:
                return cast(Branch, _NEVER)
            else:
                need, taken = need | 1 << index, taken | takes << index
        waiting = self._binds[rule.id] - binding.keys() - {ANY.name}
        ready = [arc for arc in inhibitors if _is_plain(arc, waiting) and not self._may_bind(rule, arc)]
        partial = Partial(rule, binding, tuple(left), tuple(arc for arc in inhibitors if arc not in ready), taken)
        barred = tuple(self.mask(arc, binding) for arc in ready)
        if left:
            return need, barred, self.mask(left[0][0], binding), {}, partial, None
        if self._watched[rule.id] or partial.inhibitors:
            return need, barred, None, {}, partial, None
        return need, barred, None, _NEVER[3], _NEVER[4], self._firings(partial, [])

    def _may_bind(self, rule: Rule, arc: Arc) -> bool:
        """Whether the guard could have a say in what the arc means."""
        own = {var.name for var in variables(*arc.terms)} - self._binds[rule.id] - {ANY.name}
        return any(var.name in own for var in variables(rule.guard))

    def _guarded(self, c: int, known: dict[int, list[Firing]], partial: Partial) -> list[Firing]:
        seen = 0
        for cell in (*self._watched[partial.rule.id], *map(self.mask, partial.inhibitors)):
            seen |= c & cell[0]
        if seen not in known:
            tokens = self.tokens(seen)
            self.effort += 2 + len(tokens) // 4
            if len(known) > 1000:
                known.clear()
            known[seen] = self._firings(partial, tokens)
        return known[seen]

    def _firings(self, partial: Partial, tokens: list[Token]) -> list[Firing]:
        rule, binding = partial.rule, partial.binding
        absent = tuple(Op("not", (Op("has", (arc.place, *arc.terms)),)) for arc in partial.inhibitors)
        try:
            found = solutions(Op("and", (rule.guard, *absent)), binding, tokens)
            return [self._firing(partial, one) for one in {tuple(b.items()): b for b in found}.values()]
        except TooLarge:
            raise
        except MbtError as error:
            args = tuple(binding[name] for name in rule.parameters) if binding.keys() >= {*rule.parameters} else ()
            why = str(error).removesuffix(".").replace("This ", "it ")
            return [(Move(rule.event, args, fired=(rule.id,), fault=Fault.RANGE, why=why), 0, 0, ())]

    def _firing(self, partial: Partial, binding: Values) -> Firing:
        rule, add = partial.rule, 0
        for arc in rule.gives:
            add |= self._bit(arc.place, tuple(value_of(term, binding) for term in arc.terms))
        chosen = [spell_values({name: value for name, value in binding.items() if name not in rule.parameters})]
        vague = {arc.place for arc in rule.takes if ANY in arc.terms}
        chosen += [token for token in self.tokens(partial.taken) if token.place in vague] if vague else []
        move = Move(
            rule.event, tuple(binding[name] for name in rule.parameters), fired=(rule.id, *filter(None, chosen))
        )
        return move, partial.taken, add, tuple(self.mask(arc, binding) for arc in rule.resets)


def computes(rule: Rule) -> bool:
    """Whether it can make values that the net did not start with. A net without such a rule is finite."""
    taken = variables(*(term for arc in rule.needs for term in arc.terms))
    return any(isinstance(t, tuple) and t not in taken for arc in rule.gives for t in arc.terms)


def _is_plain(arc: Arc, waiting: set[str]) -> bool:
    """Whether a mask says all that the arc means by now."""
    names = [term.name for term in arc.terms if isinstance(term, Var) and term != ANY]
    return len(set(names)) == len(names) and not waiting & {*names} and not any(isinstance(t, Op) for t in arc.terms)
