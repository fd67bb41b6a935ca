"""Patching the lines of `.fsm` text without losing or moving anything else."""

import re
from collections.abc import Callable, Mapping
from itertools import count

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.machines.formats.fsm.reader import ID, Reader
from mbtlab.machines.formats.fsm.writer import name_text
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import ROOT


class Text:
    """Text being edited. It is read again after each change, so line numbers are never stale."""

    def __init__(self, text: str) -> None:
        self._take(tidy(text).rstrip("\n").split("\n"))

    @property
    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def _take(self, lines: list[str]) -> None:
        self._reader = Reader(Source("\n".join(lines)))
        self._lines, self.machine = lines, self._reader.machine

    def _replace(self, changes: Mapping[int | None, str | None], gone: frozenset[str] | set[str] = frozenset()) -> None:
        """Put new code on some lines (None deletes), without losing or moving a state or the start."""
        before = self.machine
        anchors: dict[int | None, list[str]] = {}
        for state, span in self._reader.mentions:
            if state not in gone and state not in (name for names in anchors.values() for name in names):
                first = span.line if span.line in changes else None
                anchors.setdefault(first, []).append(state)

        def lines(kept: Callable[[str], bool]) -> list[str]:
            result = []
            for number, line in enumerate(self._lines, 1):
                indent = line[: len(line) - len(line.lstrip())]
                result += [f"{indent}state {name_text(state)}" for state in anchors.get(number, []) if kept(state)]
                changed = with_code(line, changes[number] or "") if number in changes else line
                result += [changed] if changed.strip() or number not in changes else []
            return result

        try:
            after: Machine | None = Reader(Source("\n".join(lines(lambda _: False)))).machine
        except MbtError:
            after = None
        self._take(
            lines(lambda s: not after or s not in after.state or after.state[s].parent != before.state[s].parent)
        )
        for outer in (before.root, *before.states):
            was = _start(before, outer.name)
            if (
                was
                and was not in gone
                and outer.name in self.machine.tree.number
                and _start(self.machine, outer.name) != was
            ):
                self._set_initial(was)

    def _fresh_id(self, letter: str) -> str:
        used = [int(id[1:]) for id in self.machine.transition if re.fullmatch(rf"{letter}\d+", id)]
        return next(f"{letter}{n}" for n in count(max(used, default=0) + 1))

    def _pin_ids(self) -> None:
        """Write out default ids, which would shift when a line goes."""
        lines = list(self._lines)
        for t in self.machine.transitions:
            if t.line and not re.match(rf"\s*{t.id}\s+(?!-|→)", lines[t.line - 1]):
                lines[t.line - 1] = with_code(lines[t.line - 1], f"{t.id} {code_of(lines[t.line - 1])}")
        self._take(lines)

    def _without_lines_on(self, ids: set[str]) -> dict[int | None, str | None]:
        """What `priority` and `internal:` lines become when these transitions go."""
        changes: dict[int | None, str | None] = {}
        gone = set(self.machine.events) - {t.event for t in self.machine.transitions if t.id not in ids}
        for number, line in enumerate(self._lines, 1):
            if match := re.fullmatch(rf"(?i)priority\s+({ID}(\s*>\s*{ID})+)", code_of(line)):
                kept = [id for id in split(match[1], ">") if id not in ids]
                changes[number] = f"priority {' > '.join(kept)}" if len(kept) > 1 else None
            elif gone and re.fullmatch(r"(?i)internal\s*:[^/\[]*", masked(code_of(line))):
                changes[number] = without_entries(code_of(line), gone)
        return changes

    def _header_end(self) -> int:
        """How many lines the opening declarations take."""
        end = 0
        for number, line in enumerate(self._lines, 1):
            if re.match(r"(?i)(machine|var|input) |(states|상태|状態|initial|final)\s*:", code_of(line)):
                end = number
            elif code_of(line):
                break
        return end

    def _insert_header(self, line: str) -> None:
        place = self._header_end()
        self._take([*self._lines[:place], line, *self._lines[place:]])

    def _list_new(self, *names: str) -> None:
        """Where `states:` names all the states, add those that are new."""
        new = [name_text(name) for name in dict.fromkeys(names) if name not in self.machine.state]
        if new and self._reader.listed:
            number = self._reader.listed[-1].line or 0
            self._replace({number: ", ".join([code_of(self._lines[number - 1]).rstrip(", "), *new])})

    def _nested(self, parent: str, line: str) -> list[str]:
        """Lines that reopen a state's block to add to it."""
        lines = [line]
        for outer in self.machine.tree.lineage(parent)[:-1]:
            if outer in self.machine.state and self.machine.state[outer].kind != "region":
                lines = [f"state {name_text(outer)} {{", *(f"  {inner}" for inner in lines), "}"]
        return lines

    def _rename(self, old: str, new: str) -> None:
        lines = list(self._lines)
        spans = {(span.line, span.column): span for name, span in self._reader.mentions if name == old}
        for span in sorted(spans.values(), key=lambda span: -(span.column or 0)):
            assert span.line and span.column
            line = lines[span.line - 1]
            lines[span.line - 1] = line[: span.column - 1] + name_text(new) + line[span.column - 1 + len(span) :]
        written = f"(?:{re.escape(old)}|{re.escape(quote(old))})"
        pattern = rf"(?i:(\bin\(|^\s*allow\s+\S+\s+(?:[^:]*,\s*)?)){written}(?=\s*[),:])"
        self._take([re.sub(pattern, lambda match: match[1] + name_text(new), line) for line in lines])

    def _renaming_variable(self, number: int, old: str, new: str) -> str:
        """A line with a name changed in its guard, actions or assumption."""
        line = self._lines[number - 1]
        code = code_of(line)
        bare = masked(code, brackets=False)
        start = re.search(r"^assume\s|-\[[^/\]]*/|:[^\[/]*[\[/]", bare)
        if not start:
            return line
        stop = bare.rfind("]-") if start[0].startswith("-") else len(code)
        pattern = rf"{re.escape(quote(old))}|\"(?:\\.|[^\"\\])*\"|(?<![\w.]){re.escape(old)}(?![\w.])"
        middle = re.sub(pattern, lambda m: show_name(new) if unquote(m[0]) == old else m[0], code[start.end() : stop])
        return with_code(line, code[: start.end()] + middle + code[stop:])

    def _set_final(self, name: str, final: bool) -> None:
        codes = dict(enumerate(map(code_of, self._lines), 1))
        lists = [number for number, code in codes.items() if re.match(r"(?i)(final|최종|最終)\s*:", code)]
        if final and lists:
            self._replace({lists[0]: f"{codes[lists[0]].rstrip(', ')}, {name_text(name)}"})
        elif final:
            self._insert_header(f"final: {name_text(name)}")
        else:
            changes: dict[int | None, str | None] = {n: without_entries(codes[n], {name}) for n in lists}
            for state, span in self._reader.mentions:
                if state == name and span.line and codes[span.line].endswith("> [*]"):
                    changes[span.line] = None
            self._replace(changes)

    def _set_initial(self, name: str) -> None:
        parent = self.machine.state[name].parent
        if _start(self.machine, parent) == name:
            return
        for state, span in self._reader.mentions:
            line = self._lines[(span.line or 0) - 1]
            if state in self.machine.tree[parent].initial and re.match(r"(?i)\s*(\[\*\]|initial|초기|初期)", line):
                assert span.line and span.column
                changed = line[: span.column - 1] + name_text(name) + line[span.column - 1 + len(span) :]
                anchor = line[: len(line) - len(line.lstrip())] + f"state {name_text(state)}"
                alone = parent != ROOT or sum(other == state for other, _ in self._reader.mentions) == 1
                self._take([*self._lines[: span.line - 1], changed, *[anchor] * alone, *self._lines[span.line :]])
                return
        if parent == ROOT:
            self._insert_header(f"initial: {name_text(name)}")
        else:
            inner = next(
                span.line
                for state, span in self._reader.mentions
                if state == name and span.line and self._depth(span.line)
            )
            line = self._lines[inner - 1]
            added = line[: len(line) - len(line.lstrip())] + f"[*] --> {name_text(name)}"
            self._take([*self._lines[: inner - 1], added, *self._lines[inner - 1 :]])

    def _depth(self, number: int) -> int:
        return sum(code.endswith("{") - (code == "}") for code in map(code_of, self._lines[: number - 1]))


def _start(machine: Machine, outer: str) -> str | None:
    """The state that entering `outer` leads to by default."""
    tree = machine.tree
    children = tree.children[tree.number[outer]]
    if not children or tree[outer].parallel:
        return None
    return (tree[outer].initial or (tree.states[children[0]].name,))[0]


def with_code(line: str, code: str) -> str:
    """The line with other code, and the same indent and comment."""
    old = code_of(Span.at(line, 1, 1))
    start = (old.column or 1) - 1
    return line[:start] + code + (line[start + len(old) :] if code else line[start + len(old) :].lstrip())


def without_entries(code: Span, names: set[str]) -> str | None:
    """A list such as `final: A, B` without those names. None if nothing is left, or it is no list."""
    head, *rest = split(code, ":", 1)
    if not rest or not re.fullmatch(r"(?i)states|상태|状態|final|최종|最終|hidden|internal", head):
        return None
    kept = [entry for entry in split(rest[0], "[,、，]") if entry and unquote(entry) not in names]
    return f"{head}: {', '.join(kept)}" if kept else None
