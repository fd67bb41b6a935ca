"""Running a function net. Each token that has come to light is a bit of the marking.

A rule is matched through a tree of partial bindings, which grows as markings call for its branches. So names are
compared and guards are worked out once, and after that a step is a few operations on integers.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Value, Values, spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, is_constant, variables
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, TooLarge
from mbtlab.nets.model.conditions import DivisionByZero, fit, lookups, solutions, value_of
from mbtlab.nets.model.parts import ANY, Arc, Token, Transition, variables_in
from mbtlab.nets.model.stepper import Mask, NetStepper
from mbtlab.nets.model.structure import Net

MAX_TOKENS = 12_000
MAX_BRANCHES = 300_000
MAX_NUMBER = 10**100
_REMEMBERED = 1000

Row = tuple[Value, ...]
"""The values of a token."""


class _Input(NamedTuple):
    arc: Arc
    takes: bool
    """False if it only reads its token."""


class _Match(NamedTuple):
    """How far the matching of a transition has come."""

    rule: Transition
    binding: Values
    inputs: tuple[_Input, ...]
    """The arcs still to match."""
    inhibitors: tuple[Arc, ...]
    """Those still to check."""
    taken: int = 0


# These two are plain tuples, which unpack much quicker than named ones. The functions below name their parts.
_Firing = tuple[Move, int, int, tuple[Mask, ...]]
_Branch = tuple[int, tuple[Mask, ...], Mask | None, dict[int, Any], _Match, list[_Firing] | None]


def _new_firing(move: Move, *, taken: int = 0, given: int = 0, resets: tuple[Mask, ...] = ()) -> _Firing:
    return move, taken, given, resets


def _new_branch(
    match: _Match,
    need: int,
    barred: tuple[Mask, ...] = (),
    *,
    choices: Mask | None = None,
    firings: list[_Firing] | None = None,
) -> _Branch:
    """A node of the tree, which applies where all tokens in `need` are there, and none in `barred`.

    An inner node has `choices`, the tokens that its next arc could meet, and remembers the branch for each.
    A leaf has `firings`. If they depend on the marking it has none, and remembers them by the tokens that matter.
    """
    return need, barred, choices, {}, match, firings


class SetStepper(NetStepper):
    def __init__(self, net: Net) -> None:
        self._tokens: list[Token] = []
        self._indexes: dict[tuple[str, Row], int] = {}
        self._masks: defaultdict[str, dict[tuple[int, ...], defaultdict[Row, Mask]]] = defaultdict(dict)
        """By a place, some positions in its tokens, and the values at those positions."""
        self._branch_count = 0
        self._most_tokens = MAX_TOKENS + sum(map(len, net.initial))
        self.effort = 0
        super().__init__(net)
        if any(map(computes, net.rules)):
            self.state_limit = 100_000
        self._bound_by_arcs = {rule.id: variables_in(rule.needs) for rule in net.rules}
        self._guard_masks = {rule.id: [self.mask(arc) for arc in lookups(rule.guard)] for rule in net.rules}
        self._roots = [self._branch(_unmatched(rule)) for rule in net.rules]

    def pack(self, tokens: Iterable[Token]) -> int:
        return sum({self._bit(token.place, token.values) for token in tokens})

    def tokens(self, marking: int) -> list[Token]:
        found = []
        while marking:
            highest = marking.bit_length() - 1
            found.append(self._tokens[highest])
            marking ^= 1 << highest
        return sorted(found, key=attrgetter("order"))

    def mask(self, arc: Arc, binding: Values | None = None) -> Mask:
        """The tokens of the arc's place that agree with it wherever its terms have values by now."""
        binding = binding or {}
        fixed = tuple(position for position, term in enumerate(arc.terms) if _has_values([term], binding))
        if fixed not in self._masks[arc.place]:
            masks = self._masks[arc.place][fixed] = defaultdict(Mask)
            for index, token in enumerate(self._tokens):
                if token.place == arc.place:
                    masks[tuple(token.values[position] for position in fixed)].bits |= 1 << index
        values = tuple(value_of(arc.terms[position], binding) for position in fixed)
        return self._masks[arc.place][fixed][values]

    def moves(self, marking: int) -> list[tuple[Move, int]]:
        """Walks the branches that apply to the marking. A search spends its time here, so this calls little."""
        found: list[tuple[Move, int]] = []
        queue = self._roots.copy()
        for need, barred, choices, remembered, match, firings in queue:
            if marking & need != need:
                continue
            for mask in barred:
                if marking & mask.bits:
                    break
            else:
                if choices:  # an inner node: go on with each token that the next arc could meet
                    candidates = marking & choices.bits
                    while candidates:
                        lowest = candidates & -candidates
                        candidates ^= lowest
                        number = lowest.bit_length()
                        branch = remembered.get(number)
                        if branch is None:
                            branch = remembered[number] = self._grow(match, index=number - 1)
                        its_need = branch[0]
                        if marking & its_need == its_need:
                            queue.append(branch)
                    continue
                if firings is None:
                    firings = self._firings_in(marking, match, remembered)
                for move, taken, given, resets in firings:
                    after = marking ^ taken
                    for mask in resets:
                        after &= ~mask.bits
                    found.append((move, after | given))
        self.effort += len(queue) // 4
        return found

    def _bit(self, place: str, values: Row) -> int:
        """The bit of a token. A new token gets the next one, and joins the masks that it fits."""
        if (place, values) not in self._indexes:
            numbers = (value for value in values if isinstance(value, int | Fraction))
            if any(abs(number.numerator) + number.denominator > MAX_NUMBER for number in numbers):
                raise TooLarge(gettext("A number in `{place}` passes 100 digits.", place=place))
            if len(self._tokens) >= self._most_tokens:
                raise TooLarge(gettext("More than {limit} different tokens arise.", limit=f"{MAX_TOKENS:,}"))
            index = self._indexes[place, values] = len(self._tokens)
            for fixed, masks in self._masks[place].items():
                masks[tuple(values[position] for position in fixed)].bits |= 1 << index
            self._tokens.append(Token.of(place, values))
        return 1 << self._indexes[place, values]

    def _grow(self, match: _Match, index: int) -> _Branch:
        """The branch on which the next arc meets the token with this index."""
        self._branch_count += 1
        self.effort += 5
        if self._branch_count > MAX_BRANCHES:
            raise TooLarge(gettext("The rules match tokens in more than {limit} ways.", limit=f"{MAX_BRANCHES:,}"))
        arc, takes = match.inputs[0]
        binding = fit(arc.terms, self._tokens[index].values, match.binding)
        taking = 1 << index if takes else 0
        if binding is None or match.taken & taking:  # no token is taken twice
            return _dead_end(match)
        return self._branch(_Match(match.rule, binding, match.inputs[1:], match.inhibitors, match.taken | taking))

    def _branch(self, match: _Match) -> _Branch:
        rule, binding, inputs, inhibitors, taken = match

        # An arc that can only mean one known token needs no branches of its own.
        need = 0
        open_inputs = []
        for one in inputs:
            bit = self._only_token(one.arc, binding)
            if not bit:
                open_inputs.append(one)
                continue
            need |= bit
            if one.takes:
                if taken & bit:
                    return _dead_end(match)
                taken |= bit

        # An inhibitor is checked as early as a mask can say what it means.
        unbound = self._bound_by_arcs[rule.id] - binding.keys()
        ready = [arc for arc in inhibitors if _is_plain(arc, unbound) and not self._guard_may_bind(rule, arc)]
        barred = tuple(self.mask(arc, binding) for arc in ready)
        later = tuple(arc for arc in inhibitors if arc not in ready)

        match = _Match(rule, binding, tuple(open_inputs), later, taken)
        if open_inputs:
            return _new_branch(match, need, barred, choices=self.mask(open_inputs[0].arc, binding))
        if self._guard_masks[rule.id] or later:
            return _new_branch(match, need, barred)
        return _new_branch(match, need, barred, firings=self._firings(match, []))

    def _only_token(self, arc: Arc, binding: Values) -> int:
        """The bit of the one token that the arc means, or 0 if it leaves a choice or that token is yet to arise."""
        if not _has_values(arc.terms, binding):
            return 0
        index = self._indexes.get((arc.place, tuple(value_of(term, binding) for term in arc.terms)))
        return 0 if index is None else 1 << index

    def _guard_may_bind(self, rule: Transition, arc: Arc) -> bool:
        """Whether the guard could have a say in what the arc means."""
        own = variables_in([arc]) - self._bound_by_arcs[rule.id]
        return any(var.name in own for var in variables(rule.guard))

    def _firings_in(self, marking: int, match: _Match, remembered: dict[int, list[_Firing]]) -> list[_Firing]:
        """The firings of a leaf whose guard or inhibitors look at the marking. Only the tokens that they see count."""
        seen = 0
        for mask in (*self._guard_masks[match.rule.id], *map(self.mask, match.inhibitors)):
            seen |= marking & mask.bits
        if seen not in remembered:
            tokens = self.tokens(seen)
            self.effort += 2 + len(tokens) // 4  # the work is charged to the search's budget
            if len(remembered) > _REMEMBERED:
                remembered.clear()
            remembered[seen] = self._firings(match, tokens)
        return remembered[seen]

    def _firings(self, match: _Match, tokens: list[Token]) -> list[_Firing]:
        """One for each way in which the guard and the remaining inhibitors hold of these tokens."""
        absent = [Op("not", (Op("has", (arc.place, *arc.terms)),)) for arc in match.inhibitors]
        try:
            bindings = solutions(Op("and", (match.rule.guard, *absent)), match.binding, tokens)
            distinct = {tuple(binding.items()): binding for binding in bindings}
            return [self._firing(match, binding) for binding in distinct.values()]
        except TooLarge:
            raise
        except MbtError as error:
            return [_new_firing(_failure(match, error))]

    def _firing(self, match: _Match, binding: Values) -> _Firing:
        rule = match.rule
        given = 0
        for arc in rule.gives:
            given |= self._bit(arc.place, tuple(value_of(term, binding) for term in arc.terms))

        # The move says what its parameters do not: the other variables, and the tokens that `_` took.
        fired = [rule.id]
        if hidden := {name: value for name, value in binding.items() if name not in rule.parameters}:
            fired.append(spell_values(hidden))
        if vague_places := {arc.place for arc in rule.takes if ANY in arc.terms}:
            fired += [token for token in self.tokens(match.taken) if token.place in vague_places]
        move = Move(rule.event, tuple(binding[name] for name in rule.parameters), fired=tuple(fired))
        resets = tuple(self.mask(arc, binding) for arc in rule.resets)
        return _new_firing(move, taken=match.taken, given=given, resets=resets)


