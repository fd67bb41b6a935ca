"""Reads the text form: a line declares nodes, or draws flows between them."""

import re
from dataclasses import replace
from itertools import count, pairwise, product
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.domain import Domain
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Requirement, Waiver
from mbtlab.processes.formats.conditions import with_conditions
from mbtlab.processes.formats.outline import Arrow, Declaration, Mention, Outline, Place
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
"""The kind and the trigger of the node that each keyword declares."""
_OTHERS = ("process", "pool", "lane", "input", "check", "allow", "requirement")
_KEYWORD = re.compile(rf"(?i)({'|'.join([*NODES, *_OTHERS])})(?:\s+|$)")
_ARROW = r"(?<!-)-++>|→|(?<!~)~++>"  # `->`, `-->` or `→` for a flow, and `~>` for a message
_COMMA = "[,、]"


class _Attachment(NamedTuple):
    """`Late interrupts Review`, in its three parts. A node that sits on nothing has only the first."""

    names: Span
    manner: str
    host: Span


class _Label(NamedTuple):
    """`yes [days > 3]`, in its two parts."""

    name: str = ""
    condition: str = ""


class Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.outline = Outline()
        self.nodes: dict[str, Node] = {}
        self.pools: dict[str, Pool] = {}
        self.lanes: dict[str, Lane] = {}
        self._inputs: dict[str, Domain] = {}
        self._waivers: list[Waiver] = []
        self._requirements: list[Requirement] = []
        self._flows: list[Flow] = []
        self._messages: list[Flow] = []
        self._conditions: dict[str, str] = {}
        self._hosts: list[Span] = []
        self._name = ""
        self._flow_ids = (f"F{number}" for number in count(1))
        self._message_ids = (f"M{number}" for number in count(1))
        # Where the next node goes.
        self._pool = ""
        self._lane = ""
        self._open: list[Span] = []  # the subprocesses that are not closed yet
        self._read_lines()

    def _read_lines(self) -> None:
        # Declarations are read first, so that other lines may name what is declared further down.
        arrows = []
        checks = []
        for line in filter(None, map(code_of, self._source.lines())):
            if re.search(_ARROW, masked(split(line, ":", 1)[0])):
                arrows.append(line)
            elif re.match(r"(?i)check\s", line):
                checks.append(line)
            else:
                self._declare(line)
        if self._open:
            raise MbtError(
                gettext("The subprocess `{name}` is never closed. End it with `}}`.", name=self._open[-1]),
                self._open[-1],
            )
        for line in checks:
            self._add_checks(line[len("check") :])
        self._move_boundary_events()
        for line in arrows:
            self._draw(line)

    def process(self) -> Process:
        flows, assumed = with_conditions(self._flows, self._conditions, self._inputs)
        process = Process(
            name=self._name,
            file=self._source.file,
            nodes=tuple(self.nodes.values()),
            flows=flows,
            messages=tuple(self._messages),
            pools=tuple(self.pools.values()),
            lanes=tuple(self.lanes.values()),
            waivers=tuple(self._waivers),
            assumed=assumed,
        ).with_source(self._source.text)
        return with_requirements(process, self._requirements, process.arrows)

    def _move_boundary_events(self) -> None:
        """Each belongs where its activity is, wherever it was declared."""
        for written in self._hosts:
            self._activity(written)
        for node in list(self.nodes.values()):
            if node.host:
                host = self.nodes[node.host]
                self.nodes[node.id] = replace(node, pool=host.pool, lane=host.lane, parent=host.parent)

    def _declare(self, line: Span) -> None:
        if line == "}":
            if not self._open:
                raise MbtError(gettext("This `}` closes no subprocess."), line)
            self.outline.block_ends[unquote(self._open.pop())] = line.line or 0
            self._note_place(line)
            return
        if not (match := _KEYWORD.match(line)):
            hint = did_you_mean(line.split()[0], [*NODES, *_OTHERS])
            raise MbtError(
                gettext("This line declares nothing and draws no flow.{hint} Write `task A` or `A -> B`.", hint=hint),
                line,
            )
        word, rest = match[1].lower(), line[match.end() :]
        if not rest and word != "process":
            raise MbtError(gettext("Give this {word} a name, as in `{word} Review`.", word=word), rest)
        if word in ("pool", "lane") and self._open:
            raise MbtError(
                gettext("A {word} cannot begin inside a subprocess. Close that with `}}` first.", word=word), line
            )
        if word == "process":
            self._name = unquote(rest)
        elif word == "pool":
            self._pool, self._lane = unquote(rest), ""
            if self._pool not in self.pools:
                self.pools[self._pool] = Pool(self._fresh(rest), self._pool)
        elif word == "lane":
            self._lane = f"{self._pool}/{unquote(rest)}"
            self.lanes[self._lane] = Lane(self._lane, unquote(rest), self._pool)
        elif word == "input":
            name, *domain = split(rest, ":", 1)
            if not domain:
                raise MbtError(gettext("Declare one name and its type, as in `input days: 1..30`."), rest)
            self._inputs[unquote(name)] = parse_domain(domain[0])
        elif word == "allow":
            self._waivers.append(parse_waiver(rest))
        elif word == "requirement":
            self._requirements.append(parse_requirement(rest))
        else:
            self._node(word, rest)
        if word not in ("input", "allow", "requirement"):
            self._note_place(line)
        if word in ("pool", "lane"):
            self.outline.headings[line.line or 0] = self._lane or self._pool

    def _note_place(self, line: Span) -> None:
        parent = unquote(self._open[-1]) if self._open else ""
        self.outline.places[line.line or 0] = Place(self._pool, self._lane, parent)

    def _node(self, word: str, text: Span) -> None:
        """Declares the nodes of a line such as `task A, B : a check`, from what follows its keyword."""
        kind, trigger = NODES[word]
        opens = word == "subprocess" and text.endswith("{")
        head, *detail = split(text[:-1] if opens else text, ":", 1)
        is_event = kind in ("catch", "boundary") and trigger != "link"
        names, manner, host = _attachment(head) if is_event else _Attachment(head, "", head[:0])
        if kind == "boundary" and manner != "interrupts":
            raise MbtError(
                gettext("An error sits on an activity. Write `error Name interrupts Task`, or `error end Name`."), text
            )
        if detail and kind not in ACTIVITIES and trigger not in ("error", "link"):
            raise MbtError(
                gettext("Nothing follows the name of this {word}. Put a name that has `:` in quotes.", word=word),
                detail[0],
            )
        if word == "goto" and not detail:
            raise MbtError(gettext("Say which link it jumps to: `goto Name : Link`."), text)
        if manner:
            self._hosts.append(host)
        self.outline.declarations[text.line or 0] = Declaration(
            word, tuple(split(names, _COMMA)), manner, host, detail[0] if detail else "", opens
        )

        # After the colon stand the checks of an activity, or the code of an error or a link.
        code = unquote(detail[0]) if detail and trigger else None
        checks = _checks(detail[0]) if detail and not trigger else ()
        for written in split(names, _COMMA):
            name = self._fresh(written)
            default_code = name if word == "link" else ""
            self.nodes[name] = Node(
                id=name,
                kind="boundary" if manner else kind,
                name=name,
                type=trigger,
                code=default_code if code is None else code,
                pool=self._pool,
                lane=self._lane,
                parent=unquote(self._open[-1]) if self._open else "",
                host=unquote(host),
                interrupts=manner in ("", "interrupts"),
                repeats=manner == "repeats during",
                checks=checks,
                line=text.line,
            )
            if opens:
                self._open.append(written)

    def _add_checks(self, text: Span) -> None:
        name, *what = split(text, ":", 1)
        if not what or not what[0]:
            raise MbtError(gettext("Say what to verify: `check Task : what a tester should see`."), text)
        node = self._activity(name)
        self.outline.checks[text.line or 0] = node.id
        self.nodes[node.id] = replace(node, checks=node.checks + _checks(what[0]))

    def _draw(self, line: Span) -> None:
        """Reads a chain such as `A -> B, C -> D : label`. The label belongs to the last arrow."""
        chain, *after_colon = split(line, ":", 1)
        arrows = re.findall(_ARROW, masked(chain))
        for index, (sources, targets) in enumerate(pairwise(split(chain, _ARROW))):
            is_message = arrows[index].startswith("~")
            is_labelled = after_colon and index == len(arrows) - 1
            label = _label(after_colon[0], is_message) if is_labelled else _Label()
            for source, target in product(split(sources, _COMMA), split(targets, _COMMA)):
                ends = self._end(source, is_message), self._end(target, is_message)
                flow = Flow(self._new_id(is_message), *ends, label.name, line=line.line)
                self._check_ends(flow, is_message, source, target)
                self.outline.arrows.append(Arrow(*ends, is_message, *label, id=flow.id, line=line.line or 0))
                if is_message:
                    self._messages.append(flow)
                else:
                    self._add_flow(flow, label.condition, source)

    def _new_id(self, is_message: bool) -> str:
        candidates = self._message_ids if is_message else self._flow_ids
        return next(name for name in candidates if name not in self.nodes and name not in self.pools)

    def _add_flow(self, flow: Flow, condition: str, source: Span) -> None:
        if condition.lower() == "else":
            if any(other.default and other.source == flow.source for other in self._flows):
                raise MbtError(gettext("`{source}` has an `[else]` already. Keep one.", source=source), condition)
            flow = replace(flow, default=True)
        elif condition:
            self._conditions[flow.id] = condition
        if condition and self.nodes[flow.source].kind in ("and", "race"):
            raise MbtError(
                gettext("`{source}` does not decide by conditions. Make it `xor` or `or`.", source=source), condition
            )
        self._flows.append(flow)

    def _check_ends(self, flow: Flow, is_message: bool, source: Span, target: Span) -> None:
        if is_message:
            pools = {self.nodes[end].pool if end in self.nodes else end for end in (flow.source, flow.target)}
            if len(pools) == 1:
                raise MbtError(gettext("A message goes from one pool to another. Inside a pool, write `->`."), source)
            receiver = self.nodes.get(flow.target)
            if receiver and receiver.kind not in (*ACTIVITIES, "start", "catch", "boundary"):
                raise MbtError(
                    gettext("`{target}` cannot receive a message. Send it to a task or a `message`.", target=target),
                    target,
                )
        elif self.nodes[flow.source].kind == "end":
            raise MbtError(gettext("`{source}` is an end, so no flow leaves it.", source=source), source)
        elif self.nodes[flow.target].kind in ("start", "boundary"):
            raise MbtError(
                gettext("No flow may enter `{target}`. Lead it to the step after that event.", target=target), target
            )

    def _end(self, written: Span, may_be_pool: bool) -> str:
        """The id of a declared element that an arrow names."""
        known = self.nodes | self.pools if may_be_pool else self.nodes
        if not written:
            raise MbtError(gettext("This arrow lacks an end. Write `A -> B`."), written)
        if (name := unquote(written)) not in known:
            raise MbtError(
                gettext(
                    "There is no `{name}`.{hint} A new one needs `task {name}`.",
                    name=name,
                    hint=did_you_mean(name, known),
                ),
                written,
            )
        self.outline.mentions.append(Mention(name, written))
        return name

    def _activity(self, written: Span) -> Node:
        node = self.nodes[self._end(written, False)]
        if node.kind not in ACTIVITIES:
            raise MbtError(gettext("`{id}` is not a task or a subprocess.", id=node.id), written)
        return node

    def _fresh(self, written: Span) -> str:
        """The name of a new element, which nothing else may have."""
        if not (name := unquote(written)):
            raise MbtError(gettext("A name is missing here."), written)
        if name in self.nodes or name in self.pools:
            raise MbtError(gettext("`{name}` is declared already. Give each element its own name.", name=name), written)
        self.outline.mentions.append(Mention(name, written))
        return name


