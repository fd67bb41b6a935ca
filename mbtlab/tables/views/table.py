"""A decision table, with the rules that are missing drawn in where the lint found a gap."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import graphviz

from mbtlab.core.findings import Finding
from mbtlab.core.messages import gettext
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.tables.lint import GAP, MAX_MISSING
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.feeds import suppliers

MAX_RULES = 600
_MAX_ACROSS = 16
"""More rules than this get a row each, instead of a column."""
_LINE = "#b0bec5"


class _DrawnRule(NamedTuple):
    name: str
    texts: list[str]
    """One for each condition, then each action."""
    mark: Mark | None = None


def html(table: TableData) -> str:
    return pictures.html(picture(table, {}))


def marked(finding: Finding) -> Sequence[str]:
    """The names under which a finding is marked. Among several decisions, each has its decision's in front."""
    return [f"{finding.state}.{name}" if finding.state else name for name in finding.elements or [finding.rule]]


def picture(table: TableData, marks: Marks) -> Picture:
    graph = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.1", "rankdir": "BT", "ranksep": "0.35"})
    graph.attr("node", shape="plain", fontname=FONT, fontsize="12", fontcolor=INK)
    graph.attr("edge", color=INK, arrowhead="vee")
    keys = {one.name: f"d{n}" for n, one in enumerate(table.decisions)}
    for one in table.decisions:
        prefix = f"{one.name}."
        own_marks = {name.removeprefix(prefix): mark for name, mark in marks.items() if name.startswith(prefix)}
        if one is table:  # a mark that names no decision is for the top one
            own_marks = {**marks, **own_marks}
        graph.node(keys[one.name], _label(one, own_marks))
        feeds = suppliers(other for other in table.decisions if other is not one)
        for source in dict.fromkeys(feeds[name].table.name for name in one.input if name in feeds):
            graph.edge(keys[source], keys[one.name])
    return Picture(graph.source, repr(table).strip("<>"))


def _label(table: TableData, marks: Marks) -> str:
    """One decision, as a table in Graphviz's HTML-like labels."""
    policy = gettext("hit policy: {policy}", policy=table.hit_policy) if table.conditions else ""
    names = [condition.name for condition in table.conditions] + [action.name for action in table.actions]
    headings = [_cell(policy, FILL, FAINT), *(_cell(name, FILL, align="left") for name in names)]
    rules = [_cells(rule) for rule in _drawn_rules(table, marks)]

    # A thick bar parts the conditions from the actions.
    bar = f'<td bgcolor="{INK}" border="0" cellpadding="0" width="2" height="2"'
    first_action = 1 + len(table.conditions)
    if len(rules) <= _MAX_ACROSS:
        width = 1 + len(rules)
        rows = ["".join(cells) for cells in zip(headings, *rules, strict=True)]
        rows.insert(first_action, f'{bar} colspan="{width}"></td>')
    else:
        width = len(headings) + 1
        rows = ["".join([*cells[:first_action], f"{bar}></td>", *cells[first_action:]]) for cells in (headings, *rules)]
    if table.name:
        rows.insert(0, f'<td border="0" align="left" colspan="{width}"><b>{dot_text(table.name)}</b></td>')
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellborder="1" cellspacing="0" cellpadding="5" color="{_LINE}">{body}</table>>'


def _drawn_rules(table: TableData, marks: Marks) -> list[_DrawnRule]:
    """Its rules, and then its default or, where a gap is marked, the rules that are missing."""
    drawn = []
    for rule in table.rules[:MAX_RULES]:
        texts = [cell.text for cell in rule.cells] + table.texts(rule.outputs)
        drawn.append(_DrawnRule(rule.name, texts, marks.get(rule.name)))
    if len(table.rules) > MAX_RULES:
        more = gettext("{count:,} more", count=len(table.rules) - MAX_RULES)
        drawn.append(_DrawnRule(more, ["…"] * (len(table.conditions) + len(table.actions))))
    if table.defaults:
        drawn.append(_DrawnRule("else", [""] * len(table.conditions) + table.texts(table.defaults), marks.get("else")))
    elif GAP.name in marks:
        space = table.space()
        for box in space.gaps(MAX_MISSING).boxes:
            texts = [cell.text for cell in space.cells(box)] + ["?"] * len(table.actions)
            drawn.append(_DrawnRule(gettext("missing"), texts, marks[GAP.name]))
    return drawn


def _cells(rule: _DrawnRule) -> list[str]:
    title = f"{rule.name}\n{rule.mark.badge}" if rule.mark else rule.name
    return [_cell(title, *_colors(rule.mark, FILL)), *(_cell(text, *_colors(rule.mark, PAPER)) for text in rule.texts)]


def _colors(mark: Mark | None, usual: str) -> tuple[str, str]:
    """The fill of a cell, and the colour of its text."""
    if not mark:
        return usual, INK
    return TONES["active" if mark.tone == "passed" else mark.tone].fill, TONES[mark.tone].line


def _cell(text: str, fill: str, color: str = INK, align: str = "center") -> str:
    """One cell, with long text wrapped and cut short."""
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, 34, max_lines=6)] or [""]
    body = "<br/>".join(map(dot_text, lines))
    return f'<td bgcolor="{fill}" align="{align}" balign="{align}" width="34"><font color="{color}">{body}</font></td>'