def computes(rule: Transition) -> bool:
    """Whether it can make values that the net did not start with. A net without such a rule is finite."""
    matched = variables(*(term for arc in rule.needs for term in arc.terms))
    return any(not is_constant(term) and term not in matched for arc in rule.gives for term in arc.terms)


def _unmatched(rule: Transition) -> _Match:
    inputs = [_Input(arc, takes=True) for arc in rule.takes] + [_Input(arc, takes=False) for arc in rule.reads]
    return _Match(rule, {}, tuple(inputs), rule.inhibitors)


def _dead_end(match: _Match) -> _Branch:
    """It needs all bits, which no marking has."""
    return _new_branch(match, need=-1)


def _failure(match: _Match, error: MbtError) -> Move:
    """The move of a transition whose arithmetic cannot be worked out."""
    rule = match.rule
    is_bound = all(name in match.binding for name in rule.parameters)
    args = tuple(match.binding[name] for name in rule.parameters) if is_bound else ()
    why = gettext("it divides by zero") if isinstance(error, DivisionByZero) else str(error).removesuffix(".")
    return Move(rule.event, args, fired=(rule.id,), fault=Fault.RANGE, why=why)


def _has_values(terms: Iterable[Expr], binding: Values) -> bool:
    return all(var.name in binding for var in variables(*terms))


def _is_plain(arc: Arc, unbound: set[str]) -> bool:
    """Whether a mask says all that the arc means: no arithmetic, no variable twice, and none still to be bound."""
    names = [term.name for term in arc.terms if isinstance(term, Var) and term != ANY]
    has_arithmetic = any(isinstance(term, Op) for term in arc.terms)
    return not has_arithmetic and len(set(names)) == len(names) and unbound.isdisjoint(names)
