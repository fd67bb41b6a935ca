"""SCXML's data and executable content. Code that we cannot interpret makes the variables that it names unknown."""

import re
from collections.abc import Callable, Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files import xml
from mbtlab.core.files.xml import Element, attribute, tag
from mbtlab.core.logic.domain import Domain, quote
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import masked, split, without_comments
from mbtlab.core.logic.show import show_name
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.labels import assigned_name
from mbtlab.machines.formats.scripts import LONE_EQUALS, action_of, guard_of, reworded, statements_of
from mbtlab.machines.formats.vocabulary import Code, brief
from mbtlab.machines.model import Action, Output, Raise

OURS = "{urn:mbtlab}"
_WORDS = re.compile(r"""In\('\w+'\)|"(?:\\.|[^"\\])*+"|'[^']*'|[\w.]+""")
_SYSTEM = re.compile(r"\b_(event(?!\.data\b)|name|sessionid|x)\b")
"""The name and origin of an event are not the tester's to choose, as its data is."""
_WHOLE_NAME = re.compile(r"_event\.name === '\w+'(?: && \((.*)\))?")
"""How our writer keeps an event such as `done` from matching the engine's `done.state.…` too."""
_DIVIDES_WHOLE = ("jexl", "promela", "cplusplus", "c")
"""In these, 7 / 2 is 3."""


def is_written_exactly(root: Element) -> bool:
    """Format 1 of our own files had our own `%` in its expressions. Later ones say in JavaScript what that means."""
    return root.get(OURS + "semantics") == "fsm" and root.get(OURS + "format") is None


def has_floats(root: Element) -> bool:
    """What our writer gives rounds its results, and so is exact."""
    return root.get(OURS + "semantics") is None and root.get(OURS + "format") is None


