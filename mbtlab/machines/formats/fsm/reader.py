"""Reads `.fsm` text, one statement a line.

    var tries: 0..3 = 0
    initial: Locked
    T1 Locked --> Open : enter_pin [tries < 3] / tries = 0
    reject Open : enter_pin

`Statements` tells which sort of statement a line is. It hands states and arrows to an `Outline`, which knows how blocks
nest, and the rest to the `MachineBuilder`. Patterns are matched on `masked` text, in which all that stands in quotes
or brackets is `_`, so that a user's words are never taken for syntax.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.keywords import respelt_source
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.fsm.korean import KEYWORDS
from mbtlab.machines.formats.labels import Label, course_label, uml_label
from mbtlab.machines.formats.outline import Claim, Outline
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import StateKind

# A transition's id, such as `T7`.
ID = r"[^\W\d_]+\d+"
# `-->`, `→`, or the course's `--[ label ]-->`.
_ARROW = re.compile(r"(?<!-)-++ *\[(?P<label>_*)\] *-*>|(?<!-)-++>|→")
# The word that opens a list such as `final: A, B`, and what it means.
_LISTS = {
    **dict.fromkeys(("states", "상태", "状態"), "states"),
    **dict.fromkeys(("initial", "초기", "初期"), "initial"),
    **dict.fromkeys(("final", "최종", "最終"), "final"),
    "hidden": "hidden",
    "internal": "internal",
}
STEREOTYPES: dict[str, StateKind] = {
    "choice": "choice",
    "fork": "fork",
    "join": "join",
    "history": "history",
    "history*": "deep history",
    "parallel": "state",
}

_WITHOUT_COLON = ("const", "invariant", "either")
"""Before a colon, these words begin the name of a state."""
_KEYWORDS = (
    "machine",
    "state",
    "var",
    "input",
    "assume",
    "priority",
    "allow",
    "requirement",
    "reject",
    *_WITHOUT_COLON,
)
CONSTANT = re.compile(r"(?i)const\s[^:>→]*$")
_REGION_DIVIDER = re.compile(r"-{2,}|\|\|")
# The start of `reject Idle : stop`, or of `N1 reject Idle : stop`.
_REJECT = re.compile(rf"(?i)(?:(?P<id>{ID})\s+)?reject\s+(?=[^:\s])")
# What follows `state`: `Name`, and then perhaps `<<choice>>`, and then perhaps `{`.
_STATE = re.compile(r"(?P<name>.*?)\s*(?:<<\s*(?P<stereotype>.*?)\s*>>)?\s*(?P<opens>\{)?")
# The start of `(action: beep)`.
_ACTION_NOTE = re.compile(r"(?i)\(\s*(action|액션|アクション)\s*[:：]")


def read(source: Source) -> Machine:
    return Reader(respelt_source(source, KEYWORDS)).machine.with_source(source.text)


class Statements:
    """Feeds an outline from lines. Other formats carry such lines for what they cannot say themselves."""

    def __init__(self, outline: Outline) -> None:
        self._builder = outline.builder
        self._outline = outline
        self.listed: list[Span] = []
        """The entries of `states:` outside any block."""
        self._declared: set[str] = set()
        """The states in `states:` or on a `state` line."""
        self._flagged: list[tuple[str, Span]] = []
        """`final` or `hidden`, with each entry of those lists."""
        self._sure_states: set[str] = set()
        """Names of states, which are therefore never read as a keyword, or as an id and a name."""
        self._keyword_readers: dict[str, Callable[[Span], object]] = {
            "machine": self._machine,
            "state": self._state,
            "var": self._var,
            "input": self._input,
            "assume": self._builder.assume,
            "priority": self._priority,
            "allow": self._builder.allow,
            "requirement": self._builder.requirement,
            "const": self._const,
            "invariant": self._builder.invariant,
            "either": self._either,
        }

    def take(self, line: Span) -> None:
        """Read one statement, which is neither blank nor a comment."""
        bare = masked(line)
        head, *after_colon = split(line, ":", 1)
        label = after_colon[0] if after_colon else None
        first_word = line.split(None, 1)[0]
        keyword = first_word.lower()
        rest = line[len(first_word) :].strip()
        # In `input : entry / beep`, the word is the name of a state.
        is_name = head in self._sure_states or keyword == head.lower()
        names_a_state = label is not None and (is_name or (keyword in _WITHOUT_COLON and _is_behaviour(label)))
        if keyword == "requirement" and label is not None and _is_behaviour(split(label, ":")[0]):
            names_a_state = True  # as in `requirement check : entry / beep`

        if _REGION_DIVIDER.fullmatch(line):
            self._outline.next_region(line)
        elif line == "}":
            self._outline.close(line)
        elif arrow := _ARROW.search(bare, 0, len(head)):
            self._arrow(line, arrow)
        elif label is not None and head.lower() in _LISTS and not _is_behaviour(label):
            self._list(_LISTS[head.lower()], split(label, "[,、，]"))
        elif reject := _REJECT.match(bare):
            id = line[: reject.end("id")] if reject["id"] else None
            self._reject(id, line[reject.end() :])
        elif keyword in self._keyword_readers and rest and not names_a_state:
            self._keyword_readers[keyword](rest)
        elif label is not None and _is_behaviour(label) and not re.search(r"--|=>", masked(head)):
            self._behaviour(head, label)
        else:
            raise _unknown_statement(line)

    def finish(self) -> None:
        """Apply `final:` and `hidden:`. They come last, so that they do not decide the order of the states."""
        for flag, entry in self._flagged:
            name = self._outline.mention(entry, Claim.NONE)
            if flag == "final":
                self._builder.state(name, final=True)
            else:
                self._builder.state(name, hidden=True)
        self._outline.finish()

    def _arrow(self, line: Span, arrow: re.Match[str]) -> None:
        """Read `T1 A --> B : event [guard] / action`, or `T1 A --[ event / guard / action ]--> B`."""
        id, source = self._id_and_state(line[: arrow.start()].strip())
        rest, noted_action = _split_action_note(line[arrow.end() :].strip())
        target, *after_colon = split(rest, ":", 1)
        _check_name(source)
        _check_name(target)

        if arrow["label"] is None:
            label = uml_label(after_colon[0]) if after_colon else Label()
        elif after_colon:
            problem = gettext("This arrow has two labels. Keep the one in the arrow or the one after `:`.")
            raise MbtError(problem, after_colon[0])
        else:
            label = course_label(line[arrow.start("label") : arrow.end("label")])

        if noted_action and label.action:
            both = Span.at(f"{label.action}; {noted_action}", line.line, Span.of(label.action).column)
            label = label._replace(action=both)
        elif noted_action:
            label = label._replace(action=noted_action)
        self._outline.arrow(source, target, label, id)

    def _id_and_state(self, text: Span) -> tuple[Span | None, Span]:
        """Split `T1 Idle` into a transition's id and its source. The id may be left out."""
        match = re.match(rf"({ID})\s+(?=\S)", text)
        if match and unquote(text) not in self._sure_states:
            return text[: match.end(1)], text[match.end() :]
        return None, text

    def _list(self, key: str, entries: list[Span]) -> None:
        """Read the entries of `states:`, `initial:`, `final:`, `hidden:` or `internal:`."""
        for entry in filter(None, entries):
            _check_name(entry)
            if key == "internal":
                self._builder.internal(Span.at(unquote(entry), entry.line, entry.column))
            elif key == "initial":
                self._outline.initial(entry)
            elif key == "states":
                self._outline.listed([entry])
                self._declared.add(unquote(entry))
                if not self._outline.nested:
                    self.listed.append(entry)
            else:
                if self._outline.nested:  # the state belongs to this block
                    self._outline.mention(entry, Claim.TARGET)
                self._flagged.append((key, entry))

    def _reject(self, id: Span | None, text: Span) -> None:
        """Read what follows `reject`: `State : event [guard] / output`."""
        state, *after_colon = split(text, ":", 1)
        if not after_colon:
            end_of_line = text[len(text) :]
            raise MbtError(gettext("Say which event is refused: `reject {state} : event`.", state=state), end_of_line)
        _check_name(state)
        label = uml_label(after_colon[0])
        name = self._outline.mention(state, Claim.TARGET if self._outline.nested else Claim.NONE)
        self._builder.reject(name, unquote(label.event), guard=label.guard, output=label.action, id=id)

    def _behaviour(self, head: Span, text: Span) -> None:
        """Read `State : entry / action`, the same for `exit`, or an internal transition, `State : event / action`."""
        id, state = self._id_and_state(head)
        _check_name(state)
        name = self._outline.mention(state, Claim.TARGET)
        label = uml_label(text)
        moment = label.event.lower()
        if moment == "do" or (label.guard and moment in ("entry", "exit")):
            problem = gettext("Write `{state} : entry / action`: `do` and guards have no meaning here.", state=state)
            raise MbtError(problem, text)
        if moment == "entry":
            self._builder.state(name, entry=label.action)
        elif moment == "exit":
            self._builder.state(name, exit=label.action)
        else:
            self._builder.transition(name, None, unquote(label.event), guard=label.guard, action=label.action, id=id)

    def _machine(self, name: Span) -> None:
        self._builder.name = unquote(name)

    def _state(self, text: Span) -> None:
        """Read what follows `state`. A `{` at the end opens the state's block."""
        match = _STATE.fullmatch(masked(text, brackets=False))
        assert match
        written = text[: match.end("name")]
        _check_name(written)
        stereotype = (match["stereotype"] or "").lower()
        if stereotype and stereotype not in STEREOTYPES:
            problem = gettext("`<<{stereotype}>>` has no meaning here.", stereotype=match["stereotype"])
            raise MbtError(problem + did_you_mean(stereotype, STEREOTYPES), text)

        name = self._outline.open(written) if match["opens"] else self._outline.mention(written, Claim.DECLARED)
        self._declared.add(name)
        if stereotype:
            self._builder.state(name, kind=STEREOTYPES[stereotype])
        if stereotype == "parallel":
            self._builder.state(name, parallel=True)
        elif stereotype.startswith("history"):
            self._outline.history_named(name)

    def _var(self, text: Span) -> None:
        name, rest = _name_and_type(text, example="var failures: 0..5 = 0")
        domain, *initial = split(rest, "=", 1)
        self._builder.var(name, domain, initial[0] if initial else None)

    def _input(self, text: Span) -> None:
        name, domain = _name_and_type(text, example="input amount: 0..100")
        if "=" in masked(domain):
            problem = gettext("The tester picks an input at each step, so it has no initial value. Use `var`.")
            raise MbtError(problem, domain)
        self._builder.input(name, domain)

    def _const(self, text: Span) -> None:
        name, *value = split(text, "=", 1)
        if not value or not value[0] or not re.fullmatch(r'(?!\d)[\w. ]+|"_+"', masked(name)):
            raise MbtError(gettext("Name one number, as in `const LIMIT = 700`."), text)
        self._builder.const(Span.at(unquote(name), name.line, name.column), value[0])

    def _either(self, text: Span) -> None:
        self._builder.either(*split(text, "[,、，]"))

    def _priority(self, text: Span) -> None:
        ids = split(text, ">")
        if len(ids) < 2 or not all(ids):
            raise MbtError(gettext("Write `priority T7 > T8`, with the winner first."), text)
        for winner, loser in pairwise(ids):
            self._builder.priority(winner, loser)


