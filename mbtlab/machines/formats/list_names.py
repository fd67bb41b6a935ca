"""The names in the `from` and `to` cells of a list, without the words and signs that people put around them."""

import re
from collections import Counter

from mbtlab.core.errors import Span
from mbtlab.core.files.cells import Lines
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import (
    ARROW,
    BACK,
    FAILURE,
    KEEPING,
    LATIN_NAME,
    NEGATION,
    NO_NAMES,
    NOWHERE,
    SEPARATOR,
)
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import listed, plain_name, without_remark

_BRANCH = re.compile(r"[^:：]+[:：] ?(?P<name>\w+)")
"""One of several next states, after the case that leads to it: `success: Paid`."""
_WITH_CODE = re.compile(rf"(?P<words>[^ -~][^(（]*?) ?[(（](?P<code>{LATIN_NAME})[)）]")
"""`실패 (FAILED)`."""
_EXPLAINED = re.compile(rf"(?P<code>{LATIN_NAME}) ?[(（][^()（）]*[^ -~][^()（）]*[)）]")
"""`FAILED (재시도 소진)`."""
_SENTENCE = re.compile(r"(?=.*([をがはにで]|[가-힣] [가-힣]+ [가-힣]))[^A-Za-z]*+")
"""With a Japanese particle, or three Korean words, and no Latin letter."""
_WITH_AN_EFFECT = re.compile(r"(?P<name>\w+) \+ (?P<effect>[^,/]+)")
"""`Paid + send a receipt`."""
_BY_WAY_OF = re.compile(rf"[(（][^()（）]*?(?:{ARROW}) ?(?P<name>\w+)[)）]")
"""`(cancel → Idle)`."""


class ListNames:
    """Text that stands under both `from` and `to` is a name as it is. Other text is tidied by what the list has."""

    def __init__(self, builder: MachineBuilder, left: set[Span], entered: set[Span], *, in_page: bool) -> None:
        self._builder = builder
        self._left = left
        self._entered = entered
        self._cells = left | entered
        self._spellings = Counter[str](map(without_remark, self._cells))
        self._in_page = in_page
        named = (name for name in left if name and not any(words.fullmatch(name) for words in NO_NAMES))
        self._has_latin_names = in_page and all(re.search("[A-Za-z]", name) for name in named)
        self.bare = {name for cell in self._cells for name in SEPARATOR.split(without_remark(cell))}
        """The names that stand in the list with nothing around them but a remark."""

    def source_in(self, cell: Span) -> Span:
        return cell if cell in self._entered else self._tidied(cell)

    def target_in(self, cell: Span) -> Span:
        if cell in self._left:
            return cell
        target = self._tidied(cell)
        added_to = _WITH_AN_EFFECT.fullmatch(target)
        if self._in_page and added_to and added_to["effect"] not in self.bare:
            return self._standing_for(cell, added_to["name"])
        if self.is_sentence(target) and KEEPING.search(target):
            return self._standing_for(cell, "stay")
        return target

    def is_sentence(self, target: Span) -> bool:
        """Whether it is a sentence in Korean or Japanese, in a page's list whose states have Latin names."""
        if not self._has_latin_names or target in self._left or not _SENTENCE.fullmatch(without_remark(target)):
            return False
        return not any(words.fullmatch(target) for words in (*NO_NAMES, BACK, FAILURE, NOWHERE))

    def _tidied(self, cell: Span) -> Span:
        """With commas between several names."""
        if self._in_page and (code := self._code_beside_words(cell)):
            return like(cell, code)
        if (way := _BY_WAY_OF.fullmatch(cell)) and way["name"] in self.bare:
            return self._standing_for(cell, way["name"])
        if enclosed := re.fullmatch(r"\{(.+,.+)}|\[(.+,.+)]", cell):
            cell = like(cell, (enclosed[1] or enclosed[2]).strip())
        branches = [_BRANCH.fullmatch(part) for part in (cell.lines if isinstance(cell, Lines) else cell.split(" / "))]
        if len(branches) > 1 and all(branches):
            return like(cell, ", ".join(branch["name"] for branch in branches if branch))
        if codes := self._codes_in(cell):
            return self._standing_for(cell, ", ".join(codes))
        return self._without_adornment(cell)

    def _standing_for(self, cell: Span, states: str) -> Span:
        """These states in the place of the cell, with a note for the report."""
        self._builder.note(gettext("`{text}` stands for {states}", text=cell, states=states))
        return like(cell, states)

    def _code_beside_words(self, cell: Span) -> str:
        """The name in Latin letters, where brackets set it apart from Korean or Japanese words. Else empty."""
        glossed = _WITH_CODE.fullmatch(cell)
        if glossed and glossed["code"] in self._cells and glossed["words"] not in self._cells:
            return glossed["code"]
        explained = _EXPLAINED.fullmatch(cell)
        if explained and cell in self._entered and self._spellings[explained["code"]] == 1:
            self._builder.note(gettext("what follows a state's name, as in brackets, is a remark"))
            return explained["code"]
        return ""

    def _without_adornment(self, cell: Span) -> Span:
        """`Open` for `🟢 Open` and `go to Open (at once)`, if the list has it bare too."""
        name = plain_name(listed(cell))
        if name == cell and (going := plain_name(without_remark(cell))) != without_remark(cell):
            name = going
        is_known = any(without_remark(like(cell, piece)) in self.bare for piece in SEPARATOR.split(name))
        return name if is_known else cell

    def _codes_in(self, cell: Span) -> list[str]:
        """The states such as `PAID` that stand among Korean or Japanese words, if the cell has no other such word."""
        text = without_remark(cell)
        is_in_words = re.search("[가-힣ぁ-ん一-龥]", text) and not NEGATION.search(text)
        if not is_in_words or any(words.fullmatch(cell) for words in (*NO_NAMES, FAILURE)):
            return []
        codes = re.findall(LATIN_NAME, text)
        each_has_one = all(re.search("[A-Za-z]", piece) for piece in SEPARATOR.split(text))
        return codes if each_has_one and self.bare.issuperset(codes) else []
