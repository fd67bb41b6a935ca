"""A state machine as a UML diagram."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import graphviz

from mbtlab.core.logic.show import show
from mbtlab.core.pictures.picture import FAINT, FILL, FONT, INK, PAPER, TONES, Mark, Marks, Picture, dot_text
from mbtlab.machines.formats.fsm.writer import assignment_text, declaration
from mbtlab.machines.model import Action, Assign, Machine, Output, State, Transition
from mbtlab.machines.model.parts import ANY_EVENT, ROOT

TANGLED = 60
"""With more arrows than this, states stand by their distance from the start, and the layout trades looks for speed."""
STRAIGHT = 400
"""With more arrows than this, they are not bent around the states."""
CROWDED = 24
"""With more transitions than this, those between two states share an arrow, and many loops are listed in the state."""
_BROAD = 6
"""With more states than this at each distance from the start, a tangle runs across the page, and so grows downwards."""
_QUICK = {"nslimit": "1", "nslimit1": "1", "mclimit": "0.1"}
_DOT = {"shape": "circle", "style": "filled", "fillcolor": INK, "label": "", "width": "0.16", "fixedsize": "true"}
_BAR = {**_DOT, "shape": "box", "width": "0.9", "height": "0.06"}
_HISTORY = {**_DOT, "fillcolor": PAPER, "width": "0.34", "fontsize": "11"}
_PSEUDOSTATES = {
    "end": {**_DOT, "shape": "doublecircle", "width": "0.13"},
    "choice": {**_DOT, "shape": "diamond", "fillcolor": PAPER, "width": "0.34", "height": "0.34"},
    "fork": _BAR,
    "join": _BAR,
    "history": {**_HISTORY, "label": "H"},
    "deep history": {**_HISTORY, "label": "H*"},
}


def picture(machine: Machine, marks: Marks) -> Picture:
    return _Diagram(machine, marks).picture


def label(t: Transition) -> list[str]:
    """The UML label, in its three parts."""
    guard = "[else]" if t.otherwise else "" if t.guard is True else f"[{_as_written(show(t.guard))}]"
    return [part for part in (t.event, guard, t.actions and f"/ {_actions(t.actions)}") if part]


def _as_written(guard: str) -> str:
    return re.sub(r"^unread\((.*)\)$", r"\1", guard)


def _actions(actions: Iterable[Action]) -> str:
    def text(action: Action) -> str:
        if isinstance(action, Assign):
            return re.sub(r"= unread\(.*", "= ?", assignment_text(action))
        return action.text if isinstance(action, Output) else f"raise {action.event}"

    return "; ".join(map(text, actions))


def _font(text: str, color: str = INK, size: int = 11) -> str:
    return f'<font color="{color}" point-size="{size}">{dot_text(text)}</font>'


def _wrapped(text: str, width: int = 30) -> list[str]:
    text = re.sub(r" ([-+*<>=!]=?) ", "\u00a0\\1\u00a0", text)  # so that lines break at `and`, not inside a comparison
    return textwrap.wrap(text[:2000], width, break_on_hyphens=False, max_lines=8, placeholder=" …")


class _Diagram:
    def __init__(self, machine: Machine, marks: Marks) -> None:
        self._machine, self._marks = machine, marks
        self._ids = {ROOT: "top", **{state.name: f"s{n}" for n, state in enumerate(machine.states)}}
        self._held: dict[str, list[State]] = {}
        for state in machine.states:
            self._held.setdefault(state.parent, []).append(state)
        self._elements: dict[str, tuple[str, str]] = {}
        crowded = len(machine.transitions) > CROWDED
        arrows: dict[object, list[Transition]] = {}
        for t in machine.transitions:
            shared = crowded or t.targets == (t.source,)  # several loops on one state would cross their labels
            arrows.setdefault((t.source, t.targets) if shared else t.copy_of or t.id, []).append(t)
        self._listed = {
            t.id
            for first, *more in arrows.values()
            if crowded and more and first.target == first.source
            for t in (first, *more)
        }
        tangled = len(arrows) > TANGLED
        distance = _distances(machine)
        self._depth = {name: depth for depth, name in enumerate(distance)}
        broad = tangled and len(distance) > _BROAD * max(distance.values())
        loops = any(t.targets == (t.source,) and len(label(t)) > 1 for t in machine.transitions)
        self._across = machine.is_flat and (broad or (len(machine.states) <= 4 and not loops))
        self._by_depth = tangled or not machine.is_flat
        """Whether Graphviz is told the order of the states. Left to itself, it stretches a tangle into a long chain."""
        self._graph = graph = graphviz.Digraph()
        graph.attr(
            rankdir="LR" if self._across else "TB",
            compound="true",
            newrank="true",
            bgcolor=PAPER,
            pad="0.15",
            fontname=FONT,
        )
        graph.attr(nodesep="0.15" if tangled else "0.35", ranksep="0.32", **_QUICK if tangled else {})
        graph.attr(splines="line" if len(arrows) > STRAIGHT else "spline")
        graph.attr("node", fontname=FONT, fontsize="13", color=INK, fontcolor=INK)
        graph.attr("edge", fontname=FONT, fontsize="11", color=INK, fontcolor=INK, arrowhead="vee", arrowsize="0.8")
        self._fill(graph, machine.root)
        for n, bundle in enumerate(arrows.values()):
            if bundle[0].id not in self._listed:
                self._arrow(f"t{n}", bundle)
        if declared := [declaration(v) for v in (*machine.variables, *machine.inputs) if v.declared]:
            graph.attr(
                label="<" + "".join(_font(line, FAINT) + '<br align="left"/>' for line in declared) + ">", labeljust="l"
            )
        self.picture = Picture(graph.source, repr(machine).strip("<>"), self._elements)

    def _fill(self, graph: Any, outer: State) -> None:
        """Draw what a state holds. Its initial dot is also where arrows to and from its border are tied."""
        held, key = self._held[outer.name], self._ids[outer.name]
        if not outer.parallel:
            graph.node(key, **_DOT)
        for state in held:
            if state.name in self._held:
                with graph.subgraph(name=f"cluster_{self._ids[state.name]}") as inner:
                    self._composite(inner, state)
            else:
                self._simple(graph, state)
        level = [self._top(s.name) for s in held if s.is_history or (outer.parallel and s.name in self._held)]
        if level:
            self._graph.body.append(f"{{rank=same {' '.join(dict.fromkeys([self._top(outer.name), *level]))}}}\n")
        defaults = [] if outer.parallel else [(key, outer, outer.initial or (held[0].name,))]
        defaults += [(self._ids[state.name], state, state.initial) for state in held if state.is_history]
        for start, owner, targets in defaults:
            for target in targets:
                text = {"label": f"<{_font('/ ' + _actions(owner.start))}>"} if owner.start else {}
                self._graph.edge(start, self._top(target), **text, **self._clip("lhead", target))

    def _composite(self, graph: Any, state: State) -> None:
        if state.kind == "region":
            graph.attr(label="", style="dashed", color=FAINT, penwidth="1", margin="10")
        else:
            look = self._look(state)
            dashed = ",dashed" * self._machine.tree[state.parent].parallel
            graph.attr(style=f"rounded,filled{dashed}", labeljust="l", margin="12", **look | {"fillcolor": PAPER})
        self._fill(graph, state)

    def _simple(self, graph: Any, state: State) -> None:
        look = self._look(state)
        if state.kind == "state":
            style = "rounded,filled" + ",dashed" * state.hidden
            look |= {"shape": "box", "style": style, "margin": "0.12,0.04", "height": "0.42"}
            look |= {"peripheries": "2"} if state.final else {}
        else:
            look |= _PSEUDOSTATES[state.kind]
            if mark := self._marks.get(state.name):
                look["xlabel"] = f"<{_font(mark.badge, TONES[mark.tone].line)}>"
        graph.node(self._ids[state.name], **look)

    def _look(self, state: State) -> dict[str, str]:
        key, mark = self._ids[state.name], self._marks.get(state.name)
        self._elements[key] = "state", state.name
        title = dot_text(state.name[:500]) + (f" {_font(mark.badge, TONES[mark.tone].line)}" if mark else "")
        rows = [f"<tr><td>{title}</td></tr>"]
        lines = [
            _font(f"{moment} / {_actions(actions)}", size=10)
            for moment in ("entry", "exit")
            if (actions := getattr(state, moment))
        ]
        for t in self._merged([t for t in self._machine.leaving[state.name] if not t.targets or t.id in self._listed]):
            own, sort = self._marks.get(t.id), ["reject"] * t.rejects + ["↺"] * bool(t.targets)
            text = " ".join([_tag(t, own), *sort, *label(t)])
            width = 44 if t.targets else 30
            lines += [_font(line, TONES[own.tone].line if own else INK, 10) for line in _wrapped(text, width)]
        if lines:
            body = "".join(f'{line}<br align="left"/>' for line in lines)
            rows.append(f'<tr><td border="1" sides="t" color="{FAINT}" align="left">{body}</td></tr>')
        table = f'<<table border="0" cellspacing="0" cellpadding="3">{"".join(rows)}</table>>'
        return {"id": key, "label": table, "fillcolor": TONES[mark.tone].fill if mark else FILL, **_stroke(mark)}

    def _arrow(self, key: str, bundle: list[Transition]) -> None:
        t, tree = bundle[0], self._machine.tree
        mark = next((self._marks[one.id] for one in bundle if one.id in self._marks), None)
        text = _edge_label(
            [line for one in self._merged(bundle) for line in _label_lines(one, self._marks.get(one.id))]
        )
        for n, target in enumerate(t.targets):
            self._elements[edge := f"{key}_{n}"] = "transition", t.id
            style = {"id": edge, **_stroke(mark)}
            nested = t.source in tree.lineage(target) or target in tree.lineage(t.source)
            if nested and (t.source in self._held or target in self._held):
                # Graphviz cannot tie an arrow to a border from inside, so it goes out to its label and back.
                self._graph.node(edge, id=edge, shape="plain", label=text)
                self._graph.edge(edge, self._top(t.source), dir="none", **style, **self._clip("lhead", t.source))
                self._graph.edge(edge, self._top(target), **style, **self._clip("lhead", target))
            elif (rises := self._depth[target] < self._depth[t.source]) and self._by_depth:
                self._join(target, t.source, dir="back", arrowtail="vee", label=text, **style)
            else:
                looped = any(other.targets == (t.source,) for other in self._machine.leaving[t.source])
                clear_of_loop = {"tailport": "n"} if looped and rises and not self._across else {}
                self._join(t.source, target, label=text, **style, **clear_of_loop)

    def _merged(self, bundle: list[Transition]) -> list[Transition]:
        """Where there are many, transitions that differ only in their events share a label."""
        crowded = len(self._machine.transitions) > CROWDED
        alike: dict[object, list[Transition]] = {}
        for t in bundle:
            effect = t.targets, t.guard, t.actions, t.otherwise, t.rejects
            key = effect if crowded and t.event else t.copy_of or t.id
            alike.setdefault((key, self._marks.get(t.id)), []).append(t)
        return [replace(ts[0], event=self._events(ts)) if ts[1:] else ts[0] for ts in alike.values()]

    def _events(self, transitions: list[Transition]) -> str:
        """In SCXML, `a` stands for `a.b` too."""
        events = list(dict.fromkeys(t.event or "" for t in transitions))
        if self._machine.dotted_events:
            prefixes = tuple(f"{event}." for event in events)
            events = [ANY_EVENT] if ANY_EVENT in events else [e for e in events if not e.startswith(prefixes)]
        return ", ".join(events)

    def _join(self, upper: str, lower: str, **style: str) -> None:
        """An arrow from the bottom of one state to the top of another, with room to cross their borders."""
        clips = self._clip("ltail", upper) | self._clip("lhead", lower)
        if self._machine.state[lower].is_history:
            clips["minlen"] = "2"
        self._graph.edge(self._bottom(upper), self._top(lower), **style, **clips)

    def _top(self, state: str) -> str:
        """The node that arrows to a state's border are tied to."""
        if not self._machine.tree[state].parallel or state not in self._held:
            return self._ids[state]
        return self._top(next(inner.name for inner in self._held[state] if not inner.is_history))

    def _bottom(self, state: str) -> str:
        inner = self._held.get(state)
        return self._bottom(max(inner, key=lambda s: self._depth[s.name]).name) if inner else self._ids[state]

    def _clip(self, end: str, state: str) -> dict[str, str]:
        return {end: f"cluster_{self._ids[state]}", "minlen": "2"} if state in self._held else {}