class Content:
    def __init__(self, root: Element, builder: MachineBuilder, heard_as: Callable[[str], str | None]) -> None:
        """`heard_as` gives the machine's event that a raised one counts as, if any."""
        self._builder, self._heard_as = builder, heard_as
        self._data = [element for element in root.iter("{*}data") if element.get("id")]
        self._true_names = {
            data.get("id", ""): show_name(name) for data in self._data if (name := data.get(OURS + "name"))
        }
        self._states = {f"In('{e.get('id')}')": f"In({quote(n)})" for e in root.iter() if (n := e.get(OURS + "name"))}
        self._language = root.get("datamodel")
        self._is_like_ours = is_written_exactly(root) or self._language == "python"
        self._scripted = root.get("datamodel") not in (None, "null", "xpath")
        """Then `=` does not compare."""
        self._fractional = _fractional_names(root)
        self.may_fail = any(True for _ in root.iter("{*}assign", "{*}script", "{*}foreach", "{*}send"))
        scripts = list(root.iter("{*}script"))
        functions = (text for script in scripts if re.search(r"\bfunction\b|=>|\bdef\b", text := _code_in(script)))
        self._functions = "*" if any(script.get("src") for script in scripts) else " ".join(functions)
        self._queues = any(True for _ in root.iter("{*}raise")) or any(
            send.get("target") == "#_internal" for send in root.iter("{*}send")
        )

    def condition(self, element: Element) -> Span:
        text = attribute(element, "cond")
        whole_name = _WHOLE_NAME.fullmatch(text) if element.get(OURS + "id") else None
        if whole_name:
            text = Span.at(whole_name[1] or "", text.line)
        bare = masked(text if self._is_like_ours else without_comments(text), brackets=False)
        if self._scripted and LONE_EQUALS.search(bare):
            self._builder.unread(f"the assignment inside the guard `{brief(text)}`", text.line, steers=True)
        elif not _SYSTEM.search(text) and not self._divides_whole(bare):
            guard = text if self._is_like_ours or not text else guard_of(text)
            return reworded(guard, self._renamed(guard))
        return Code.called("", text, text.line)

    def _assignment(self, statement: str, line: int | None) -> Span:
        if self._divides_whole(masked(without_comments(statement), brackets=False)):
            return Code.called(f"the action `{brief(statement)}`", assigned_name(statement) or statement, line)
        action = Span.at(statement, line) if self._is_like_ours else action_of(statement, line)
        return reworded(action, self._renamed(action))

    def _divides_whole(self, bare: str) -> bool:
        return self._language in _DIVIDES_WHOLE and "/" in bare

    def declare(self) -> Iterator[str | Action]:
        """Declare the data. Gives the actions that set those whose value is not a plain number or truth."""
        seen = set()
        for data in self._data:
            name = self._expression(data, "id")
            code = attribute(data, "expr") or Span.of((data.text or "").strip())
            setting = self._assignment(f"{attribute(data, 'id')} = {code}", name.line)
            text = setting[:0] if isinstance(setting, Code) else split(setting, "=", 1)[-1]
            plain = Span.at(data.get(OURS + "name") or name, name.line)
            try:
                value = parse_value(text)
            except MbtError:
                value = ""
            if domain := data.get(OURS + "input"):
                self._builder.input(plain, Span.at(domain, name.line))
            elif domain := data.get(OURS + "var"):
                self._builder.var(plain, Span.at(domain, name.line), text or None)
            elif not isinstance(value, str) and name not in seen:
                kind = Domain("bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "real")
                self._builder.var(
                    plain, "real" if kind.kind == "int" and name in self._fractional else str(kind), value
                )
            elif data.get("expr") and name not in seen:
                yield setting
            else:
                yield Code.called(f"the data `{name}`", name, name.line)
            seen.add(name)

    def actions(self, element: Element) -> list[str | Action]:
        prose = " ".join((element.text or "").split())  # as state-machine-cat writes actions
        return [*[Output(prose)] * bool(prose), *(action for child in element for action in self.action(child))]

    def action(self, element: Element) -> Iterator[str | Action]:
        sort, line = tag(element), xml.line(element)
        script = element.text or ""
        statements = list(filter(None, split(script, r"[;\n]"))) if self._is_like_ours else statements_of(script)
        if sort == "raise" and element.get("event"):
            yield Raise(self._heard_as(event := attribute(element, "event")) or str(event))
        elif sort == "send":
            yield from self._send(element)
        elif sort == "editorinfo":
            return
        elif sort == "cancel":
            yield Output(f"cancel {attribute(element, 'sendid') or attribute(element, 'sendidexpr')}".strip())
        elif sort == "log":
            shown = [attribute(element, "label"), attribute(element, "expr").strip("'\" ")]
            yield Output(" ".join(filter(None, shown)) or "log")
        elif sort == "assign" and (name := self._expression(element, "location") or self._expression(element, "name")):
            value = attribute(element, "expr")
            if re.match(r"_(event|name|sessionid|ioprocessors|x)\b", name):
                self._builder.unread(f"what follows the engine's refusal to set `{name}`", line, steers=True)
            if value and assigned_name(f"{name} = 0") and not self._calls(value):
                location = attribute(element, "location") or attribute(element, "name")
                yield self._assignment(f"{location} = {value}", line)
            else:
                yield self._code(f"the value given to `{name}`", name + " ()" * self._calls(value), line)
        elif (
            sort == "script"
            and statements
            and all(map(assigned_name, statements))
            and not self._calls(element.text or "")
        ):
            yield from (self._assignment(statement, line) for statement in statements)
        else:
            if any(True for _ in element.iter("{*}raise", "{*}send")):
                self._builder.unread(f"<{sort}>", line, steers=True)
            yield self._code(f"<{sort}>", "*" if element.get("src") else self._renamed(_code_in(element)), line)

    def _send(self, element: Element) -> Iterator[str | Action]:
        """A delayed event is one that the tester causes, by waiting."""
        event, target, line = attribute(element, "event"), attribute(element, "target"), xml.line(element)
        delay = attribute(element, "delay") or attribute(element, "delayexpr").strip("'\"")
        to_scxml = "scxml" in (element.get("type") or "scxml").lower()
        is_own = to_scxml and target in ("", "#_internal")
        undeclared = {*attribute(element, "namelist").split()} - {data.get("id") for data in self._data}
        if undeclared or (to_scxml and target and not re.search("^#_|:", target)):
            self._builder.unread("what follows a <send> that the engine may refuse", line, steers=True)
        if not event or element.get("targetexpr") or element.get("typeexpr"):
            self._builder.unread("what or where <send> sends", line, steers=is_own)
            yield Output(f"send {event or attribute(element, 'eventexpr')}".strip())
        elif is_own and not delay and (heard := self._heard_as(event)):
            if self._queues and not target:
                self._builder.unread(f"the place of `{event}` behind raised events", line, steers=True)
            yield Raise(heard)
        else:
            if is_own and delay:
                self._builder.note("a delayed <send> is a timer, and its event may come at any time")
            yield Output(f"send {event}" + f" after {delay}" * bool(delay))

    def _code(self, what: str, text: str, line: int | None) -> Code:
        """A call may change whatever the document's functions name."""
        called = self._functions * self._calls(text)
        return Code.called(what, "*" if called == "*" else f"{text} {called}".strip(), line)

    def _calls(self, text: str) -> bool:
        return bool(self._functions) and "(" in text

    def _expression(self, element: Element, key: str) -> Span:
        return Span.at(self._renamed(attribute(element, key)), xml.line(element))

    def _renamed(self, code: str) -> str:
        return _WORDS.sub(lambda word: self._states.get(word[0]) or self._true_names.get(word[0], word[0]), code)


def _fractional_names(root: Element) -> set[str]:
    """The data that may come to hold a fraction. JavaScript has one kind of number, so 0 says nothing of that."""
    settings = [(e.get("location") or e.get("id", ""), e.get("expr", "")) for e in root.iter("{*}assign", "{*}data")]
    for script in root.iter("{*}script"):
        settings += [(assigned_name(one) or "", one) for one in statements_of(script.text or "")]
    found = {name for name, code in settings if re.search(r"/|\.\d", without_comments(code))}
    while True:
        more = {name for name, code in settings if not found.isdisjoint(re.findall(r"[\w.]+", code))} - found
        if not more:
            return found
        found |= more


def _code_in(element: Element) -> str:
    """All the text through which an element could change a variable."""
    reads = ("cond", "array", "label", "event")
    return " ".join(
        str(text)
        for inner in element.iter()
        if tag(inner) != "log"
        for text in (inner.text or "", *(value for key, value in inner.items() if key not in reads))
    )
