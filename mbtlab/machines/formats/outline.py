"""Nesting as PlantUML, Mermaid and `.fsm` write it: blocks, regions, `[*]` and `[H]`."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.scan import masked, unquote
from mbtlab.core.messages import gettext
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


class Mention(NamedTuple):
    """A place where a state's name is written."""

    state: str
    text: Span


class _Home(NamedTuple):
    """The block that a state lives in so far, and the claim that put it there."""

    claim: Claim
    block: "Block"


class _Initial(NamedTuple):
    """An arrow from a block's `[*]`."""

    block: "Block"
    target: Span
    action: str


class _Default(NamedTuple):
    """An arrow from a history state."""

    history: Span
    target: Span
    action: str


@dataclass(eq=False)
class Block:
    """The inside of a state, or one region of it."""

    state: str
    outer: "Block | None" = None
    regions: list["Block"] = field(default_factory=list)
    """All the regions of the state, this one too."""

    @property
    def name(self) -> str:
        """The parent of the states in it."""
        if len(self.regions) > 1:
            return f"{self.state} (region {self.regions.index(self) + 1})"
        return self.state

    def lies_in(self, other: "Block") -> bool:
        return self.outer is not None and (self.outer is other or self.outer.lies_in(other))


class Outline:
    """Feeds a builder from statements in order. A state lives where it is declared, or else first used."""

    def __init__(self, builder: MachineBuilder) -> None:
        self.builder = builder
        self.mentions: list[Mention] = []
        self._top = Block(ROOT)
        self._block = self._top
        """Where the current statement stands."""
        self._open: list[Span] = []
        """The states whose blocks are open, outermost first."""
        self._blocks: dict[str, Block] = {}
        """The first region of each state that has a block."""
        self._homes: dict[str, _Home] = {}
        self._histories: dict[str, str] = {}
        """The state that each history belongs to."""
        self._defaults: list[_Default] = []
        self._initials: list[_Initial] = []
        self._listed: list[Span] = []
        self._sources: list[Span] = []
        self._ends: list[tuple[Block, Span]] = []
        self._homeless = _Home(Claim.NONE, self._top)

    def mention(self, text: Span, claim: Claim) -> Span:
        """Note that a state is written in the current block, and give its name."""
        if not text:
            raise MbtError(gettext("A state's name is missing here."), text)
        if history := re.search(r"\[H(\*?)\]$", masked(text, brackets=False)):
            return self._history(text[: history.start()].strip(), deep=bool(history[1]))
        name = Span.at(unquote(text), text.line, text.column)
        self.builder.state(name)
        self.mentions.append(Mention(str(name), text))

        earlier, home = self._homes.get(name, self._homeless)
        if claim == earlier == Claim.DECLARED and home is not self._block and not self.builder.foreign:
            problem = gettext("`{name}` is declared in two places. Give each state its own name.", name=name)
            raise MbtError(problem, text)
        if claim > earlier and not self._is_open(name):
            # A state that was only a target follows its own arrows into a block further in, but never out of one.
            moves_in = claim == Claim.SOURCE and earlier == Claim.TARGET and self._block.lies_in(home)
            if earlier == Claim.NONE or claim >= Claim.INITIAL or moves_in or home is self._block:
                self._homes[name] = _Home(claim, self._block)
        return name

    def _is_open(self, name: str) -> bool:
        return name in map(unquote, self._open)

    def open(self, text: Span) -> Span:
        """Enter a state's block, and give its name. A block that is opened again goes on in its last region."""
        name = self.mention(text, Claim.DECLARED)
        if self._is_open(name):
            raise MbtError(gettext("`{name}` lies inside itself. Give the inner state its own name.", name=name), text)
        if len(self._open) >= MAX_NESTING:
            raise MbtError(gettext("States nest more than {most} deep at `{name}`.", most=MAX_NESTING, name=name), text)
        if name not in self._blocks:
            block = Block(str(name), self._block)
            block.regions.append(block)
            self._blocks[name] = block
        self._block = self._blocks[name].regions[-1]
        self._open.append(text)
        return name

    def next_region(self, at: Span) -> None:
        if not self._open:
            raise MbtError(gettext("`--` separates the regions of a state. Put it inside `state Name { … }`."), at)
        self._block = Block(self._block.state, self._block.outer, self._block.regions)
        self._block.regions.append(self._block)

    def close(self, at: Span) -> None:
        if not self._block.outer:
            raise MbtError(gettext("This `}` closes nothing. Open a block with `state Name {`."), at)
        self._open.pop()
        self._block = self._block.outer

    @property
    def nested(self) -> bool:
        return bool(self._open)

    @property
    def has_initial(self) -> bool:
        """Whether some statement has said where to start."""
        return bool(self._initials)

    def initial(self, text: Span, action: str = "") -> None:
        """The current block starts at this state. At the top, that does not pull a state out of its block."""
        claim = Claim.INITIAL if self.nested or unquote(text) not in self._homes else Claim.NONE
        self._initials.append(_Initial(self._block, self.mention(text, claim), action))

    def arrow(self, source: Span, target: Span, label: Label, id: str | None = None) -> None:
        """Take an arrow: an initial one, the mark of a final state, a history's default, or a transition."""
        is_unconditional = not (label.event or label.guard)
        if source == TERMINAL:
            if not is_unconditional or target == TERMINAL:
                raise MbtError(gettext("The arrow from `[*]` leads to a state, with no event or guard."), source)
            self.initial(target, label.action)
            return
        start = self.mention(source, Claim.SOURCE)
        self._sources.append(start)
        if target == TERMINAL and is_unconditional and not label.action:
            self.builder.state(start, final=True)
            return
        end = self._end(target) if target == TERMINAL else self.mention(target, Claim.TARGET)
        if start in self._histories:
            if not is_unconditional:
                problem = gettext("The arrow from a history state is its default, with no event or guard.")
                raise MbtError(problem, source)
            self._defaults.append(_Default(start, end, label.action))
        else:
            event = unquote(label.event) if label.event else None
            self.builder.transition(
                start, end, event, guard=label.guard, action=label.action, id=id, bare_slash=label.bare_slash
            )

    def listed(self, texts: list[Span]) -> None:
        """Take the entries of `states:`. Inside a block they declare the states, and at the top they only name them."""
        claim = Claim.DECLARED if self.nested else Claim.NONE
        for text in texts:
            self._listed.append(self.mention(text, claim))

    def draw_in(self, text: Span) -> None:
        """Let the next arrow from this state move it into the open block, as Mermaid does, unless it was declared."""
        home = self._homes.get(unquote(text), self._homeless)
        if home.claim == Claim.SOURCE and self._block.lies_in(home.block):
            self._homes[unquote(text)] = _Home(Claim.TARGET, home.block)

    def history_named(self, name: str) -> None:
        """Take a state with a name of its own as the history of the state whose block is open."""
        self._histories[name] = self._block.state

    def finish(self) -> None:
        """Tell the builder where each state lives and each block starts, which only the last statement settles."""
        if self._open:
            state = self._open[-1]
            problem = gettext("The block of `{state}` is never closed. Add a line with `}}`.", state=state)
            raise MbtError(problem, state)
        self._add_regions()
        for name, home in self._homes.items():
            self.builder.state(name, parent=home.block.name)
        for block, name in self._ends:
            self.builder.state(name, parent=block.name, kind="end", final=True)

        initials = [initial for initial in self._initials if self._accept_start(initial.target, initial.block)]
        for initial in initials:
            self.builder.initial(initial.target, of=initial.block.name, action=initial.action)
        for default in self._defaults:
            owner = self._histories[default.history]
            if self._accept_start(default.target, self._blocks.get(owner)):
                self.builder.initial(default.target, of=default.history, action=default.action)
        self._add_implied_initials(started={initial.block for initial in initials})

    def _add_regions(self) -> None:
        """Make each divided state parallel. A region in which no state lives is dropped."""
        inhabited = {home.block for home in self._homes.values()}
        for block in self._blocks.values():
            if len(block.regions) > 1:
                self.builder.state(block.state, parallel=True)
                for region in block.regions:
                    if region in inhabited:
                        self.builder.state(region.name, parent=block.state, kind="region")

    def _accept_start(self, name: Span, block: Block | None) -> bool:
        """Whether to keep an arrow that starts a block at this state.

        Other tools let a block start outside itself, and that is noted as unread. In our own notation the arrow is
        kept, and the machine then refuses it.
        """
        home = self._homes[name].block if name in self._homes else self._blocks.get(self._histories.get(name, ""))
        if not (self.builder.foreign and block and home) or home is block or home.lies_in(block):
            return True
        what = gettext("the start of `{outer}` at `{state}`, which lies outside it,", outer=block.state, state=name)
        self.builder.unread(what, name.line, steers=True)
        return False

    def _add_implied_initials(self, started: set[Block]) -> None:
        """A block with no initial arrow starts at its first state in `states:`, or else at its first arrow's source."""
        block_of = {str(name): self._top for name in self._listed}
        block_of |= {name: home.block for name, home in self._homes.items()}
        for name in (*self._listed, *self._sources):
            if name in self._histories:
                continue
            # Walk outwards, since the state around this one may be the first of its own block.
            seen = set()
            while name in block_of and name not in seen:
                seen.add(name)
                block = block_of[name]
                if block not in started and not self.builder.is_parallel(block.name):
                    started.add(block)
                    self.builder.initial(name, of=block.name)
                name = Span(block.state)

    def _end(self, at: Span) -> Span:
        """The state that `[*]` means as a target here: `Wash[*]`, or `Wash 2[*]` in the second region."""
        block = self._block
        owner = block.state
        if block.regions and block is not block.regions[0]:
            owner += f" {block.regions.index(block) + 1}"
        name = Span.at(owner + TERMINAL, at.line, at.column)
        self._ends.append((block, name))
        return name

    def _history(self, owner: Span, *, deep: bool) -> Span:
        """The state that `Owner[H]` or `Owner[H*]` means. With no owner, it is the history of the open block."""
        if not owner and not self._open:
            raise MbtError(gettext("Say whose history this is: `Name[H]`, or `[H]` inside `state Name { … }`."), owner)
        parent = self.mention(owner, Claim.TARGET) if owner else self._block.state
        name = Span.at(parent + ("[H*]" if deep else "[H]"), owner.line, owner.column)
        self.builder.state(name, parent=parent, kind="deep history" if deep else "history")
        self._histories[name] = parent
        return name
