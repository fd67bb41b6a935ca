"""The editor's changes to `.fsm` text. They touch only the lines concerned, so that comments and layout survive."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.comments import has_code, on_one_line, with_code
from mbtlab.core.logic.expr import variables
from mbtlab.core.logic.scan import masked, split
from mbtlab.core.logic.show import show, show_name
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.fsm.patching import Text, with_variable_renamed, without_entries
from mbtlab.machines.formats.fsm.writer import declaration, event_text, label_of, name_text, state_text, transition_line
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.model import Transition, Variable
from mbtlab.machines.model.parts import ROOT


def apply(text: str, action: str, arguments: Mapping[str, Any]) -> str:
    """The text after the edit of `Draft` that `action` names. It reads as a machine, or this raises."""
    cleaned = on_one_line(arguments)
    if not has_code(text):
        # Empty text is no machine, so it first gets the edit's own state as its initial one.
        first = cleaned.get("name") if action == "put_state" else cleaned.get("source")
        if not first:
            raise MbtError(gettext("The model is empty. Add a state or a transition first."))
        text = f"{text.rstrip()}\ninitial: {name_text(first)}\n".lstrip()
        if action == "put_state":
            cleaned["old"] = first
    draft = Draft(text)
    edits: dict[str, Callable[..., None]] = {
        "put_transition": draft.put_transition,
        "delete_transition": draft.delete_transition,
        "reject": draft.reject,
        "reject_rows": draft.reject_rows,
        "priority": draft.priority,
        "put_state": draft.put_state,
        "delete_state": draft.delete_state,
        "put_variable": draft.put_variable,
        "delete_variable": draft.delete_variable,
    }
    edits[action](**cleaned)
    return draft.text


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
        old = self._transition(id) if id else None
        if old:
            if source is None:
                source = old.source
            if target is None and old.targets:
                target = old.target
            if rejects is None:
                rejects = old.rejects
        may_stay = rejects or (old and not old.targets)
        if not source or not (target or may_stay):
            raise MbtError(gettext("A transition needs the state that it leaves and the state that it enters."))

        label = label_of(self.machine, old) if old else Label()
        if event is not None:
            label = label._replace(event=event_text(event) if event else "")
        if guard is not None:
            label = label._replace(guard=guard)
        if action is not None:
            label = label._replace(action=action)
        label = label._replace(bare_slash=self._uses_course_arrow(old))

        if target and not rejects:
            self._list_new(source, target)
        else:
            self._list_new(source)
        end = state_text(self.machine, target) if target else None
        name = id or self._fresh_id("N" if rejects else "T")
        line = transition_line(name, state_text(self.machine, source), end, label, rejects=bool(rejects))
        if old:
            self._replace({self.machine.transition[id].line: line})
        else:
            self._append(line)

    def delete_transition(self, id: str) -> None:
        self._pin_ids()
        self._replace({self._transition(id).line: None, **self._without_references_to({id})})

    def reject(self, state: str, event: str, guard: str = "") -> None:
        self.put_transition(source=state, event=event, guard=guard, rejects=True)

    def reject_rows(self, states: list[str]) -> None:
        """Refuse, in each of these states, all the events that it does not handle."""
        self._append(*(f"reject {name_text(state)} : *" for state in states))

    def priority(self, winner: str, loser: str) -> None:
        self._pin_ids()
        self._append(f"priority {winner} > {loser}")

    def put_state(
        self, name: str, old: str = "", final: bool | None = None, initial: bool = False, parent: str = ROOT
    ) -> None:
        """Add a state, or rename and change the one called `old`."""
        if not name:
            raise MbtError(gettext("A state needs a name."))
        if old and old not in self.machine.state:
            raise MbtError(gettext("There is no state `{name}` any more.", name=old))
        if name != old and name in self.machine.state:
            raise MbtError(gettext("There is a state `{name}` already.", name=name))
        if not old:
            self._add_state(name, parent)
        elif old != name:
            self._rename(old, name)
            if name not in self.machine.state:  # as with `Wash[H]`
                raise MbtError(gettext("`{name}` is named after the state that holds it. Rename that one.", name=old))
        if final is not None and final != self.machine.state[name].final:
            self._set_final(name, final)
        if initial:
            self._set_initial(name)

    def delete_state(self, name: str) -> None:
        """Delete a state, with all that lies inside it and all transitions to and from those."""
        if name not in self.machine.state:
            raise MbtError(gettext("There is no state `{name}` any more.", name=name))
        self._pin_ids()
        states = {name, *self.machine.tree.inside(name)}
        ids = {one.id for one in self.machine.transitions if states & {one.source, *one.targets}}
        changes = self._without_references_to(ids, states)
        for state, text in self._reader.mentions:
            if state in states and text.line:
                # A list loses the entry. Any other line goes, with the block that it opens.
                changes[text.line] = without_entries(self._code(text.line), states)
                for number in self._block_after(text.line):
                    changes[number] = None
        self._replace(changes, gone=states)

    def put_variable(self, name: str, domain: str, initial: str = "", is_input: bool = False, old: str = "") -> None:
        """Add or change a declaration. Once there is one, all names need theirs, so those are written too."""
        if not name or not domain:
            raise MbtError(gettext("A variable needs a name and a type, such as `0..5`, `bool` or `{a, b}`."))
        known = self._variables()
        if name != old and name in known and known[name].declared:
            raise MbtError(gettext("`{name}` is declared already.", name=name))
        if old in known and known[old].line and domain == str(known[old].domain):
            # The editor shows `0..3`, where the text may say `0..MOST`.
            _, written = split(self._code(known[old].line or 0), ":", 1)
            domain = split(written, "=", 1)[0]
        keyword = "input" if is_input else "var"
        code = f"{keyword} {show_name(name)}: {domain}"
        if initial and not is_input:
            code += f" = {initial}"

        lines = list(self._lines)
        if old and old != name:
            lines = [with_variable_renamed(line, old, name) for line in lines]
        added = [declaration(one) for one in known.values() if not one.declared and one.name not in (name, old)]
        number = known[old].line if old in known else None
        if number:
            lines[number - 1] = with_code(lines[number - 1], code)
        else:
            added.append(code)
        place = self._header_end()
        self._set_lines([*lines[:place], *added, *lines[place:]])

    def delete_variable(self, name: str) -> None:
        """Delete a declaration, unless a transition or an invariant uses the name."""
        users = []
        for transition in self.machine.transitions:
            line = self._lines[transition.line - 1] if transition.line else ""
            if with_variable_renamed(line, name, "_") != line:  # renaming changes just the lines that use it
                users.append(transition.id)
        for invariant in self.machine.invariants:
            if any(var.name == name for var in variables(invariant.condition)):
                users.append(f"`invariant {show(invariant.condition)}`")
        if users:
            raise MbtError(gettext("`{name}` is used by {ids}. Change that first.", name=name, ids=", ".join(users)))
        known = self._variables()
        if name not in known:
            raise MbtError(gettext("There is no variable `{name}` any more.", name=name))
        self._replace({known[name].line: None})

    def _transition(self, id: str) -> Transition:
        if id not in self.machine.transition:
            raise MbtError(gettext("There is no transition {id} any more.", id=id))
        return self.machine.transition[id]

    def _variables(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in (*self.machine.variables, *self.machine.inputs)}

    def _uses_course_arrow(self, old: Transition | None) -> bool:
        """Whether a transition is written as `--[ … ]-->`, or for a new one, whether any is."""
        lines = [self._lines[old.line - 1]] if old and old.line else self._lines
        return any(re.search(r"-\[_*\]-*>", masked(line)) for line in lines)

    def _add_state(self, name: str, parent: str) -> None:
        """Declare a state in its parent's block, in `states:`, or else on a line of its own."""
        line = f"state {name_text(name)}"
        if parent:
            self._append(*self._nested(parent, line))
            return
        self._list_new(name)
        if name not in self.machine.state:
            self._append(line)
