"""A decision table, as text, judged by what it decides.

It must lint clean, and decide as the solution does for every input. With `minimal: true` it must also have
the fewest rules that do so without overlapping.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, counted, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.lint import lint
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.logic.expr import Expr
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import fold, number_in
from mbtlab.course.verdict import Remark
from mbtlab.tables import formats as tables
from mbtlab.tables.model import Table
from mbtlab.tables.model.comparing import disagreements

BUDGET = Budget(states=5000, rlimit=500_000)
LINT, WRONG, LONG = 0.4, 0.6, 0.7
"""The share of the points that each fault costs."""


def read_answer(answer: Any) -> Table:
    """A learner's table, without waivers."""
    if not isinstance(answer, str):
        raise MbtError("Give the table as text, one condition or action a line.")
    return replace(tables.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    table, right = read_answer(answer), _solution(part)
    for what, own, known in (
        ("input", table.input, right.input),
        ("action", [a.name for a in table.actions], [a.name for a in right.actions]),
    ):
        for name in (name for name in own if name not in known):
            raise MbtError(f"This exercise has no {what} `{name}`.{did_you_mean(name, known)}")
    table = _spelt_like(right, table)
    findings = [finding for finding in lint(table, budget=BUDGET).findings if finding.severity != "note"]
    for finding in findings[:5]:
        yield Remark(f"The lint finds {finding.rule}: {finding.why}", LINT / len(findings[:5]), f"lint: {finding.rule}")
    # The exercise says which inputs can occur, whatever the learner declares or assumes.
    open_table = replace(table, given=True, inputs=tuple(replace(one, declared=False) for one in table.inputs))
    differences, complete = disagreements(right, open_table, BUDGET, 3)
    for inputs, wanted, given, is_gap in differences:
        result = "has no rule" if is_gap else f"gives `{given}`, which is not what is required"
        text = f"For `{spell_values(inputs)}` your table {result}."
        yield Remark(text, WRONG / len(differences), f"misses {wanted}")
    if not complete:
        yield Remark("The table is too tangled to check. Write it more plainly.", 1, "cannot be checked")
    if part.spec.get("minimal"):
        if table.policy not in ("ANY", "UNIQUE") or table.defaults:
            yield Remark("Let each rule stand alone: use ANY or UNIQUE, and no `else`.", LONG, "leans on order")
        elif len(table.rules) > part.cache["fewest"]:
            yield Remark(f"It has {counted(len(table.rules), 'rules')}, and fewer are enough.", LONG, "not minimal")


def _spelt_like(right: Table, table: Table) -> Table:
    """`15`, `15.0 %` and `0.15` are all the answer `15%`."""

    def meaning(output: object) -> object:
        number = number_in(output)
        return fold(output) if number is None else number

    texts = [output for rule in right.rules for output in rule.outputs if isinstance(output, str)]
    known = {meaning(text): text for text in texts}
    shares = {number / 100: text for text in texts if text.endswith("%") and (number := number_in(text))}

    def spelt(output: Expr | None) -> Expr | None:
        if output is None:
            return None
        if isinstance(output, Fraction) and output not in known:
            return shares.get(output, output)
        return known.get(meaning(output), output)

    return replace(
        table,
        rules=tuple(replace(r, outputs=tuple(spelt(o) for o in r.outputs)) for r in table.rules),
        actions=tuple(replace(a, default=spelt(a.default)) for a in table.actions),
    )


def _solution(part: Part) -> Table:
    if "table" not in part.cache:
        try:
            table = read_answer(part.solution)
            part.cache["fewest"] = len(table.minimise().table.rules) if part.spec.get("minimal") else None
        except MbtError as error:
            raise ExerciseError(f"The solution of `{part.name}` cannot be used: {error}") from None
        part.cache["table"] = table
    right: Table = part.cache["table"]
    return right


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
