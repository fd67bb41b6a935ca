"""The process editor: forms and a clickable diagram. Its edits are those of `processes/formats/edit.py`."""

from contextlib import suppress
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.processes.formats.edit import Draft, apply
from mbtlab.processes.model.parts import ACTIVITIES
from mbtlab.widgets.form_editor import Fields, FormEditor

_BLANK_FORMS: dict[str, Fields] = {
    "put_node": {"old": "", "name": "", "word": "task", "place": "", "detail": "", "host": "", "manner": "interrupts"},
    "put_flow": {"id": "", "source": "", "target": "", "label": "", "condition": ""},
    "put_lane": {"old": "", "name": "", "pool": ""},
    "put_pool": {"old": "", "name": ""},
}
WORDS = {
    "task": N_("Task"),
    "subprocess": N_("Subprocess"),
    "xor": N_("Exclusive gateway: one way"),
    "and": N_("Parallel gateway: all ways"),
    "or": N_("Inclusive gateway: some ways"),
    "race": N_("Event-based gateway: the first event"),
    "start": N_("Start"),
    "end": N_("End"),
    "terminate": N_("End that cancels all else"),
    "timer": N_("Timer"),
    "message": N_("Wait for a message"),
    "condition": N_("Wait for a condition"),
    "error": N_("Error on a task"),
    "send": N_("Send a message"),
    "event": N_("Milestone"),
    "message start": N_("Start on a message"),
    "timer start": N_("Start on a timer"),
    "condition start": N_("Start on a condition"),
    "message end": N_("End with a message"),
    "error end": N_("End with an error"),
    "goto": N_("Jump to a link"),
    "link": N_("Link"),
}
"""What the form calls each keyword of the text."""


class ProcessEditor(FormEditor):
    template = "process_editor.html"
    suffix = ".process"
    blank_forms = _BLANK_FORMS
    node_form = "put_node"
    arrow_form = "put_flow"

    draft = Draft("")
    """Of the last text that could be read. Unlike a process, it may have lanes and nothing else."""
    _last_place = ""
    """Where the last node was put, which is the likeliest place for the next."""

    def is_begun(self, text: str) -> bool:
        try:
            draft = Draft(text)
        except MbtError:
            return True
        return bool(draft.nodes or draft.pools)

    def restore(self, work: str) -> None:
        super().restore(work)
        if not self.text_error:
            with suppress(MbtError):  # text of another notation, pasted in, has no forms
                self.draft = Draft(work)

    def context(self) -> dict[str, Any]:
        draft = self.draft
        activities = {node.id: node.id for node in draft.nodes.values() if node.kind in ACTIVITIES}
        has_start = any(node.kind == "start" for node in draft.nodes.values())
        return super().context() | {
            "draft": draft,
            "words": {word: gettext(title) for word, title in WORDS.items()},
            "places": {key: self._place_title(key) for key in draft.places},
            "hosts": {"": gettext("Nothing: it stands in the flow")} | activities,
            "pools": {pool: pool for pool in draft.pools} | {"": gettext("No pool")},
            "next_event": "end" if has_start else "start",
        }

    def _place_title(self, key: str) -> str:
        place = self.draft.places[key]
        if place.parent:
            return gettext("Subprocess {name}", name=place.parent)
        if place.lane:
            name = self.draft.lanes[place.lane].name
            return f"{place.pool} / {name}" if place.pool else name
        return gettext("Pool {name}", name=place.pool) if place.pool else gettext("No lane")

    def edited(self, edit: str, arguments: Fields) -> str:
        self._last_place = arguments.get("place", self._last_place)
        return apply(self.text, edit, arguments)

    def current_fields(self, form: str, name: str) -> Fields:
        draft = self.draft
        if form == "put_flow":
            arrow = draft.arrow(name)
            return {"source": arrow.source, "target": arrow.target, "label": arrow.label, "condition": arrow.condition}
        if form == "put_node":
            declaration = draft.declaration(name)
            return {
                "name": name,
                "word": declaration.word,
                "place": draft.place_of(name),
                "detail": draft.detail_of(name),
                "host": draft.node(name).host,
                "manner": declaration.manner or "interrupts",
            }
        return {"name": draft.lanes[name].name if name in draft.lanes else name}

    def on_form(self, edit: str, **given: Any) -> None:
        """Something new is offered the likeliest place."""
        if edit == "put_node" and not given.get("old"):
            given.setdefault("place", self._likeliest_place())
        elif edit == "put_lane":
            given.setdefault("pool", next(reversed(self.draft.pools), ""))
        super().on_form(edit, **given)

    def _likeliest_place(self) -> str:
        places = self.draft.places
        if self._last_place and self._last_place in places:
            return self._last_place
        lanes = [key for key, place in places.items() if place.lane]
        pools = [key for key, place in places.items() if place.pool]
        return next(iter(lanes + pools), "")

    def on_pick(self, sort: str, name: str) -> None:
        """A click opens that element's form. After a node, a second node starts a flow, and a lane takes it in."""
        if sort == "flow":
            self.on_form("put_flow", id=name)
        elif sort == "node" and name == self.open_node:
            self.on_close()
        elif sort == "node" or (sort == "pool" and (self.open_node or self.end_to_fill())):
            self.pick_node(name)
        elif sort == "pool":
            self.on_form("put_pool", old=name)
        elif self.open_node:
            self.on_edit("move_node", name=self.open_node, place=f"lane:{name}")
        elif self.form == "put_node":
            self.fields["place"] = f"lane:{name}"
        else:
            self.on_form("put_lane", old=name)
