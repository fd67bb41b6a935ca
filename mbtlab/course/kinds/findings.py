"""The review table for `model`: rows of `{type, element, why, fix}`. Only type and element are judged.

The solution lists the root causes as `defects`, and as `defensible` what a careful reviewer may also claim. Each
has `types`, `elements` (any of which points at it), `context` (names that may come along) and `says`. A claim that
the model itself shows to be true is defensible without being listed.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mbtlab.core.errors import did_you_mean
from mbtlab.core.messages import N_, gettext, ngettext, or_list
from mbtlab.course.exercise import Part
from mbtlab.course.judging import machine_of
from mbtlab.course.judging.truths import true_claims
from mbtlab.course.kinds import Kind
from mbtlab.course.naming import Glossary, rows_of
from mbtlab.course.verdict import Remark

TYPES = {
    "unreachable-state": N_("1 unreachable state"),
    "dead-transition": N_("1 transition that never fires"),
    "dead-end": N_("2 dead end"),
    "trap": N_("2 trap"),
    "stuck": N_("2 stuck for some values"),
    "nondeterminism": N_("3 nondeterminism"),
    "guard-overlap": N_("4 guard overlap"),
    "guard-gap": N_("4 guard gap"),
    "abstraction": N_("5 level of abstraction"),
    "unspecified-events": N_("6 no negative transitions"),
    "missing-transition": N_("other: missing behaviour"),
}
"""Each type of defect, with its label in the form. The number is that of its criterion in the review."""
# What people call each type, in English, Korean and Japanese.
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
    # not a message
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
    "1": {"unreachable-state"},
    "2": {"dead-end"},
    "3": {"nondeterminism"},
    "4": {"guard-gap", "guard-overlap"},
    "5": {"abstraction"},
    "6": {"unspecified-events"},
}
_CRITERION_NUMBER = re.compile(r"\D{0,12}([1-6])\D{0,2}")  # `4`, `criterion 4` or `4번`
_TWO_ARROWS = N_("That takes two arrows with one source and one event, enabled together.")
_HOW_TO_TELL = {
    "unreachable-state": N_("Trace a path to it from the start."),
    "dead-transition": N_("Look for values with which it fires."),
    "dead-end": N_("A dead end has no arrow out."),
    "trap": N_("A trap has arrows, but none leads away."),
    "nondeterminism": _TWO_ARROWS,
    "guard-overlap": _TWO_ARROWS,
    "guard-gap": N_("That takes an event whose guards leave some value uncovered."),
}
_MOST_TYPES = 3
_COLUMNS = Glossary(
    ["type", "element"],
    {"type": ["defect type", "유형", "결함 유형", "種類"], "element": ["elements", "요소", "해당 요소", "要素"]},
)


def stored(value: Any) -> Any:
    """A DataFrame's rows will do."""
    pandas = sys.modules.get("pandas")  # it is slow to import, and whoever has a DataFrame has done so
    if pandas and isinstance(value, pandas.DataFrame):
        return value.fillna("").to_dict("records")
    return value


def form(part: Part, answer: Any) -> dict[str, Any]:
    machine = machine_of(part, "model")
    labels = {name: gettext(label) for name, label in TYPES.items()}
    return {"types": labels, "elements": [*machine.state, *machine.transition, gettext("whole table")]}


def types_of(text: object) -> set[str]:
    """The types of defect that a name for one can mean. None, if it names so many that it is a guess."""
    rest = re.sub(r"[_-]", " ", unicodedata.normalize("NFKC", str(text)).casefold()).strip()
    found: set[str] = set()
    for name, pattern in _WORDS.items():
        rest, matches = re.subn(pattern, " ", rest)
        # "Missing" and "other" count only where nothing more particular is said.
        if matches and not (found and name == "missing-transition"):
            found.add(name)
    number = _CRITERION_NUMBER.fullmatch(rest)
    if number and not found:
        return set(_CRITERIA[number[1]])
    return found if len(found) <= _MOST_TYPES else set()