class Reader(Statements):
    """Reads a whole text into `machine`. Beside that it keeps where states stand in the text, for edits."""

    def __init__(self, source: Source) -> None:
        super().__init__(Outline(MachineBuilder(file=source.file)))
        lines = [line for line in map(code_of, source.lines()) if line]
        self._sure_states = {unquote(name) for line in lines for name in _sure_names(line)}
        # Constants come first, since a type may use one that is written below it.
        for line in sorted(lines, key=lambda line: not CONSTANT.match(line)):
            self.take(line)
        self.mentions = self._outline.mentions
        used = {mention.state for mention in self.mentions}  # before `finish` adds those of `final:` and `hidden:`
        self.finish()
        self._check_states(self._declared if self.listed else used)
        self.machine = self._builder.build().with_source(source.text)

    def _check_states(self, known: set[str]) -> None:
        """Catch misspelt states. With `states:`, no other may appear. Without it, `final:` and `hidden:` add none."""
        for name, text in self.mentions:
            if name in known:
                continue
            problem = gettext("There is no state `{name}`.", name=name) + did_you_mean(name, sorted(known))
            if self.listed:
                advice = gettext("Add it to `states:` if it is a new one.")
            else:
                advice = gettext("Give it a transition or a `state` line if it is a new one.")
            raise MbtError(f"{problem} {advice}", text)


