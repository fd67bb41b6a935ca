"""The editor's changes to `.fsm` text. They touch only the lines concerned, so that comments and layout survive."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import tidy
from mbtlab.core.logic.scan import masked
from mbtlab.core.logic.show import show_name
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.patching import Text, with_code, without_entries
from mbtlab.machines.formats.fsm.writer import declaration, event_text, label_of, name_text, state_text, transition_line
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.model.parts import ROOT


def apply(text: str, action: str, arguments: Mapping[str, Any]) -> str:
    """The text after one of `Draft`'s public methods. It reads as a machine, or this raises."""
    cleaned = {key: " ".join(tidy(v).split()) if isinstance(v, str) else v for key, v in arguments.items()}
    if not has_code(text):
        first = cleaned.get("name") if action == "put_state" else cleaned.get("source")
        if not first:
            raise MbtError("The model is empty. Add a state or a transition first.")
        text = f"{text.rstrip()}\ninitial: {name_text(first)}\n".lstrip()
        if action == "put_state":
            cleaned["old"] = first
    draft = Draft(text)
    change: Callable[..., None] = getattr(draft, action)
    change(**cleaned)
    return draft.text


def has_code(text: str) -> bool:
    """Whether the text holds anything but comments."""
    return any(map(code_of, text.split("\n")))


class Draft(Text):
    """Each public method is one of the edits."""

    def put_transition(
        self,
        id: str = "",
        source: str | None = None,
        target: str | None = None,
        event: str | None = None,
        guard: str | None = None,
        action: str | None = None,
        rejects: bool | None = None,
    ) -> None:
        """Add a transition, or change the given parts of the one with this id."""
        old = self.machine.transition.get(id)
        if id and not old:
            raise MbtError(f"There is no transition {id} any more.")
        label = label_of(self.machine, old) if old else Label()
        if old:
            source = old.source if source is None else source
            target = (old.target if old.targets else "") if target is None else target
            rejects = old.rejects if rejects is None else rejects
        if not source or not (target or rejects or (old and not old.targets)):
            raise MbtError("A transition needs the state that it leaves and the state that it enters.")
        self._list_new(source, *([target] if target and not rejects else []))
        models = [self._lines[old.line - 1]] if old and old.line else self._lines
        label = Label(
            label.event if event is None else event and event_text(event),
            label.guard if guard is None else guard,
            label.action if action is None else action,
            bare_slash=any(re.search(r"-\[_*\]-*>", masked(line)) for line in models),
        )
        end = state_text(self.machine, target) if target else None
        name = id or self._fresh_id("N" if rejects else "T")
        line = transition_line(name, state_text(self.machine, source), end, label, rejects=bool(rejects))
        if old:
            self._replace({self.machine.transition[id].line: line})
        else:
            self._take([*self._lines, line])

    def delete_transition(self, id: str) -> None:
        self._pin_ids()
        doomed = self.machine.transition.get(id)
        if not doomed:
            raise MbtError(f"There is no transition {id} any more.")
        self._replace({doomed.line: None, **self._without_lines_on({id})})

    def reject(self, state: str, event: str, guard: str = "") -> None:
        self.put_transition(source=state, event=event, guard=guard, rejects=True)

    def reject_rows(self, states: list[str]) -> None:
        self._take([*self._lines, *(f"reject {name_text(state)} : *" for state in states)])

    def priority(self, winner: str, loser: str) -> None:
        self._pin_ids()
        self._take([*self._lines, f"priority {winner} > {loser}"])

    def put_state(
        self, name: str, old: str = "", final: bool | None = None, initial: bool = False, parent: str = ROOT
    ) -> None:
        """Add a state, or rename and change the one called `old`."""
        if not name:
            raise MbtError("A state needs a name.")
        if old and old not in self.machine.state:
            raise MbtError(gettext("There is no state `{name}` any more.", name=old))
        if name != old and name in self.machine.state:
            raise MbtError(f"There is a state `{name}` already.")
        if old and old != name:
            self._rename(old, name)
            if name not in self.machine.state:
                raise MbtError(f"`{old}` is named after the state that holds it. Rename that one.")
        elif not old and parent:
            self._take([*self._lines, *self._nested(parent, f"state {name_text(name)}")])
        elif not old:
            self._list_new(name)
            if name not in self.machine.state:
                self._take([*self._lines, f"state {name_text(name)}"])
        if final is not None and final != self.machine.state[name].final:
            self._set_final(name, final)
        if initial:
            self._set_initial(name)

    def delete_state(self, name: str) -> None:
        """Delete a state, with all that lies inside it and all transitions to and from those."""
        if name not in self.machine.state:
            raise MbtError(f"There is no state `{name}` any more.")
        self._pin_ids()
        doomed = {name, *self.machine.tree.inside(name)}
        ids = {t.id for t in self.machine.transitions if doomed & {t.source, *t.targets}}
        changes = self._without_lines_on(ids)
        for state, span in self._reader.mentions:
            if state in doomed and span.line:
                code = code_of(self._lines[span.line - 1])
                changes[span.line] = without_entries(code, doomed)
                depth, number = int(code.endswith("{")), span.line
                while depth:
                    number += 1
                    code = code_of(self._lines[number - 1])
                    depth += code.endswith("{") - (code == "}")
                    changes[number] = None
        self._replace(changes, gone=doomed)

    def put_variable(self, name: str, domain: str, initial: str = "", is_input: bool = False, old: str = "") -> None:
        """Add or change a declaration. Once there is one, all names need theirs, so those are written too."""
        if not name or not domain:
            raise MbtError("A variable needs a name and a type, such as `0..5`, `bool` or `{a, b}`.")
        line = f"{'input' if is_input else 'var'} {show_name(name)}: {domain}" + f" = {initial}" * bool(
            initial and not is_input
        )
        known = {v.name: v for v in (*self.machine.variables, *self.machine.inputs)}
        if name != old and name in known and known[name].declared:
            raise MbtError(f"`{name}` is declared already.")
        lines = list(self._lines)
        if old and old != name:
            lines = [self._renaming_variable(number, old, name) for number in range(1, len(lines) + 1)]
        added = [declaration(v) for v in known.values() if not v.declared and v.name not in (name, old)]
        if old in known and (number := known[old].line):
            lines[number - 1] = with_code(lines[number - 1], line)
        else:
            added.append(line)
        place = self._header_end()
        self._take([*lines[:place], *added, *lines[place:]])

    def delete_variable(self, name: str) -> None:
        known = {v.name: v for v in (*self.machine.variables, *self.machine.inputs)}
        users = [
            t.id
            for t in self.machine.transitions
            if t.line and self._renaming_variable(t.line, name, "_") != self._lines[t.line - 1]
        ]
        if users or name not in known:
            raise MbtError(f"`{name}` is used by {', '.join(users) or 'nothing'}. Change that first.")
        self._replace({known[name].line: None})
