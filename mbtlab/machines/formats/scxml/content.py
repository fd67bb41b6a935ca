"""SCXML's data and executable content. Code that we cannot interpret makes the variables that it names unknown."""

import re
from collections.abc import Callable, Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files import xml
from mbtlab.core.files.xml import Element, attribute, tag
from mbtlab.core.logic.domain import Domain, Value, quote
from mbtlab.core.logic.parse import parse_value
from mbtlab.core.logic.scan import masked, split, without_comments
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.labels import assigned_name
from mbtlab.machines.formats.scripts import LONE_EQUALS, action_of, guard_of, reworded, statements_of
from mbtlab.machines.formats.vocabulary import Code, brief
from mbtlab.machines.model import Action, Output, Raise

OURS = "{urn:mbtlab}"
"""Our namespace, as lxml writes it before a name."""
# A test of a state, a text (matched so as to skip it), or a name.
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
    """Turns a document's data, guards and actions into text in our own language, or else into `Code`."""

    def __init__(self, root: Element, builder: MachineBuilder, heard_as: Callable[[str], str | None]) -> None:
        """`heard_as` gives the machine's event that a raised one counts as, if any."""
        self._builder = builder
        self._heard_as = heard_as
        self._data = [element for element in root.iter("{*}data") if element.get("id")]
        self._real_names = _real_names(root, self._data)
        self._language = root.get("datamodel")
        self._is_like_ours = is_written_exactly(root) or self._language == "python"
        """Then expressions need no translation."""
        self._equals_assigns = self._language not in (None, "null", "xpath")
        self._fractional = _fractional_names(root)
        self._functions = _function_code(root)
        self.may_fail = _contains(root, "assign", "script", "foreach", "send")
        """Whether there is code that could make the engine raise an error."""
        sends_internally = any(send.get("target") == "#_internal" for send in root.iter("{*}send"))
        self._raises_events = _contains(root, "raise") or sends_internally

    def condition(self, transition: Element) -> Span:
        """A transition's guard, which is empty if it has none."""
        text = attribute(transition, "cond")
        whole_name = _WHOLE_NAME.fullmatch(text) if transition.get(OURS + "id") else None
        if whole_name:
            text = Span.at(whole_name[1] or "", text.line)
        bare = masked(text if self._is_like_ours else without_comments(text), brackets=False)
        if self._equals_assigns and LONE_EQUALS.search(bare):
            what = gettext("the assignment inside the guard `{code}`", code=brief(text))
            self._builder.unread(what, text.line, steers=True)
            return Code.called("", text, text.line)
        if _SYSTEM.search(text) or self._divides_whole(bare):
            return Code.called("", text, text.line)
        guard = text if self._is_like_ours or not text else guard_of(text)
        return reworded(guard, self._renamed(guard))

    def declare(self) -> Iterator[str | Action]:
        """Declare the data. Gives the actions that set those whose value is not a plain number or truth."""
        seen = set()
        for data in self._data:
            name = self._expression(data, "id")
            line = name.line
            code = attribute(data, "expr") or Span.of((data.text or "").strip())
            setting = self._assignment(f"{attribute(data, 'id')} = {code}", line)
            value_text = "" if isinstance(setting, Code) else split(setting, "=", 1)[-1]
            constant = _number_or_truth(value_text)
            variable = Span.at(data.get(OURS + "name") or name, line)
            is_new = name not in seen
            seen.add(name)

            if domain := data.get(OURS + "input"):
                self._builder.input(variable, Span.at(domain, line))
            elif domain := data.get(OURS + "var"):
                self._builder.var(variable, Span.at(domain, line), value_text or None)
            elif is_new and constant is not None:
                self._builder.var(variable, self._type_of(name, constant), constant)
            elif is_new and data.get("expr"):
                yield setting
            else:
                yield Code.called(gettext("the data `{name}`", name=name), name, line)

    def actions(self, element: Element) -> list[str | Action]:
        """All that an element such as <onentry> or <transition> does."""
        prose = " ".join((element.text or "").split())  # as state-machine-cat writes actions
        actions: list[str | Action] = [Output(prose)] if prose else []
        for child in element:
            actions += self.action(child)
        return actions

    def action(self, element: Element) -> Iterator[str | Action]:
        """What one element of executable content does."""
        sort = tag(element)
        if sort == "raise" and element.get("event"):
            event = attribute(element, "event")
            yield Raise(self._heard_as(event) or str(event))
        elif sort == "send":
            yield self._send(element)
        elif sort == "cancel":
            yield Output(f"cancel {attribute(element, 'sendid') or attribute(element, 'sendidexpr')}".strip())
        elif sort == "log" and element.get(OURS + "action"):
            yield Span.at(element.get(OURS + "action", ""), xml.line(element))
        elif sort == "log":
            shown = [attribute(element, "label"), attribute(element, "expr").strip("'\" ")]
            yield Output(" ".join(filter(None, shown)) or "log")
        elif sort == "assign" and (attribute(element, "location") or attribute(element, "name")):
            yield self._assign(element)
        elif sort == "script":
            yield from self._script(element)
        elif sort != "editorinfo":
            yield self._uninterpreted(element)

    def _assign(self, element: Element) -> Span:
        """An <assign>. Drafts of the standard had `name` for `location`."""
        line = xml.line(element)
        location = attribute(element, "location") or attribute(element, "name")
        name = self._renamed(location)
        value = attribute(element, "expr")
        if re.match(r"_(event|name|sessionid|ioprocessors|x)\b", name):
            what = gettext("what follows the engine's refusal to set `{name}`", name=name)
            self._builder.unread(what, line, steers=True)
        is_plain_name = assigned_name(f"{name} = 0")
        if value and is_plain_name and not self._calls(value):
            return self._assignment(f"{location} = {value}", line)
        changed = f"{name} ()" if self._calls(value) else name  # the brackets tell `_code` that there is a call
        return self._code(gettext("the value given to `{name}`", name=name), changed, line)

    def _script(self, element: Element) -> list[Span]:
        """A script's statements if all are assignments that call nothing, and else the whole as `Code`."""
        script = element.text or ""
        statements = list(filter(None, split(script, r"[;\n]"))) if self._is_like_ours else statements_of(script)
        if statements and all(map(assigned_name, statements)) and not self._calls(script):
            return [self._assignment(statement, xml.line(element)) for statement in statements]
        return [self._uninterpreted(element)]

    def _uninterpreted(self, element: Element) -> Code:
        """An element such as <if> or <foreach> as `Code`. If it may raise an event, it may change the flow too."""
        what, line = f"<{tag(element)}>", xml.line(element)
        if _contains(element, "raise", "send"):
            self._builder.unread(what, line, steers=True)
        return self._code(what, "*" if element.get("src") else self._renamed(_code_in(element)), line)

    def _send(self, element: Element) -> Action:
        """A <send> to the machine itself raises the event, and any other is an output.

        A delayed event is one that the tester causes, by waiting.
        """
        builder, line = self._builder, xml.line(element)
        event, target = attribute(element, "event"), attribute(element, "target")
        delay = attribute(element, "delay") or attribute(element, "delayexpr").strip("'\"")
        to_scxml = "scxml" in (element.get("type") or "scxml").lower()
        to_itself = to_scxml and target in ("", "#_internal")

        undeclared = set(attribute(element, "namelist").split()) - {data.get("id") for data in self._data}
        has_bad_target = to_scxml and target and not re.search("^#_|:", target)  # neither `#_parent` nor a URI
        if undeclared or has_bad_target:
            builder.unread(gettext("what follows a <send> that the engine may refuse"), line, steers=True)
        if not event or element.get("targetexpr") or element.get("typeexpr"):
            builder.unread(gettext("what or where <send> sends"), line, steers=to_itself)
            return Output(f"send {event or attribute(element, 'eventexpr')}".strip())
        if delay:
            if to_itself:
                builder.note(gettext("a delayed <send> is a timer, and its event may come at any time"))
            return Output(f"send {event} after {delay}")
        heard = self._heard_as(event) if to_itself else None
        if not heard:
            return Output(f"send {event}")
        if self._raises_events and not target:  # it joins the external queue, and we have only one
            builder.unread(gettext("the place of `{event}` behind raised events", event=event), line, steers=True)
        return Raise(heard)

    def _assignment(self, statement: str, line: int | None) -> Span:
        """`name = value` in our own language, or else as `Code`."""
        if self._divides_whole(masked(without_comments(statement), brackets=False)):
            what = gettext("the action `{code}`", code=brief(statement))
            return Code.called(what, assigned_name(statement) or statement, line)
        action = Span.at(statement, line) if self._is_like_ours else action_of(statement, line)
        return reworded(action, self._renamed(action))

    def _type_of(self, name: str, initial: Value) -> str:
        """The type of a variable that starts at this number or truth."""
        if isinstance(initial, bool):
            return str(Domain("bool"))
        is_whole = isinstance(initial, int) and name not in self._fractional
        return str(Domain("int" if is_whole else "real"))

    def _divides_whole(self, bare: str) -> bool:
        """Whether masked code has a division that may drop its remainder, which ours never does."""
        return self._language in _DIVIDES_WHOLE and "/" in bare

    def _code(self, what: str, text: str, line: int | None) -> Code:
        """`Code` that may change what `text` names, and if that has a call, whatever the document's functions name."""
        if self._calls(text):
            text = "*" if self._functions == "*" else f"{text} {self._functions}"
        return Code.called(what, text.strip(), line)

    def _calls(self, text: str) -> bool:
        """Whether the code may call one of the document's own functions."""
        return bool(self._functions) and "(" in text

    def _expression(self, element: Element, key: str) -> Span:
        return Span.at(self._renamed(attribute(element, key)), xml.line(element))

    def _renamed(self, code: str) -> str:
        """The code with real names for the ids that our writer made up."""
        return _WORDS.sub(lambda word: self._real_names.get(word[0], word[0]), code)


