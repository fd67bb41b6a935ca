"""The editor's changes to a process's text. They touch only the lines concerned, so comments and layout survive."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of, has_code, indent_of, on_one_line
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext
from mbtlab.processes.formats.outline import Arrow, Declaration, Place
from mbtlab.processes.formats.patching import Changes, Text, chains
from mbtlab.processes.formats.writer import name_text
from mbtlab.processes.model import Node


def apply(text: str, action: str, arguments: Mapping[str, Any]) -> str:
    """The text after the edit of `Draft` that `action` names."""
    draft = Draft(text)
    edits: dict[str, Callable[..., None]] = {
        "put_node": draft.put_node,
        "move_node": draft.move_node,
        "delete_node": draft.delete_node,
        "put_flow": draft.put_flow,
        "delete_flow": draft.delete_flow,
        "put_lane": draft.put_lane,
        "put_pool": draft.put_pool,
        "delete_band": draft.delete_band,
    }
    edits[action](**on_one_line(arguments))
    return draft.text


def place_key(place: Place) -> str:
    """How a form names a place: by the innermost thing around it."""
    if place.parent:
        return f"subprocess:{place.parent}"
    if place.lane:
        return f"lane:{place.lane}"
    return f"pool:{place.pool}" if place.pool else ""


class Draft(Text):
    """A process's text, which may have no node yet. Each of its `put_`, `move_` and `delete_` methods is an edit."""

    def __init__(self, text: str) -> None:
        if not has_code(text):
            text = f"{text.rstrip()}\nprocess".lstrip()
        elif not re.match(r"(?i)process\b", next(filter(None, map(code_of, text.split("\n"))))):
            text = f"process\n{text}"  # an answer to an exercise can do without this line
        super().__init__(text)

    # What the forms show

    @property
    def places(self) -> dict[str, Place]:
        """Everywhere that a node can stand, by `place_key`."""
        return {place_key(place): place for place in self.outline.places.values()}

    def node(self, name: str) -> Node:
        if name not in self.nodes:
            raise MbtError(gettext("`{name}` is not in the model any more.", name=name))
        return self.nodes[name]

    def arrow(self, id: str) -> Arrow:
        for arrow in self.outline.arrows:
            if arrow.id == id:
                return arrow
        raise MbtError(gettext("`{name}` is not in the model any more.", name=id))

    def declaration(self, name: str) -> Declaration:
        return self.outline.declarations[self.node(name).line or 0]

    def place_of(self, name: str) -> str:
        node = self.node(name)
        return place_key(Place(node.pool, node.lane, node.parent))

    def detail_of(self, name: str) -> str:
        """A node's code, or all its check points, those of `check` lines too."""
        checks = self.node(name).checks
        if checks:
            return "; ".join(map(_check_text, checks))
        return unquote(self.declaration(name).detail)

    # Nodes

    def put_node(
        self,
        name: str,
        word: str = "task",
        old: str = "",
        place: str | None = None,
        detail: str = "",
        host: str = "",
        manner: str = "interrupts",
    ) -> None:
        """Add a node that `word` declares, or change the one called `old`. An event that has a `host` sits on that."""
        self._require_free(name, old)
        if word == "error" and not host:
            raise MbtError(gettext("Choose the task that this error sits on."))
        if old and old != name:
            self._rename(old, name, also=self._jumps_to(self.node(old)))
        wanted = Declaration(word, (name_text(name),), detail=_detail_text(word, detail), opens=word == "subprocess")
        if host:
            wanted = wanted._replace(manner=manner, host=name_text(host))

        if not old:
            lines = [str(wanted), "}"] if wanted.opens else [str(wanted)]
            self._insert({}, lines, self.place_of(host) if host else place or "")
            return
        self._redeclare(name, wanted, keeps_detail=detail == self.detail_of(name))
        if place is not None and not host:
            self.move_node(name, place)

    def move_node(self, name: str, place: str) -> None:
        """Move a node to a lane, a pool or a subprocess, with its comments and all that it holds."""
        node = self.node(name)
        if place == self.place_of(name):
            return
        if node.host:
            raise MbtError(gettext("`{name}` goes where `{host}` goes. Move that one.", name=name, host=node.host))
        if self._place(place).parent in self._with_dependants(name):
            raise MbtError(gettext("A subprocess cannot stand inside itself."))
        self._set_apart(name)
        first = self.node(name).line or 0
        last = self.outline.block_ends.get(name, first)
        indent = indent_of(self._line(first))
        while self._line(first - 1).lstrip().startswith("#"):  # the comments just above it are about it
            first -= 1
        numbers = range(first, last + 1)
        moved = [self._line(number).removeprefix(indent) for number in numbers]
        self._insert({number: [] for number in numbers}, moved, place)

    def delete_node(self, name: str) -> None:
        """Delete a node, with all that lies in it or sits on it, and all flows to and from those."""
        gone = self._with_dependants(self.node(name).id)
        changes = self._without_checks(gone)
        for number, declaration in self.outline.declarations.items():
            kept = tuple(written for written in declaration.names if unquote(written) not in gone)
            if kept != declaration.names:
                changes[number] = self._recoded(number, [str(declaration._replace(names=kept))] if kept else [])
        for subprocess, number in self.outline.block_ends.items():
            if subprocess in gone:
                changes[number] = self._recoded(number, [])
        self._delete_with_flows(gone, changes)

    def _redeclare(self, name: str, wanted: Declaration, *, keeps_detail: bool) -> None:
        """Give a node another kind, host or detail. If it has none of those, its line stays as it was typed."""
        current = self.declaration(name)
        is_same_host = (current.manner, unquote(current.host)) == (wanted.manner, unquote(wanted.host))
        if keeps_detail and is_same_host and current.word == wanted.word:
            return
        if not wanted.opens and any(node.parent == name for node in self.nodes.values()):
            raise MbtError(gettext("`{name}` is not empty. Move or delete what it holds first.", name=name))
        self._set_apart(name)
        changes: Changes = {}
        if keeps_detail and wanted.word in ("task", "subprocess"):
            wanted = wanted._replace(detail=current.detail)
        else:
            changes = self._without_checks({name})  # the declaration now has them all
        codes = [str(wanted)]
        if wanted.opens and not current.opens:
            codes.append("}")
        elif current.opens and not wanted.opens:
            closing = self.outline.block_ends[name]
            changes[closing] = self._recoded(closing, [])
        number = self.node(name).line or 0
        self._change(changes | {number: self._recoded(number, codes)})

    def _set_apart(self, name: str) -> None:
        """Give a node a line of its own, after the one that it shares with others."""
        declaration = self.declaration(name)
        others = tuple(written for written in declaration.names if unquote(written) != name)
        if others:
            number = self.node(name).line or 0
            apart = [declaration._replace(names=others), declaration._replace(names=(name_text(name),))]
            self._change({number: self._recoded(number, list(map(str, apart)))})

    def _insert(self, changes: Changes, lines: list[str], place: str) -> None:
        """Make the changes, and put these lines at the end of a place."""
        number = self._end_of(self._place(place))
        indent = self._indent_after(number)
        indented = [(indent + line).rstrip() for line in lines]
        self._change(changes | {number: [*changes.get(number, [self._line(number)]), *indented]})

    def _place(self, key: str) -> Place:
        if key not in self.places:
            raise MbtError(gettext("That place is not in the model any more. Choose another."))
        return self.places[key]

    def _with_dependants(self, name: str) -> set[str]:
        """A node, and all that lies in it or sits on it."""
        found = [name]
        for outer in found:
            found += [node.id for node in self.nodes.values() if outer in (node.parent, node.host)]
        return set(found)

    def _without_checks(self, names: Collection[str]) -> Changes:
        return {number: self._recoded(number, []) for number, name in self.outline.checks.items() if name in names}

    def _jumps_to(self, node: Node) -> list[Span]:
        """Where `goto` lines name this node, if it is a link that goes by its name."""
        own = self.declaration(node.id)
        if own.word != "link" or own.detail:
            return []
        jumps = [one for one in self.outline.declarations.values() if one.word == "goto"]
        return [Span.of(jump.detail) for jump in jumps if unquote(jump.detail) == node.id]

    def _require_free(self, name: str, old: str) -> None:
        if not name:
            raise MbtError(gettext("Give it a name."))
        if name != old and (name in self.nodes or name in self.pools):
            raise MbtError(gettext("`{name}` is declared already. Give each element its own name.", name=name))

    # Flows

    def put_flow(self, source: str, target: str, label: str = "", condition: str = "", id: str = "") -> None:
        """Add a flow, or change the one with this id. Between two pools it is a message."""
        if not source or not target:
            raise MbtError(gettext("A flow needs the element that it leaves and the element that it enters."))
        if re.fullmatch(r"\[_*\]", masked(condition)):  # typed with its brackets, as in the text
            condition = condition[1:-1].strip()
        bracketed = f"[{condition}]"
        is_cut_short = len(code_of(bracketed)) < len(bracketed)
        if is_cut_short or not re.fullmatch(r"\[_*\]", masked(bracketed)):
            raise MbtError(gettext("A condition's brackets must pair up, and a `#` in it needs quotes."))
        is_message = self._pool_of(source) != self._pool_of(target)
        if is_message and condition:
            raise MbtError(gettext("A flow to another pool is a message, and has no condition."))
        arrow = Arrow(source, target, is_message, label, condition)

        if id:
            old = self.arrow(id)
            if arrow != old._replace(condition=" ".join(old.condition.split()), id="", line=0):
                self._change(self._redrawn({id: arrow}))
        elif self.outline.arrows:
            last = self.outline.arrows[-1].line
            self._change({last: [self._line(last), *chains([arrow])]})
        else:
            self._change({len(self._lines): [self._lines[-1], "", *chains([arrow])]})

    def delete_flow(self, id: str) -> None:
        self._change(self._redrawn({self.arrow(id).id: None}), lost_arrows={id})

    def _delete_with_flows(self, gone: Collection[str], changes: Changes) -> None:
        lost = [arrow.id for arrow in self.outline.arrows if arrow.source in gone or arrow.target in gone]
        self._change(changes | self._redrawn(dict.fromkeys(lost)), lost_arrows=lost)

    def _pool_of(self, end: str) -> str:
        if end in self.pools:
            return end
        if end not in self.nodes:
            problem = gettext("There is no `{name}`. Add it first.", name=end)
            raise MbtError(problem + did_you_mean(end, [*self.nodes, *self.pools]))
        return self.nodes[end].pool

    # Lanes and pools

    def put_lane(self, name: str, old: str = "", pool: str = "") -> None:
        """Add a lane at the foot of a pool, or rename the one whose id is `old`."""
        if old:
            pool = self._place(f"lane:{old}").pool
        if not name:
            raise MbtError(gettext("Give it a name."))
        if any(lane.name == name and lane.pool == pool and lane.id != old for lane in self.lanes.values()):
            raise MbtError(gettext("There is a lane `{name}` already.", name=name))
        code = f"lane {name_text(name)}"
        if old:
            self._change(self._headings_as(old, [code]))
            return
        self._place(place_key(Place(pool)))  # raises if the pool is gone
        number = max(number for number, place in self.outline.places.items() if place.pool == pool)
        self._change({number: [self._line(number), code]})

    def put_pool(self, name: str, old: str = "") -> None:
        """Add a pool after all that is declared, or rename the one called `old`."""
        self._require_free(name, old)
        if old:
            self._rename(old, name)
        else:
            number = max(self.outline.places)
            self._change({number: [self._line(number), f"pool {name_text(name)}"]})

    def delete_band(self, id: str) -> None:
        """Delete an empty lane, or an empty pool with its messages."""
        band = self.lanes.get(id) or self.pools.get(id)
        if not band:
            raise MbtError(gettext("`{name}` is not in the model any more.", name=id))
        holds_nodes = any(id in (node.lane, node.pool) for node in self.nodes.values())
        if holds_nodes or any(lane.pool == id for lane in self.lanes.values()):
            raise MbtError(gettext("`{name}` is not empty. Move or delete what it holds first.", name=band.name))
        self._delete_with_flows({id}, self._headings_as(id, []))

    def _headings_as(self, id: str, codes: list[str]) -> Changes:
        return {number: self._recoded(number, codes) for number, band in self.outline.headings.items() if band == id}


def _detail_text(word: str, detail: str) -> str:
    """What follows the colon, from a form's field: check points with `;` between them, or one code."""
    if word in ("task", "subprocess"):
        return "; ".join(_check_text(unquote(check)) for check in split(detail, ";") if check)
    return name_text(detail) if detail else ""


def _check_text(check: str) -> str:
    """In quotes if it has a sign that the reader would take for syntax, or make plain."""
    needs_quotes = re.search(r"""[;#"'()\[\]{}]""", check) or code_of(check) != check
    return quote(check) if needs_quotes else check
