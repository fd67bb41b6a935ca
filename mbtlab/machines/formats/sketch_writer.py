"""What the writers of Mermaid and PlantUML share. What neither can say goes into comments that we read back."""

import re
from collections.abc import Iterator

from mbtlab.core.logic.domain import quote
from mbtlab.machines.formats.fsm.writer import Writer, declarations, label_text, name_text, rulings, transition_line
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import identifiers
from mbtlab.machines.formats.sketch import DIRECTIVE
from mbtlab.machines.model import Machine, State, Transition

_RESERVED = (
    r"(?i)state|note|class(def)?|style|direction|scale|hide|show|remove|title|as|end|default|click|href|acc(title|descr)"
    r"|statediagram|skinparam|legend|header|footer|caption|frame|json|set|left|right|top|restore"
    r"|root|\w*_(start|end)"  # Mermaid's own ids for the diagram, and for each `[*]`
)


class SketchWriter(Writer):
    comment: str
    quote_mark: str
    stereotypes: tuple[str, ...]
    """Those that the notation draws."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._ids = identifiers((state.name for state in machine.states), _RESERVED)
        for state in machine.states:
            if (
                "history" in self.stereotypes
                and state.is_history
                and state.name in (f"{state.parent}[H]", f"{state.parent}[H*]")
            ):
                self._ids[state.name] = self._ids[state.parent] + state.name.removeprefix(state.parent)
        self._cited = {id for pair in machine.priorities for id in pair}
        self._cited |= {element for waiver in machine.waivers for element in waiver.elements}

    def escaped(self, text: str) -> str:
        """Text that the notation shows as it is."""
        raise NotImplementedError

    def lines(self) -> Iterator[str]:
        yield from self.block(self.machine.root)
        yield from map(self._directive, (*declarations(self.machine), *rulings(self.machine)))

    def states(self, outer: State, held: list[State]) -> Iterator[str]:
        for index, state in enumerate(state for state in held if not self._ids[state.name].endswith("]")):
            id, stereotype = self._ids[state.name], self.stereotype(state)
            if outer.parallel and index > 0 and not state.is_history:
                yield "--"
            if id != state.name:
                yield f'state "{self.escaped(state.name).replace(chr(34), self.quote_mark)}" as {id}'
            if stereotype in self.stereotypes:
                yield f"state {id} <<{stereotype}>>"
            elif stereotype:
                yield self._directive(f"{id} <<{stereotype}>>")
            if state.name in self.held:
                yield from self.nested(f"state {id}", state)
            elif id == state.name and stereotype not in self.stereotypes:
                yield self.bare(id)
            if state.final:
                yield f"{id} --> {TERMINAL}"

    def bare(self, id: str) -> str:
        return f"state {id}"

    def can_draw(self, source: str, target: str | None) -> bool:
        raise NotImplementedError

    def home(self, t: Transition) -> str:
        tree, around = self.machine.tree, self.machine.tree.lineage(t.target)[1:]
        shared = (name for name in tree.lineage(t.source)[1:] if name in around and name in self.held)
        return next(name for name in shared if not tree[name].parallel)

    def arrow(self, id: str, source: str, target: str | None, label: Label, *, rejects: bool = False) -> Iterator[str]:
        if rejects:
            yield self._directive(
                transition_line(id * (id in self._cited), name_text(source), None, label, rejects=True)
            )
            return
        if source and not self.can_draw(source, target):
            yield from map(self._directive, super().arrow(id * (id in self._cited), source, target, label))
            return
        if id in self._cited:
            yield self._directive(id)
        kind = self.machine.state[source].kind if id else ""
        if kind == "choice" and label.guard.lower() in ("yes", "no", "y", "n", "true", "false"):
            label = label._replace(guard=f"({label.guard})")
        if kind in ("state", "choice") and not (label.event or label.guard):
            label = label._replace(guard="always")
        if re.match(r"\d+\. ", label.event):
            label = label._replace(event=quote(label.event))
        text = self.escaped(label_text(label) + " /" * (not target and not label.action))
        start = self._ids[source] if source else TERMINAL
        if target:
            end = TERMINAL if self.machine.state[target].kind == "end" else self._ids[target]
            yield f"{start} --> {end}" + f" : {text}" * bool(text)
        else:
            yield f"{start} : {text}"

    def _directive(self, line: str) -> str:
        return f"{self.comment} {DIRECTIVE} {line}"
