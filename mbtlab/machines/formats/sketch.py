"""The machine that the statements of a Mermaid or PlantUML diagram mean.

Such a diagram is a sketch: it was drawn for people, and may leave out events or answer a choice with `yes` and `no`.
Where the meaning is plain we take it, and note it for the report. What has no meaning here is noted as unread.
"""

import re
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import MUST_NOT, PROHIBITION
from mbtlab.machines.formats.fsm.reader import ID, STEREOTYPES, Statements
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL, Claim, Outline
from mbtlab.machines.formats.prose import (
    distinct,
    like,
    loose_label,
    may_mean_or,
    names_of,
    seldom_have_actions,
    unbraced,
)
from mbtlab.machines.formats.sketch_statements import DIRECTIVE, Statement, start_arrows
from mbtlab.machines.formats.vocabulary import brief
from mbtlab.machines.model import Machine

# The stereotypes of points that a run passes straight through.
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
# The start of `entry / …`, `on exit: …` or `do [guard] / …`.
_MOMENTS = re.compile(r"(?i)(?:on[ _]?)?(entry|enter|exit|do)(?: action)?\s*(?:[/:]\s*|(?=\[.*/))")
# Words on both sides of a slash with no space around it, which in prose means "or".
_TIGHT_SLASH = re.compile(r"[\w ]*\w/\w[\w /]*")
_EVENT_AMONG_EVENTS = re.compile(r"(?i)else|otherwise|그 ?외|それ以外|/[\w-]+(/.*)?")
# What each answer puts before the name of its choice, to make a guard.
_ANSWERS = {"yes": "", "true": "", "y": "", "예": "", "はい": "", "no": "not ", "false": "not ", "n": "not "}
_ANSWERS |= {"아니오": "not ", "아니요": "not ", "いいえ": "not "}


class _Ranked(NamedTuple):
    """A transition with a number before its event. Sorted, arrows come before internal ones, as in StateSmith."""

    is_internal: bool
    rank: int
    transition: int
    """The builder's count before it was added."""


def machine_of(
    statements: list[Statement], file: str | None, *, is_mermaid: bool = False, in_page: bool = False
) -> Machine:
    """The machine of a diagram. If its forks and joins make no sense as such, they are read as plain junctions."""
    try:
        return _Sketch(statements, file, is_mermaid, in_page, forks=True).read()
    except MbtError:
        if not any(one.sort == "state" and one.other in ("fork", "join") for one in statements):
            raise
        return _Sketch(statements, file, is_mermaid, in_page, forks=False).read()


