"""One state under several names: `PENDING_PAYMENT`, `PendingPayment`, or `대기(PENDING_PAYMENT)`."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from mbtlab.machines.formats.fsm.reader import ID

# `S1) Idle`, `状態1：待機` or `S1 (Idle)`.
_NUMBERED = re.compile(rf"({ID}|(?:状態|상태|[Ss]tate) ?\d+|[①-⑳])\s*(?:[:：]\s*|[).]?\s+)\(?(.+?)\)?")
# `paid（支払い済み）`, `OPEN 접수` or `접수 OPEN`.
_GLOSSED = re.compile(
    r"([^(（]+?)(?: ?[(（]|(?<=[A-Za-z0-9]) (?=[^ -~])|(?<=[^ -~]) (?=[A-Za-z][!-~]*$))([^()（）]+)[)）]?"
)
_BETWEEN_FIELDS = re.compile(r'[|"`:：()（）*]| as |^\s*(?:state|-) | [-–—] ')


def short_names(name: str) -> tuple[str, ...]:
    """The two halves of a name that has a number or a gloss. For other names, nothing."""
    halves = _NUMBERED.fullmatch(name) or _GLOSSED.fullmatch(name)
    return halves.groups() if halves else ()


def same_states(ours: Collection[str], theirs: Collection[str], page: Iterable[str]) -> dict[str, str]:
    """Their name for each of our states, where there is just one.

    The two may be spelt alike, or share a half. Or a line of the page has both and no other state, as a legend does.
    """
    pairs = {name: name for name in ours if name in theirs}
    keys: tuple[Callable[[str], set[str]], ...] = (_whole, _whole_and_halves)
    for keys_of in keys:
        ours_left = {name: keys_of(name) for name in ours if name not in pairs}
        theirs_left = {name: keys_of(name) for name in set(theirs) - set(pairs.values())}
        pairs |= _one_to_one(
            {(one, other) for one in ours_left for other in theirs_left if ours_left[one] & theirs_left[other]}
        )
    if len(pairs) < min(len(ours), len(theirs)):
        listed = _in_a_legend(ours, theirs, page)
        pairs |= _one_to_one({pair for pair in listed if pair[0] not in pairs and pair[1] not in pairs.values()})
    return pairs


def _whole(name: str) -> set[str]:
    return {re.sub(r"[\W_]", "", name.casefold())} - {""}


def _whole_and_halves(name: str) -> set[str]:
    return _whole(name).union(*map(_whole, short_names(name)))


def _in_a_legend(ours: Collection[str], theirs: Collection[str], page: Iterable[str]) -> set[tuple[str, str]]:
    """Lines such as `| 대기 | PENDING | … |` and `state "대기" as PENDING`."""
    pairs = set()
    for line in page:
        if "->" not in line:
            fields = {field.strip() for field in _BETWEEN_FIELDS.split(line)}
            one, other = fields.intersection(ours), fields.intersection(theirs)
            if len(one) == len(other) == 1:
                pairs.add((one.pop(), other.pop()))
    return pairs


def _one_to_one(pairs: set[tuple[str, str]]) -> dict[str, str]:
    ours, theirs = Counter(one for one, _ in pairs), Counter(other for _, other in pairs)
    return {one: other for one, other in sorted(pairs) if ours[one] == theirs[other] == 1}
