"""Reads `.fsm` text, one statement a line."""

import re
from collections.abc import Callable
from itertools import pairwise

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.labels import Label, course_label, uml_label
from mbtlab.machines.formats.outline import Claim, Outline
from mbtlab.machines.model import Machine
from mbtlab.machines.model.parts import StateKind

ID = r"[^\W\d_]+\d+"
_ARROW = re.compile(r"(?<!-)-++ *\[(?P<label>_*)\] *-*>|(?<!-)-++>|→")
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

_KEYWORDS = ("machine", "state", "var", "input", "assume", "priority", "allow", "reject")


def read(source: Source) -> Machine:
    return Reader(source).machine


class Statements:
    """Feeds an outline from lines. Other formats carry such lines for what they cannot say themselves."""

    def __init__(self, outline: Outline) -> None:
        self._builder, self._outline = outline.builder, outline
        self.listed: list[Span] = []
        """The entries of `states:`."""
        self._declared: set[str] = set()
        self._flagged: list[tuple[str, Span]] = []
        self._known: set[str] = set()

    def finish(self) -> None:
        for key, entry in self._flagged:
            name = self._outline.mention(entry, Claim.NONE)
            self._builder.state(name, final=key == "final" or None, hidden=key == "hidden" or None)
        self._outline.finish()

    def take(self, line: Span) -> None:
        bare = masked(line)
        head, *label = split(line, ":", 1)
        keyword, rest = line.split(None, 1)[0].lower(), line[len(line.split(None, 1)[0]) :].strip()
        if re.fullmatch(r"-{2,}|\|\|", line):
            self._outline.next_region(line)
        elif line == "}":
            self._outline.close(line)
        elif arrow := _ARROW.search(bare, 0, len(head)):
            self._arrow(line, arrow)
        elif label and head.lower() in _LISTS and not _is_behaviour(label[0]):
            self._list(_LISTS[head.lower()], split(label[0], "[,、，]"))
        elif reject := re.match(rf"(?i)(?:({ID})\s+)?reject\s+(?=[^:\s])", bare):
            self._reject(line[slice(*reject.span(1))] if reject[1] else None, line[reject.end() :])
        elif keyword in _KEYWORDS and rest and not (label and (head in self._known or keyword == head.lower())):
            statement: Callable[[Span], object] = getattr(self, f"_{keyword}")
            statement(rest)
        elif label and _is_behaviour(label[0]) and not re.search(r"--|=>", masked(head)):
            self._behaviour(head, label[0])
        else:
            raise _puzzled(line)

    def _arrow(self, line: Span, arrow: re.Match[str]) -> None:
        id, source = self._id_and_state(line[: arrow.start()].strip())
        rest, note = line[arrow.end() :].strip(), ""
        trailing = re.search(r"\(_*\)$", masked(rest))
        if trailing and (tag := re.match(r"(?i)\(\s*(action|액션|アクション)\s*[:：]", rest[trailing.start() :])):
            rest, note = rest[: trailing.start()].strip(), rest[trailing.start() + tag.end() : -1].strip()
        target, *written = split(rest, ":", 1)
        for name in (source, target):
            _check_name(name)
        if arrow["label"] is None:
            label = uml_label(written[0]) if written else Label()
        elif written:
            raise MbtError("This arrow has two labels. Keep the one in the arrow or the one after `:`.", written[0])
        else:
            label = course_label(line[slice(*arrow.span("label"))])
        if note:
            joined = Span.at(f"{label.action}; {note}", line.line, Span.of(label.action).column)
            label = label._replace(action=joined if label.action else note)
        self._outline.arrow(source, target, label, id)

    def _id_and_state(self, text: Span) -> tuple[Span | None, Span]:
        match = re.match(rf"({ID})\s+(?=\S)", text)
        if match and unquote(text) not in self._known:
            return text[: match.end(1)], text[match.end() :]
        return None, text

    def _list(self, key: str, entries: list[Span]) -> None:
        entries = [entry for entry in entries if entry]
        for entry in entries:
            _check_name(entry)
            if key == "internal":
                self._builder.internal(Span.at(unquote(entry), entry.line, entry.column))
            elif key == "initial":
                self._outline.initial(entry)
            elif key == "states":
                self._outline.listed([entry])
                self._declared.add(unquote(entry))
                self.listed += [] if self._outline.nested else [entry]
            else:
                if self._outline.nested:
                    self._outline.mention(entry, Claim.TARGET)
                self._flagged.append((key, entry))

    def _reject(self, id: Span | None, text: Span) -> None:
        state, *written = split(text, ":", 1)
        if not written:
            raise MbtError(f"Say which event is refused: `reject {state} : event`.", text[len(text) :])
        _check_name(state)
        event, guard, output, _ = uml_label(written[0])
        name = self._outline.mention(state, Claim.TARGET if self._outline.nested else Claim.NONE)
        self._builder.reject(name, unquote(event), guard=guard, output=output, id=id)

    def _behaviour(self, head: Span, text: Span) -> None:
        id, state = self._id_and_state(head)
        _check_name(state)
        name = self._outline.mention(state, Claim.TARGET)
        event, guard, action, _ = uml_label(text)
        if event.lower() == "do" or (guard and event.lower() in ("entry", "exit")):
            raise MbtError(f"Write `{state} : entry / action`: `do` and guards have no meaning here.", text)
        if event.lower() == "entry":
            self._builder.state(name, entry=action)
        elif event.lower() == "exit":
            self._builder.state(name, exit=action)
        else:
            self._builder.transition(name, None, unquote(event), guard=guard, action=action, id=id)

    def _machine(self, name: Span) -> None:
        self._builder.name = unquote(name)

    def _state(self, text: Span) -> None:
        match = re.fullmatch(r"(.*?)\s*(?:<<\s*(.*?)\s*>>)?\s*(\{)?", masked(text, brackets=False))
        assert match
        written, stereotype = text[: match.end(1)], (match[2] or "").lower()
        _check_name(written)
        if stereotype and stereotype not in STEREOTYPES:
            raise MbtError(f"`<<{match[2]}>>` has no meaning here.{did_you_mean(stereotype, STEREOTYPES)}", text)
        name = self._outline.open(written) if match[3] else self._outline.mention(written, Claim.DECLARED)
        self._declared.add(name)
        self._builder.state(name, kind=STEREOTYPES.get(stereotype), parallel=stereotype == "parallel" or None)
        if stereotype.startswith("history"):
            self._outline.history_named(name)

    def _var(self, text: Span) -> None:
        name, rest = _declaration(text, "var failures: 0..5 = 0")
        domain, *initial = split(rest, "=", 1)
        self._builder.var(name, domain, initial[0] if initial else None)

    def _input(self, text: Span) -> None:
        name, domain = _declaration(text, "input amount: 0..100")
        if "=" in masked(domain):
            raise MbtError("The tester picks an input at each step, so it has no initial value. Use `var`.", domain)
        self._builder.input(name, domain)

    def _assume(self, text: Span) -> None:
        self._builder.assume(text)

    def _allow(self, text: Span) -> None:
        self._builder.allow(text)

    def _priority(self, text: Span) -> None:
        ids = split(text, ">")
        if len(ids) < 2 or not all(ids):
            raise MbtError("Write `priority T7 > T8`, with the winner first.", text)
        for winner, loser in pairwise(ids):
            self._builder.priority(winner, loser)


