"""Patching the lines of `.fsm` text without losing or moving anything else.

The text says much by implication: a state exists because an arrow names it, the first arrow gives the initial state,
and ids count up. So before a line goes, what only that line implied is written out. Line numbers start at 1.
"""

import re
from collections.abc import Collection, Iterable, Mapping

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.comments import code_of, indent_of, with_code
from mbtlab.core.files.keywords import respelt
from mbtlab.core.files.requirements import parse_requirement, requirement_text, with_elements
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.show import show_name
from mbtlab.machines.formats.fsm.korean import KEYWORDS
from mbtlab.machines.formats.fsm.reader import ID, Reader
from mbtlab.machines.formats.fsm.writer import name_text
from mbtlab.machines.formats.outline import Mention
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import ROOT

Changes = dict[int | None, str | None]
"""New code for some lines, by their numbers. None deletes a line."""

_HEADER = re.compile(r"(?i)(machine|const|var|input) |(states|상태|状態|initial|final)\s*:")
_FINAL_LIST = re.compile(r"(?i)(final|최종|最終)\s*:")
_INTERNAL_LIST = re.compile(r"(?i)internal\s*:[^/\[]*")
_INITIAL_LINE = re.compile(r"(?i)\s*(\[\*\]|initial|초기|初期)")
_PRIORITY = re.compile(rf"(?i)priority\s+(?P<ids>{ID}(\s*>\s*{ID})+)")
_EITHER = re.compile(rf"(?i)either\s+(?P<ids>{ID}(\s*[,、，]\s*{ID})+)")
_REQUIREMENT = re.compile(r"(?i)requirement\s+(?=[^:]+:)(?![^:]*(?:->|→))")
# All up to a line's first expression: `assume `, `invariant `, `--[ event /`, `: event [` or `: event /`.
_BEFORE_EXPRESSIONS = re.compile(r"^assume\s|^invariant\s|-\[[^/\]]*/|:[^\[/]*[\[/]")