def _distances(machine: Machine) -> dict[str, int]:
    """How many arrows lie between the start and each state, nearest first. That is their order down the page."""
    found = dict.fromkeys(machine.root.initial or [machine.states[0].name], 0)
    todo = list(found)
    for name in todo:
        state = machine.state[name]
        onward = [*state.initial, *(target for t in machine.leaving[name] for target in t.targets)]
        for following in (state.parent, *machine.tree.inside(name)[:1], *onward):
            if following in machine.state and following not in found:
                found[following] = found[name] + 1
                todo.append(following)
    return found | {name: 0 for name in machine.state if name not in found}


def _tag(t: Transition, mark: Mark | None) -> str:
    """The id stands between the mark and the label, or `n += 1` and `✖ 3` would read as a product."""
    if not mark:
        return t.id
    return f"{mark.badge} · {t.id}" if mark.text else f"{mark.badge} {t.id}"


def _label_lines(t: Transition, mark: Mark | None) -> list[str]:
    color, parts = TONES[mark.tone].line if mark else INK, label(t)
    pieces = [" ".join(parts)] if len(" ".join(parts)) <= 18 else parts
    lines = [_font(line, color) for piece in pieces for line in _wrapped(piece)] or [""]
    lines[0] = _font(_tag(t, mark) + " ", color if mark else FAINT, 10) + lines[0]
    return lines


def _edge_label(lines: list[str]) -> str:
    rows = "".join(
        f'<tr><td width="6" height="14"></td><td align="left">{line}</td><td width="4"></td></tr>' for line in lines
    )
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def _stroke(mark: Mark | None) -> dict[str, str]:
    return {"color": TONES[mark.tone].line, "penwidth": "2.2"} if mark else {"color": INK, "penwidth": "1"}
