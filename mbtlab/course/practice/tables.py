"""Count and repair the faults that were planted in a decision table."""

from copy import deepcopy
from itertools import combinations
from random import Random
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.lint import lint
from mbtlab.core.messages import N_, and_list, gettext
from mbtlab.course.exercise import Files
from mbtlab.course.practice.naming import all_named
from mbtlab.tables.formats import draft_text
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.edit import delete_rule
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.formats.writer import drafts_of
from mbtlab.tables.model import Table

ATTEMPTS = 60


class _Story(NamedTuple):
    """What a table is about: three inputs and an action, by their names."""

    title: str
    flag: str
    category: str
    categories: tuple[str, ...]
    number: str
    action: str
    results: tuple[str, ...]

    def in_own_language(self) -> "_Story":
        flag, category, number, action = all_named(self.flag, self.category, self.number, self.action)
        return _Story(self.title, flag, category, all_named(*self.categories), number, action, all_named(*self.results))


_STORIES = [
    _Story(
        N_("Practice: a table for parcel delivery"),
        "express",
        "zone",
        ("city", "country", "island"),
        "weight",
        "carrier",
        ("bike", "van", "ferry", "plane"),
    ),
    _Story(
        N_("Practice: a table for a loan"),
        "employed",
        "history",
        ("good", "thin", "bad"),
        "debt",
        "answer",
        ("grant", "refer", "secure", "refuse"),
    ),
    _Story(
        N_("Practice: a table for support tickets"),
        "paying",
        "impact",
        ("low", "high", "outage"),
        "users",
        "queue",
        ("later", "today", "now", "pager"),
    ),
    _Story(
        N_("Practice: a table for museum tickets"),
        "member",
        "day",
        ("weekday", "weekend", "holiday"),
        "age",
        "ticket",
        ("free", "reduced", "full", "peak"),
    ),
]
_COUNTED = {
    "rule-conflict": N_("Pairs of rules that overlap and disagree"),
    "rule-overlap": N_("Pairs of rules that overlap and agree"),
    "dead-rule": N_("Rules that can never match"),
}


def _plant_gap(draft: Draft, random: Random) -> None:
    delete_rule(draft, random.choice(draft.rules))


def _plant_conflict(draft: Draft, random: Random) -> None:
    """Widen a rule: over a boundary, or to any value."""
    cells = random.choice(draft.conditions).cells
    rule = random.randrange(len(draft.rules))
    cells[rule] = cells[rule].replace("< ", "<= ") if cells[rule].startswith("< ") else "-"


def _plant_overlap(draft: Draft, random: Random) -> None:
    """Copy a rule. If it takes any number, the copy takes only some, and so is harder to spot."""
    copy = _copy_a_rule(draft, random)
    numbers = draft.conditions[-1].cells
    if numbers[copy] == "-":
        numbers[copy] = "< 10"


def _plant_dead_rule(draft: Draft, random: Random) -> None:
    """Copy a rule, and let the copy ask for a number that is out of range."""
    copy = _copy_a_rule(draft, random)
    draft.conditions[-1].cells[copy] = "> 100"


def _copy_a_rule(draft: Draft, random: Random) -> int:
    """Insert a copy of a random rule at a random place, and give that place."""
    original = random.randrange(len(draft.rules))
    place = random.randrange(len(draft.rules))
    draft.rules.insert(place, "new")
    for column in draft.conditions + draft.actions:
        column.cells.insert(place, column.cells[original])
    return place


TOPICS = {
    "rule-gap": _plant_gap,
    "rule-conflict": _plant_conflict,
    "rule-overlap": _plant_overlap,
    "dead-rule": _plant_dead_rule,
}
"""For each rule of the lint, a random change that may break it."""


def problem(random: Random, topics: list[str]) -> Files:
    wanted = topics or ["rule-gap", *random.sample(list(_COUNTED), 2)]
    for _ in range(ATTEMPTS):
        story = random.choice(_STORIES).in_own_language()
        policy = _policy(story, random)
        if lint(policy).findings:
            continue
        clean = policy.expand().minimise().table  # the same decisions, by rules that do not lean on their order
        faulty = _planted(drafts_of(clean)[0], wanted, random)
        if faulty:
            return _exercise(story, policy, clean, faulty)
    raise MbtError(gettext("No table has room for all of {topics}. Ask for fewer.", topics=", ".join(wanted)))