class Text:
    """Text being edited. It is read again after each change, so line numbers are never stale."""

    def __init__(self, text: str) -> None:
        self._set_lines(respelt(tidy(text), KEYWORDS).rstrip("\n").split("\n"))

    @property
    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def _set_lines(self, lines: list[str]) -> None:
        """Take these lines as the text. If they do not read as a machine, this raises and nothing changes."""
        self._reader = Reader(Source("\n".join(lines)))
        self._lines = lines
        self.machine = self._reader.machine

    def _append(self, *lines: str) -> None:
        self._set_lines([*self._lines, *lines])

    def _code(self, number: int) -> Span:
        """A line without its indent and comment."""
        return code_of(self._lines[number - 1])

    def _replace(self, changes: Mapping[int | None, str | None], gone: Collection[str] = ()) -> None:
        """Make the changes. No state is lost or moved and no block starts elsewhere, but for those that are `gone`."""
        before = self.machine
        try:
            after = Reader(Source("\n".join(self._changed_lines(changes, {})))).machine.state
        except MbtError:
            after = {}

        # A state that would be lost or moved gets a `state` line, where it was first mentioned.
        first_lines: dict[str, int | None] = {}
        for state, text in self._reader.mentions:
            first_lines.setdefault(state, text.line)
        to_declare: dict[int | None, list[str]] = {}
        for state, number in first_lines.items():
            if number not in changes or state in gone:
                continue
            if state not in after or after[state].parent != before.state[state].parent:
                to_declare.setdefault(number, []).append(state)
        self._set_lines(self._changed_lines(changes, to_declare))

        for outer in (before.root, *before.states):
            start = _start(before, outer.name)
            still_exists = outer.name in self.machine.tree.number
            if start and start not in gone and still_exists and _start(self.machine, outer.name) != start:
                self._set_initial(start)

    def _changed_lines(
        self, changes: Mapping[int | None, str | None], to_declare: Mapping[int | None, list[str]]
    ) -> list[str]:
        """The lines with the changes made, and with states declared before some. A deleted line leaves its comment."""
        lines = []
        for number, line in enumerate(self._lines, 1):
            for state in to_declare.get(number, []):
                lines.append(f"{indent_of(line)}state {name_text(state)}")
            if number not in changes:
                lines.append(line)
                continue
            changed = with_code(line, changes[number] or "")
            if changed.strip():
                lines.append(changed)
        return lines

    def _fresh_id(self, letter: str) -> str:
        """The id after the highest with this letter."""
        used = [int(id[1:]) for id in self.machine.transition if re.fullmatch(rf"{letter}\d+", id)]
        return f"{letter}{max(used, default=0) + 1}"

    def _pin_ids(self) -> None:
        """Write out default ids, which would shift when a line goes."""
        lines = list(self._lines)
        for transition in self.machine.transitions:
            if not transition.line:
                continue
            line = lines[transition.line - 1]
            has_id = re.match(rf"\s*{transition.id}\s+(?!-|→)", line)  # in `T1 --> B`, it is a state
            if not has_id:
                lines[transition.line - 1] = with_code(line, f"{transition.id} {code_of(line)}")
        self._set_lines(lines)

    def _without_references_to(self, ids: set[str], states: Collection[str] = ()) -> Changes:
        """What `priority`, `either`, `requirement` and `internal:` lines become when these elements go."""
        changes: Changes = {}
        changes.update(self._requirements_with({name: [] for name in (*ids, *states)}).items())
        remaining_events = {transition.event for transition in self.machine.transitions if transition.id not in ids}
        lost_events = set(self.machine.events) - remaining_events
        for number, code in enumerate(map(code_of, self._lines), 1):
            if priority := _PRIORITY.fullmatch(code):
                kept = [id for id in split(priority["ids"], ">") if id not in ids]
                changes[number] = f"priority {' > '.join(kept)}" if len(kept) > 1 else None
            elif either := _EITHER.fullmatch(code):
                kept = [id for id in split(either["ids"], "[,、，]") if id not in ids]
                changes[number] = f"either {', '.join(kept)}" if len(kept) > 1 else None
            elif lost_events and _INTERNAL_LIST.fullmatch(masked(code)):
                changes[number] = without_entries(code, lost_events)
        return changes

    def _requirements_with(self, instead: Mapping[str, list[str]]) -> dict[int, str]:
        """What `requirement` lines become when elements are renamed or go. One that is left with none stays."""
        changes = {}
        state_lines = {mention.text.line for mention in self._reader.mentions}
        for number, code in enumerate(map(code_of, self._lines), 1):
            keyword = _REQUIREMENT.match(code)
            if keyword and number not in state_lines:
                old = parse_requirement(code[keyword.end() :])
                new = with_elements(old, instead)
                if new != old:
                    changes[number] = keyword[0] + requirement_text(new)
        return changes

    def _header_end(self) -> int:
        """How many lines the opening declarations take."""
        end = 0
        for number, code in enumerate(map(code_of, self._lines), 1):
            if _HEADER.match(code):
                end = number
            elif code:
                break
        return end

    def _insert_header(self, line: str) -> None:
        place = self._header_end()
        self._set_lines([*self._lines[:place], line, *self._lines[place:]])

    def _list_new(self, *names: str) -> None:
        """Where `states:` names all the states, add those that are new."""
        new = [name for name in dict.fromkeys(names) if name not in self.machine.state]
        if new and self._reader.listed:
            number = self._reader.listed[-1].line or 0
            self._replace({number: _with_entries(self._code(number), new)})

    def _nested(self, parent: str, line: str) -> list[str]:
        """The line inside the blocks of `parent` and of the states around it, which are opened again to add to them."""
        lines = [line]
        for outer in self.machine.tree.lineage(parent)[:-1]:
            if outer in self.machine.state and self.machine.state[outer].kind != "region":
                lines = [f"state {name_text(outer)} {{", *(f"  {inner}" for inner in lines), "}"]
        return lines

    def _rename(self, old: str, new: str) -> None:
        """Rename a state wherever it is written."""
        lines = list(self._lines)
        places = {(text.line, text.column): text for state, text in self._reader.mentions if state == old}
        # From right to left, so that the columns still to come stay true.
        for text in sorted(places.values(), key=lambda text: text.column or 0, reverse=True):
            assert text.line
            lines[text.line - 1] = _with_name_at(lines[text.line - 1], text, new)
        for number, code in self._requirements_with({old: [new]}).items():
            lines[number - 1] = with_code(lines[number - 1], code)
        # The reader notes no mentions in `In(State)` or in `allow rule A, State : reason`.
        written = f"(?:{re.escape(old)}|{re.escape(quote(old))})"
        pattern = rf"(?i:(\bin\(|^\s*allow\s+\S+\s+(?:[^:]*,\s*)?)){written}(?=\s*[),:])"
        self._set_lines([re.sub(pattern, lambda match: match[1] + name_text(new), line) for line in lines])

    def _set_final(self, name: str, final: bool) -> None:
        """Add a state to `final:`, or take away all that makes it final."""
        lists = [number for number, line in enumerate(self._lines, 1) if _FINAL_LIST.match(code_of(line))]
        if final and lists:
            self._replace({lists[0]: _with_entries(self._code(lists[0]), [name])})
        elif final:
            self._insert_header(f"final: {name_text(name)}")
        else:
            changes: Changes = {number: without_entries(self._code(number), {name}) for number in lists}
            for state, text in self._reader.mentions:
                if state == name and text.line and self._code(text.line).endswith("> [*]"):
                    changes[text.line] = None
            self._replace(changes)

    def _set_initial(self, name: str) -> None:
        """Make a state the one that its block starts at."""
        parent = self.machine.state[name].parent
        if _start(self.machine, parent) == name:
            return
        for mention in self._reader.mentions:
            line = self._lines[(mention.text.line or 0) - 1]
            if mention.state in self.machine.tree[parent].initial and _INITIAL_LINE.match(line):
                self._redirect_initial(mention, name)
                return
        if parent == ROOT:
            self._insert_header(f"initial: {name_text(name)}")
            return
        # Put an initial arrow before the first line that names the state inside a block.
        numbers = [text.line for state, text in self._reader.mentions if state == name and text.line]
        index = next(number for number in numbers if self._depth(number) > 0) - 1
        arrow = f"{indent_of(self._lines[index])}[*] --> {name_text(name)}"
        self._set_lines([*self._lines[:index], arrow, *self._lines[index:]])

    def _redirect_initial(self, old: Mention, name: str) -> None:
        """Write `name` on the line that makes `old` initial. The old state is declared if that line placed it."""
        assert old.text.line
        index = old.text.line - 1
        line = self._lines[index]
        new_lines = [_with_name_at(line, old.text, name)]
        is_nested = self.machine.state[name].parent != ROOT
        times_named = sum(mention.state == old.state for mention in self._reader.mentions)
        if is_nested or times_named == 1:
            new_lines.append(f"{indent_of(line)}state {name_text(old.state)}")
        self._set_lines([*self._lines[:index], *new_lines, *self._lines[index + 1 :]])

    def _depth(self, number: int) -> int:
        """How many blocks are open before a line."""
        return sum(_depth_change(code_of(line)) for line in self._lines[: number - 1])

    def _block_after(self, number: int) -> range:
        """The numbers of the lines in the block that this line opens, with its `}`. Empty if it opens none."""
        last = number
        depth = 1 if self._code(number).endswith("{") else 0
        while depth > 0:
            last += 1
            depth += _depth_change(self._code(last))
        return range(number + 1, last + 1)


