"""Reads the text form: a line declares nodes, or draws flows between them."""

import re
from dataclasses import replace
from itertools import count, pairwise

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.model import Waiver
from mbtlab.processes.formats.conditions import with_conditions
from mbtlab.processes.model import Flow, Lane, Node, Pool, Process
from mbtlab.processes.model.parts import ACTIVITIES, Kind

NODES: dict[str, tuple[Kind, str]] = {
    "message start": ("start", "message"),
    "timer start": ("start", "timer"),
    "condition start": ("start", "conditional"),
    "message end": ("end", "message"),
    "error end": ("end", "error"),
    "start": ("start", ""),
    "end": ("end", ""),
    "terminate": ("end", "terminate"),
    "task": ("task", ""),
    "subprocess": ("subprocess", ""),
    "xor": ("xor", ""),
    "and": ("and", ""),
    "or": ("or", ""),
    "race": ("race", ""),
    "timer": ("catch", "timer"),
    "message": ("catch", "message"),
    "condition": ("catch", "conditional"),
    "error": ("boundary", "error"),
    "send": ("throw", "message"),
    "event": ("throw", ""),
    "goto": ("throw", "link"),
    "link": ("catch", "link"),
}
_OTHERS = ("process", "pool", "lane", "input", "check", "allow")
_KEYWORD = re.compile(rf"(?i)({'|'.join([*NODES, *_OTHERS])})(?:\s+|$)")
_ARROW = r"(?<!-)-++>|→|(?<!~)~++>"