def _sure_names(line: Span) -> list[Span]:
    """Names that stand where no id or keyword can, so that `Step1 done` is not taken for an id and a name."""
    head, *label = split(line, ":", 1)
    if arrow := _ARROW.search(masked(head)):
        return [head[arrow.end() :]]
    return split(label[0], ",") if label and head.lower() in _LISTS else []


def _is_behaviour(label: Span) -> bool:
    """Whether what follows a colon has an action or a guard, which a list of names has not."""
    return bool(re.search(r"/|\[_*\]$", masked(label)))


def _split_action_note(text: Span) -> tuple[Span, str]:
    """Split `Open (action: beep)` into `Open` and `beep`. The action is empty if there is no such note."""
    parenthesis = re.search(r"\(_*\)$", masked(text))
    if parenthesis:
        note = text[parenthesis.start() :]
        if tag := _ACTION_NOTE.match(note):
            return text[: parenthesis.start()].strip(), note[tag.end() : -1].strip()
    return text, ""


def _check_name(text: Span) -> None:
    """Refuse punctuation in a name, which nearly always means a mistyped arrow or label."""
    # A name may have quoted parts, and may end in `[*]`, `[H]` or `[H*]`.
    bare = re.sub(r'"_*"|\[(\*|H\*?)\]$', lambda match: "_" * len(match[0]), masked(text, brackets=False))
    stray = re.search(r'-+>|[][{}<>=",;→]|--', bare)
    if not stray:
        return
    problem = gettext("`{mark}` cannot stand in the name of a state.", mark=stray[0])
    if ">" in stray[0]:
        advice = gettext("Write one arrow a line, or put the name in quotes.")
    else:
        advice = gettext("Write `A --> B : event [guard] / action`, or put the name in quotes.")
    raise MbtError(f"{problem} {advice}", text[stray.start() :])


