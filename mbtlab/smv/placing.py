"""A first order of a model's variables, from which of them each rule of the model reads.

BDDs are small when variables that depend on each other stand close together, and those that steer many others stand
on top. The rest are placed by the FORCE heuristic (Aloul, Markov and Sakallah), starting from the declarations.
"""

from collections import Counter
from functools import cache

from mbtlab.smv.model import Smv
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.tree import Node, clauses

Rule = frozenset[int]
"""The variables that one assignment or constraint ties together, by their places among the declarations."""
_MOST_ROUNDS = 30
_MOST_TIES = 100_000
"""With more, placing would cost more than it is likely to save."""
_WORTH_MOVING = 0.8
"""The author's order is kept unless the rules span at most this share of what they span in it."""


def placed(model: Smv) -> list[Variable]:
    """The variables, from the top of the diagrams down."""
    variables = list(model.variables.values())
    rules, indices = _rules_and_indices(model)
    uses = Counter(variable for rule in rules for variable in rule)
    many = 2 * uses.total() / max(len(variables), 1)
    steering = {variable for variable in range(len(variables)) if variable in indices or uses[variable] > many}
    on_top = sorted(steering, key=lambda variable: (-uses[variable], variable))
    rest = [variable for variable in range(len(variables)) if variable not in steering]
    rules = [rule - steering for rule in rules if len(rule - steering) > 1]
    if sum(map(len, rules)) < _MOST_TIES:
        rest = _drawn_together(rest, rules)
    return [variables[variable] for variable in (*on_top, *rest)]


def _rules_and_indices(model: Smv) -> tuple[list[Rule], set[int]]:
    """The rules for steps that tie several variables, and the variables that choose an element of an array."""
    number = {name: place for place, name in enumerate(model.variables)}
    indices: set[int] = set()

    @cache
    def read_through(name: str) -> Rule:
        return frozenset([number[name]]) if name in number else read_by(model.defines[name])

    def read_by(node: Node) -> Rule:
        if node.op == "name":
            return read_through(node.value)
        parts = [read_by(arg) for arg in node.args]
        if node.op == "select":
            indices.update(parts[0])
        return frozenset().union(*parts)

    rules = [read_by(one.value) | {number[one.name]} for one in model.assignments if one.when != "init"]
    for section, condition in model.constraints:
        if section in ("TRANS", "INVAR"):
            rules += map(read_by, clauses(condition))
    return [rule for rule in rules if len(rule) > 1], indices


def _drawn_together(declared: list[int], rules: list[Rule]) -> list[int]:
    """Move each variable to the middle of its rules, again and again, and keep the order in which they span least."""
    best = order = declared
    shortest = _WORTH_MOVING * _span(declared, rules)
    for _ in range(_MOST_ROUNDS):
        earlier, order = order, _moved(order, rules)
        if order == earlier:
            break
        span = _span(order, rules)
        if span < shortest:
            best, shortest = order, span
    return best


def _moved(order: list[int], rules: list[Rule]) -> list[int]:
    """One round. A rule of few variables pulls harder on each."""
    place = {variable: position for position, variable in enumerate(order)}
    pulls = dict.fromkeys(order, 0.0)
    weights = dict.fromkeys(order, 0.0)
    for rule in rules:
        middle = sum(place[variable] for variable in rule) / len(rule)
        for variable in rule:
            pulls[variable] += middle / len(rule)
            weights[variable] += 1 / len(rule)
    return sorted(order, key=lambda one: pulls[one] / weights[one] if weights[one] else place[one])


def _span(order: list[int], rules: list[Rule]) -> int:
    """How far the first and the last variable of each rule stand apart, added up."""
    place = {variable: position for position, variable in enumerate(order)}
    places = ([place[variable] for variable in rule] for rule in rules)
    return sum(max(own) - min(own) for own in places)
