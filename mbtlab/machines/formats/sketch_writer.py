"""What the writers of Mermaid and PlantUML share. What neither can say goes into comments that we read back."""

import re
from collections.abc import Iterator

from mbtlab.core.logic.domain import quote
from mbtlab.machines.formats.fsm.writer import Writer, declarations, label_text, name_text, rulings, transition_line
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import identifiers
from mbtlab.machines.formats.sketch_statements import DIRECTIVE
from mbtlab.machines.model import Machine, State, Transition

# Words that one of the two tools would not take as a state's id.
_RESERVED = (
    r"(?i)state|note|class(def)?|style|direction|scale|hide|show|remove|title|as|end|default|click|href|acc(title|descr)"
    r"|statediagram|skinparam|legend|header|footer|caption|frame|json|set|left|right|top|restore"
    r"|root|\w*_(start|end)"  # Mermaid's own ids for the diagram, and for each `[*]`
)


class SketchWriter(Writer):
    comment: str
    """What starts a comment."""
    quote_mark: str
    """How `"` is written inside quotes."""
    stereotypes: tuple[str, ...]
    """Those that the notation draws."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._ids = identifiers((state.name for state in machine.states), _RESERVED)
        if "history" in self.stereotypes:  # then the notation has `Parent[H]` too
            for state in machine.states:
                if state.is_history and state.name in (f"{state.parent}[H]", f"{state.parent}[H*]"):
                    self._ids[state.name] = self._ids[state.parent] + state.name.removeprefix(state.parent)
        self._cited = {id for ids in (*machine.priorities, *machine.choices) for id in ids}
        """The transitions that a priority, a choice, a waiver or a requirement names. Only their ids are written."""
        self._cited |= {element for waiver in machine.waivers for element in waiver.elements}
        self._cited.update(machine.required_elements())

    def quoted(self, text: str) -> str:
        return '"' + self.escaped(text).replace('"', self.quote_mark) + '"'

    def escaped(self, text: str) -> str:
        """Text that the notation shows as it is."""
        raise NotImplementedError

    def lines(self) -> Iterator[str]:
        yield from self.block(self.machine.root)
        yield from map(self._directive, (*declarations(self.machine), *rulings(self.machine)))

    def states(self, outer: State, children: list[State]) -> Iterator[str]:
        """Declare the states inside `outer`, each with its title, its stereotype and its block."""
        declared = [state for state in children if not self._ids[state.name].endswith("]")]  # `[H]` needs none
        for index, state in enumerate(declared):
            id = self._ids[state.name]
            if outer.parallel and index > 0 and not state.is_history:
                yield "--"
            if id != state.name:
                yield f"state {self.quoted(state.name)} as {id}"
            stereotype = self.stereotype(state)
            if stereotype in self.stereotypes:
                yield f"state {id} <<{stereotype}>>"
            elif stereotype:
                yield self._directive(f"{id} <<{stereotype}>>")
            if state.name in self.children:
                yield from self.nested(f"state {id}", state)
            elif id == state.name and stereotype not in self.stereotypes:  # no line has declared it yet
                yield self.bare(id)
            if state.final:
                yield f"{id} --> {TERMINAL}"

    def bare(self, id: str) -> str:
        """The declaration of a state that has no title, stereotype or block."""
        return f"state {id}"

    def can_draw(self, source: str, target: str | None) -> bool:
        """Whether the tool accepts this transition. If not, it goes into a comment."""
        raise NotImplementedError

    def home(self, transition: Transition) -> str:
        """The innermost state around both ends that is not parallel."""
        tree = self.machine.tree
        around_target = tree.lineage(transition.target)[1:]
        around_both = [name for name in tree.lineage(transition.source)[1:] if name in around_target]
        return next(name for name in around_both if name in self.children and not tree[name].parallel)

    def arrow(self, id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> Iterator[str]:
        """Draw an arrow, or put it into a comment as a line of `.fsm` if the tool cannot draw it."""
        cited_id = id if id in self._cited else ""
        if rejects:
            yield self._directive(transition_line(cited_id, name_text(source), None, label, rejects=True))
            return
        if source and not self.can_draw(source, target):
            yield from map(self._directive, super().arrow(cited_id, source, target, label))
            return
        if cited_id:
            yield self._directive(cited_id)
        label = _unambiguous(label, self.machine.state[source].kind if id else "")
        start = self._ids[source] if source else TERMINAL
        text = label_text(label)
        if not target:
            if not label.action:
                text += " /"  # or it would be a mere description
            yield f"{start} : {self.escaped(text)}"
            return
        end = TERMINAL if self.machine.state[target].kind == "end" else self._ids[target]
        yield f"{start} --> {end} : {self.escaped(text)}" if text else f"{start} --> {end}"

    def _directive(self, line: str) -> str:
        """A comment that the tool skips, and that our reader takes as a line of `.fsm`."""
        return f"{self.comment} {DIRECTIVE} {line}"


def _unambiguous(label: Label, source_kind: str) -> Label:
    """The label, written so that the reader of drawings, which guesses at loose labels, has nothing to guess."""
    if source_kind == "choice" and label.guard.lower() in ("yes", "no", "y", "n", "true", "false"):
        label = label._replace(guard=f"({label.guard})")  # not an answer to the choice's name
    if source_kind in ("state", "choice") and not (label.event or label.guard):
        label = label._replace(guard="always")  # not an arrow that the tester picks
    if re.match(r"\d+\. ", label.event):
        label = label._replace(event=quote(label.event))  # not StateSmith's rank
    return label
