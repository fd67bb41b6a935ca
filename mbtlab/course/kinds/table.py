"""A decision table, as text, judged by what it decides.

It must lint clean, and decide as the solution does for every input. With `minimal: true` it must also have
the fewest rules that do so without overlapping.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.lint import lint
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.logic.expr import Expr
from mbtlab.core.messages import gettext, ngettext
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import fold, number_in
from mbtlab.course.verdict import Remark
from mbtlab.tables import formats as tables
from mbtlab.tables.model import Table
from mbtlab.tables.model.comparing import disagreements

BUDGET = Budget(states=5000, rlimit=500_000)
LINT = 0.4
WRONG = 0.6
LONG = 0.7
"""The share of the points that each fault costs."""
_MOST_FINDINGS = 5
_MOST_DIFFERENCES = 3


class _Solution(NamedTuple):
    table: Table
    fewest_rules: int
    """Worked out only where the part asks for a minimal table."""


def read_answer(answer: Any) -> Table:
    """A learner's table, without waivers."""
    if not isinstance(answer, str):
        raise MbtError(gettext("Give the table as text, one condition or action a line."))
    return replace(tables.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    table = read_answer(answer)
    solution = part.once("table", lambda: _read_solution(part))
    _require_known_names(solution.table, table)
    table = _spelt_like(solution.table, table)

    findings = [finding for finding in lint(table, budget=BUDGET).findings if finding.severity != "note"]
    findings = findings[:_MOST_FINDINGS]
    for finding in findings:
        text = gettext("The lint finds {rule}: {why}", rule=finding.rule, why=finding.why)
        yield Remark(text, LINT / len(findings), gettext("lint: {rule}", rule=finding.rule))
    yield from _wrong_decisions(solution.table, table)
    if part.spec.get("minimal"):
        yield from _not_minimal(table, solution.fewest_rules)


def _read_solution(part: Part) -> _Solution:
    try:
        table = read_answer(part.solution)
        return _Solution(table, len(table.minimise().table.rules) if part.spec.get("minimal") else 0)
    except MbtError as error:
        raise ExerciseError(
            gettext("The solution of `{part}` cannot be used: {cause}", part=part.name, cause=error)
        ) from None


def _require_known_names(right: Table, table: Table) -> None:
    for name in table.input:
        if name not in right.input:
            raise MbtError(gettext("This exercise has no input `{name}`.", name=name) + did_you_mean(name, right.input))
    actions = [action.name for action in right.actions]
    for action in table.actions:
        if action.name not in actions:
            text = gettext("This exercise has no action `{name}`.", name=action.name)
            raise MbtError(text + did_you_mean(action.name, actions))


def _wrong_decisions(right: Table, table: Table) -> Iterator[Remark]:
    # The exercise says which inputs can occur, whatever the learner declares or assumes.
    open_table = replace(table, given=True, inputs=tuple(replace(one, declared=False) for one in table.inputs))
    differences, is_complete = disagreements(right, open_table, BUDGET, _MOST_DIFFERENCES)
    for inputs, wanted, given, is_gap in differences:
        if is_gap:
            text = gettext("For `{inputs}` your table has no rule.", inputs=spell_values(inputs))
        else:
            text = gettext(
                "For `{inputs}` your table gives `{result}`, which is not what is required.",
                inputs=spell_values(inputs),
                result=given,
            )
        yield Remark(text, WRONG / len(differences), gettext("misses {item}", item=wanted))
    if not is_complete:
        text = gettext("The table is too tangled to check. Write it more plainly.")
        yield Remark(text, 1, gettext("cannot be checked"))


def _not_minimal(table: Table, fewest_rules: int) -> Iterator[Remark]:
    if table.policy not in ("ANY", "UNIQUE") or table.defaults:
        text = gettext("Let each rule stand alone: use ANY or UNIQUE, and no `else`.")
        yield Remark(text, LONG, gettext("leans on order"))
    elif len(table.rules) > fewest_rules:
        text = ngettext(
            "It has {count} rule, and fewer are enough.",
            "It has {count} rules, and fewer are enough.",
            len(table.rules),
        )
        yield Remark(text, LONG, gettext("not minimal"))


def _spelt_like(right: Table, table: Table) -> Table:
    """The table with its outputs as the solution spells them: `15`, `15.0 %` and `0.15` are all the answer `15%`."""
    texts = [output for rule in right.rules for output in rule.outputs if isinstance(output, str)]
    by_meaning = {_meaning(text): text for text in texts}
    percentages = {}
    for text in texts:
        number = number_in(text)
        if number and text.endswith("%"):
            percentages[number / 100] = text

    def spelt(output: Expr | None) -> Expr | None:
        if output is None:
            return None
        if isinstance(output, Fraction) and output not in by_meaning:
            return percentages.get(output, output)
        return by_meaning.get(_meaning(output), output)

    rules = tuple(replace(rule, outputs=tuple(spelt(output) for output in rule.outputs)) for rule in table.rules)
    actions = tuple(replace(action, default=spelt(action.default)) for action in table.actions)
    return replace(table, rules=rules, actions=actions)


def _meaning(output: object) -> object:
    """The same for all spellings of one output."""
    number = number_in(output)
    return fold(output) if number is None else number


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
