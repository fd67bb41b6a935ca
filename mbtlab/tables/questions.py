"""What a grid cannot say: that yes/no rows are the values of one thing, or that an amount has only some values.

A page also leaves to its reader that the rules are only examples, or that the first of them wins.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, any_of, none_of, substitute, walk
from mbtlab.core.logic.show import show
from mbtlab.core.messages import and_list, gettext
from mbtlab.tables.formats.wording import looks_like_a_limit, without_limits
from mbtlab.tables.model import DecisionRule, Table
from mbtlab.tables.model.parts import IT

ONE_OF = Rule("one-of-rows", 4, "warning")
_MANY_MISSING = 8
_FEW_PAIRS = 3
_TEST_NAME = re.compile(r"(?i)(tc|test|case|scenario|케이스|ケース)\b|(tc|케이스|ケース)_?\d")
_IMPOSSIBLE = re.compile(
    r"(?i)(impossible|infeasible)( (condition|case|combination|rule))?\??|발생 ?불가|あり[え得]ない"
)


def with_one_of(table: Table) -> Table:
    """The table, given that exactly one condition of each such run holds."""
    subjects = {condition.name: condition.subject for condition in table.conditions}
    limits = [_exactly_one([subjects[name] for name in run]) for run in table.one_of]
    return replace(table, given=all_of([table.given, *limits]))


def one_of_questions(table: Table) -> Iterator[Finding]:
    """One question for all the runs, with the line that settles it."""
    assumption = " and ".join(f"({_exactly_one_text(run)})" for run in table.one_of)
    if len(table.one_of) == 1:
        assumption = assumption[1:-1]
    fix = _if_so(table, f"assume: {assumption}")
    yield ONE_OF.finding(
        [],
        gettext("Each rule says yes to just one of {names}.", names="; ".join(map(and_list, table.one_of))),
        fix + " " + gettext("If not, write `assume: true` there, to see the rules that are missing."),
        doubt=gettext("Do they exclude each other, so that exactly one holds?"),
        line=table.line,
    )


def listed_amounts(table: Table) -> dict[str, Expr]:
    """For each amount of a loose table, that it has a value which the rules name, or lies within their limits."""
    limits: dict[str, Expr] = {}
    if not table.loose or table.given is not True:
        return limits
    for axis, condition in enumerate(table.conditions):
        subject = condition.subject
        tests = [rule.cells[axis].test for rule in table.rules if rule.cells[axis].test is not True]
        is_amount = isinstance(subject, Var) and condition.domain.numeric and not table.input[subject.name].declared
        if not is_amount or not tests:
            continue
        if all(isinstance(test, Op) and test.op == "==" for test in tests):
            limits[condition.name] = any_of(substitute(test, {IT: subject}) for test in dict.fromkeys(tests))
        elif bounds := _bounds(subject, tests):
            limits[condition.name] = all_of(bounds)
    return limits


def _bounds(subject: Expr, tests: list[Expr]) -> list[Expr]:
    """`age >= 0` for the tests `0..17` and `>= 18`: the outermost limits, where no test goes beyond them."""
    nodes = (node for test in tests for node in walk(test))
    numbers = [node for node in nodes if isinstance(node, int | Fraction) and not isinstance(node, bool)]
    if len(set(tests)) < 2 or not numbers:
        return []
    bounds: list[Expr] = []
    for sign, limit, beyond in ((">=", min(numbers), min(numbers) - 1), ("<=", max(numbers), max(numbers) + 1)):
        if all(substitute(test, {IT: beyond}) is False for test in tests):
            bounds.append(Op(sign, (subject, limit)))
    return bounds


def as_questions(table: Table, findings: list[Finding]) -> list[Finding]:
    if not table.loose:
        return findings
    findings = _without_the_impossible(table, findings)
    asked = [_ask_about_examples(table, one) for one in _ask_about_order(table, findings)]
    return _as_one(_as_one(asked, "rule-conflict"), "rule-overlap")


def _without_the_impossible(table: Table, findings: list[Finding]) -> list[Finding]:
    """A rule whose action is `impossible` is meant never to match, even where another rule leaves its cells open."""
    rules = {rule.name: rule for rule in table.rules}
    impossible = {rule.name for rule in table.rules if _says_impossible(table, rule)}

    def is_excused(name: str, other: str) -> bool:
        cells = zip(rules[name].cells, rules[other].cells, strict=True)
        fills_an_open_cell = any(own.test is not True and others.test is True for own, others in cells)
        return name in impossible and (other in impossible or fills_an_open_cell)

    def is_meant(finding: Finding) -> bool:
        if finding.rule == "dead-rule":
            return finding.elements[0] in impossible  # any further elements are the rules that hide it
        if finding.rule in ("rule-conflict", "rule-overlap"):
            first, second = finding.elements
            return is_excused(first, second) or is_excused(second, first)
        return False

    return [one for one in findings if not is_meant(one)] if impossible else findings


def _says_impossible(table: Table, rule: DecisionRule) -> bool:
    """As its result, or by a tick at an action of that name."""
    outputs = zip(table.actions, rule.outputs, strict=True)
    said = (action.name if output is True else output for action, output in outputs)
    return any(isinstance(words, str) and _IMPOSSIBLE.fullmatch(words) for words in said)


def _as_one(findings: list[Finding], rule: str) -> list[Finding]:
    """Many pairs of rules that clash mostly have one cause. The first pair is shown, and the others are counted."""
    pairs = [one for one in findings if one.rule == rule]
    if len(pairs) <= _FEW_PAIRS or len({one.severity for one in pairs}) > 1:
        return findings
    first = pairs[0]
    named = "; ".join(and_list(one.elements) for one in pairs[:_FEW_PAIRS])
    more = gettext("{count} pairs of rules overlap, such as {pairs}.", count=len(pairs), pairs=named)
    rules = tuple(dict.fromkeys(name for one in pairs for name in one.elements))
    whole = replace(first, elements=rules, why=f"{more} {first.why}")
    return [whole if one is first else one for one in findings if one is first or one.rule != rule]


def _ask_about_examples(table: Table, gap: Finding) -> Finding:
    """A table that lacks many rules, or as many as it has, may list test cases, or only what can happen."""
    if gap.rule != "rule-gap" or gap.severity != "error":
        return gap
    if related := _limits_on_one_amount(table):
        fix = _if_so(table, "allow: rule-gap : they cannot happen")  # not a message
        question = gettext("Are the missing rules impossible, since {names} limit one amount?", names=and_list(related))
        return replace(gap, fix=fix + " " + gettext("If not, add the missing rules.")).doubted(question)
    missing = len(gap.remedies[0].arguments["rules"])
    lacks_many = missing > _MANY_MISSING or missing >= max(len(table.rules), 2)
    if not (lacks_many or _names_its_cases(table) or _vary_one_case(table) or _sorts_into_kinds(table)):
        return gap
    settling = _if_so(table, "allow: rule-gap : examples")  # not a message
    fix = settling + " " + gettext("If not, add the missing rules.")
    return replace(gap, fix=fix).doubted(gettext("Do the rules list only the cases that matter?"))


def _limits_on_one_amount(table: Table) -> list[str]:
    """Yes/no conditions in words that differ only in their limit, as `over 5 kg` and `over 20 kg` do."""
    by_words: dict[str, list[str]] = {}
    for condition in table.conditions:
        if (
            isinstance(condition.subject, Var)
            and condition.domain.kind == "bool"
            and looks_like_a_limit(condition.name)
        ):
            by_words.setdefault(without_limits(condition.name), []).append(condition.name)
    return next((names for names in by_words.values() if len(names) > 1), [])


def _vary_one_case(table: Table) -> bool:
    """Whether there is a usual case, and each other rule changes one of its three or more conditions, as tests do."""
    rules = [[cell.text for cell in rule.cells] for rule in table.rules]
    if len(table.conditions) < 3 or len(rules) <= len(table.conditions):
        return False
    usual = [Counter(cells).most_common(1)[0][0] for cells in zip(*rules, strict=True)]
    return all(sum(map(str.__ne__, rule, usual)) <= 1 for rule in rules)


def _sorts_into_kinds(table: Table) -> bool:
    """Rows of names with cells left open: some names only occur under others, as a role does under one purpose."""
    kinds = [condition.domain.kind for condition in table.conditions]
    has_open_cells = any(cell.test is True for rule in table.rules for cell in rule.cells)
    return kinds.count("enum") > 1 and set(kinds) <= {"enum", "bool"} and has_open_cells


def _names_its_cases(table: Table) -> bool:
    """Whether the rules are named as tests are, or a condition has other words in most, or one value in all."""
    if all(_TEST_NAME.match(rule.name) for rule in table.rules):
        return True
    for axis, condition in enumerate(table.conditions):
        texts = {rule.cells[axis].text for rule in table.rules}
        is_given = len(texts) == 1 and texts != {"-"} and len(table.rules) > 2
        if is_given or (condition.domain.kind == "enum" and 3 * len(texts) > 2 * len(table.rules) > 2):
            return True
    return False


def _ask_about_order(table: Table, findings: list[Finding]) -> list[Finding]:
    """People read rows of rules from the top down. Conflicts where one rule leaves a cell open may rest on that."""
    if table.policy != "ANY" or not all(rule.line for rule in table.rules):
        return findings
    is_open = {rule.name: [cell.test is True for cell in rule.cells] for rule in table.rules}
    conflicts = [
        one for one in findings if one.rule == "rule-conflict" and is_open[one.elements[0]] != is_open[one.elements[1]]
    ]
    if not conflicts:
        return findings
    rules = tuple(dict.fromkeys(name for one in conflicts for name in one.elements))
    fix = _if_so(table, "hit policy: FIRST")  # not a message
    question = replace(conflicts[0], elements=rules, fix=fix + " " + gettext("If not, narrow the rules that overlap."))
    asked = set(map(id, conflicts))
    others = [one for one in findings if id(one) not in asked]
    return [question.doubted(gettext("Does the first rule that matches win?")), *others]


def amounts_question(table: Table, gap: Finding, limits: dict[str, Expr]) -> Finding:
    """A gap that lies wholly among the values which the rules do not name."""
    fix = _if_so(table, f"assume: {show(all_of(limits.values()))}")
    question = gettext("Do the rules name all the values of {names}?", names=and_list(limits))
    return replace(gap, fix=fix + " " + gettext("If not, add the missing rules.")).doubted(question)


def _if_so(table: Table, line: str) -> str:
    if (table.file or "").lower().endswith((".md", ".markdown", ".mdx")):
        return gettext("If so, put `<!-- mbtlab: {line} -->` above the table.", line=line)
    return gettext("If so, add a row with the one cell `{line}`.", line=line)


def _exactly_one(tests: list[Expr]) -> Expr:
    return any_of(all_of([test, none_of(tests[:n] + tests[n + 1 :])]) for n, test in enumerate(tests))


def _exactly_one_text(names: tuple[str, ...]) -> str:
    names = tuple(f"({name})" if re.search("[<>=≤≥≠]", name) else name for name in names)
    cases = (" and ".join(name if name == chosen else f"not {name}" for name in names) for chosen in names)
    return " or ".join(f"({case})" for case in cases)
