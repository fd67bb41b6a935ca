"""Count and repair the faults that were planted in a decision table."""

from collections.abc import Callable
from copy import deepcopy
from itertools import combinations
from random import Random
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.lint import lint
from mbtlab.tables.formats import draft_text
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.edit import delete_rule
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.formats.writer import drafts_of
from mbtlab.tables.model import Table

ATTEMPTS = 60
_SUBJECTS = [
    ("parcel delivery", "express", "zone", "city country island", "weight", "carrier", "bike van ferry plane"),
    ("a loan", "employed", "history", "good thin bad", "debt", "answer", "grant refer secure refuse"),
    ("support tickets", "paying", "impact", "low high outage", "users", "queue", "later today now pager"),
    ("museum tickets", "member", "day", "weekday weekend holiday", "age", "ticket", "free reduced full peak"),
]
"""A title; a yes/no input; a text input and its values; a number; an action and its values."""
_COUNTED = {
    "rule-conflict": "Pairs of rules that overlap and disagree",
    "rule-overlap": "Pairs of rules that overlap and agree",
    "dead-rule": "Rules that can never match",
}


def _gap(draft: Draft, random: Random) -> None:
    delete_rule(draft, random.choice(draft.rules))


def _conflict(draft: Draft, random: Random) -> None:
    """Widen a rule: over a boundary, or to any value."""
    column, n = random.choice(draft.conditions), random.randrange(len(draft.rules))
    column.cells[n] = column.cells[n].replace("< ", "<= ") if column.cells[n].startswith("< ") else "-"


def _copying(narrow: Callable[[str], str]) -> Callable[[Draft, Random], None]:
    def copy(draft: Draft, random: Random) -> None:
        source, place = random.randrange(len(draft.rules)), random.randrange(len(draft.rules))
        draft.rules.insert(place, "new")
        for column in draft.conditions + draft.actions:
            column.cells.insert(place, column.cells[source])
        draft.conditions[-1].cells[place] = narrow(draft.conditions[-1].cells[place])

    return copy


TOPICS = {
    "rule-gap": _gap,
    "rule-conflict": _conflict,
    "rule-overlap": _copying(lambda cell: cell if cell != "-" else "< 10"),
    "dead-rule": _copying(lambda cell: "> 100"),
}


def problem(random: Random, topics: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    wanted = topics or ["rule-gap", *random.sample(list(TOPICS)[1:], 2)]
    for _ in range(ATTEMPTS):
        title, policy = _policy(random)
        if not lint(policy).findings:
            clean = policy.expand().minimise().table
            if faulty := _planted(drafts_of(clean)[0], wanted, random):
                return _exercise(title, policy, clean, faulty)
    raise MbtError(f"No table has room for all of {', '.join(wanted)}. Ask for fewer.")


def _policy(random: Random) -> tuple[str, Table]:
    """A few sentences, of which the first that applies decides."""
    title, flag, sort, words, number, action, results = random.choice(_SUBJECTS)
    sorts = words.split()
    limit = random.randrange(3, 18) * 5
    tests = [["Y", "N"], sorts, [f"< {limit}", f">= {limit}"]]
    pairs = random.sample(list(combinations(range(3), 2)), 3)
    cells = [[random.choice(own) if n in pair else "-" for pair in pairs] + ["-"] for n, own in enumerate(tests)]
    headings = flag, f"{sort}: {{{', '.join(sorts)}}}", f"{number}: 0..100"
    draft = Draft("", "FIRST", ["R1", "R2", "R3", "R4"], [*map(Column, headings, cells)])
    draft.actions = [Column(action, random.sample(results.split(), 4))]
    return title, build_all([draft], None)


def _planted(draft: Draft, wanted: list[str], random: Random) -> Draft | None:
    """Plant one at a time, keeping a change only if it causes just the finding that was meant."""
    draft.policy = "ANY"
    for count, topic in enumerate(wanted, 1):
        for _ in range(ATTEMPTS):
            TOPICS[topic](changed := deepcopy(draft), random)
            changed.rules = [f"R{number}" for number in range(1, len(changed.rules) + 1)]
            if sorted(f.rule for f in lint(build_all([changed], None)).findings) == sorted(wanted[:count]):
                draft = changed
                break
        else:
            return None
    return draft


def _exercise(title: str, policy: Table, clean: Table, draft: Draft) -> tuple[dict[str, Any], dict[str, Any]]:
    findings = lint(build_all([draft], None)).findings
    counts = {rule: sum(finding.rule == rule for finding in findings) for rule in _COUNTED}
    sentences = []
    for number, rule in enumerate(policy.rules, 1):
        tests = [(c.name, cell.text) for c, cell in zip(policy.conditions, rule.cells, strict=True) if cell.text != "-"]
        words = [
            {"Y": name, "N": f"not {name}"}.get(text, f"{name} {'is ' * text.isalpha()}{text}") for name, text in tests
        ]
        when = f"If {' and '.join(f'`{word}`' for word in words)}," if words else "Otherwise"
        sentences.append(f"{number}. {when} the {policy.actions[0].name} is `{rule.outputs[0]}`.")
    parts = {
        "count": {
            "kind": "number",
            "title": "Count the faults",
            "points": 3,
            "items": _COUNTED,
            "prompt": f"Review the table by eye. `{policy.inputs[-1].name}` is a whole number from 0 to 100.",
            "hints": ["Two rules overlap when no condition keeps them apart. Look at the boundary value itself."],
        },
        "repair": {
            "kind": "table",
            "title": "Repair the table",
            "points": 4,
            "gate": "Its live lint shows the faults, so finish part 1 first.",
            "prompt": "Change the table until it has no findings, and follows this policy. The policy is made up at "
            "random, so do not look for sense in it. The first sentence that applies decides.\n\n"
            + "\n".join(sentences),
            "hints": ["Open a finding to try its witness, and ask what the policy says for those inputs."],
        },
    }
    definition = {"title": f"Practice: a table for {title}", "model": draft_text([draft]), "parts": parts}
    return definition, {"answers": {"count": counts, "repair": draft_text(drafts_of(clean))}}
