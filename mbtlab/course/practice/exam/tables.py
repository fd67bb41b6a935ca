"""Questions on decision table testing."""

from itertools import product
from random import Random
from typing import NamedTuple

from mbtlab.core.messages import gettext
from mbtlab.course.practice.exam.question import (
    Option,
    Proposal,
    Share,
    coverage_question,
    listed,
    markdown_table,
    number,
    paragraphs,
)
from mbtlab.course.practice.naming import all_named, named
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.model import Table

Cells = tuple[str, ...]
"""`Y`, `N` or `-` for each condition. A test has no `-`."""


class _Story(NamedTuple):
    conditions: tuple[str, ...]
    action: str
    results: tuple[str, ...]


_STORIES = (
    _Story(("member", "coupon", "weekend", "online"), "price", ("full", "reduced", "half")),
    _Story(("fragile", "heavy", "abroad", "urgent"), "carrier", ("post", "van", "courier")),
    _Story(("insured", "receipt", "opened", "damaged"), "answer", ("refund", "repair", "refuse")),
    _Story(("paying", "outage", "night", "repeated"), "queue", ("later", "today", "now")),
)
_TESTS: list[Cells] = list(product("YN", repeat=4))


class _Case(NamedTuple):
    """A table whose rules do not overlap."""

    story: _Story
    rules: dict[str, Cells]
    results: dict[str, str]
    table: Table

    def rule_of(self, test: Cells) -> str:
        inputs = {name: cell == "Y" for name, cell in zip(self.story.conditions, test, strict=True)}
        return self.table.decide(inputs).rules[0]

    def shown(self) -> str:
        rows = [
            [name, *(cells[row] for cells in self.rules.values())] for row, name in enumerate(self.story.conditions)
        ]
        rows.append([f"**{self.story.action}**", *self.results.values()])
        legend = gettext("In this decision table, a dash means that the condition does not matter.")
        return paragraphs(legend, markdown_table(["", *self.rules], rows))

    def shown_with(self, tests: list[Cells]) -> str:
        rows = [[f"TC{position}", *test] for position, test in enumerate(tests, 1)]
        return paragraphs(
            self.shown(), gettext("These tests are run."), markdown_table(["", *self.story.conditions], rows)
        )

    def hits(self, tests: list[Cells]) -> str:
        return listed(f"TC{position} → {self.rule_of(test)}" for position, test in enumerate(tests, 1))


def _case(random: Random, missing: int = 0) -> _Case:
    """Split one rule that takes everything, again and again, on a condition that it ignores. Then drop some rules."""
    flags, action, outcomes = random.choice(_STORIES)
    story = _Story(all_named(*flags), named(action), all_named(*outcomes))
    columns: list[Cells] = [("-",) * len(story.conditions)]
    size = random.randint(5, 7)
    while len(columns) < size or any(set(row) == {"-"} for row in zip(*columns, strict=True)):
        position = random.choice([position for position, cells in enumerate(columns) if "-" in cells])
        cells = columns[position]
        row = random.choice([row for row, cell in enumerate(cells) if cell == "-"])
        columns[position : position + 1] = [(*cells[:row], value, *cells[row + 1 :]) for value in "YN"]
    for dropped in random.sample(columns, missing):
        columns.remove(dropped)

    rules = {f"R{position}": cells for position, cells in enumerate(columns, 1)}
    results = {rule: story.results[position % len(story.results)] for position, rule in enumerate(rules)}
    conditions = [Column(name, [cells[row] for cells in columns]) for row, name in enumerate(story.conditions)]
    draft = Draft("", "UNIQUE", list(rules), conditions)
    draft.actions = [Column(story.action, list(results.values()))]
    return _Case(story, rules, results, build_all([draft], None))


def covered(random: Random) -> Proposal:
    case = _case(random)
    tests = random.sample(_TESTS, random.randint(4, 5))
    hit = {case.rule_of(test) for test in tests}
    results = {case.results[rule] for rule in hit}
    rules = len(case.rules)
    right = Share(len(hit), rules, gettext("The tests hit these rules: {hits}.", hits=case.hits(tests)))
    slips = [
        Share(len(tests), rules, gettext("This counts the tests, but some of them hit the same rule.")),
        Share(len(tests), len(_TESTS), gettext("This counts the combinations of the full table, not these rules.")),
        Share(len(results), len(case.story.results), gettext("This counts the outcomes, which rules can share.")),
        Share(rules - len(hit), rules, gettext("This counts the rules that no test hits.")),
    ]
    question = gettext("What share of the table's rules do they cover?")
    return coverage_question(paragraphs(case.shown_with(tests), question), right, slips)


def gaps(random: Random) -> Proposal:
    case = _case(random, missing=random.randint(1, 2))
    checksum = case.table.checksum()
    combinations = checksum.combinations
    working = gettext(
        "Each dash doubles the combinations that a rule stands for. No rules overlap, so they cover {sum} = {total} of "
        "the {combinations}.",
        sum=" + ".join(map(str, checksum.by_rule.values())),
        total=checksum.total,
        combinations=combinations,
    )
    dashes = [cells.count("-") for cells in case.rules.values()]
    one_more_each = sum(1 + count for count in dashes)
    doubled_once = sum(2 if count else 1 for count in dashes)
    slips = [
        number(
            combinations - len(case.rules), gettext("This takes each rule for one combination, despite its dashes.")
        ),
        number(checksum.total, gettext("This counts the combinations that do have a rule.")),
        number(
            combinations - one_more_each, gettext("This adds one combination for each dash, where it doubles them.")
        ),
        number(combinations - doubled_once, gettext("This doubles a rule only once, however many dashes it has.")),
        number(0, gettext("This assumes that the dashes take in all the rest. Add up what each rule stands for.")),
    ]
    question = gettext("Every combination of the conditions can happen. How many of them have no rule?")
    return Proposal(paragraphs(case.shown(), question), number(combinations - checksum.total, working), slips)


def next_test(random: Random) -> Proposal:
    case = _case(random)
    tests = random.sample(_TESTS, 3)
    hit = {case.rule_of(test) for test in tests}
    hits = gettext("The tests hit these rules: {hits}.", hits=case.hits(tests))
    raising = []
    slips = []
    for test in _TESTS:
        text = listed(f"{name} = {cell}" for name, cell in zip(case.story.conditions, test, strict=True))
        rule = case.rule_of(test)
        if rule not in hit:
            raising.append(Option(text, hits + " " + gettext("This one hits {rule}, which is new.", rule=rule)))
        elif test not in tests:
            why = gettext("This looks new, but differs from an earlier test only where {rule} has a dash.", rule=rule)
            slips.append(Option(text, why))
    question = gettext("Which further test raises the coverage of the table's rules?")
    return Proposal(paragraphs(case.shown_with(tests), question), random.choice(raising), slips)