class _Sketch:
    """Reads one diagram. Statements call a state by its id, and the machine calls it by its title if it has one."""

    def __init__(
        self, statements: list[Statement], file: str | None, is_mermaid: bool, in_page: bool, *, forks: bool
    ) -> None:
        self._forbidden = [
            one for one in statements if in_page and one.sort == "arrow" and MUST_NOT.fullmatch(one.text)
        ]
        statements = [one for one in statements if one not in self._forbidden]
        self._statements = statements
        self._is_mermaid = is_mermaid
        self._in_page = in_page
        self._forks = forks
        self._builder = MachineBuilder(file=file, foreign=True, loose=in_page)
        self._builder.aside = f"%% {DIRECTIVE} " if is_mermaid else f"' {DIRECTIVE} "
        self._outline = Outline(self._builder)
        self._directives = Statements(self._outline)

        # What must be known of the whole diagram before its first statement is read.
        self._names = _names_by_id(statements)
        self._stereotypes: dict[str, str] = {one.subject: one.other for one in statements if one.declares and one.other}
        self._composites = {
            one.subject for one, following in pairwise(statements) if one.sort == "open" and following.sort != "close"
        }
        arrows = [statement for statement in statements if statement.sort == "arrow"]
        self._leaving: dict[str, list[Statement]] = {}
        for arrow in arrows:
            self._leaving.setdefault(arrow.subject, []).append(arrow)
        self._has_labels = any(arrow.text for arrow in arrows if TERMINAL not in (arrow.subject, arrow.other))
        self._is_in_prose = in_page and seldom_have_actions(arrow.text for arrow in arrows)
        self._can_end = _blocks_with_an_end(statements)
        self._is_navigation = self._has_labels and self._cannot_fire_alone(arrows)
        # Two arrows may be equal, so these two are keyed by each arrow's `id()`.
        self._made_up_events = dict(zip(map(id, arrows), distinct(map(self._made_up_event, arrows)), strict=True))
        self._start_arrows = start_arrows(statements, self._stereotypes)

        self._blocks: list[Span | None] = []
        """The ids of the open blocks. None stands for one that adds no level, such as a state inside itself."""
        self._ranked: dict[tuple[str, str], list[_Ranked]] = {}
        """By state and event."""
        self._has_noted_slash = False
        self._pending_id: Span | None = None
        """The id that a directive gave for the next transition."""

    def read(self) -> Machine:
        readers: dict[str, Callable[[Statement], None]] = {
            "state": self._state,
            "open": self._open,
            "close": self._close,
            "divide": self._divide,
            "arrow": self._arrow,
            "text": self._description,
            "directive": self._directive,
            "title": self._title,
            "unread": self._unread,
        }
        for statement in self._statements:
            readers[statement.sort](statement)
        for arrow in self._forbidden:
            self._builder.note(gettext("an arrow with the label `{text}` is no transition", text=brief(arrow.text)))
        for word in dict.fromkeys(one.text for one in self._statements if one.sort == "arrow"):
            if self._in_page and PROHIBITION.fullmatch(word):
                self._builder.note(gettext("`{text}` is an event (for no transition, write `🚫 {text}`)", text=word))
        self._add_priorities()
        self._directives.finish()
        return self._builder.build()

    def _is_bare(self, arrow: Statement) -> bool:
        """Whether it has no label, and leaves a plain state that has no end of its own to wait for."""
        is_plain = not self._stereotypes.get(arrow.subject) and not arrow.subject.endswith("]")
        return is_plain and not arrow.text and arrow.other != TERMINAL and arrow.subject not in self._can_end

    def _cannot_fire_alone(self, arrows: list[Statement]) -> bool:
        """Whether the arrows with no label would make nonsense if they fired by themselves.

        One would then leave a state before an event or another such arrow could, skip all that is inside a state, or
        go round for ever.
        """
        next_state: dict[str, list[str]] = {}
        for arrow in filter(self._is_bare, arrows):
            rivals = [one for one in self._leaving[arrow.subject] if one is not arrow]
            has_rival = any(self._is_bare(one) or loose_label(one.text).event for one in rivals)
            if has_rival or arrow.subject in self._composites:
                return True
            next_state[arrow.subject] = [arrow.other]
        # In a page, a choice in words gets the same answer each time round, unless something happens in between.
        for state, leaving in self._leaving.items():
            if self._in_page and self._kind(state) == "choice":
                next_state[state] = [one.other for one in leaving if not re.search("[<>=/]", one.text)]
        try:
            TopologicalSorter(next_state).prepare()
        except CycleError:
            return True
        return False

    def _add_priorities(self) -> None:
        """Turn ranks into priorities. StateSmith goes on after an internal behaviour, which we cannot follow."""
        for (state, event), ranked in self._ranked.items():
            for winner, loser in pairwise(sorted(ranked)):
                self._builder.priority(winner.transition, loser.transition)
            *earlier, _last = sorted(ranked, key=lambda one: one.rank)
            if any(one.is_internal for one in earlier):
                what = gettext(
                    "the behaviours that run one after another on `{event}` in {state}", event=event, state=state
                )
                self._builder.unread(what, None, steers=True)

    def _outline_name(self, id: str, at: str) -> Span:
        """The text by which the outline knows a state: `[*]`, a name in quotes, or a history such as `"Wash"[H]`."""
        stereotype = self._stereotypes.get(id, "")
        if id == TERMINAL or stereotype == "start":
            return like(at, TERMINAL)
        # A history whose title is `Wash[H]`, as we write it in Mermaid.
        titled = re.fullmatch(r"(?P<owner>.+)(?P<mark>\[H\*?])", self._names.get(id, ""))
        if titled and stereotype.startswith("history") and titled["owner"] in self._names.values():
            return like(at, quote(titled["owner"]) + titled["mark"])
        history = re.fullmatch(r"(?P<owner>.*)(?P<mark>\[H\*?])", id)
        if not history:
            return like(at, quote(self._names[id]))

        innermost_block = next(filter(None, reversed(self._blocks)), "")
        owner = history["owner"] or innermost_block
        if owner not in self._composites:
            what = gettext("`{id}`, the history of no composite state,", id=id)
            self._builder.unread(what, Span.of(at).line, steers=True)
            return like(at, quote(self._names.get(owner, "H")))
        if history["owner"]:
            return like(at, quote(self._names[owner]) + history["mark"])
        return like(at, history["mark"])

    def _made_up_event(self, arrow: Statement) -> str:
        """An event such as `Idle to Busy`, by which the tester picks an arrow that has no label."""
        return " to ".join(self._names.get(id, id).replace(TERMINAL, "end") for id in (arrow.subject, arrow.other))

    def _kind(self, id: str) -> str:
        """A state's stereotype, but any junction is a `choice`, or a `pick` if nothing says which way it goes."""
        stereotype = self._stereotypes.get(id, "")
        if stereotype == "fork" and self._is_drawn_for_a_choice(id):
            return "pick"
        is_junction = stereotype in _JUNCTIONS or (stereotype in ("fork", "join") and not self._forks)
        if not is_junction:
            return stereotype
        leaving = self._leaving.get(id, [])
        return "choice" if len(leaving) == 1 or any(arrow.text for arrow in leaving) else "pick"

    def _is_drawn_for_a_choice(self, fork: str) -> bool:
        """In a page, a fork whose branches each have an event, and are never joined, goes just one way."""
        if not self._in_page or "join" in self._stereotypes.values():
            return False
        branches = self._leaving.get(fork, [])
        return len(branches) > 1 and all(loose_label(arrow.text).event for arrow in branches)

    def _state(self, statement: Statement) -> None:
        """Declare a state, and apply its stereotype."""
        id, stereotype = statement.subject, statement.other
        kind = self._kind(id)
        if kind == "start":
            return
        # In Mermaid, a state that is declared at the top may still be drawn into a block.
        claim = Claim.TARGET if self._is_mermaid and not self._blocks else Claim.DECLARED
        name = self._outline.mention(self._outline_name(id, id), claim)
        if not stereotype or (id in self._composites and kind != "parallel"):  # one with a block is no pseudostate
            return

        builder = self._builder
        if stereotype == "fork" and not self._forks:
            builder.unread(
                gettext("the fork `{name}`, whose branches are not regions,", name=name), name.line, steers=True
            )
        elif stereotype == "join" and not self._forks:
            builder.unread(
                gettext("the join `{name}`, whose branches are not regions,", name=name), name.line, steers=True
            )
        elif stereotype == "fork" and kind == "pick":
            builder.note(
                gettext("the fork `{name}` goes just one way, as each of its branches has an event", name=name)
            )
        if kind == "pick":  # it becomes a plain state, in which the tester picks an arrow
            builder.also_drawn(states=-1)
        elif kind == "end":
            builder.state(name, kind="end", final=True)
        elif kind.startswith("history") and self._blocks and not name.endswith("]"):
            builder.state(name, kind=STEREOTYPES.get(kind))
            self._outline.history_named(name)
        elif kind in ("choice", "fork", "join", "parallel"):
            builder.state(name, kind=STEREOTYPES[kind], parallel=kind == "parallel")

    def _open(self, statement: Statement) -> None:
        """Enter a state's block. That of a start point, or of a state that is open already, adds no level."""
        id = statement.subject
        if id in self._blocks or self._kind(id) == "start":
            self._blocks.append(None)
            return
        self._blocks.append(id)
        self._outline.open(self._outline_name(id, id))
        self._builder.state(self._names[id], parallel=True if self._kind(id) == "parallel" else None)

    def _close(self, statement: Statement) -> None:
        """Leave a block. If none is open, the outline reports that."""
        if self._blocks and not self._blocks.pop():  # it added no level
            return
        self._outline.close(statement.subject)

    def _divide(self, statement: Statement) -> None:
        """Start the next region. In a `<<parallel>>` state each child is a region already."""
        if not self._blocks:
            self._builder.unread(gettext("a divider of regions outside any state"), statement.subject.line, steers=True)
        elif self._stereotypes.get(self._blocks[-1] or "") != "parallel":
            self._outline.next_region(statement.subject)

    def _title(self, statement: Statement) -> None:
        self._builder.name = str(statement.subject)

    def _unread(self, statement: Statement) -> None:
        self._builder.unread(statement.text or f"`{brief(statement.subject)}`", statement.subject.line, steers=True)

    def _directive(self, statement: Statement) -> None:
        """A comment of ours holds the id of the next transition, or else a line of `.fsm`."""
        if re.fullmatch(ID, statement.subject):
            self._pending_id = statement.subject
        elif statement.subject:
            self._directives.take(statement.subject)

    def _description(self, statement: Statement) -> None:
        """Each line of a state's description is an entry or exit action, an internal transition, or else a remark."""
        id = statement.subject
        kind = self._kind(id)
        if kind == "start":
            return
        name = self._outline.mention(self._outline_name(id, id), Claim.TARGET)
        is_pseudostate = kind.startswith(("choice", "fork", "join", "history"))
        for line in filter(None, split(statement.text, r"\n")):
            rank, text = _split_rank(line)
            has_lone_slash = re.search(r"(^|[\s\]])/(\s|$)", masked(text))
            if moment := _MOMENTS.match(line):
                self._entry_or_exit(name, line, moment)
            elif has_lone_slash and not is_pseudostate and not (self._in_page and masked(text).count(" / ") > 1):
                label = loose_label(like(line, text.replace("\n", " ")))
                self._note_rank(name, label, rank, is_internal=True)
                event = unquote(label.event)
                if self._in_page and may_mean_or(text):
                    self._builder.note(gettext("`{text}` in {state} is an event and its action", text=text, state=name))
                if event or label.guard:
                    self._builder.transition(
                        name, None, event, guard=label.guard, action=label.action, id=self._take_id()
                    )

    def _entry_or_exit(self, state: str, line: Span, moment: re.Match[str]) -> None:
        """Add the actions after `entry /` or `exit /`. An activity (`do /`), or one with a guard, is unread."""
        word, rest = moment[1].lower(), line[moment.end() :]
        if word == "do" or rest.startswith("["):
            may_assign = bool(re.search(r"=|\+\+|--", line))
            what = gettext("`{code}` in {state}", code=brief(line), state=state)
            self._builder.unread(what, line.line, steers=may_assign)
            return
        actions = unbraced(like(line, rest.replace("\n", " ")))
        if word == "exit":
            self._builder.state(state, exit=actions)
        else:
            self._builder.state(state, entry=actions)

    def _arrow(self, arrow: Statement) -> None:
        """Add an arrow. What its label means depends on the kind of state that it leaves."""
        source = self._outline_name(arrow.subject, arrow.subject)
        target = self._outline_name(arrow.other, arrow.subject)
        rank, text = _split_rank(like(arrow.subject, arrow.text.replace("\n", " ").strip()))
        kind = "history" if source.endswith(("[H]", "[H*]")) else self._kind(arrow.subject)
        label = self._branch_label(arrow, text) if kind == "choice" else self._plain_label(arrow, text)
        if source == TERMINAL:
            self._start_arrow(arrow, target, label)
            return

        is_history = source.endswith("]") or (kind.startswith("history") and bool(self._blocks))
        # In a diagram with no labels at all, each arrow from a state stands for an event of its own.
        lacks_event = not self._has_labels and target != TERMINAL and kind not in ("choice", "fork", "join")
        if kind == "fork" or is_history:  # such an arrow is always taken
            if label.event or label.guard:
                state = self._names.get(arrow.subject, arrow.subject)
                self._builder.note(
                    gettext("`{text}` on the arrow from {state} is a remark", text=brief(text), state=state)
                )
            label = Label(action=label.action)
            if kind != "fork":  # a history's default is drawn, but is no transition
                self._builder.also_drawn(transitions=1)
        elif self._is_navigation and self._is_bare(arrow):
            label = Label(quote(self._made_up_events[id(arrow)]))
            self._builder.note(
                gettext("the user causes each arrow with no label (write `[always]` on one that fires by itself)")
            )
        elif not text and (lacks_event or kind == "pick"):
            label = Label(quote(self._made_up_events[id(arrow)]))
        elif self._in_page and self._is_bare(arrow) and self._kind(arrow.other) == "":
            self._builder.note(gettext("an arrow with no label fires by itself"))
        elif not text and target == TERMINAL and kind in ("choice", "join"):
            if not label.guard:  # a bare arrow to `[*]` would only make its source final
                label = Label(guard="always")
            self._builder.also_drawn(transitions=-1)

        # In a page, a slash is as likely to mean "or", unless an assignment or a call follows it.
        is_doubtful = may_mean_or(text) if self._in_page else _TIGHT_SLASH.fullmatch(text)
        if label.event and label.action and is_doubtful and not self._has_noted_slash:
            self._has_noted_slash = True
            self._builder.note(
                gettext(
                    "in a label such as `{text}`, `{action}` is an action (for a second event, draw a second arrow)",
                    text=text,
                    action=label.action,
                )
            )
        if self._is_mermaid:
            self._outline.draw_in(source)
        self._note_rank(source, label, rank)
        self._outline.arrow(source, target, label, self._take_id())

    def _start_arrow(self, arrow: Statement, target: Span, label: Label) -> None:
        """Add an arrow from `[*]`. Several to different states leave an added state, in which the tester picks one."""
        if target == TERMINAL:
            return
        siblings = self._start_arrows[id(arrow)]
        is_first = arrow is siblings[0]
        if len({sibling.other for sibling in siblings}) == 1:
            if label.event or label.guard:
                self._builder.note(gettext("`{text}` on the arrow from `[*]` is a remark", text=brief(arrow.text)))
            if is_first:
                self._outline.initial(target, label.action)
            return

        name = f"(start of line {siblings[0].subject.line})" if self._blocks else "(start)"  # not a message
        start = like(arrow.subject, quote(name))
        if is_first:
            self._outline.initial(start)
            self._builder.also_drawn(states=-1)
        self._builder.also_drawn(transitions=-1)
        if not (label.event or label.guard):
            label = label._replace(event=quote(f"start in {unquote(target)}"))
        self._outline.arrow(start, target, label)

    def _plain_label(self, arrow: Statement, text: Span) -> Label:
        """`otherwise` or `/quit` is an event where the state's other arrows have one, or it would cut them all off."""
        label = loose_label(text)
        if self._is_in_prose and may_mean_or(text) and not re.search(r"\s/|/\s", text):
            self._builder.note(gettext("a slash with no spaces around it is part of its event's name"))
            return Label(quote(text))
        # `/ pressed` may be about the slash key. With a word in front, it would be a slash between words.
        is_a_key = self._in_page and text.startswith("/") and may_mean_or(like(text, f"press {text}"))
        if not label.event and (is_a_key or _EVENT_AMONG_EVENTS.fullmatch(text)):
            rivals = [one for one in self._leaving[arrow.subject] if one is not arrow]
            if rivals and all(loose_label(one.text).event or one.text.startswith("/") for one in rivals):
                return Label(quote(text))
        return label

    def _branch_label(self, arrow: Statement, text: Span) -> Label:
        """All that stands on an arrow out of a choice is its guard. `yes` and `no` answer the choice's name."""
        choice = self._names[arrow.subject]
        event, guard, action, _ = loose_label(text)
        if not guard:
            # A slash between spaces starts the action, unless a comparison follows, as in `a / b > 2`.
            condition, *after_slash = split(text, r"(?<!\S)/(?!\S)(?![\w\s]*[<>]|[\w\s]*[=!]=)", 1)
            guard = like(text, re.sub(r"(?i)^(if|when)\b\s*", "", condition))
            action = "".join(after_slash)
        elif event:
            self._builder.note(
                gettext("`{text}` on an arrow from the choice {state} is a remark", text=event, state=choice)
            )
        branches = len(self._leaving[arrow.subject])
        if guard.lower() in _ANSWERS and branches == 2:
            guard = like(text, _ANSWERS[guard.lower()] + quote(choice))
        elif not guard and branches > 1:
            guard = "else"
        return Label(guard=guard, action=action)

    def _note_rank(self, state: str, label: Label, rank: int | None, *, is_internal: bool = False) -> None:
        """Keep the rank, if any, of the transition that is about to be added."""
        if rank is not None and label.event:
            rivals = self._ranked.setdefault((unquote(state), unquote(label.event)), [])
            rivals.append(_Ranked(is_internal, rank, self._builder.count))

    def _take_id(self) -> Span | None:
        """The id that a directive gave, which serves only one transition."""
        id = self._pending_id
        self._pending_id = None
        return id


