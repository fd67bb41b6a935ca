"""A net in the text form. Contracts are written as the net that they compile to."""

import re

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_lines
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import gettext
from mbtlab.nets.model import Arc, Net, Transition
from mbtlab.nets.model.parts import ANY

_RESERVED = "and not read reset when init goal assert sequence place allow".split()  # noqa: SIM905  # not a message


def net_text(net: Net) -> str:
    if net.unread:
        raise MbtError(gettext("The text form cannot say {what}.", what=net.unread[0].what), net.unread[0].line)
    title = net.name if re.fullmatch(r"[\w ,.-]*", net.name) else quote(net.name)
    lines = [f"{'petri' if net.counting else 'net'} {title}".strip()]
    used = {arc.place for rule in net.rules for arc in rule.arcs}
    if idle := [_arc(Arc(place, (ANY,) * size)) for place, size in net.places.items() if place not in used]:
        lines.append(f"PLACE {', '.join(idle)}")
    lines += map(rule_text, net.rules)
    for marking in net.initial:
        lines.append(
            f"INIT {', '.join(_arc(Arc(token.place, token.values, token.times)) for token in marking)}".strip()
        )
    for word, listed in (("GOAL", net.goals), ("ASSERT", net.assertions), ("SEQUENCE", net.sequences)):
        lines += [f"{word} {line.text}" for line in listed]
    for waiver in net.waivers:
        if waiver.line:
            lines.append(f"allow {waiver.rule} {', '.join(map(name_text, waiver.elements))} : {waiver.reason}")
    lines += requirement_lines(net.requirements)
    return "\n".join(lines) + "\n"


def rule_text(rule: Transition) -> str:
    def side(*groups: tuple[str, tuple[Arc, ...]]) -> str:
        return ", ".join(word + _arc(arc) for word, arcs in groups for arc in arcs)

    head = name_text(rule.event)
    if rule.parameters:
        head += f"({', '.join(rule.parameters)})"
    left = side(("", rule.takes), ("read ", rule.reads), ("not ", rule.inhibitors))
    right = side(("reset ", rule.resets), ("", rule.gives))
    return " ".join(filter(None, [f"{head}:", left, "->", right, rule.guard_text and f"when {rule.guard_text}"]))


def name_text(name: str) -> str:
    return name if name.isidentifier() and name.lower() not in _RESERVED else quote(name)


def _arc(arc: Arc) -> str:
    text = f"{name_text(arc.place)}({arc.label})" if arc.terms else name_text(arc.place)
    return text if arc.weight == 1 else f"{arc.weight}*{text}"
