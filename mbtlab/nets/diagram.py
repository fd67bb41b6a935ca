"""A net: round places that list their tokens, and square events."""

import graphviz

from mbtlab.core.errors import MbtError
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.nets.model import Arc, Net, Rule, Token
from mbtlab.nets.model.parts import ANY, spell_value

MAX_SHOWN, MAX_DRAWN = 200, 3000
"""Arcs."""
_TOKENS_LISTED, _CLAIMS_LISTED = 8, 8
_TOKEN = "#1565c0"
_ARCS = {
    "takes": {},
    "reads": {"dir": "both", "arrowtail": "vee"},
    "inhibitors": {"arrowhead": "odot", "arrowsize": "1"},
    "resets": {"arrowhead": "veevee", "style": "dashed"},
    "gives": {},
}


def picture(net: Net, marks: Marks) -> Picture:
    """With the tokens of the first INIT. A mark on a name that is both a place and a rule is the rule's."""
    if (size := net.counts()["arcs"]) > MAX_DRAWN:
        raise MbtError(f"A net of more than {MAX_DRAWN:,} arcs is too large to draw.")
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
        elements[key := f"t{number}"] = "event", rule.id
        _node(dot, key, _event(rule), marks.get(rule.id), shape="box", fillcolor=FILL, height="0.3")
        for sort, look in _ARCS.items():
            for arc in getattr(rule, sort):
                ends = (key, ids[arc.place]) if sort in ("gives", "resets") else (ids[arc.place], key)
                dot.edge(*ends, _label(arc), **look)
    claims = [("GOAL", claim) for claim in net.goals] + [("ASSERT", claim) for claim in net.assertions]
    notes = [
        f'<tr><td align="right"><b>{word}</b></td>'
        f'<td align="left">{dot_text(_short(claim.text))} {_badge(marks.get(claim.id))}</td></tr>'
        for word, claim in claims[:_CLAIMS_LISTED]
    ]
    if notes:
        dot.attr(label=f'<<table border="0" cellpadding="1">{"".join(notes)}</table>>', fontsize="11", fontcolor=INK)
    return Picture(dot.source, repr(net)[1:-1], elements, "sfdp" if quick else "dot")


def html(net: Net) -> str:
    if net.counts()["arcs"] > MAX_SHOWN:
        return paragraph(f"{repr(net)[1:-1]}. It is large: `mbt.draw(net).save('net.svg')` draws it.")
    return pictures.html(picture(net, {}))


def _node(dot: graphviz.Digraph, key: str, lines: list[str], mark: Mark | None, **look: str) -> None:
    if mark:
        look |= {"color": TONES[mark.tone].line, "fillcolor": TONES[mark.tone].fill, "penwidth": "2"}
        lines = [f"{_badge(mark)} {lines[0]}", *lines[1:]]
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    dot.node(key, f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>', id=key, **look)


def _badge(mark: Mark | None) -> str:
    return f'<font color="{TONES[mark.tone].line}">{dot_text(mark.badge)}</font>' if mark else ""


def _event(rule: Rule) -> list[str]:
    head = rule.event + f"({', '.join(rule.parameters)})" * bool(rule.parameters)
    guard = [f'<font point-size="10">[{dot_text(_short(rule.guard_text))}]</font>'] * bool(rule.guard_text)
    return [dot_text(head), *guard]


def _tokens(held: list[Token]) -> list[str]:
    if held and not held[0].values:
        lines = ["●" * held[0].times if held[0].times <= 4 else f"● × {held[0].times:,}"]
    else:
        lines = [f"● {', '.join(map(spell_value, token.values))}" for token in held[:_TOKENS_LISTED]]
        if len(held) > _TOKENS_LISTED:
            lines.append(f"and {len(held) - _TOKENS_LISTED} more")
    return [f'<font color="{_TOKEN}" point-size="11">{dot_text(line)}</font>' for line in lines]


def _label(arc: Arc) -> str | None:
    text = str(arc.weight) if arc.weight != 1 else arc.label if set(arc.terms) != {ANY} else ""
    return f"<{dot_text(text)}>" if text else None


def _short(text: str) -> str:
    return text if len(text) <= 70 else text[:69] + "…"
