"""Nesting as PlantUML, Mermaid and `.fsm` write it: blocks, regions, `[*]` and `[H]`."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.model.parts import ROOT
from mbtlab.machines.model.tree import MAX_NESTING

TERMINAL = "[*]"


class Claim(IntEnum):
    """How firmly a mention places a state in the block where it stands."""

    NONE = 0
    TARGET = 1
    SOURCE = 2
    INITIAL = 3
    DECLARED = 4


@dataclass(eq=False)
class Block:
    """The inside of a state, or one region of it."""

    state: str
    outer: "Block | None" = None
    regions: list["Block"] = field(default_factory=list)
    """All the regions of the state, this one too."""

    @property
    def name(self) -> str:
        return f"{self.state} (region {self.regions.index(self) + 1})" if len(self.regions) > 1 else self.state

    def lies_in(self, other: "Block") -> bool:
        return self.outer is not None and (self.outer is other or self.outer.lies_in(other))


class Outline:
    """Feeds a builder from statements in order. A state lives where it is declared, or else first used."""

    def __init__(self, builder: MachineBuilder) -> None:
        self.builder = builder
        self.mentions: list[tuple[str, Span]] = []
        self._top = self._block = Block(ROOT)
        self._open: list[Span] = []
        self._blocks: dict[str, Block] = {}
        self._homes: dict[str, tuple[Claim, Block]] = {}
        self._histories: dict[str, str] = {}
        """The state that each history belongs to."""
        self._defaults: list[tuple[Span, Span, str]] = []
        self._initials: list[tuple[Block, Span, str]] = []
        self._listed: list[Span] = []
        self._sources: list[Span] = []
        self._ends: list[tuple[Block, Span]] = []

    def mention(self, text: Span, claim: Claim) -> Span:
        """The name of the state that this text means."""
        if not text:
            raise MbtError("A state's name is missing here.", text)
        if history := re.search(r"\[H(\*?)\]$", masked(text, brackets=False)):
            return self._history(text[: history.start()].strip(), deep=bool(history[1]))
        name = Span.at(unquote(text), text.line, text.column)
        self.builder.state(name)
        self.mentions.append((str(name), text))
        held, home = self._homes.get(name, (Claim.NONE, self._top))
        if claim == held == Claim.DECLARED and home is not self._block and not self.builder.foreign:
            raise MbtError(f"`{name}` is declared in two places. Give each state its own name.", text)
        moves_in = claim == Claim.SOURCE and held == Claim.TARGET and self._block.lies_in(home)
        if claim > held and name not in map(unquote, self._open):
            if held == Claim.NONE or claim >= Claim.INITIAL or moves_in:
                self._homes[name] = claim, self._block
            elif home is self._block:
                self._homes[name] = claim, home
        return name

    def open(self, text: Span) -> Span:
        name = self.mention(text, Claim.DECLARED)
        if name in map(unquote, self._open):
            raise MbtError(f"`{name}` lies inside itself. Give the inner state its own name.", text)
        if len(self._open) >= MAX_NESTING:
            raise MbtError(f"States nest more than {MAX_NESTING} deep at `{name}`.", text)
        if name not in self._blocks:
            self._blocks[name] = block = Block(str(name), self._block)
            block.regions.append(block)
        self._block = self._blocks[name].regions[-1]
        self._open.append(text)
        return name

    def next_region(self, at: Span) -> None:
        if not self._open:
            raise MbtError("`--` separates the regions of a state. Put it inside `state Name { … }`.", at)
        self._block = Block(self._block.state, self._block.outer, self._block.regions)
        self._block.regions.append(self._block)

    def close(self, at: Span) -> None:
        if not self._block.outer:
            raise MbtError("This `}` closes nothing. Open a block with `state Name {`.", at)
        self._open.pop()
        self._block = self._block.outer

    @property
    def nested(self) -> bool:
        return bool(self._open)

    def initial(self, text: Span, action: str = "") -> None:
        claim = Claim.INITIAL if self.nested or unquote(text) not in self._homes else Claim.NONE
        self._initials.append((self._block, self.mention(text, claim), action))

    def arrow(self, source: Span, target: Span, label: Label, id: str | None = None) -> None:
        plain = not (label.event or label.guard)
        if source == TERMINAL:
            if not plain or target == TERMINAL:
                raise MbtError("The arrow from `[*]` leads to a state, with no event or guard.", source)
            return self.initial(target, label.action)
        start = self.mention(source, Claim.SOURCE)
        self._sources.append(start)
        if target == TERMINAL and plain and not label.action:
            self.builder.state(start, final=True)
            return None
        end = self._end(target) if target == TERMINAL else self.mention(target, Claim.TARGET)
        if start in self._histories:
            if not plain:
                raise MbtError("The arrow from a history state is its default, with no event or guard.", source)
            self._defaults.append((start, end, label.action))
        else:
            event = label.event and unquote(label.event)
            self.builder.transition(
                start, end, event, guard=label.guard, action=label.action, id=id, bare_slash=label.bare_slash
            )
        return None

    def listed(self, texts: list[Span]) -> None:
        self._listed += [self.mention(text, Claim.DECLARED if self.nested else Claim.NONE) for text in texts]

    def draw_in(self, text: Span) -> None:
        """Move a state that was only used so far into the open block, as Mermaid does."""
        held, home = self._homes.get(unquote(text), (Claim.NONE, self._top))
        if held == Claim.SOURCE and self._block.lies_in(home):
            self._homes[unquote(text)] = Claim.TARGET, home

    def history_named(self, name: str) -> None:
        self._histories[name] = self._block.state

    def finish(self) -> None:
        if self._open:
            raise MbtError(f"The block of `{self._open[-1]}` is never closed. Add a line with `}}`.", self._open[-1])
        used = {block for _, block in self._homes.values()}
        for first in self._blocks.values():
            if len(first.regions) > 1:
                self.builder.state(first.state, parallel=True)
                for region in filter(used.__contains__, first.regions):
                    self.builder.state(region.name, parent=first.state, kind="region")
        for name, (_, block) in self._homes.items():
            self.builder.state(name, parent=block.name)
        for block, name in self._ends:
            self.builder.state(name, parent=block.name, kind="end", final=True)
        self._initials = [start for start in self._initials if self._lies_in(start[1], start[0])]
        for block, name, action in self._initials:
            self.builder.initial(name, of=block.name, action=action)
        for history, name, action in self._defaults:
            if self._lies_in(name, self._blocks.get(self._histories[history])):
                self.builder.initial(name, of=history, action=action)
        self._default_initials()

    def _lies_in(self, name: Span, block: Block | None) -> bool:
        """Other tools let a block start outside itself. In our own notation, the machine refuses that."""
        home = self._homes[name][1] if name in self._homes else self._blocks.get(self._histories.get(name, ""))
        if not (self.builder.foreign and block and home) or home is block or home.lies_in(block):
            return True
        self.builder.unread(f"the start of `{block.state}` at `{name}`, which lies outside it,", name.line, steers=True)
        return False

    def _default_initials(self) -> None:
        """A block starts at the first of its states in `states:`, or else at its first arrow's source."""
        started = {block for block, _, _ in self._initials}
        homes = dict.fromkeys(map(str, self._listed), self._top) | {name: at for name, (_, at) in self._homes.items()}
        for name in (*self._listed, *self._sources):
            seen = {name} if name in self._histories else set()
            while name in homes and name not in seen:
                seen.add(name)
                block = homes[name]
                if block not in started and not self.builder.is_parallel(block.name):
                    started.add(block)
                    self.builder.initial(name, of=block.name)
                name = Span(block.state)

    def _end(self, at: Span) -> Span:
        block = self._block
        region = f" {block.regions.index(block) + 1}" if block.regions[:1] not in ([], [block]) else ""
        name = Span.at(f"{block.state}{region}{TERMINAL}", at.line, at.column)
        self._ends.append((block, name))
        return name

    def _history(self, owner: Span, *, deep: bool) -> Span:
        if not owner and not self._open:
            raise MbtError("Say whose history this is: `Name[H]`, or `[H]` inside `state Name { … }`.", owner)
        parent = self.mention(owner, Claim.TARGET) if owner else self._block.state
        name = Span.at(f"{parent}[H{'*' * deep}]", owner.line, owner.column)
        self.builder.state(name, parent=parent, kind="deep history" if deep else "history")
        self._histories[name] = parent
        return name
