"""What Mermaid and PlantUML share: a diagram's statements, and the machine that they mean."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.reader import ID, STEREOTYPES, Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import distinct, like, loose_label, names_of, unbraced
from mbtlab.machines.formats.vocabulary import brief
from mbtlab.machines.model import Machine

DIRECTIVE = "mbtlab:"
"""A comment that starts so holds a line of `.fsm`, for what a diagram cannot say."""
_JUNCTIONS = (
    "choice",
    "junction",
    "entrypoint",
    "exitpoint",
    "inputpin",
    "outputpin",
    "expansioninput",
    "expansionoutput",
)
_MOMENTS = re.compile(r"(?i)(?:on[ _]?)?(entry|enter|exit|do)(?: action)?\s*(?:[/:]\s*|(?=\[.*/))")
_ANSWERS = {"yes": "", "true": "", "y": "", "예": "", "はい": "", "no": "not ", "false": "not ", "n": "not "}
_ANSWERS |= {"아니오": "not ", "아니요": "not ", "いいえ": "not "}


class Statement(NamedTuple):
    sort: Literal["state", "open", "close", "divide", "arrow", "text", "directive", "title", "unread"]
    subject: Span
    """A state's id, an arrow's source, or the whole statement."""
    text: Span = Span("")
    """A state's title or description, or an arrow's label."""
    other: str = ""
    """A state's stereotype, or an arrow's target."""


def directive(text: Span) -> Statement:
    """What follows `mbtlab:` in a comment."""
    if marked := re.fullmatch(r"(\w+) <<(parallel|history\*?)>>", text):
        return Statement("state", text[: marked.end(1)], other=marked[2])
    return Statement("directive", text)


def machine_of(statements: list[Statement], file: str | None, *, is_mermaid: bool = False) -> Machine:
    try:
        return _Sketch(statements, file, is_mermaid, forks=True).machine
    except MbtError:
        if not any(s.sort == "state" and s.other in ("fork", "join") for s in statements):
            raise
        return _Sketch(statements, file, is_mermaid, forks=False).machine


class _Sketch:
    def __init__(self, statements: list[Statement], file: str | None, is_mermaid: bool, *, forks: bool) -> None:
        self._builder = builder = MachineBuilder(file=file, foreign=True)
        self._outline = Outline(builder)
        self._directives = Statements(self._outline)
        builder.aside = f"%% {DIRECTIVE} " if is_mermaid else f"' {DIRECTIVE} "
        self._forks, self._draws_in = forks, is_mermaid
        """In Mermaid, an arrow inside a block draws its source into the block."""
        self._composites = {
            s.subject for s, following in pairwise(statements) if s.sort == "open" and following.sort != "close"
        }
        declared = [s for s in statements if s.sort in ("state", "open")]
        self._kinds: dict[str, str] = {s.subject: s.other for s in declared if s.other}
        self._arrows: dict[str, list[Statement]] = {}
        arrows = [s for s in statements if s.sort == "arrow"]
        ids = [
            *(s.subject for s in statements if s.sort in ("state", "open", "text", "arrow")),
            *(s.other for s in arrows),
        ]
        titles = {re.sub(r"\[H\*?]$|^\[\*]$", "", id): "" for id in ids} | {
            s.subject: s.text for s in declared if s.text
        }
        self._names = names_of({id: title for id, title in titles.items() if id})
        self._blocks: list[Span | None] = []
        self._ranks: dict[tuple[str, str], list[tuple[bool, int, int]]] = {}
        self._id: Span | None = None
        for arrow in arrows:
            self._arrows.setdefault(arrow.subject, []).append(arrow)
        self._unlabelled = not any(s.text for s in arrows if TERMINAL not in (s.subject, s.other))
        self._own = dict(zip(map(id, arrows), distinct(map(self._called, arrows)), strict=True))
        self._start_arrows = _start_arrows(statements, self._kinds)
        for statement in statements:
            getattr(self, f"_{statement.sort}")(statement)
        for (state, event), ranked in self._ranks.items():
            for (*_, winner), (*_, loser) in pairwise(sorted(ranked)):
                builder.priority(winner, loser)
            if any(stays for stays, _, _ in sorted(ranked, key=lambda entry: entry[1])[:-1]):
                builder.unread(f"the behaviours that run one after another on `{event}` in {state}", None, steers=True)
        self._directives.finish()
        self.machine = builder.build()

    def _name(self, id: str, at: str) -> Span:
        """The text by which the outline knows a state."""
        if id == TERMINAL or self._kinds.get(id) == "start":
            return like(at, TERMINAL)
        titled = re.fullmatch(r"(.+)(\[H\*?])", self._names.get(id, ""))
        if titled and self._kinds.get(id, "").startswith("history") and titled[1] in self._names.values():
            return like(at, quote(titled[1]) + titled[2])
        if not (history := re.fullmatch(r"(.*)(\[H\*?])", id)):
            return like(at, quote(self._names[id]))
        owner = history[1] or next(filter(None, reversed(self._blocks)), "")
        if owner in self._composites:
            return like(at, quote(self._names[owner]) * bool(history[1]) + history[2])
        self._builder.unread(f"`{id}`, the history of no composite state,", Span.of(at).line, steers=True)
        return like(at, quote(self._names.get(owner, "H")))

    def _called(self, arrow: Statement) -> str:
        return " to ".join(self._names.get(id, id).replace(TERMINAL, "end") for id in (arrow.subject, arrow.other))

    def _kind(self, id: str) -> str:
        kind = self._kinds.get(id, "")
        if kind in _JUNCTIONS or (kind in ("fork", "join") and not self._forks):
            leaving = self._arrows.get(id, [])
            return "pick" if len(leaving) != 1 and not any(s.text for s in leaving) else "choice"
        return kind

    def _state(self, s: Statement) -> None:
        kind, builder = self._kind(s.subject), self._builder
        if kind == "start":
            return
        top = Claim.TARGET if self._draws_in else Claim.DECLARED
        name = self._outline.mention(self._name(s.subject, s.subject), Claim.DECLARED if self._blocks else top)
        if not s.other or s.subject in self._composites - {s.subject if kind == "parallel" else ""}:
            return
        if s.other in ("fork", "join") and not self._forks:
            builder.unread(f"the {s.other} `{name}`, whose branches are not regions,", name.line, steers=True)
        if kind == "pick":  # nothing says which way it goes, so the tester picks an arrow
            builder.also_drawn(states=-1)
        elif kind == "end":
            builder.state(name, kind="end", final=True)
        elif kind.startswith("history") and self._blocks and not name.endswith("]"):
            builder.state(name, kind=STEREOTYPES.get(kind))
            self._outline.history_named(name)
        elif kind in ("choice", "fork", "join", "parallel"):
            builder.state(name, kind=STEREOTYPES[kind], parallel=kind == "parallel")

    def _open(self, s: Statement) -> None:
        is_new = s.subject not in self._blocks and self._kind(s.subject) != "start"
        self._blocks.append(s.subject if is_new else None)
        if is_new:
            self._outline.open(self._name(s.subject, s.subject))
            self._builder.state(self._names[s.subject], parallel=self._kind(s.subject) == "parallel" or None)

    def _close(self, s: Statement) -> None:
        if not self._blocks or self._blocks.pop():
            self._outline.close(s.subject)

    def _divide(self, s: Statement) -> None:
        if not self._blocks:
            self._builder.unread("a divider of regions outside any state", s.subject.line, steers=True)
        elif self._kinds.get(self._blocks[-1] or "") != "parallel":
            self._outline.next_region(s.subject)

    def _title(self, s: Statement) -> None:
        self._builder.name = str(s.subject)

    def _unread(self, s: Statement) -> None:
        self._builder.unread(s.text or f"`{brief(s.subject)}`", s.subject.line, steers=True)

    def _directive(self, s: Statement) -> None:
        if re.fullmatch(ID, s.subject):
            self._id = s.subject
        elif s.subject:
            self._directives.take(s.subject)

    def _text(self, s: Statement) -> None:
        """A line of a state's description: its behaviour, or else a remark."""
        if self._kind(s.subject) == "start":
            return
        name = self._outline.mention(self._name(s.subject, s.subject), Claim.TARGET)
        for line in filter(None, split(s.text, r"\n")):
            moment, (rank, rest) = _MOMENTS.match(line), _ranked(line)
            if moment and moment[1].lower() != "do" and not line[moment.end() :].startswith("["):
                actions = unbraced(like(line, line[moment.end() :].replace("\n", " ")))
                leaves = moment[1].lower() == "exit"
                self._builder.state(name, entry="" if leaves else actions, exit=actions if leaves else "")
            elif moment:
                self._builder.unread(
                    f"`{brief(line)}` in {name}", line.line, steers=bool(re.search(r"=|\+\+|--", line))
                )
            elif re.search(r"(^|[\s\]])/(\s|$)", masked(rest)) and not self._kind(s.subject).startswith(
                ("ch", "fo", "jo", "hi")
            ):
                label = loose_label(like(line, rest.replace("\n", " ")))
                self._rank(name, label, rank, stays=True)
                event = unquote(label.event)
                if event or label.guard:
                    self._builder.transition(
                        name, None, event, guard=label.guard, action=label.action, id=self._next_id()
                    )

    def _arrow(self, s: Statement) -> None:
        source, target = self._name(s.subject, s.subject), self._name(s.other, s.subject)
        rank, text = _ranked(like(s.subject, " ".join(s.text.split("\n")).strip()))
        kind = "history" if source.endswith(("[H]", "[H*]")) else self._kind(s.subject)
        label = self._branch(s, text) if kind == "choice" else loose_label(text)
        is_drawn = bool(self._unlabelled and target != TERMINAL and kind not in ("choice", "fork", "join"))
        if source == TERMINAL:
            return self._start(s, target, label)
        if kind == "fork" or (kind.startswith("history") and self._blocks) or source.endswith("]"):
            if label.event or label.guard:
                self._builder.note(
                    f"`{brief(text)}` on the arrow from {self._names.get(s.subject, s.subject)} is a remark"
                )
            label = Label(action=label.action)
            self._builder.also_drawn(transitions=int(kind != "fork"))
        elif not text and (is_drawn or kind == "pick"):
            label = Label(quote(self._own[id(s)]))
        elif not text and target == TERMINAL and kind in ("choice", "join"):
            label = label if label.guard else Label(guard="always")
            self._builder.also_drawn(transitions=-1)
        if self._draws_in:
            self._outline.draw_in(source)
        self._rank(source, label, rank)
        return self._outline.arrow(source, target, label, self._next_id())

    def _start(self, s: Statement, target: Span, label: Label) -> None:
        """Several arrows from one `[*]` leave a state of their own, in which the tester picks one."""
        fellows = self._start_arrows[id(s)]
        if target == TERMINAL:
            return
        if len({fellow.other for fellow in fellows}) == 1:
            if label.event or label.guard:
                self._builder.note(f"`{brief(s.text)}` on the arrow from `[*]` is a remark")
            if s is fellows[0]:
                self._outline.initial(target, label.action)
            return
        start = like(s.subject, quote(f"(start of line {fellows[0].subject.line})" if self._blocks else "(start)"))
        if s is fellows[0]:
            self._outline.initial(start)
        self._builder.also_drawn(states=-(s is fellows[0]), transitions=-1)
        event = label.event or "" if label.guard else label.event or quote(f"start in {unquote(target)}")
        self._outline.arrow(start, target, label._replace(event=event))

    def _branch(self, s: Statement, text: Span) -> Label:
        """All that stands on an arrow out of a choice is its guard. `yes` and `no` answer the choice's name."""
        label = loose_label(text)
        guard: str = label.guard
        if not guard:
            guard, *action = split(text, r"(?<!\S)/(?!\S)(?![\w\s]*[<>]|[\w\s]*[=!]=)", 1)
            guard, label = like(text, re.sub(r"(?i)^(if|when)\b\s*", "", guard)), Label(action="".join(action))
        elif label.event:
            self._builder.note(f"`{label.event}` on an arrow from the choice {self._names[s.subject]} is a remark")
        if guard.lower() in _ANSWERS and len(self._arrows[s.subject]) == 2:
            guard = like(text, _ANSWERS[guard.lower()] + quote(self._names[s.subject]))
        elif not guard and len(self._arrows[s.subject]) > 1:
            guard = "else"
        return Label(guard=guard, action=label.action)

    def _rank(self, state: str, label: Label, rank: int | None, *, stays: bool = False) -> None:
        if rank is not None and label.event:
            self._ranks.setdefault((unquote(state), unquote(label.event)), []).append(
                (stays, rank, self._builder.count)
            )

    def _next_id(self) -> Span | None:
        id, self._id = self._id, None
        return id


def _ranked(text: Span) -> tuple[int | None, Span]:
    """As in StateSmith, `1. event` goes before `2. event`."""
    match = re.match(r"(\d{1,4})\. +(?=\S)", text)
    return (int(match[1]), text[match.end() :]) if match else (None, text)


def _start_arrows(statements: list[Statement], kinds: dict[str, str]) -> dict[int, list[Statement]]:
    """For each arrow from `[*]`, all those of its region."""
    found: dict[int, list[Statement]] = {}
    regions: dict[str, list[Statement]] = {"": []}
    around = [""]
    for s in statements:
        if s.sort == "open":
            around.append(around[-1] if s.subject in around else s.subject)
        elif s.sort == "close" and around[1:]:
            around.pop()
        elif s.sort == "divide" and around[1:]:
            regions[around[-1]] = []
        elif s.sort == "arrow" and (s.subject == TERMINAL or kinds.get(s.subject) == "start"):
            found[id(s)] = regions.setdefault(around[-1], [])
            if s.other != TERMINAL:
                found[id(s)].append(s)
    return found