def _attachment(text: Span) -> _Attachment:
    if manner := re.search(r"\s(interrupts|during|repeats during)\s", masked(text)):
        return _Attachment(text[: manner.start()], manner[1], text[manner.end() :].strip())
    # A near miss, such as `interupts` or `During`, would silently become part of the name.
    if slip := re.search(r"(?i)\s(inter+upt\w*|durin\w*)\s", masked(text)):
        raise MbtError(gettext("Write `interrupts` or `during`, not `{word}`.", word=slip[1]), text[slip.start(1) :])
    return _Attachment(text, "", text[:0])


def _label(text: Span, is_message: bool) -> _Label:
    if is_message:
        return _Label(unquote(text))
    if brackets := re.search(r"\[_*\]$", masked(text)):  # masking turns what they hold into `_`
        return _Label(unquote(text[: brackets.start()]), text[brackets.start() + 1 : -1].strip())
    if re.search(r"[<>=≤≥≠[]", masked(text, brackets=False)):
        raise MbtError(
            gettext(
                "Write a condition in brackets, `: [{condition}]`, or a label in quotes.", condition=text.strip("[]")
            ),
            text,
        )
    return _Label(unquote(text))


def _checks(text: Span) -> tuple[str, ...]:
    return tuple(unquote(part) for part in split(text, ";") if part)
