"""The review table for `model`: rows of `{type, element, why, fix}`. Only type and element are judged.

The solution lists the root causes as `defects`, and as `defensible` what a careful reviewer may also claim. Each
has `types`, `elements` (any of which points at it), `context` (names that may come along) and `says`. A claim that
the model itself shows to be true is defensible without being listed.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.errors import counted, did_you_mean
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.judging.truths import true_claims
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary, rows_of
from mbtlab.course.verdict import Remark

TYPES = {
    "unreachable-state": "1 unreachable state",
    "dead-transition": "1 transition that never fires",
    "dead-end": "2 dead end",
    "trap": "2 trap",
    "stuck": "2 stuck for some values",
    "nondeterminism": "3 nondeterminism",
    "guard-overlap": "4 guard overlap",
    "guard-gap": "4 guard gap",
    "abstraction": "5 level of abstraction",
    "unspecified-events": "6 no negative transitions",
    "missing-transition": "other: missing behaviour",
}
_WORDS = {  # the more particular first: each match is taken out of the text
    "unspecified-events": r"(missing |no )?(un(specified|handled|defined)|negative|blank|empty cell|forbidden|illegal"
    r"|invalid(?! state)|sneak|reject|refus)( transitions?)?( missing)?"
    r"|(부정|금지|무효) ?전이.*|빈 ?칸|거부|미정의|(否定|禁止|無効|不正)な?遷移.*|空欄|未定義",
    "dead-transition": r"dead transition|never fires|죽은 ?전이",
    "unreachable-state": r"unreach|orphan|도달 ?불|到達不",
    "nondeterminism": r"non ?determin|indetermin|ambig|conflict|\brace\b|비결정|충돌|非決定|競合",
    "guard-overlap": r"overlap|not (mutually )?exclusive|duplicate|exclusivity|중복|겹|배타|重複|排他",
    "guard-gap": r"gap|complete|exhaustive|uncovered|missing (guard|else|case)|no else|guard (missing|omi)"
    r"|가드.*(누락|불완전|공백|갭)|^누락$|완전성|ガード.*(漏|欠|抜|不足|不完全)",
    "dead-end": r"dead ?(end|state)|sink|terminal|absorbing|no (way out|exit|outgoing|recovery|return)"
    r"|(cannot|can't|never) (be left|leave|exit)|데드 ?엔드|싱크|막다른|(탈출|복귀|복구|나가는).*(불가|없)"
    r"|デッドエンド|行き止|シンク|(脱出|復帰)不",
    "trap": r"trap|livelock|(self|infinite|endless) ?loop|트랩|함정"
    r"|(무한|자기|셀프) ?루프|자기 ?전이|トラップ|(自己|無限)ループ",
    "stuck": r"stuck|deadlock|blocked|갇|교착|막힘|데드락|デッドロック",
    "abstraction": r"abstraction|unobservable|uncontrollable|implementation|counted|equivalent|catch all|추상|抽象",
    "missing-transition": r"missing|other|누락|기타|欠落|その他",
}
_CRITERIA = {
    "1": "unreachable-state",
    "2": "dead-end",
    "3": "nondeterminism",
    "5": "abstraction",
    "6": "unspecified-events",
}
_MOST_TYPES = 3
_COLUMNS = Glossary(
    ["type", "element"],
    {"type": ["defect type", "유형", "결함 유형", "種類"], "element": ["elements", "요소", "해당 요소", "要素"]},
)


def stored(value: Any) -> Any:
    """A DataFrame's rows will do."""
    return value.fillna("").to_dict("records") if hasattr(value, "itertuples") else value


def form(part: Part, answer: Any) -> dict[str, Any]:
    machine = machine_of(part, "model")
    return {"types": TYPES, "elements": [*machine.state, *machine.transition, "whole table"]}


