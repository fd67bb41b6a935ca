"""PNML place/transition nets, with the inhibitor, read and reset arcs that several tools add."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lxml import etree

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.waivers import parse_waiver, waiver_text
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.core.statespace import explore
from mbtlab.nets.formats.reader import with_claims
from mbtlab.nets.model import Arc, Line, Net, Rule, Token
from mbtlab.nets.model.counting import weights
from mbtlab.nets.model.structure import tokens_of

_GRAMMAR = "http://www.pnml.org/version-2009/grammar/"
_SORTS = {"inhibitor": "inhibitors", "tapninhibitor": "inhibitors", "read": "reads", "test": "reads", "reset": "resets"}
_STATED = ("GOAL", "ASSERT", "SEQUENCE", "allow")
_COLOURED = ("hlinitialMarking", "hlinscription", "declaration")


def read(source: Source) -> Net:
    root = parse(source)
    nets = [root] if tag(root) == "net" else list(children(root, "net"))
    if len(nets) != 1:
        raise MbtError(f"A PNML file must hold one <net> here, and this has {len(nets)}.", line(root))
    for element in nets[0].iter():
        if tag(element) in _COLOURED:
            raise MbtError("This is a coloured net. Only place/transition nets are read from PNML.", line(element))
    found = list(_objects(nets[0]))
    nodes: dict[str, Element] = {}
    for element in (element for element in found if tag(element) != "arc"):
        if not attribute(element, "id") or nodes.setdefault(attribute(element, "id"), element) is not element:
            raise MbtError(f"This {tag(element)} needs an id of its own.", line(element))
    places, events = (_names([e for e in nodes.values() if tag(e) == sort]) for sort in ("place", "transition"))
    arcs: defaultdict[str, defaultdict[str, list[Arc]]] = defaultdict(lambda: defaultdict(list))
    unread = list(_restrictions([nodes[key] for key in events]))
    for element in (element for element in found if tag(element) == "arc"):
        start, end = (_resolved(attribute(element, key), nodes) for key in ("source", "target"))
        place, event = (start, end) if start in places else (end, start)
        if place not in places or event not in events:
            raise MbtError(f"An arc joins a place and a transition, not `{start}` and `{end}`.", line(element))
        sort = (_label(element, "type") or _label(element, "arctype") or attribute(element, "type") or "normal").lower()
        if sort not in (*_SORTS, "normal"):
            unread.append(Unread(f"the arc type `{sort}`", line(element)))
        elif weight := _number(element, "inscription", 1):
            arcs[event][_SORTS.get(sort, "takes" if place == start else "gives")].append(Arc(places[place], (), weight))
    for key, place in places.items():
        if capacity := _number(nodes[key], "capacity", 0):
            for own in arcs.values():
                if (gain := weights(own["gives"])[place] - weights(own["takes"])[place]) > 0:
                    own["inhibitors"].append(Arc(place, (), max(capacity - gain + 1, 0)))
    counts = {place: _number(nodes[key], "initialMarking", 0) for key, place in places.items()}
    notes = [
        Span.at(tidy(note.text or ""), line(note)).strip()
        for tool in children(nets[0], "toolspecific")
        if tool.get("tool") == "mbtlab"
        for note in tool
    ]
    stated = {word: [n[len(word) :].strip() for n in notes if n.startswith(word)] for word in _STATED}
    net = Net(
        name=_label(nets[0], "name"),
        file=source.file,
        places=dict.fromkeys(places.values(), 0),
        rules=tuple(
            Rule(id=event, event=event, line=line(nodes[key]), **{k: tuple(v) for k, v in arcs[key].items()})  # type: ignore[arg-type]
            for key, event in events.items()
        ),
        initial=(tuple(Token.of(place, (), times) for place, times in counts.items() if times),),
        sequences=tuple(Line(f"SEQUENCE{n}", str(x), x.line) for n, x in enumerate(stated["SEQUENCE"], 1)),
        counting=True,
        waivers=tuple(map(parse_waiver, stated["allow"])),
        unread=tuple(unread),
    )
    return with_claims(net, [*stated["GOAL"], *_final_markings(nets[0], places)], stated["ASSERT"])


def _objects(parent: Element) -> Iterator[Element]:
    yield from children(parent, "place", "transition", "arc", "referencePlace", "referenceTransition")
    for page in children(parent, "page"):
        yield from _objects(page)


def _restrictions(transitions: list[Element]) -> Iterator[Unread]:
    """What some tools add to keep an enabled transition from firing."""
    for name in ("priority", "timed"):
        if len({_label(element, name) for element in transitions}) > 1:
            first = next(element for element in transitions if _label(element, name))
            yield Unread(f"the transitions' `{name}`", line(first))
    for element in transitions:
        for name in ("guard", "condition"):
            if (_label(element, name) or attribute(element, name) or "true").lower() != "true":
                yield Unread(f"the {name} of a transition", line(element))


def _label(element: Element, name: str) -> str:
    for label in children(element, name):
        return " ".join(tidy(next(children(label, "text", "value"), label).text or label.get("value", "")).split())
    return ""


def _number(element: Element, name: str, default: int) -> int:
    text = (_label(element, name) or attribute(element, name)).removeprefix("Default,")
    if text and not re.fullmatch(r"[0-9]{1,18}", text):
        raise MbtError(f"The {name} `{text}` is not a whole number of tokens.", line(element))
    return int(text or default)


def _names(elements: list[Element]) -> dict[str, str]:
    """By id: its name, unless that is missing or could be taken for another's."""
    names = {str(attribute(element, "id")): _label(element, "name") for element in elements}
    used = Counter(names.values())
    unclear = {key for key, name in names.items() if not name or used[name] > 1}
    while clashing := {key for key, name in names.items() if name in unclear} - unclear:
        unclear |= clashing
    return {key: key if key in unclear else name for key, name in names.items()}


