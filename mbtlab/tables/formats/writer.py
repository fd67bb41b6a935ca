"""A table as rows of text that read back the same."""

import re
from dataclasses import replace

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_text
from mbtlab.core.files.sheets import markdown_escaped, markdown_text
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.expr import Expr, Op, Var
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.actions import CROSSES, RINGS
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.feel import DASHES, GROUPED, NUMBER
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.model import Action, Condition, Input, Table
from mbtlab.tables.model.feeds import outer_inputs
from mbtlab.tables.model.parts import TRUTHS


def drafts_of(table: Table) -> list[Draft]:
    """A draft of each decision. A guessed domain is stated wherever the cells alone would give another."""
    if table.unread:
        what = table.unread[0].what
        raise MbtError(gettext("This table cannot be written, as {what} could not be interpreted.", what=what))

    # Try with only the types that were stated, and see which of the others read back differently.
    stated = [{one.name for one in own.inputs if one.declared or one.calendar} for own in table.decisions]
    read_back = build_all(list(map(_draft, table.decisions, stated)), None)
    for names, original in zip(stated, table.decisions, strict=True):
        guessed = {name: _sorted_domain(one) for name, one in read_back.decision(original.name).input.items()}
        names.update(one.name for one in original.inputs if guessed.get(one.name) != _sorted_domain(one))

    # Write those too, and make sure that every name survives.
    drafts = list(map(_draft, table.decisions, stated))
    read_back = build_all(drafts, None)
    for original in table.decisions:
        lost = _names(table.decision(original.name)) - _names(read_back.decision(original.name))
        if lost:
            name, _ = min(lost)
            raise MbtError(gettext("The name `{name}` would read differently in a grid. Rename it.", name=name))
    # The first decision holds the waivers of all.
    return [drafts[0], *(replace(draft, waivers=[]) for draft in drafts[1:])]


def rows_of(draft: Draft) -> list[list[str]]:
    """Its name if it has one, the names of the rules, its inputs, conditions and actions, and then its settings."""
    header = ["", "", *draft.rules]
    inputs = [["input", column.heading] for column in draft.inputs]
    conditions = [["condition", column.heading, *column.cells] for column in draft.conditions]
    actions = [["action", column.heading, *column.cells] for column in draft.actions]
    if any(action.default for action in draft.actions):
        header.append("else")
        for row in conditions:
            row.append("-")
        for row, action in zip(actions, draft.actions, strict=True):
            row.append(action.default)

    rows = [[draft.name]] if draft.name else []
    rows += [header, *inputs, *conditions, *actions]
    if draft.policy != "ANY":
        rows.append(["hit policy", draft.policy])
    rows += [["assume", text] for text in draft.assumptions]
    for waiver in draft.waivers:
        if waiver.line:  # it was written in the table
            rows.append(["allow", f"{waiver.rule} {', '.join(waiver.elements)} : {waiver.reason}"])
    rows += [["requirement", requirement_text(one)] for one in draft.requirements]
    return rows


def page_of(drafts: list[Draft]) -> str:
    """Markdown, with each table under its name."""
    blocks = []
    for draft in drafts:
        if draft.name:
            blocks.append(f"## {markdown_escaped(draft.name)}")
        blocks.append(markdown_text(rows_of(replace(draft, name=""))))
    return "\n\n".join(blocks) + "\n"


def _names(table: Table) -> set[tuple[str, bool]]:
    """Its names, and whether the caller gives each a value."""
    outer = outer_inputs(table)
    return {*((name, name in outer) for name in table.input), *((action.name, False) for action in table.actions)}


def _sorted_domain(one: Input) -> object:
    return one.domain._replace(values=tuple(sorted(one.domain.values)))


def _draft(table: Table, stated: set[str]) -> Draft:
    """One decision as text, with the types of the `stated` inputs written out."""
    conditions = [
        Column(_heading(table, condition, stated), [rule.cells[number].text for rule in table.rules])
        for number, condition in enumerate(table.conditions)
    ]
    # An input that heads no condition gets a row, if its type is to be stated or a formula could misread its name.
    headings = {condition.subject.name for condition in table.conditions if isinstance(condition.subject, Var)}
    odd_names = {one.name for one in table.inputs if not re.fullmatch(r"[\w. ]+", one.name)}
    need_a_row = (stated | odd_names) - headings
    return Draft(
        name=table.name,
        policy=table.hit_policy,
        rules=[rule.name for rule in table.rules],
        conditions=conditions,
        actions=[_action_column(table, number) for number in range(len(table.actions))],
        inputs=[Column(_typed(one), []) for one in table.inputs if one.name in need_a_row],
        assumptions=[] if table.given is True else [_formula(table.given)],
        waivers=list(table.waivers),
        requirements=list(table.requirements),
    )


def _heading(table: Table, condition: Condition, stated: set[str]) -> str:
    """The formula that the condition tests, or else the name of its input, with its type if that is stated."""
    if not isinstance(condition.subject, Var):
        return condition.name if re.search(r"[<>=≤≥≠]", condition.name) else _formula(condition.subject)
    name = condition.subject.name
    return _typed(table.input[name]) if name in stated else name


def _typed(one: Input) -> str:
    return f"{one.name}: {one.calendar or one.domain}"


def _action_column(table: Table, number: int) -> Column:
    action = table.actions[number]
    # A cross reads back as a no only beside a ring, and a blank default as none at all. Then words are written.
    no, _ = action.marks
    if (no in CROSSES and not _shows_a_ring(table)) or (action.default is False and not no):
        action = replace(action, marks=("false", "true"))
    ranked = [
        quote(value) if isinstance(value, str) and "," in value else _output(value, action) for value in action.ranking
    ]
    heading = f"{action.name}: {{{', '.join(ranked)}}}" if ranked else action.name
    cells = [_output(rule.outputs[number], action) for rule in table.rules]
    return Column(heading, cells, _output(action.default, action))


def _shows_a_ring(table: Table) -> bool:
    for number, action in enumerate(table.actions):
        if action.text(True) in RINGS and any(rule.outputs[number] is True for rule in table.rules):
            return True
    return False


def _output(output: Expr | None, action: Action) -> str:
    """An output as a cell that reads back the same."""
    if isinstance(output, Op | Var):
        return f"= {_formula(output)}"
    if isinstance(output, str) and _needs_quotes(output):
        return quote(output)
    return action.text(output)


def _needs_quotes(text: str) -> bool:
    is_mark = text.lower() in TRUTHS or text in (*RINGS, *CROSSES, *DASHES, "")
    is_number = NUMBER.fullmatch(text) or GROUPED.fullmatch(text)
    looks_like_a_formula = re.search(r"""^[="']|[*+(]| [-/] """, text)
    has_odd_spaces = " ".join(text.split()) != text
    return bool(is_mark or is_number or looks_like_a_formula or has_odd_spaces)


def _formula(expr: Expr) -> str:
    """An expression with its names bare. `show` would quote those with spaces, so it is given stand-ins."""
    names: list[str] = []

    def hidden(node: Expr) -> Expr:
        if isinstance(node, Var):
            names.append(node.name)
            return Var(f"__name{len(names) - 1}")
        return Op(node.op, tuple(map(hidden, node.args))) if isinstance(node, Op) else node

    return re.sub(r"__name(\d+)", lambda match: names[int(match[1])], show(hidden(expr)))
