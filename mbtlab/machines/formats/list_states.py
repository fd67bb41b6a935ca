"""Which states the `from` and `to` cells of a list mean. A cell may name several, or any, or carry a remark.

The list as a whole decides. Text that is both left and entered, or is in quotes, is a state's name whatever it says.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from mbtlab.core.errors import Span
from mbtlab.core.messages import gettext
from mbtlab.machines.formats import conventions as words
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.table_cells import is_blank, outside_brackets, without_remark

_PHRASE = re.compile(r"[(（→]| .* ")
_NO_NAME = re.compile(r"^[^\w\"]|[/／,，、・·|→=]| or |または|또는")
"""What may well be several names, or none."""
_TIGHT_SLASH = re.compile(r"\w/\w")


class ListStates:
    def __init__(self, sources: Sequence[Span], targets: Sequence[Span], declared: Collection[str]) -> None:
        self._sure = (set(sources) & set(targets) | set(declared)) - {TERMINAL}
        if not declared:  # a dash may stand on both sides, for the start and for nowhere, and a star for any state
            self._sure = {name for name in self._sure if not is_blank(name)} - {"*"}
        cells = {*sources, *targets}
        self._uses = Counter(without_remark(piece) for cell in cells for piece in _pieces(cell))
        """In how many different cells each name stands."""
        without_slash = (cell for cell in cells if not _TIGHT_SLASH.search(without_remark(cell)))
        self._alone = {without_remark(name) for cell in without_slash for name in _pieces(cell)}
        self._of_several = [
            cell
            for cell in cells - self._sure
            if any(self._uses[piece] > 1 for piece in _pieces(cell) if piece != cell)
        ]
        short = {name: without_remark(Span(name)) for name in self._sure}
        self._has_one_word_names = len(short) > 1 and not any(" " in name for name in short.values())
        spellings = Counter(short.values())
        self._in_full = {name: whole for whole, name in short.items() if spellings[name] == 1 and name not in cells}
        """`Paid (by card)` for `Paid`, where that is the one spelling of it that fills a cell on both sides."""
        self._first = sources[0] if sources else ""
        self.notes: list[str] = []
        """How cells were understood, for the report."""

        named = {cell: self.sources(cell) for cell in dict.fromkeys(sources) if cell and not self.is_wildcard(cell)}
        left = [name for names in named.values() for name in names if name != TERMINAL]
        ahead = [cell for cell in dict.fromkeys(targets) if cell in self._sure or not words.BACK.fullmatch(cell)]
        entered = [name for cell in ahead for name in self.targets(cell) if is_state(name)]
        self._all = list(dict.fromkeys([*left, *entered]))
        # A row that only says that its state is an end does not make it a live one.
        live = {source for source, target in zip(sources, targets, strict=True) if not _says_end(target)}
        self._live = [name for cell in named if cell in live for name in named[cell] if name != TERMINAL]

        # Among names of one word, a phrase may describe states rather than name one.
        phrases = [name for name in self._all if _PHRASE.search(name)]
        if 2 * len(phrases) >= len(self._all):
            phrases = []
        self.notes += [
            gettext("`{text}` is the name of one state", text=name)
            for name in self._all
            if name not in self._sure and (name in phrases or _NO_NAME.search(name))
        ]

    def is_wildcard(self, cell: Span) -> bool:
        if cell in self._sure:
            return False
        is_any = words.ANY_STATE.fullmatch(without_remark(cell)) or words.ANY_LIVE_STATE.fullmatch(cell)
        return bool(is_any or words.FAMILY.fullmatch(cell) or self._excepted(cell) or self._ends_of(cell))

    def sources(self, cell: Span) -> list[Span]:
        """The states that a `from` cell means. The start is `[*]`."""
        if cell in self._sure:
            return [cell]
        if not self.is_wildcard(cell):
            if words.START.fullmatch(cell):
                return [like(cell, TERMINAL)]
            if (cell == self._first or self._uses[cell] == 1) and words.ASIDE.fullmatch(cell):
                self.notes.append(gettext("`{text}` stands for the start", text=cell))
                return [like(cell, TERMINAL)]
            return self._named(cell)
        excepted = self._excepted(cell)
        # "Any" with a remark narrows it down, and as a rule to the states that are no ends.
        pool = self._all if excepted or words.ANY_STATE.fullmatch(cell) else self._live
        names = [name for name in dict.fromkeys(pool) if name not in excepted and without_remark(name) not in excepted]
        if family := words.FAMILY.fullmatch(cell):
            beginning, ending = family["beginning"] or "", family["ending"] or ""
            names = [name for name in self._all if name.startswith(beginning) and name.endswith(ending)]
        if ends := self._ends_of(cell):
            order = list(dict.fromkeys([*self._live, *ends]))
            first, last = sorted(map(order.index, ends))
            names = order[first : last + 1]
        self.notes.append(gettext("`{text}` stands for {states}", text=cell, states=", ".join(names)))
        return [like(cell, name) for name in names]

    def targets(self, cell: Span) -> list[Span]:
        """The states that a `to` cell means, or else `stay`, `reject`, `[*]` or a blank."""
        if cell in self._sure:
            return [cell]
        if words.STAYS.fullmatch(without_remark(cell)) or cell == "*":
            return [like(cell, "stay")]
        if words.END.fullmatch(cell):
            return [like(cell, TERMINAL)]
        if cell.startswith(("(", "（", "❌")) and words.ERROR.fullmatch(cell):  # a bare `Error` is a state
            return [like(cell, "reject")]
        if without_remark(cell).lower() in ("reject", "거부", "拒否"):
            return [like(cell, "reject")]
        if cell in ("なし", "없음") or (without_remark(cell) != cell and not is_state(without_remark(cell))):
            return [like(cell, "-")]
        return self._named(cell)

    def _ends_of(self, cell: Span) -> list[Span]:
        """The first and last state of a range such as `Placed ~ Packed`, which runs in the order of the list."""
        match = words.RANGE.fullmatch(cell)
        ends = [like(cell, name) for name in match.groups()] if match else []
        return ends if all(name in self._uses for name in ends) else []

    def _excepted(self, cell: Span) -> list[Span]:
        """The states that a cell such as `any except Done` leaves out."""
        match = None if words.ANY_LIVE_STATE.fullmatch(cell) else words.ALL_BUT.fullmatch(cell)
        names = _pieces(like(cell, match["before"] or match["after"])) if match else []
        return names if all(name in self._uses for name in names) else []

    def _named(self, cell: Span) -> list[Span]:
        """A cell is cut up, or loses its remark, only if the rest of the list bears that out."""
        pieces = self._without_afterthoughts(_pieces(cell), cell)
        names = [piece if piece in self._sure else without_remark(piece) for piece in pieces]
        is_known = any(self._uses[name] > 1 for name in names)
        names = [like(cell, self._in_full.get(name, name)) for name in names]
        if len(names) == 1 and not is_known:
            return pieces
        are_words = all(re.fullmatch(r"\w+", name) for name in names) and " " in cell  # `Refused / Dropped`
        if not (is_known or are_words or self._separates(cell) or re.match(words.ARROW, cell)):
            return [cell]
        # `review/pending` may be one name, where `DRAFT/RETURNED` is two.
        is_path = _TIGHT_SLASH.search(cell) and not self._alone.issuperset(names) and not cell.isupper()
        if is_path and len(names) > 1:
            return [cell]
        if names != pieces:
            self.notes.append(gettext("what follows a state's name, as in brackets, is a remark"))
        return names

    def _without_afterthoughts(self, pieces: list[Span], cell: Span) -> list[Span]:
        """`Refused` for `Refused, seat is freed`, where states are called by one word and no other cell has that."""
        first, *others = pieces
        names = [
            piece
            for piece in others
            if not re.search("[ +=]", without_remark(piece)) or self._uses[without_remark(piece)] > 1
        ]
        if names or not others or not self._has_one_word_names or " " in first or not re.search("[,、]", cell):
            return pieces
        self.notes.append(gettext("`{text}` stands for {states}", text=cell, states=first))
        return [first]

    def _separates(self, cell: Span) -> bool:
        """Whether another cell has the same separator beside a name that the list has elsewhere."""
        separators = set(words.SEPARATOR.findall(cell))
        return any(separators & set(words.SEPARATOR.findall(other)) for other in self._of_several)


def is_state(target: str) -> bool:
    """Whether a target is a state, and none of the words that stand in the place of one."""
    return not is_blank(target) and target.lower() not in (TERMINAL, "stay", "reject", "⊘", "⊘ reject", "거부", "拒否")


def _says_end(target: str) -> bool:
    return bool(words.END.fullmatch(target)) or is_blank(target)


def _pieces(cell: Span) -> list[Span]:
    """The cell, cut at each separator outside quotes and brackets. An arrow in front of a name is dropped."""
    bare = outside_brackets(cell)
    pieces = []
    start = 0
    for cut in words.SEPARATOR.finditer(bare):
        pieces.append(cell[start : cut.start()])
        start = cut.end()
    pieces.append(cell[start:])
    pieces = [like(cell, re.sub(f"^({words.ARROW}) ?", "", piece)) for piece in pieces]
    return pieces if all(pieces) and not words.BLANK.fullmatch(cell) else [cell]