def with_variable_renamed(line: str, old: str, new: str) -> str:
    """The line with a name changed in its guard, actions or assumption. States and events keep theirs."""
    code = code_of(line)
    bare = masked(code, brackets=False)
    before = _BEFORE_EXPRESSIONS.search(bare)
    if not before or _REQUIREMENT.match(bare):
        return line
    is_course_arrow = before[0].startswith("-")
    start = before.end()
    stop = bare.rfind("]-") if is_course_arrow else len(code)
    # The name in quotes, any other quoted text (matched so as to skip it), or the name as a whole word.
    pattern = rf"{re.escape(quote(old))}|\"(?:\\.|[^\"\\])*\"|(?<![\w.]){re.escape(old)}(?![\w.])"
    renamed = re.sub(pattern, lambda word: show_name(new) if unquote(word[0]) == old else word[0], code[start:stop])
    return with_code(line, code[:start] + renamed + code[stop:])


def _depth_change(code: str) -> int:
    """1 for a line that opens a block, -1 for one that closes it, and else 0."""
    if code == "}":
        return -1
    return 1 if code.endswith("{") else 0


def _with_name_at(line: str, old: Span, name: str) -> str:
    """The line with a state's name in place of `old`, which is a part of it."""
    assert old.column
    start = old.column - 1
    return line[:start] + name_text(name) + line[start + len(old) :]


def _with_entries(code: str, names: Iterable[str]) -> str:
    """A list such as `final: A, B` with more names."""
    return ", ".join([code.rstrip(", "), *map(name_text, names)])


def _start(machine: Machine, outer: str) -> str | None:
    """The state that entering `outer` leads to by default."""
    tree = machine.tree
    children = tree.children[tree.number[outer]]
    if not children or tree[outer].parallel:
        return None
    if tree[outer].initial:
        return tree[outer].initial[0]
    return tree.states[children[0]].name


def without_entries(code: Span, names: set[str]) -> str | None:
    """A list such as `final: A, B` without those names. None if nothing is left, or it is no list."""
    head, *rest = split(code, ":", 1)
    if not rest or not re.fullmatch(r"(?i)states|상태|状態|final|최종|最終|hidden|internal", head):
        return None
    kept = [entry for entry in split(rest[0], "[,、，]") if entry and unquote(entry) not in names]
    return f"{head}: {', '.join(kept)}" if kept else None