def _name_and_type(text: Span, example: str) -> tuple[Span, Span]:
    """Split a declaration at its colon. The name is words that start with no digit, or stands in quotes."""
    name, *rest = split(text, ":", 1)
    if not rest or not rest[0] or not re.fullmatch(r'(?!\d)[\w. ]+|"_+"', masked(name)):
        raise MbtError(gettext("Declare one name and its type, as in `{example}`.", example=example), text)
    return Span.at(unquote(name), name.line, name.column), rest[0]


def _unknown_statement(line: Span) -> MbtError:
    """The error for a line that is no statement, with a guess at what was meant."""
    advice = gettext("Write `A --> B : event [guard] / action` or `A --[ event / guard / action ]--> B`.")
    broken_arrow = re.search(r"<-+|-+\[|--+|=+>|—|–", masked(line, brackets=False))
    if broken_arrow:
        problem = gettext("This arrow is not complete.")
        return MbtError(f"{problem} {advice}", line[broken_arrow.start() :])
    first_word = re.split(r"[\s:]", line)[0]
    hint = did_you_mean(first_word, [*_KEYWORDS, *(f"{key}:" for key in _LISTS)])
    problem = gettext("This line is neither a transition nor a declaration.")
    return MbtError(f"{problem}{hint} {advice}", line)
