"""The mistakes that people make when they implement a net's rules."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from mbtlab.core.logic.domain import spell
from mbtlab.core.logic.expr import COMPARISONS, Op, variables, walk
from mbtlab.core.testing.faults import Seed, with_one
from mbtlab.nets.model import Arc, Net, Rule
from mbtlab.nets.model.parts import ANY
from mbtlab.suites.boundary_faults import swapped

Change = tuple[str, str, dict[str, Any]]
"""The sort of fault, its words, and the parts of the rule that differ."""


def faults(net: Net) -> Iterator[Seed]:
    for n, rule in enumerate(net.rules):
        for operator, change, parts in (*_wrong_arcs(net, rule), *_wrong_guards(rule)):
            rules = with_one(net.rules, n, replace(rule, **parts))
            yield Seed(operator, rule.id, f"{rule.id} {change}", partial(replace, net, rules=rules))


def _wrong_arcs(net: Net, rule: Rule) -> Iterator[Change]:
    for arc, rest in _each(rule.inhibitors):
        yield "sneak path", f"does not check not {_words(arc)}", {"inhibitors": rest}
    for arc, rest in _each(rule.reads):
        if _bound(*rule.takes, *rest) == _bound(*rule.needs):
            yield "sneak path", f"does not check {_words(arc)}", {"reads": rest}
    for arc, rest in _each(rule.takes):
        yield "wrong action", f"leaves {_words(arc)}", {"takes": rest, "reads": (*rule.reads, arc)}
        if _bound(*rest, *rule.reads) == _bound(*rule.needs):
            resets = rule.resets if net.counting or ANY in arc.terms else (*rule.resets, arc)
            yield "sneak path", f"does not check {_words(arc)}", {"takes": rest, "resets": resets}
    for arc, rest in _each(rule.resets):
        yield "wrong action", f"does not reset {_words(arc)}", {"resets": rest}
    for arc, rest in _each(rule.gives):
        yield "wrong action", f"does not give {_words(arc)}", {"gives": rest}
        for place in [place for place, size in net.places.items() if place != arc.place and size == len(arc.terms)][:3]:
            other = arc._replace(place=place)
            yield "wrong target", f"gives {_words(other)}, not {_words(arc)}", {"gives": (*rest, other)}


def _wrong_guards(rule: Rule) -> Iterator[Change]:
    yield "missing transition", "is missing", {"guard": False}
    if rule.guard is not True and _bound(*rule.needs) >= {var.name for var in variables(rule.guard)} - {ANY.name}:
        yield "sneak path", f"does not check {rule.guard_text}", {"guard": True}
    for atom in (node for node in walk(rule.guard) if isinstance(node, Op) and node.op in COMPARISONS):
        for side, limit in enumerate(atom.args):
            if isinstance(limit, int | Fraction) and not isinstance(limit, bool):
                for moved in (limit - 1, limit + 1):
                    guard = swapped(rule.guard, atom, Op(atom.op, with_one(atom.args, side, moved)))
                    yield "shifted boundary", f"has the limit {spell(moved)}, not {spell(limit)}", {"guard": guard}


def _each(arcs: tuple[Arc, ...]) -> Iterator[tuple[Arc, tuple[Arc, ...]]]:
    return ((arc, arcs[:n] + arcs[n + 1 :]) for n, arc in enumerate(arcs))


def _bound(*arcs: Arc) -> set[str]:
    """The variables that get their values from these arcs."""
    return {var.name for arc in arcs for var in variables(*arc.terms)} - {ANY.name}


def _words(arc: Arc) -> str:
    return arc.place + f"({arc.label})" * bool(arc.terms)