def _policy(story: _Story, random: Random) -> Table:
    """Four rules, of which the first that applies decides. Three test two inputs each, and the last takes the rest."""
    limit = random.randrange(3, 18) * 5
    tests_by_heading = {
        story.flag: ("Y", "N"),
        f"{story.category}: {{{', '.join(story.categories)}}}": story.categories,
        f"{story.number}: 0..100": (f"< {limit}", f">= {limit}"),
    }
    tested_by_rule = random.sample(list(combinations(tests_by_heading, 2)), 3)
    conditions = []
    for heading, tests in tests_by_heading.items():
        cells = [random.choice(tests) if heading in tested else "-" for tested in tested_by_rule]
        conditions.append(Column(heading, [*cells, "-"]))
    draft = Draft("", "FIRST", ["R1", "R2", "R3", "R4"], conditions)
    draft.actions = [Column(story.action, random.sample(story.results, 4))]
    return build_all([draft], None)


def _planted(draft: Draft, wanted: list[str], random: Random) -> Draft | None:
    """Plant one at a time, keeping a change only if it causes just the finding that was meant."""
    draft.policy = "ANY"
    for count, topic in enumerate(wanted, 1):
        for _ in range(ATTEMPTS):
            changed = deepcopy(draft)
            TOPICS[topic](changed, random)
            changed.rules = [f"R{number}" for number in range(1, len(changed.rules) + 1)]
            if sorted(_broken_rules(changed)) == sorted(wanted[:count]):
                draft = changed
                break
        else:
            return None
    return draft


def _broken_rules(draft: Draft) -> list[str]:
    """The lint's rule for each of its findings."""
    return [finding.rule for finding in lint(build_all([draft], None)).findings]


def _exercise(story: _Story, policy: Table, clean: Table, faulty: Draft) -> Files:
    count = {
        "kind": "number",
        "title": gettext("Count the faults"),
        "points": 3,
        "items": {rule: gettext(label) for rule, label in _COUNTED.items()},
        "prompt": gettext("Review the table by eye. `{name}` is a whole number from 0 to 100.", name=story.number),
        "hints": [gettext("Two rules overlap when no condition keeps them apart. Look at the boundary value itself.")],
    }
    task = gettext(
        "Change the table until it has no findings, and follows this policy. The policy is made up at "
        "random, so do not look for sense in it. The first sentence that applies decides."
    )
    repair = {
        "kind": "table",
        "title": gettext("Repair the table"),
        "points": 4,
        "gate": gettext("Its live lint shows the faults, so finish part 1 first."),
        "prompt": f"{task}\n\n{_in_words(policy)}",
        "hints": [gettext("Open a finding to try its witness, and ask what the policy says for those inputs.")],
    }
    definition = {
        "title": gettext(story.title),
        "model": draft_text([faulty]),
        "parts": {"count": count, "repair": repair},
    }
    broken = _broken_rules(faulty)
    answers = {"count": {rule: broken.count(rule) for rule in _COUNTED}, "repair": draft_text(drafts_of(clean))}
    return Files(definition, {"answers": answers})


def _in_words(policy: Table) -> str:
    """A numbered sentence for each rule."""
    lines = []
    for number, rule in enumerate(policy.rules, 1):
        cells = zip(policy.conditions, rule.cells, strict=True)
        tests = [f"`{_test(condition.name, cell.text)}`" for condition, cell in cells if cell.text != "-"]
        places = {"action": policy.actions[0].name, "result": rule.outputs[0]}
        if tests:
            sentence = gettext("If {tests}, the {action} is `{result}`.", tests=and_list(tests), **places)
        else:
            sentence = gettext("Otherwise the {action} is `{result}`.", **places)
        lines.append(f"{number}. {sentence}")
    return "\n".join(lines)


def _test(name: str, cell: str) -> str:
    """One cell as a condition: `express`, `not express`, `zone is city` or `weight < 20`."""
    if cell == "Y":
        return name
    if cell == "N":
        return gettext("not {name}", name=name)
    return gettext("{name} is {value}", name=name, value=cell) if cell.isalpha() else f"{name} {cell}"
