"""A table as rows of text that read back the same."""

import re
from dataclasses import replace

from mbtlab.core.errors import MbtError
from mbtlab.core.files.sheets import markdown_escaped, markdown_text
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.expr import Expr, Op, Var
from mbtlab.core.logic.show import show
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.feel import DASHES, GROUPED, NUMBER
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.model import Action, Condition, Input, Table
from mbtlab.tables.model.deciding import outer_inputs
from mbtlab.tables.model.parts import TRUTHS


def drafts_of(table: Table) -> list[Draft]:
    """A draft of each decision. A guessed domain is stated wherever the cells alone would give another."""
    if table.unread:
        raise MbtError(f"This table cannot be written, as {table.unread[0].what} could not be interpreted.")
    stated = [{one.name for one in t.inputs if one.declared or one.calendar} for t in table.decisions]
    again = build_all([*map(_draft, table.decisions, stated)], None)
    for names, original in zip(stated, table.decisions, strict=True):
        guessed = {name: _values(one) for name, one in again.decision(original.name).input.items()}
        names |= {one.name for one in original.inputs if guessed.get(one.name) != _values(one)}
    drafts = [*map(_draft, table.decisions, stated)]
    again = build_all(drafts, None)
    for original in table.decisions:
        if lost := _names(table.decision(original.name)) - _names(again.decision(original.name)):
            raise MbtError(f"The name `{min(lost)[0]}` would read differently in a grid. Rename it.")
    return [drafts[0], *(replace(draft, waivers=[]) for draft in drafts[1:])]


def rows_of(draft: Draft) -> list[list[str]]:
    """Its name, if it has one, then the row of rule names."""
    defaults = ["else"] * any(action.default for action in draft.actions)
    rows = [[draft.name]] * bool(draft.name) + [["", "", *draft.rules, *defaults]]
    rows += [["input", column.heading] for column in draft.inputs]
    rows += [["condition", c.heading, *c.cells, *["-"] * len(defaults)] for c in draft.conditions]
    rows += [["action", a.heading, *a.cells, *[a.default] * len(defaults)] for a in draft.actions]
    if draft.policy != "ANY":
        rows.append(["hit policy", draft.policy])
    rows += [["assume", text] for text in draft.assumptions]
    return rows + [["allow", f"{w.rule} {', '.join(w.elements)} : {w.reason}"] for w in draft.waivers if w.line]


def page_of(drafts: list[Draft]) -> str:
    """Markdown, with each table under its name."""
    blocks = []
    for draft in drafts:
        if draft.name:
            blocks.append(f"## {markdown_escaped(draft.name)}")
        blocks.append(markdown_text(rows_of(draft)[bool(draft.name) :]))
    return "\n\n".join(blocks) + "\n"


def _names(table: Table) -> set[tuple[str, bool]]:
    """Its names, and whether the caller gives each a value."""
    outer = outer_inputs(table)
    return {*((name, name in outer) for name in table.input), *((action.name, False) for action in table.actions)}


def _values(one: Input) -> object:
    return one.domain._replace(values=tuple(sorted(one.domain.values)))


def _draft(table: Table, stated: set[str]) -> Draft:
    headed = {c.subject.name for c in table.conditions if isinstance(c.subject, Var)}
    odd = {one.name for one in table.inputs if not re.fullmatch(r"[\w. ]+", one.name)}
    return Draft(
        table.name,
        table.hit_policy,
        [rule.name for rule in table.rules],
        [
            Column(_heading(table, condition, stated), [rule.cells[n].text for rule in table.rules])
            for n, condition in enumerate(table.conditions)
        ],
        [_column(table, n) for n in range(len(table.actions))],
        [Column(_typed(one), []) for one in table.inputs if one.name in (stated | odd) - headed],
        [] if table.given is True else [_formula(table.given)],
        list(table.waivers),
    )


def _heading(table: Table, condition: Condition, stated: set[str]) -> str:
    if not isinstance(condition.subject, Var):
        return condition.name if re.search(r"[<>=≤≥≠]", condition.name) else _formula(condition.subject)
    name = condition.subject.name
    return _typed(table.input[name]) if name in stated else name


def _typed(one: Input) -> str:
    return f"{one.name}: {one.calendar or one.domain}"


def _column(table: Table, n: int) -> Column:
    """An X is a no only beside a ring, and a default that is blank is none."""
    action = table.actions[n]
    given = [(a.marks[1], o) for r in table.rules for a, o in zip(table.actions, r.outputs, strict=True)]
    has_ring = any(mark in RINGS and output is True for mark, output in given)
    if (action.marks[0] in CROSSES and not has_ring) or (action.default is False and not action.marks[0]):
        action = replace(action, marks=("false", "true"))
    ranking = ", ".join(quote(v) if isinstance(v, str) and "," in v else _output(v, action) for v in action.ranking)
    heading = f"{action.name}: {{{ranking}}}" if ranking else action.name
    return Column(heading, [_output(rule.outputs[n], action) for rule in table.rules], _output(action.default, action))


def _output(output: Expr | None, action: Action) -> str:
    if isinstance(output, tuple):
        return f"= {_formula(output)}"
    if not isinstance(output, str):
        return action.text(output)
    is_word = output.lower() not in TRUTHS and output not in (*RINGS, *CROSSES, *DASHES, "")
    is_plain = " ".join(output.split()) == output and not re.search(r"""^[="']|[*+(]| [-/] """, output)
    return (
        output
        if is_word and is_plain and not (NUMBER.fullmatch(output) or GROUPED.fullmatch(output))
        else quote(output)
    )


def _formula(expr: Expr) -> str:
    """Names stand bare, whatever is in them."""
    names: list[str] = []

    def hidden(node: Expr) -> Expr:
        if isinstance(node, Var):
            names.append(node.name)
            return Var(f"__name{len(names) - 1}")
        return Op(node.op, tuple(map(hidden, node.args))) if isinstance(node, Op) else node

    return re.sub(r"__name(\d+)", lambda match: names[int(match[1])], show(hidden(expr)))