def types_of(text: object) -> set[str]:
    """The types of defect that a name for one can mean."""
    rest = re.sub(r"[_-]", " ", unicodedata.normalize("NFKC", str(text)).casefold()).strip()
    found: set[str] = set()
    for name, pattern in _WORDS.items():
        rest, matches = re.subn(pattern, " ", rest)
        if matches and not (found and name == "missing-transition"):
            found.add(name)
    if not found and (number := re.fullmatch(r"\D{0,12}([1-6])\D{0,2}", rest)):
        return {_CRITERIA[number[1]]} if number[1] in _CRITERIA else {"guard-gap", "guard-overlap"}
    return found if len(found) <= _MOST_TYPES else set()


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    machine, defects = machine_of(part, "model"), part.needs("defects")
    values = [variable.name for variable in (*machine.variables, *machine.inputs)]
    names = Glossary([*machine.state, *machine.transition, *machine.events, *values], part.spec.get("aka"))
    share = 1 / len(defects)
    found: set[int] = set()
    refuted: set[str] = set()
    for number, row in enumerate(rows_of(answer, "{type: dead-end, element: T4}"), 1):
        if not any(str(value).strip() for value in row.values()):
            continue
        given = {_COLUMNS(column): str(value).strip() for column, value in row.items()}
        element = given.get("element", "")
        types, named = types_of(given.get("type", "")), set(names.find_all(element))
        places = named.difference(values)
        if not types:
            choices = f" from {', '.join(TYPES)}" if given.get("type") else ""
            yield Remark(f"Row {number} does not count: pick its type{choices}.")
            continue
        hits = [index for index, defect in enumerate(defects) if _points_at(defect, types, named)]
        excuses = [entry for entry in _defensible(part) if _points_at(entry, types, named)]
        stray = _unexplained(places, [*(defects[index] for index in hits), *excuses])
        if hits and not stray:
            found.update(hits)
        elif excuses and not stray:
            yield Remark(f"Row {number} is a fair judgement, though not one that is counted. {excuses[0]['says']}")
        elif not named:
            hint = did_you_mean(element, [*machine.state, *machine.events]) if element else ""
            yield Remark(f"Row {number} does not count: it names no state, transition or event of the model.{hint}")
        else:
            found.update(hits)
            claim = f"{' or '.join(sorted(types))} at {', '.join(sorted(stray)) or element}"
            if claim not in refuted:
                refuted.add(claim)
                text = f"Row {number} is a false claim: the model has no {claim}. {_test_for(types)}"
                yield Remark(text.strip(), share, f"false claim: {claim}")
    yield Remark(f"You found {len(found)} of the {counted(len(defects), 'defects')}.")
    for index, defect in enumerate(defects):
        if index not in found:
            yield Remark(f"One is missing. {defect.get('ask', '')}".strip(), share, f"missed: {defect['says']}")


def _defensible(part: Part) -> list[Any]:
    if "defensible" not in part.cache:
        part.cache["defensible"] = [*part.spec.get("defensible", ()), *true_claims(machine_of(part, "model"))]
    entries: list[Any] = part.cache["defensible"]
    return entries


def _points_at(entry: Mapping[str, Any], types: set[str], named: set[str]) -> bool:
    """An entry with no `elements` excuses any name, so no other type may ride along with it."""
    if "elements" not in entry:
        return types.issubset(entry["types"])
    return bool(types.intersection(entry["types"]) and named.intersection(entry["elements"]))


def _unexplained(named: set[str], entries: list[Any]) -> set[str]:
    if any("elements" not in entry for entry in entries):
        return set()
    return named.difference(*([*entry["elements"], *entry.get("context", ())] for entry in entries))


def _test_for(types: set[str]) -> str:
    tests = {
        "unreachable-state": "Trace a path to it from the start.",
        "dead-transition": "Look for values with which it fires.",
        "dead-end": "A dead end has no arrow out.",
        "trap": "A trap has arrows, but none leads away.",
        "nondeterminism": "That takes two arrows with one source and one event, enabled together.",
        "guard-overlap": "That takes two arrows with one source and one event, enabled together.",
        "guard-gap": "That takes an event whose guards leave some value uncovered.",
    }
    return next((test for name, test in tests.items() if name in types), "")


KIND = Kind(check, needs_solution=True, stored=stored, form=form)