def _contains(element: Element, *tags: str) -> bool:
    """Whether the element, or one inside it, has one of these tags."""
    return next(element.iter(*(f"{{*}}{one}" for one in tags)), None) is not None


def _real_names(root: Element, data: list[Element]) -> dict[str, str]:
    """For each variable and each `In('id')` that our writer had to rename, what our own language writes."""
    names = {}
    for element in data:
        if name := element.get(OURS + "name"):
            names[element.get("id", "")] = show_name(name)
    for element in root.iter():
        if name := element.get(OURS + "name"):
            names[f"In('{element.get('id')}')"] = f"In({quote(name)})"
    return names


def _function_code(root: Element) -> str:
    """The text of the scripts that define functions, or `*` if a script is in a file that we cannot see."""
    scripts = list(root.iter("{*}script"))
    if any(script.get("src") for script in scripts):
        return "*"
    return " ".join(code for code in map(_code_in, scripts) if re.search(r"\bfunction\b|=>|\bdef\b", code))


def _number_or_truth(text: str) -> Value | None:
    """The value of the text, if it is just a number or a truth."""
    try:
        value = parse_value(text)
    except MbtError:
        return None
    return None if isinstance(value, str) else value


def _fractional_names(root: Element) -> set[str]:
    """The data that may come to hold a fraction. JavaScript has one kind of number, so 0 says nothing of that."""
    settings = []  # each name that is set, with the code that sets it
    for element in root.iter("{*}assign", "{*}data"):
        settings.append((element.get("location") or element.get("id", ""), element.get("expr", "")))
    for script in root.iter("{*}script"):
        settings += [(assigned_name(statement) or "", statement) for statement in statements_of(script.text or "")]
    # Start from divisions and decimals, and add whatever is set from a fractional name, until there is no more.
    found = {name for name, code in settings if re.search(r"/|\.\d", without_comments(code))}
    while True:
        more = {name for name, code in settings if not found.isdisjoint(re.findall(r"[\w.]+", code))} - found
        if not more:
            return found
        found |= more


def _code_in(element: Element) -> str:
    """All the text through which an element could change a variable."""
    only_read = ("cond", "array", "label", "event")
    texts = []
    for inner in element.iter():
        if tag(inner) != "log":
            texts.append(inner.text or "")
            texts += [str(value) for key, value in inner.items() if key not in only_read]
    return " ".join(texts)