class Reader(Statements):
    """Beside the machine it keeps where things stand in the text, for edits."""

    def __init__(self, source: Source) -> None:
        super().__init__(Outline(MachineBuilder(file=source.file)))
        lines = [line for line in map(code_of, source.lines()) if line]
        self._known = {unquote(name) for line in lines for name in _sure_names(line)}
        for line in lines:
            self.take(line)
        self.mentions = self._outline.mentions
        used = {name for name, _ in self.mentions}
        self.finish()
        self._check_states(self._declared if self.listed else used)
        self.machine = self._builder.build().with_source(source.text)

    def _check_states(self, known: set[str]) -> None:
        """With `states:`, no other state may appear. Without it, `final:` and `hidden:` add none."""
        for name, text in self.mentions:
            if name not in known:
                advice = "Add it to `states:`" if self.listed else "Give it a transition or a `state` line"
                hint = did_you_mean(name, sorted(known))
                raise MbtError(f"There is no state `{name}`.{hint} {advice} if it is a new one.", text)


def _sure_names(line: Span) -> list[Span]:
    """Names that stand where no id or keyword can, so that `Step1 done` is not taken for an id and a name."""
    head, *label = split(line, ":", 1)
    if arrow := _ARROW.search(masked(head)):
        return [head[arrow.end() :]]
    return split(label[0], ",") if label and head.lower() in _LISTS else []


def _is_behaviour(label: Span) -> bool:
    return bool(re.search(r"/|\[_*\]$", masked(label)))


def _check_name(text: Span) -> None:
    bare = re.sub(r'"_*"|\[(\*|H\*?)\]$', lambda match: "_" * len(match[0]), masked(text, brackets=False))
    if stray := re.search(r'-+>|[][{}<>=",;→]|--', bare):
        advice = "Write one arrow a line" if ">" in stray[0] else "Write `A --> B : event [guard] / action`"
        raise MbtError(
            f"`{stray[0]}` cannot stand in the name of a state. {advice}, or put the name in quotes.",
            text[stray.start() :],
        )


def _declaration(text: Span, example: str) -> tuple[Span, Span]:
    name, *rest = split(text, ":", 1)
    if not rest or not rest[0] or not re.fullmatch(r'(?!\d)[\w. ]+|"_+"', masked(name)):
        raise MbtError(f"Declare one name and its type, as in `{example}`.", text)
    return Span.at(unquote(name), name.line, name.column), rest[0]


def _puzzled(line: Span) -> MbtError:
    shapes = "`A --> B : event [guard] / action` or `A --[ event / guard / action ]--> B`"
    if broken := re.search(r"<-+|-+\[|--+|=+>|—|–", masked(line, brackets=False)):
        return MbtError(f"This arrow is not complete. Write {shapes}.", line[broken.start() :])
    word = re.split(r"[\s:]", line)[0]
    hint = did_you_mean(word, [*_KEYWORDS, *(f"{key}:" for key in _LISTS)])
    hint = hint if "Did you" in hint else ""
    return MbtError(f"This line is neither a transition nor a declaration.{hint} Write {shapes}.", line)
