"""The mistakes that people make when they implement a net's rules."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mbtlab.core.logic.domain import spell
from mbtlab.core.logic.expr import COMPARISONS, Op, variables, walk
from mbtlab.core.messages import gettext
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.nets.model import Arc, Net, Transition
from mbtlab.nets.model.parts import ANY, variables_in
from mbtlab.suites.boundary_faults import swapped

_OTHER_PLACES = 3
"""How many wrong places to try for each token that is given."""


class _Change(NamedTuple):
    operator: str
    description: str
    faulty: Transition


def faults(net: Net) -> Iterator[Seed]:
    for index, rule in enumerate(net.rules):
        for change in (*_wrong_inputs(net, rule), *_wrong_outputs(net, rule), *_wrong_guards(rule)):
            rules = with_one(net.rules, index, change.faulty)
            yield Seed(change.operator, rule.id, change.description, partial(replace, net, rules=rules))


def _wrong_inputs(net: Net, rule: Transition) -> Iterator[_Change]:
    """A token is not checked, or not taken. An arc is dropped only if others still bind its variables."""
    bound = variables_in(rule.needs)
    for arc, others in _each_with_the_others(rule.inhibitors):
        yield _unchecked(f"not {_words(arc)}", replace(rule, inhibitors=others))
    for arc, others in _each_with_the_others(rule.reads):
        if variables_in(rule.takes + others) == bound:
            yield _unchecked(_words(arc), replace(rule, reads=others))
    for arc, others in _each_with_the_others(rule.takes):
        description = gettext("{rule} leaves {token}", rule=rule.id, token=_words(arc))
        yield _Change("wrong action", description, replace(rule, takes=others, reads=(*rule.reads, arc)))
        if variables_in(others + rule.reads) == bound:
            # It still removes the token if it is there, wherever a reset can say just that.
            resets = rule.resets if net.counting or ANY in arc.terms else (*rule.resets, arc)
            yield _unchecked(_words(arc), replace(rule, takes=others, resets=resets))


def _wrong_outputs(net: Net, rule: Transition) -> Iterator[_Change]:
    for arc, others in _each_with_the_others(rule.resets):
        description = gettext("{rule} does not reset {token}", rule=rule.id, token=_words(arc))
        yield _Change("wrong action", description, replace(rule, resets=others))
    for arc, others in _each_with_the_others(rule.gives):
        description = gettext("{rule} does not give {token}", rule=rule.id, token=_words(arc))
        yield _Change("wrong action", description, replace(rule, gives=others))
        alike = [place for place, size in net.places.items() if place != arc.place and size == len(arc.terms)]
        for place in alike[:_OTHER_PLACES]:
            wrong = arc._replace(place=place)
            description = gettext(
                "{rule} gives {wrong}, not {right}", rule=rule.id, wrong=_words(wrong), right=_words(arc)
            )
            yield _Change("wrong target", description, replace(rule, gives=(*others, wrong)))


def _wrong_guards(rule: Transition) -> Iterator[_Change]:
    yield _Change("missing transition", gettext("{rule} is missing", rule=rule.id), replace(rule, guard=False))
    in_guard = {var.name for var in variables(rule.guard)} - {ANY.name}
    if rule.guard is not True and in_guard <= variables_in(rule.needs):
        yield _unchecked(rule.guard_text, replace(rule, guard=True))
    for node in walk(rule.guard):
        if isinstance(node, Op) and node.op in COMPARISONS:
            yield from _shifted_limits(rule, node)


def _shifted_limits(rule: Transition, comparison: Op) -> Iterator[_Change]:
    for side, limit in enumerate(comparison.args):
        if isinstance(limit, int | Fraction) and not isinstance(limit, bool):
            for wrong in (limit - 1, limit + 1):
                guard = swapped(rule.guard, comparison, Op(comparison.op, with_one(comparison.args, side, wrong)))
                description = gettext(
                    "{rule} has the limit {wrong}, not {right}", rule=rule.id, wrong=spell(wrong), right=spell(limit)
                )
                yield _Change("shifted boundary", description, replace(rule, guard=guard))


def _unchecked(condition: str, faulty: Transition) -> _Change:
    description = gettext("{rule} does not check {condition}", rule=faulty.id, condition=condition)
    return _Change("sneak path", description, faulty)


def _each_with_the_others(arcs: tuple[Arc, ...]) -> Iterator[tuple[Arc, tuple[Arc, ...]]]:
    return ((arc, arcs[:index] + arcs[index + 1 :]) for index, arc in enumerate(arcs))


def _words(arc: Arc) -> str:
    return f"{arc.place}({arc.label})" if arc.terms else arc.place
