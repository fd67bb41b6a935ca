"""A net: round places that list their tokens, and square events."""

import graphviz

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.nets.model import Arc, Net, Token, Transition
from mbtlab.nets.model.parts import ANY, spell_value

MAX_SHOWN = 200
"""Arcs in a net that a notebook shows unasked. A larger one also gets a quicker layout."""
MAX_DRAWN = 3000
_TOKENS_LISTED = 8
_CLAIMS_LISTED = 8
_TOKEN_COLOUR = "#1565c0"


def picture(net: Net, marks: Marks) -> Picture:
    """With the tokens of the first INIT. A mark on a name that is both a place and a rule is the rule's."""
    if (size := net.counts()["arcs"]) > MAX_DRAWN:
        raise MbtError(gettext("A net of more than {limit} arcs is too large to draw.", limit=f"{MAX_DRAWN:,}"))
    layout = {"rankdir": "LR", "ranksep": "0.35", "nodesep": "0.25", "nslimit": "2"}
    quick = {"splines": "line", "overlap": "prism"} if size > MAX_SHOWN else {}
    dot = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.15", "fontname": FONT, **layout, **quick})
    dot.attr("node", fontname=FONT, fontsize="12", style="filled", color=INK, fontcolor=INK, fillcolor=PAPER)
    dot.attr("edge", fontname=FONT, fontsize="10", color=FAINT, fontcolor=INK, arrowhead="vee", arrowsize="0.7")
    ids = {place: f"p{number}" for number, place in enumerate(net.places)}
    elements = {key: ("place", place) for place, key in ids.items()}
    for place, key in ids.items():
        mark = None if place in net.transition else marks.get(place)
        held = [token for token in net.initial[0] if token.place == place]
        _node(dot, key, [f"<b>{dot_text(place)}</b>", *_tokens(held)], mark, shape="ellipse", margin="0.03,0.02")
    for number, rule in enumerate(net.rules):
        key = f"t{number}"
        elements[key] = "event", rule.id
        _node(dot, key, _event(rule), marks.get(rule.id), shape="box", fillcolor=FILL, height="0.3")
        _arcs(dot, rule, key, ids)
    _legend(dot, net, marks)
    return Picture(dot.source, repr(net)[1:-1], elements, "sfdp" if quick else "dot")


def _arcs(dot: graphviz.Digraph, rule: Transition, key: str, place_ids: dict[str, str]) -> None:
    for arc in rule.takes:
        dot.edge(place_ids[arc.place], key, _label(arc))
    for arc in rule.reads:
        dot.edge(place_ids[arc.place], key, _label(arc), dir="both", arrowtail="vee")
    for arc in rule.inhibitors:
        dot.edge(place_ids[arc.place], key, _label(arc), arrowhead="odot", arrowsize="1")
    for arc in rule.resets:
        dot.edge(key, place_ids[arc.place], _label(arc), arrowhead="veevee", style="dashed")
    for arc in rule.gives:
        dot.edge(key, place_ids[arc.place], _label(arc))


def _legend(dot: graphviz.Digraph, net: Net, marks: Marks) -> None:
    """Lists the first goals and assertions under the net."""
    claims = [("GOAL", claim) for claim in net.goals] + [("ASSERT", claim) for claim in net.assertions]
    notes = [
        f'<tr><td align="right"><b>{word}</b></td>'
        f'<td align="left">{dot_text(_short(claim.text))} {_badge(marks.get(claim.id))}</td></tr>'
        for word, claim in claims[:_CLAIMS_LISTED]
    ]
    if notes:
        dot.attr(label=f'<<table border="0" cellpadding="1">{"".join(notes)}</table>>', fontsize="11", fontcolor=INK)


def html(net: Net) -> str:
    if net.counts()["arcs"] > MAX_SHOWN:
        return paragraph(gettext("{net}. It is large: `mbt.draw(net).save('net.svg')` draws it.", net=repr(net)[1:-1]))
    return pictures.html(picture(net, {}))


def _node(dot: graphviz.Digraph, key: str, lines: list[str], mark: Mark | None, **look: str) -> None:
    if mark:
        look |= {"color": TONES[mark.tone].line, "fillcolor": TONES[mark.tone].fill, "penwidth": "2"}
        lines = [f"{_badge(mark)} {lines[0]}", *lines[1:]]
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    dot.node(key, f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>', id=key, **look)


def _badge(mark: Mark | None) -> str:
    return f'<font color="{TONES[mark.tone].line}">{dot_text(mark.badge)}</font>' if mark else ""


def _event(rule: Transition) -> list[str]:
    """The lines in a transition's box."""
    lines = [dot_text(f"{rule.event}({', '.join(rule.parameters)})" if rule.parameters else rule.event)]
    if rule.guard_text:
        lines.append(f'<font point-size="10">[{dot_text(_short(rule.guard_text))}]</font>')
    return lines


def _tokens(held: list[Token]) -> list[str]:
    """The lines in a place: dots for plain tokens, or else the values of each."""
    if held and not held[0].values:
        lines = ["●" * held[0].times if held[0].times <= 4 else f"● × {held[0].times:,}"]
    else:
        lines = [f"● {', '.join(map(spell_value, token.values))}" for token in held[:_TOKENS_LISTED]]
        if len(held) > _TOKENS_LISTED:
            lines.append(gettext("and {count} more", count=len(held) - _TOKENS_LISTED))
    return [f'<font color="{_TOKEN_COLOUR}" point-size="11">{dot_text(line)}</font>' for line in lines]


def _label(arc: Arc) -> str | None:
    if arc.weight != 1:
        return f"<{arc.weight}>"
    if all(term == ANY for term in arc.terms):
        return None
    return f"<{dot_text(arc.label)}>"


def _short(text: str) -> str:
    return text if len(text) <= 70 else text[:69] + "…"
