"""Patching the lines of a process's text without losing or moving anything else.

Flows are numbered in the text's order, so each change also mends the `allow` and `requirement` lines that name them.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from mbtlab.core.errors import Span
from mbtlab.core.files.comments import code_of, indent_of, with_code
from mbtlab.core.files.keywords import respelt
from mbtlab.core.files.requirements import parse_requirement, requirement_text, spaced, with_elements
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.scan import masked
from mbtlab.processes.formats.korean import KEYWORDS
from mbtlab.processes.formats.outline import Arrow, Place
from mbtlab.processes.formats.reader import Reader
from mbtlab.processes.formats.writer import name_text

Changes = dict[int, list[str]]
"""The lines that take the place of some lines, by the numbers of those."""

_REFERENCE = re.compile(r"(?i)(?P<word>allow|requirement)\s+(?![^:]*(?:->|~>|→))")
"""How a line that names elements opens. With an arrow before its colon, it draws a flow from `Allow entry` instead."""


class Text:
    """Text being edited. It is read again after each change, so line numbers are never stale."""

    def __init__(self, text: str) -> None:
        self._set_lines(respelt(tidy(text), KEYWORDS).rstrip("\n").split("\n"))

    @property
    def text(self) -> str:
        return "\n".join(self._lines).rstrip("\n") + "\n"

    def _set_lines(self, lines: list[str]) -> None:
        reader = Reader(Source("\n".join(lines)))
        self._lines = lines
        self.nodes = reader.nodes
        self.lanes = reader.lanes
        self.pools = reader.pools
        self.outline = reader.outline

    def _line(self, number: int) -> str:
        return self._lines[number - 1]

    def _recoded(self, number: int, codes: Sequence[str]) -> list[str]:
        """Lines with these codes, to stand for a line. The first has its comment, which stays even if there is none."""
        line = self._line(number)
        first, *others = codes or [""]
        lines = [with_code(line, first), *(indent_of(line) + code for code in others)]
        return [one for one in lines if one.strip()]

    def _change(
        self, changes: Changes, renamed: Mapping[str, str] | None = None, lost_arrows: Collection[str] = ()
    ) -> None:
        """Make the changes. They keep the order of the arrows that are not lost, and put any new one last."""
        old_names = [*self.nodes, *self.pools]
        old_arrows = self.outline.arrows
        lines = []
        for number, line in enumerate(self._lines, 1):
            lines += changes.get(number, [line])
        self._set_lines(lines)

        # What each name that a reference may use has become.
        instead: dict[str, list[str]] = {}
        for name in old_names:
            new_name = (renamed or {}).get(name, name)
            instead[name] = [new_name] if new_name in self.nodes or new_name in self.pools else []
        new_ends = [_ends(arrow) for arrow in self.outline.arrows]
        successors = iter(self.outline.arrows)
        for old in old_arrows:
            if old.id in lost_arrows:
                instead[old.id] = instead[_ends(old)] = []
                continue
            new = next(successors)
            instead[old.id] = [new.id]
            instead[_ends(old)] = [_ends(new) if new_ends.count(_ends(new)) == 1 else new.id]
        self._mend_references(instead)

    def _mend_references(self, instead: Mapping[str, list[str]]) -> None:
        lines = []
        for number, line in enumerate(self._lines, 1):
            code = code_of(line)
            mended = _with_references(code, instead)
            lines += [line] if mended == code else self._recoded(number, [mended])
        if lines != self._lines:
            self._set_lines(lines)

    def _rename(self, old: str, new: str, also: Iterable[Span] = ()) -> None:
        """Rename a node or a pool wherever it is written, and in these further places."""
        written = [mention.text for mention in self.outline.mentions if mention.name == old]
        by_position = {(text.line or 0, text.column or 0): text for text in (*written, *also)}
        changes: Changes = {}
        # From right to left, so that the columns still to come stay true.
        for (number, column), text in sorted(by_position.items(), reverse=True):
            [line] = changes.get(number, [self._line(number)])
            changes[number] = [line[: column - 1] + name_text(new) + line[column - 1 + len(text) :]]
        for number, band in self.outline.headings.items():
            if band == old:  # a pool may be begun more than once
                changes[number] = self._recoded(number, [f"pool {name_text(new)}"])
        self._change(changes, renamed={old: new})

    def _end_of(self, place: Place) -> int:
        """The line after which the next node of this place goes."""
        return max(number for number, after in self.outline.places.items() if after == place)

    def _indent_after(self, number: int) -> str:
        """For a node that follows this line: deeper than a heading or a `{`, and level with anything else."""
        declaration = self.outline.declarations.get(number)
        indent = indent_of(self._line(number))
        if number in self.outline.headings or (declaration and declaration.opens):
            return indent + "  "
        return indent

    def _redrawn(self, instead: Mapping[str, Arrow | None]) -> Changes:
        """The lines of these arrows, with others or none in their place. A chain is cut only where it must be."""
        changes = {}
        for number in {arrow.line for arrow in self.outline.arrows if arrow.id in instead}:
            arrows = [instead.get(arrow.id, arrow) for arrow in self.outline.arrows if arrow.line == number]
            changes[number] = self._recoded(number, chains(arrow for arrow in arrows if arrow))
        return changes


def chains(arrows: Iterable[Arrow]) -> list[str]:
    """Lines that draw these arrows in order. One goes on from where the last ended, unless that had a label."""
    lines: list[str] = []
    open_end = None
    for arrow in arrows:
        if arrow.source != open_end:
            lines.append(name_text(arrow.source))
        sign = "~>" if arrow.is_message else "->"
        lines[-1] += f" {sign} {name_text(arrow.target)}"
        if arrow.label or arrow.condition:
            lines[-1] += " :"
        if arrow.label:
            lines[-1] += f" {name_text(arrow.label)}"
        if arrow.condition:
            lines[-1] += f" [{arrow.condition}]"
        open_end = None if arrow.label or arrow.condition else arrow.target
    return lines


def _ends(arrow: Arrow) -> str:
    return f"{arrow.source} -> {arrow.target}"


def _with_references(code: Span, instead: Mapping[str, list[str]]) -> str:
    """An `allow` or `requirement` line with other elements. Any other line stays as it is."""
    keyword = _REFERENCE.match(masked(code))
    if not keyword:
        return code
    rest = code[keyword.end() :]
    if keyword["word"].lower() == "requirement":
        old = parse_requirement(rest)
        as_written = {name: instead.get(name, instead.get(spaced(name), [name])) for name in old.elements}
        changed = {name: new for name, new in as_written.items() if new not in ([name], [spaced(name)])}
        return keyword[0] + requirement_text(with_elements(old, changed)) if changed else code
    waiver = parse_waiver(rest)
    elements = tuple(new for name in waiver.elements for new in instead.get(name, [name]))
    if elements == waiver.elements:
        return code
    if not elements:
        return ""  # with no element, it would waive its rule everywhere
    return f"{keyword[0]}{waiver.rule} {', '.join(map(name_text, elements))} : {waiver.reason}"
