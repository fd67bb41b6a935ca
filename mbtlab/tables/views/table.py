"""A decision table, with the rules that are missing drawn in where the lint found a gap."""

import textwrap
from collections.abc import Sequence

import graphviz

from mbtlab.core.findings import Finding
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.tables.lint import GAP, MAX_MISSING
from mbtlab.tables.model import Table
from mbtlab.tables.model.deciding import suppliers

MAX_ACROSS, MAX_RULES = 16, 600
"""More rules than the first go one a row, and no more than the second are drawn."""
_LINE = "#b0bec5"


def html(table: Table) -> str:
    return pictures.html(picture(table, {}))


def marked(finding: Finding) -> Sequence[str]:
    """The names under which a finding is marked. Among several decisions, each has its decision's in front."""
    return [f"{finding.state}.{name}" if finding.state else name for name in finding.elements or [finding.rule]]


def picture(table: Table, marks: Marks) -> Picture:
    graph = graphviz.Digraph(graph_attr={"bgcolor": PAPER, "pad": "0.1", "rankdir": "BT", "ranksep": "0.35"})
    graph.attr("node", shape="plain", fontname=FONT, fontsize="12", fontcolor=INK)
    graph.attr("edge", color=INK, arrowhead="vee")
    keys = {one.name: f"d{n}" for n, one in enumerate(table.decisions)}
    for one in table.decisions:
        own = {
            name.removeprefix(f"{one.name}."): mark for name, mark in marks.items() if name.startswith(f"{one.name}.")
        }
        graph.node(keys[one.name], _label(one, {**marks, **own} if one is table else own))
        feeds = suppliers(other for other in table.decisions if other is not one)
        for source in dict.fromkeys(feeds[name][0].name for name in one.input if name in feeds):
            graph.edge(keys[source], keys[one.name])
    return Picture(graph.source, repr(table).strip("<>"))


def _label(table: Table, marks: Marks) -> str:
    blank = [""] * len(table.conditions)
    columns = [
        (marks.get(rule.name), [rule.name, *(cell.text for cell in rule.cells), *table.texts(rule.outputs)])
        for rule in table.rules[:MAX_RULES]
    ]
    if len(table.rules) > MAX_RULES:
        columns.append((None, [f"{len(table.rules) - MAX_RULES:,} more", *["…"] * (len(blank) + len(table.actions))]))
    if table.defaults:
        columns.append((marks.get("else"), ["else", *blank, *table.texts(table.defaults)]))
    elif gap := marks.get(GAP.name):
        space = table.space()
        for box in space.gaps(MAX_MISSING)[0]:
            columns.append((gap, ["missing", *(cell.text for cell in space.cells(box)), *["?"] * len(table.actions)]))
    policy = f"hit policy: {table.hit_policy}" if table.conditions else ""
    names = [condition.name for condition in table.conditions] + [action.name for action in table.actions]
    grid = [[_cell(policy, FILL, FAINT), *(_cell(name, FILL, align="left") for name in names)]]
    for mark, texts in columns:
        head = _cell(f"{texts[0]}\n{mark.badge}" if mark else texts[0], *_colors(mark, FILL))
        grid.append([head, *(_cell(text, *_colors(mark, PAPER)) for text in texts[1:])])
    split, is_across = 1 + len(blank), len(columns) <= MAX_ACROSS
    bar = f'<td bgcolor="{INK}" border="0" cellpadding="0" width="2" height="2"'
    if is_across:
        rows = ["".join(row) for row in zip(*grid, strict=True)]
        rows.insert(split, f'{bar} colspan="{len(grid)}"></td>')
    else:
        rows = ["".join([*cells[:split], f"{bar}></td>", *cells[split:]]) for cells in grid]
    if table.name:
        span = len(grid) if is_across else len(names) + 2
        rows.insert(0, f'<td border="0" align="left" colspan="{span}"><b>{dot_text(table.name)}</b></td>')
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<<table border="0" cellborder="1" cellspacing="0" cellpadding="5" color="{_LINE}">{body}</table>>'


def _colors(mark: Mark | None, usual: str) -> tuple[str, str]:
    if not mark:
        return usual, INK
    return TONES["active" if mark.tone == "passed" else mark.tone].fill, TONES[mark.tone].line


def _cell(text: str, fill: str, color: str = INK, align: str = "center") -> str:
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, 34, max_lines=6)] or [""]
    body = "<br/>".join(map(dot_text, lines))
    return f'<td bgcolor="{fill}" align="{align}" balign="{align}" width="34"><font color="{color}">{body}</font></td>'
