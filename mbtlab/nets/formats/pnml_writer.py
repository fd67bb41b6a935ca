"""A net as a PNML place/transition net."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from lxml import etree

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_lines
from mbtlab.core.files.waivers import waiver_text
from mbtlab.core.files.xml import Element
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import explore
from mbtlab.nets.model import Net, Transition
from mbtlab.nets.model.counting import weights
from mbtlab.nets.model.structure import tokens_of

_GRAMMAR = "http://www.pnml.org/version-2009/grammar/"
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def write(net: Net) -> bytes:
    if lacking := next(_inexpressible(net), None):
        raise MbtError(
            gettext("A PNML place/transition net cannot express {lacking}. Save it as .fnet.", lacking=lacking)
        )
    root = etree.Element("pnml", xmlns=_GRAMMAR + "pnml")
    body = _add(root, "net", id="net", type=_GRAMMAR + "ptnet")
    _add(body, "name", net.name)
    _add_our_lines(body, net)
    page = _add(body, "page", id="page")
    held = {token.place: token.times for token in net.initial[0]}
    ids = {place: f"p{number}" for number, place in enumerate(net.places, 1)}
    for place, key in ids.items():
        element = _add(page, "place", id=key)
        _add(element, "name", place)
        if place in held:
            _add(element, "initialMarking", str(held[place]))
    for number, rule in enumerate(net.rules, 1):
        _add_transition(page, rule, number, ids)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add_our_lines(body: Element, net: Net) -> None:
    """What PNML cannot say stays in the text form, in an element that other tools skip."""
    lines = [f"GOAL {goal.text}" for goal in net.goals]
    lines += [f"ASSERT {assertion.text}" for assertion in net.assertions]
    lines += [f"SEQUENCE {sequence.text}" for sequence in net.sequences]
    lines += [f"allow {waiver_text(waiver)}" for waiver in net.waivers if waiver.line]
    lines += requirement_lines(net.requirements)
    if lines:
        tool = _add(body, "toolspecific", tool="mbtlab", version="1")
        for text in lines:
            _add(tool, "line").text = text


def _add_transition(page: Element, rule: Transition, number: int, place_ids: dict[str, str]) -> None:
    key = f"t{number}"
    _add(_add(page, "transition", id=key), "name", rule.event)
    arc_numbers = count(1)

    def add_arc(source: str, target: str, weight: int = 1, sort: str = "") -> None:
        element = _add(page, "arc", id=f"a{number}_{next(arc_numbers)}", source=source, target=target)
        if weight != 1:
            _add(element, "inscription", str(weight))
        if sort:
            _add(element, "type", value=sort)

    # A read arc is an arc each way, which every tool knows. What is also reset is not given back.
    borrowed = weights(rule.reads) - weights(rule.takes)
    reset = {arc.place for arc in rule.resets}
    returned = Counter({place: weight for place, weight in borrowed.items() if place not in reset})
    for place, weight in (weights(rule.takes) + borrowed).items():
        add_arc(place_ids[place], key, weight)
    for place, weight in (weights(rule.gives) + returned).items():
        add_arc(key, place_ids[place], weight)
    for arc in rule.inhibitors:
        add_arc(place_ids[arc.place], key, arc.weight, "inhibitor")
    for arc in rule.resets:
        add_arc(place_ids[arc.place], key, sort="reset")


def _add(parent: Element, name: str, text: str | None = None, /, **attributes: str) -> Element:
    element = etree.SubElement(parent, name, attributes)
    if text is not None:
        etree.SubElement(element, "text").text = _NOT_IN_XML.sub(" ", text)
    return element


def _inexpressible(net: Net) -> Iterator[str]:
    """What would be lost, the cheapest to find first."""
    for place, size in net.places.items():
        if size:
            yield gettext("the values in the tokens of `{place}`", place=place)
    for rule in net.rules:
        if rule.guard is not True:
            yield gettext("the guard of `{rule}`", rule=rule.id)
    for rule in net.rules:
        if rule.id != rule.event:
            yield gettext("a second rule for `{event}`", event=rule.event)
    if len(net.initial) > 1:
        yield gettext("a second INIT")
    yield from (unread.what for unread in net.unread)
    if net.counting:
        return

    # Sets behave as counters only if no place would ever get a second token.
    graph = explore(replace(net, counting=True))
    for state in range(len(graph)):
        for token in tokens_of(graph.view(state)):
            if token.times > 1:
                yield gettext("that `{place}` is a set", place=token.place)
    if not graph.complete:
        yield gettext("that places are sets")