def _blocks_with_an_end(statements: list[Statement]) -> set[str]:
    """The composite states that have an arrow to `[*]`, or a state marked as an end, somewhere inside."""
    found: set[str] = set()
    blocks = []
    for statement in statements:
        if statement.sort == "open":
            blocks.append(statement.subject)
        elif statement.sort == "close" and blocks:
            blocks.pop()
        elif statement.other in (TERMINAL, "end"):
            found.update(blocks)
    return found


def _split_rank(text: Span) -> tuple[int | None, Span]:
    """A label's rank, if it has one, and the rest. As in StateSmith, `1. event` goes before `2. event`."""
    match = re.match(r"(\d{1,4})\. +(?=\S)", text)
    return (int(match[1]), text[match.end() :]) if match else (None, text)


def _names_by_id(statements: list[Statement]) -> dict[str, str]:
    """A distinct name for each state: its title, or else its id."""
    ids: list[str] = [one.subject for one in statements if one.sort in ("state", "open", "text", "arrow")]
    ids += [one.other for one in statements if one.sort == "arrow"]
    # `Wash[H]` names the state `Wash`, and `[*]` names none.
    titles = {re.sub(r"\[H\*?]$|^\[\*]$", "", id): "" for id in ids}
    for statement in statements:
        if statement.declares and statement.text:
            titles[statement.subject] = statement.text
    titles.pop("", None)
    return names_of(titles)