class _Claim(NamedTuple):
    """One row of the review table."""

    row: int
    type_text: str
    element_text: str
    types: set[str]
    names: set[str]
    """The states, transitions, events and variables of the model that its element names."""
    places: set[str]
    """Those without the variables, which may be mentioned freely."""


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    defects = part.needs("defects")
    share = 1 / len(defects)
    found: list[Any] = []
    refuted: set[str] = set()
    for claim in _claims(part, answer):
        if not claim.types:
            yield _lacks_type(claim)
            continue
        hits = [defect for defect in defects if _points_at(claim, defect)]
        excuses = [entry for entry in _defensible(part) if _points_at(claim, entry)]
        stray = _unexplained(claim.places, [*hits, *excuses])
        if hits and not stray:
            found += hits
        elif excuses and not stray:
            text = gettext("Row {row} is a fair judgement, though not one that is counted.", row=claim.row)
            yield Remark(f"{text} {excuses[0]['says']}")
        elif not claim.names:
            yield _lacks_element(part, claim)
        else:
            # The true part of a row still counts, and a false claim costs only once.
            found += hits
            remark = _false_claim(claim, stray, share)
            if remark.mistake not in refuted:
                refuted.add(remark.mistake)
                yield remark

    missed = [defect for defect in defects if defect not in found]
    yield Remark(
        ngettext(
            "You found {found} of the {count} defect.",
            "You found {found} of the {count} defects.",
            len(defects),
            found=len(defects) - len(missed),
        )
    )
    for defect in missed:
        text = gettext("One is missing. {hint}", hint=defect.get("ask", "")).strip()
        yield Remark(text, share, gettext("missed: {defect}", defect=defect["says"]), missed_defect=str(defect["says"]))


def _claims(part: Part, answer: Any) -> Iterator[_Claim]:
    """The rows of an answer that are not blank."""
    machine = machine_of(part, "model")
    variables = [variable.name for variable in (*machine.variables, *machine.inputs)]
    glossary = Glossary([*machine.state, *machine.transition, *machine.events, *variables], part.spec.get("aka"))
    for number, row in enumerate(rows_of(answer, "{type: dead-end, element: T4}"), 1):
        if any(str(value).strip() for value in row.values()):
            cells = {_COLUMNS(column): str(value).strip() for column, value in row.items()}
            type_text = cells.get("type", "")
            element_text = cells.get("element", "")
            names = set(glossary.find_all(element_text))
            yield _Claim(number, type_text, element_text, types_of(type_text), names, names.difference(variables))


def _defensible(part: Part) -> list[Any]:
    """The claims that neither count nor cost: those that the solution lists, and all that are true of the model."""
    return part.once("defensible", lambda: [*part.spec.get("defensible", ()), *true_claims(machine_of(part, "model"))])


def _points_at(claim: _Claim, entry: Mapping[str, Any]) -> bool:
    """Whether a claim means this entry of `defects` or `defensible`."""
    if "elements" not in entry:  # it excuses any name, so no other type may ride along with it
        return claim.types.issubset(entry["types"])
    return bool(claim.types.intersection(entry["types"]) and claim.names.intersection(entry["elements"]))


def _unexplained(places: set[str], entries: list[Any]) -> set[str]:
    """The places that a claim names though none of the entries that it means has to do with them."""
    for entry in entries:
        if "elements" not in entry:
            return set()
        places = places.difference(entry["elements"], entry.get("context", ()))
    return places


def _lacks_type(claim: _Claim) -> Remark:
    if not claim.type_text:
        return Remark(gettext("Row {row} does not count: pick its type.", row=claim.row))
    return Remark(
        gettext("Row {row} does not count: pick its type from {types}.", row=claim.row, types=", ".join(TYPES))
    )


def _lacks_element(part: Part, claim: _Claim) -> Remark:
    text = gettext("Row {row} does not count: it names no state, transition or event of the model.", row=claim.row)
    if claim.element_text:
        machine = machine_of(part, "model")
        text += did_you_mean(claim.element_text, [*machine.state, *machine.events])
    return Remark(text)


def _false_claim(claim: _Claim, stray: set[str], lost: float) -> Remark:
    """Says that the model has no such defect at the `stray` places, and how one would tell."""
    types = sorted(claim.types)
    places = ", ".join(sorted(stray)) or claim.element_text
    text = gettext(
        "Row {row} is a false claim: the model has no {types} at {places}.",
        row=claim.row,
        types=or_list(types),
        places=places,
    )
    advice = [sentence for name, sentence in _HOW_TO_TELL.items() if name in types]
    if advice:
        text += " " + gettext(advice[0])
    return Remark(text, lost, gettext("false claim: {types} at {places}", types=or_list(types), places=places))


KIND = Kind(check, needs_solution=True, stored=stored, form=form)