def _resolved(key: Span, nodes: dict[str, Element]) -> str:
    for _ in range(len(nodes) + 1):
        if key not in nodes:
            raise MbtError(f"There is no place or transition with the id `{key}`.", key)
        if not tag(nodes[key]).startswith("reference"):
            return str(key)
        key = attribute(nodes[key], "ref")
    raise MbtError(f"The reference `{key}` leads back to itself.", key)


def _final_markings(net: Element, places: dict[str, str]) -> Iterator[Span]:
    """Process mining tools say where a run should end. That is a goal, in which every other place is empty."""
    for marking in (marking for listed in children(net, "finalmarkings") for marking in listed):
        held = {place.get("idref", ""): "".join(map(str, place.itertext())).strip() or "0" for place in marking}
        if set(held.values()) <= {"0"}:  # what these tools write when there is none
            continue
        for key in held:
            if key not in places:
                raise MbtError(gettext("The final marking names `{id}`, which is no place.", id=key), line(marking))
        counts = (f"count({quote(place)}) == {held.get(key, 0)}" for key, place in places.items())
        yield Span.at(", ".join(counts), line(marking))


def write(net: Net) -> bytes:
    _require_plain(net)

    def add(parent: Element, name: str, text: str | None = None, /, **attributes: str) -> Element:
        element = etree.SubElement(parent, name, attributes)
        if text is not None:
            etree.SubElement(element, "text").text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)
        return element

    root = etree.Element("pnml", xmlns=_GRAMMAR + "pnml")
    body = add(root, "net", id="net", type=_GRAMMAR + "ptnet")
    add(body, "name", net.name)
    claims = zip(_STATED, (net.goals, net.assertions, net.sequences), strict=False)
    notes = [f"{word} {claim.text}" for word, listed in claims for claim in listed]
    notes += [f"allow {waiver_text(waiver)}" for waiver in net.waivers if waiver.line]
    if notes:
        tool = add(body, "toolspecific", tool="mbtlab", version="1")
        for note in notes:
            add(tool, "line").text = note
    page, held = add(body, "page", id="page"), {token.place: token.times for token in net.initial[0]}
    ids = {place: f"p{number}" for number, place in enumerate(net.places, 1)}
    for place, key in ids.items():
        add(element := add(page, "place", id=key), "name", place)
        if place in held:
            add(element, "initialMarking", str(held[place]))
    for number, rule in enumerate(net.rules, 1):
        add(add(page, "transition", id=(key := f"t{number}")), "name", rule.event)
        looped = weights(rule.reads) - weights(rule.takes)  # a read arc is an arc each way, which every tool knows
        kept = Counter({place: n for place, n in looped.items() if all(arc.place != place for arc in rule.resets)})
        arcs = [("", ids[place], key, n) for place, n in (weights(rule.takes) + looped).items()]
        arcs += [("", key, ids[place], n) for place, n in (weights(rule.gives) + kept).items()]
        arcs += [("inhibitor", ids[arc.place], key, arc.weight) for arc in rule.inhibitors]
        arcs += [("reset", ids[arc.place], key, 1) for arc in rule.resets]
        for index, (sort, start, end, weight) in enumerate(arcs, 1):
            element = add(page, "arc", id=f"a{number}_{index}", source=start, target=end)
            if weight != 1:
                add(element, "inscription", str(weight))
            if sort:
                add(element, "type", value=sort)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _require_plain(net: Net) -> None:
    lacking = [f"the values in the tokens of `{place}`" for place, size in net.places.items() if size]
    lacking += [f"the guard of `{rule.id}`" for rule in net.rules if rule.guard is not True]
    lacking += [f"a second rule for `{rule.event}`" for rule in net.rules if rule.id != rule.event]
    lacking += ["a second INIT"] * (len(net.initial) > 1) + [what for what, _ in net.unread]
    if not lacking and not net.counting:
        graph = explore(replace(net, counting=True))
        held = (token for n in range(len(graph)) for token in tokens_of(graph.view(n)))
        lacking += [f"that `{token.place}` is a set" for token in islice((t for t in held if t.times > 1), 1)]
        if not graph.complete:
            lacking.append("that places are sets")
    if lacking:
        raise MbtError(f"A PNML place/transition net cannot express {lacking[0]}. Save it as .fnet.")