class Reader:
    def __init__(self, source: Source) -> None:
        self._nodes: dict[str, Node] = {}
        self._pools: dict[str, Pool] = {}
        self._lanes: dict[str, Lane] = {}
        self._inputs: dict[str, Domain] = {}
        self._waivers: list[Waiver] = []
        self._name, self._pool, self._lane = "", "", ""
        self._open: list[Span] = []
        self._hosts: list[Span] = []
        lines = [line for line in map(code_of, source.lines()) if line]
        arrows, checks = [], []
        for line in lines:
            if re.search(_ARROW, masked(split(line, ":", 1)[0])):
                arrows.append(line)
            elif re.match(r"(?i)check\s", line):
                checks.append(line)
            else:
                self._declare(line)
        if self._open:
            raise MbtError(f"The subprocess `{self._open[-1]}` is never closed. End it with `}}`.", self._open[-1])
        for line in checks:
            self._check(line[len("check") :])
        for host in self._hosts:
            self._activity(host)
        for node in (node for node in list(self._nodes.values()) if node.host):
            on = self._nodes[node.host]
            self._nodes[node.id] = replace(node, pool=on.pool, lane=on.lane, parent=on.parent)
        self._flows: list[Flow] = []
        self._messages: list[Flow] = []
        self._conditions: dict[str, str] = {}
        taken = {*self._nodes, *self._pools}
        self._ids = {sort: filter(lambda i: i not in taken, map(f"{sort}{{}}".format, count(1))) for sort in "FM"}
        for line in arrows:
            self._draw(line)
        flows, assumed = with_conditions(self._flows, self._conditions, self._inputs)
        self.process = Process(
            name=self._name,
            file=source.file,
            nodes=tuple(self._nodes.values()),
            flows=flows,
            messages=tuple(self._messages),
            pools=tuple(self._pools.values()),
            lanes=tuple(self._lanes.values()),
            waivers=tuple(self._waivers),
            assumed=assumed,
        ).with_source(source.text)

    def _declare(self, line: Span) -> None:
        if line == "}":
            if not self._open:
                raise MbtError("This `}` closes no subprocess.", line)
            self._open.pop()
            return
        if not (match := _KEYWORD.match(line)):
            hint = did_you_mean(line.split()[0], [*NODES, *_OTHERS])
            raise MbtError(f"This line declares nothing and draws no flow.{hint} Write `task A` or `A -> B`.", line)
        word, rest = match[1].lower(), line[match.end() :]
        if not rest and word != "process":
            raise MbtError(f"Give this {word} a name, as in `{word} Review`.", rest)
        if word in ("pool", "lane") and self._open:
            raise MbtError(f"A {word} cannot begin inside a subprocess. Close that with `}}` first.", line)
        if word == "process":
            self._name = unquote(rest)
        elif word == "pool":
            self._pool, self._lane = unquote(rest), ""
            if self._pool not in self._pools:
                self._pools[self._pool] = Pool(self._fresh(rest), self._pool)
        elif word == "lane":
            self._lane = f"{self._pool}/{unquote(rest)}"
            self._lanes[self._lane] = Lane(self._lane, unquote(rest), self._pool)
        elif word == "input":
            name, *domain = split(rest, ":", 1)
            if not domain:
                raise MbtError("Declare one name and its type, as in `input days: 1..30`.", rest)
            self._inputs[unquote(name)] = parse_domain(domain[0])
        elif word == "allow":
            self._waivers.append(parse_waiver(rest))
        else:
            self._node(word, rest)

    def _node(self, word: str, text: Span) -> None:
        kind, trigger = NODES[word]
        opens = word == "subprocess" and text.endswith("{")
        head, *detail = split(text[:-1] if opens else text, ":", 1)
        is_event = kind in ("catch", "boundary") and trigger != "link"
        attached = re.search(r"\s(interrupts|during|repeats during)\s", masked(head)) if is_event else None
        if is_event and not attached and (slip := re.search(r"(?i)\s(inter+upt\w*|durin\w*)\s", masked(head))):
            raise MbtError(f"Write `interrupts` or `during`, not `{slip[1]}`.", head[slip.start(1) :])
        host = head[attached.end() :].strip() if attached else head[:0]
        if kind == "boundary" and (not attached or attached[1] != "interrupts"):
            raise MbtError(
                "An error sits on an activity. Write `error Name interrupts Task`, or `error end Name`.", text
            )
        if detail and kind not in ACTIVITIES and trigger not in ("error", "link"):
            raise MbtError(f"Nothing follows the name of this {word}. Put a name that has `:` in quotes.", detail[0])
        if word == "goto" and not detail:
            raise MbtError("Say which link it jumps to: `goto Name : Link`.", text)
        if attached:
            self._hosts.append(host)
        for written in split(head[: attached.start()] if attached else head, "[,、]"):
            name = self._fresh(written)
            self._nodes[name] = Node(
                name,
                "boundary" if attached else kind,
                name,
                trigger,
                code=unquote(detail[0]) if detail and trigger else name if word == "link" else "",
                pool=self._pool,
                lane=self._lane,
                parent=unquote(self._open[-1]) if self._open else "",
                host=unquote(host),
                interrupts=not attached or attached[1] == "interrupts",
                repeats=bool(attached and attached[1] == "repeats during"),
                checks=_checks(detail[0]) if detail and not trigger else (),
                line=text.line,
            )
            if opens:
                self._open.append(written)

    def _check(self, text: Span) -> None:
        name, *what = split(text, ":", 1)
        if not what or not what[0]:
            raise MbtError("Say what to verify: `check Task : what a tester should see`.", text)
        node = self._activity(name)
        self._nodes[node.id] = replace(node, checks=node.checks + _checks(what[0]))

    def _draw(self, line: Span) -> None:
        """A label belongs to the last arrow of its line."""
        chain, *label = split(line, ":", 1)
        arrows = re.findall(_ARROW, masked(chain))
        for number, (sources, targets) in enumerate(pairwise(split(chain, _ARROW))):
            is_message = arrows[number].startswith("~")
            text = label[0] if label and number == len(arrows) - 1 else line[:0]
            guard = None if is_message else re.search(r"\[_*\]$", masked(text))
            name = unquote(text[: guard.start()] if guard else text)
            condition = text[guard.start() + 1 : -1].strip() if guard else ""
            if not guard and not is_message and re.search(r"[<>=≤≥≠[]", masked(text, brackets=False)):
                raise MbtError(f"Write a condition in brackets, `: [{text.strip('[]')}]`, or a label in quotes.", text)
            for source, target in ((s, t) for s in split(sources, "[,、]") for t in split(targets, "[,、]")):
                ends = self._end(source, is_message), self._end(target, is_message)
                flow = Flow(next(self._ids["FM"[is_message]]), *ends, name, line=line.line)
                self._check_ends(flow, is_message, source, target)
                if condition.lower() == "else":
                    if any(other.default and other.source == flow.source for other in self._flows):
                        raise MbtError(f"`{source}` has an `[else]` already. Keep one.", condition)
                    flow = replace(flow, default=True)
                elif condition:
                    self._conditions[flow.id] = condition
                if condition and self._nodes[flow.source].kind in ("and", "race"):
                    raise MbtError(f"`{source}` does not decide by conditions. Make it `xor` or `or`.", condition)
                (self._messages if is_message else self._flows).append(flow)

    def _check_ends(self, flow: Flow, is_message: bool, source: Span, target: Span) -> None:
        if is_message:
            pools = {self._nodes[end].pool if end in self._nodes else end for end in (flow.source, flow.target)}
            if len(pools) == 1:
                raise MbtError("A message goes from one pool to another. Inside a pool, write `->`.", source)
            receiver = self._nodes.get(flow.target)
            if receiver and receiver.kind not in (*ACTIVITIES, "start", "catch", "boundary"):
                raise MbtError(f"`{target}` cannot receive a message. Send it to a task or a `message`.", target)
        elif self._nodes[flow.source].kind == "end":
            raise MbtError(f"`{source}` is an end, so no flow leaves it.", source)
        elif self._nodes[flow.target].kind in ("start", "boundary"):
            raise MbtError(f"No flow may enter `{target}`. Lead it to the step after that event.", target)

    def _end(self, written: Span, may_be_pool: bool) -> str:
        known = self._nodes | self._pools if may_be_pool else self._nodes
        if not written:
            raise MbtError("This arrow lacks an end. Write `A -> B`.", written)
        if (name := unquote(written)) not in known:
            raise MbtError(f"There is no `{name}`.{did_you_mean(name, known)} A new one needs `task {name}`.", written)
        return name

    def _activity(self, written: Span) -> Node:
        node = self._nodes[self._end(written, False)]
        if node.kind not in ACTIVITIES:
            raise MbtError(f"`{node.id}` is not a task or a subprocess.", written)
        return node

    def _fresh(self, written: Span) -> str:
        if not (name := unquote(written)):
            raise MbtError("A name is missing here.", written)
        if name in self._nodes or name in self._pools:
            raise MbtError(f"`{name}` is declared already. Give each element its own name.", written)
        return name


def _checks(text: Span) -> tuple[str, ...]:
    return tuple(unquote(part) for part in split(text, ";") if part)
