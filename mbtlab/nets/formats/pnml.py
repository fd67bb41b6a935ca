"""PNML place/transition nets, with the inhibitor, read and reset arcs that several tools add."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.nets.formats.pnml_writer import write
from mbtlab.nets.formats.reader import sequences_from, with_claims
from mbtlab.nets.model import Arc, Net, Token, Transition
from mbtlab.nets.model.counting import weights

__all__ = ["read", "write"]
_SORTS = {"inhibitor": "inhibitors", "tapninhibitor": "inhibitors", "read": "reads", "test": "reads", "reset": "resets"}
"""The sort of arc that each tool's word for its type means."""
_STATED = ("GOAL", "ASSERT", "SEQUENCE", "allow", "requirement")
_COLOURED = ("hlinitialMarking", "hlinscription", "declaration")


_Arcs = defaultdict[str, list[Arc]]
"""Those of one transition, by sort."""


def read(source: Source) -> Net:
    body = _only_net(parse(source))
    objects = list(_objects(body))
    nodes = _by_id([element for element in objects if tag(element) != "arc"])
    places = _names([element for element in nodes.values() if tag(element) == "place"])
    events = _names([element for element in nodes.values() if tag(element) == "transition"])
    unread = list(_restrictions([nodes[key] for key in events]))

    arcs: dict[str, _Arcs] = {key: defaultdict(list) for key in events}
    for element in objects:
        if tag(element) != "arc":
            continue
        start = _resolved(attribute(element, "source"), nodes)
        end = _resolved(attribute(element, "target"), nodes)
        place, event = (start, end) if start in places else (end, start)
        if place not in places or event not in events:
            raise MbtError(
                gettext("An arc joins a place and a transition, not `{start}` and `{end}`.", start=start, end=end),
                line(element),
            )
        word = (_label(element, "type") or _label(element, "arctype") or attribute(element, "type") or "normal").lower()
        if word not in (*_SORTS, "normal"):
            unread.append(Unread(gettext("the arc type `{word}`", word=word), line(element)))
        elif weight := _number(element, "inscription", 1):
            sort = _SORTS.get(word, "takes" if place == start else "gives")
            arcs[event][sort].append(Arc(places[place], (), weight))
    for key, place in places.items():
        if capacity := _number(nodes[key], "capacity", 0):
            for of_transition in arcs.values():
                _respect_capacity(of_transition, place, capacity)

    counts = {place: _number(nodes[key], "initialMarking", 0) for key, place in places.items()}
    stated = _our_lines(body)
    net = Net(
        name=_label(body, "name"),
        file=source.file,
        places=dict.fromkeys(places.values(), 0),
        rules=tuple(_transition(event, arcs[key], line(nodes[key])) for key, event in events.items()),
        initial=(tuple(Token.of(place, (), times) for place, times in counts.items() if times),),
        sequences=sequences_from(stated["SEQUENCE"]),
        counting=True,
        waivers=tuple(map(parse_waiver, stated["allow"])),
        unread=tuple(unread),
    )
    net = with_requirements(net, list(map(parse_requirement, stated["requirement"])))
    return with_claims(net, [*stated["GOAL"], *_final_markings(body, places)], stated["ASSERT"])


def _only_net(root: Element) -> Element:
    nets = [root] if tag(root) == "net" else list(children(root, "net"))
    if len(nets) != 1:
        raise MbtError(
            gettext("A PNML file must hold one <net> here, and this has {count}.", count=len(nets)), line(root)
        )
    for element in nets[0].iter():
        if tag(element) in _COLOURED:
            raise MbtError(
                gettext("This is a coloured net. Only place/transition nets are read from PNML."), line(element)
            )
    return nets[0]


def _by_id(elements: list[Element]) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in elements:
        key = attribute(element, "id")
        if not key or key in found:
            raise MbtError(gettext("This {element} needs an id of its own.", element=tag(element)), line(element))
        found[key] = element
    return found


def _respect_capacity(arcs: _Arcs, place: str, capacity: int) -> None:
    """Adds an inhibitor that keeps a transition from overfilling the place."""
    gain = weights(arcs["gives"])[place] - weights(arcs["takes"])[place]
    if gain > 0:
        arcs["inhibitors"].append(Arc(place, (), max(capacity - gain + 1, 0)))


def _transition(event: str, arcs: _Arcs, at: int | None) -> Transition:
    return Transition(
        id=event,
        event=event,
        takes=tuple(arcs["takes"]),
        reads=tuple(arcs["reads"]),
        inhibitors=tuple(arcs["inhibitors"]),
        gives=tuple(arcs["gives"]),
        resets=tuple(arcs["resets"]),
        line=at,
    )


def _our_lines(net: Element) -> dict[str, list[Span]]:
    """The lines of the text form that PNML cannot say, which our writer keeps in a <toolspecific>, by keyword."""
    stated: dict[str, list[Span]] = {keyword: [] for keyword in _STATED}
    notes = (note for tool in children(net, "toolspecific") if tool.get("tool") == "mbtlab" for note in tool)
    for note in notes:
        text = Span.at(tidy(note.text or ""), line(note)).strip()
        for keyword in _STATED:
            if text.startswith(keyword):
                stated[keyword].append(text[len(keyword) :].strip())
    return stated


def _objects(parent: Element) -> Iterator[Element]:
    yield from children(parent, "place", "transition", "arc", "referencePlace", "referenceTransition")
    for page in children(parent, "page"):
        yield from _objects(page)


def _restrictions(transitions: list[Element]) -> Iterator[Unread]:
    """What some tools add to keep an enabled transition from firing."""
    for name in ("priority", "timed"):
        if len({_label(element, name) for element in transitions}) > 1:
            first = next(element for element in transitions if _label(element, name))
            yield Unread(gettext("the transitions' `{name}`", name=name), line(first))
    for element in transitions:
        for name in ("guard", "condition"):
            if (_label(element, name) or attribute(element, name) or "true").lower() != "true":
                yield Unread(gettext("the {name} of a transition", name=name), line(element))


def _label(element: Element, name: str) -> str:
    """The text of a child such as <name>, which tools keep in a <text>, a <value>, the child or an attribute."""
    for label in children(element, name):
        return " ".join(tidy(next(children(label, "text", "value"), label).text or label.get("value", "")).split())
    return ""


def _number(element: Element, name: str, default: int) -> int:
    text = (_label(element, name) or attribute(element, name)).removeprefix("Default,")
    if text and not re.fullmatch(r"[0-9]{1,18}", text):
        raise MbtError(
            gettext("The {name} `{text}` is not a whole number of tokens.", name=name, text=text), line(element)
        )
    return int(text or default)


def _names(elements: list[Element]) -> dict[str, str]:
    """By id: its name, unless that is missing or could be taken for another's."""
    names = {str(attribute(element, "id")): _label(element, "name") for element in elements}
    used = Counter(names.values())
    unclear = {key for key, name in names.items() if not name or used[name] > 1}
    # Its id then stands in, which may in turn be the name of another.
    while clashing := {key for key, name in names.items() if name in unclear} - unclear:
        unclear |= clashing
    return {key: key if key in unclear else name for key, name in names.items()}


def _resolved(key: Span, nodes: dict[str, Element]) -> str:
    """The id of the place or transition at the end of a chain of references."""
    for _ in range(len(nodes) + 1):
        if key not in nodes:
            raise MbtError(gettext("There is no place or transition with the id `{key}`.", key=key), key)
        if not tag(nodes[key]).startswith("reference"):
            return str(key)
        key = attribute(nodes[key], "ref")
    raise MbtError(gettext("The reference `{key}` leads back to itself.", key=key), key)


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
