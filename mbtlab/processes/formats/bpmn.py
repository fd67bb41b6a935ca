"""BPMN 2.0 XML, as modelling tools export it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.model import Unread
from mbtlab.processes.formats.bpmn_diagram import read_drawing
from mbtlab.processes.formats.bpmn_writer import ELEMENTS, OURS, TRIGGERS, write
from mbtlab.processes.formats.conditions import RELEASED, Foreign, with_conditions
from mbtlab.processes.model import Flow, Lane, Node, Pool, Process
from mbtlab.processes.model.parts import ACTIVITIES, Kind

__all__ = ["read", "write"]
_TASKS = ("user", "manual", "service", "script", "businessRule", "send", "receive")
_STRANGERS: dict[str, tuple[Kind, str]] = {
    "callActivity": ("call", "call activity"),
    "transaction": ("subprocess", "transaction"),
    "adHocSubProcess": ("subprocess", "ad hoc subprocess"),
    "complexGateway": ("or", "complex gateway"),
}
"""What stands in for each construct that is not interpreted, and its name."""
_KINDS: dict[str, Kind] = {
    **{name: kind for name, (kind, _) in _STRANGERS.items()},
    **{name: kind for kind, name in ELEMENTS.items()},
    **dict.fromkeys((f"{sort}Task" for sort in _TASKS), "task"),
}
_CHOREOGRAPHY = ("choreography", "conversation", "subConversation", "callConversation", "implicitThrowEvent")


def read(source: Source) -> Process:
    root = parse(source)
    if tag(root) != "definitions" or not any(True for _ in children(root, "process", "collaboration", "choreography")):
        raise MbtError("This file holds no BPMN process.", line(root))
    return _Reader(root, source.file).process


class _Reader:
    def __init__(self, root: Element, file: str | None) -> None:
        processes, talks = list(children(root, "process")), list(children(root, "collaboration", "choreography"))
        participants = [participant for talk in talks for participant in children(talk, "participant")]
        self._defined = {str(attribute(child, "id")): child for child in root}
        self._unread = [
            Unread(f"the {tag(element)} `{_name(element) or attribute(element, 'id')}`", line(element))
            for holder in (root, *talks, *processes)
            for element in children(holder, *_CHOREOGRAPHY)
        ]
        contents = [pair for process in processes for pair in _contents(process)]
        self._ids: dict[str, str] = {}
        self._taken = {str(attribute(e, "id")) for e in root.iter() if not _name(e)}
        self._name_all([*(element for element, _ in contents if tag(element) in _KINDS), *participants])
        pools = [Pool(self._id(p), _name(p)) for p in participants]
        self._pool = {_reference(p, "processRef"): self._id(p) for p in reversed(participants)}
        self._pool.pop("", None)
        for process in (p for p in processes if attribute(p, "id") not in self._pool and any(_contents(p))):
            key = self._pool[attribute(process, "id")] = str(attribute(process, "id")) if processes[1:] else ""
            if key:
                pools.append(Pool(key, _name(process), drawn=False))
        lanes: list[Lane] = []
        self._lane: dict[str, str] = {}
        for process in processes:
            for lane in (element for element in process.iter() if tag(element) == "lane"):
                lanes.append(
                    Lane(str(attribute(lane, "id")), _name(lane), self._pool.get(attribute(process, "id"), ""))
                )
                self._lane |= {(ref.text or "").strip(): lanes[-1].id for ref in children(lane, "flowNodeRef")}
        self._notes = _annotations(root)
        self._nodes: dict[str, Node] = {}
        for element, process in contents:
            if tag(element) in _KINDS:
                self._nodes[self._id(element)] = self._node(element, process)
        self._defaults = {str(attribute(element, "default")) for element, _ in contents}
        self._conditions: dict[str, str] = {}
        self._languages: dict[str, str] = {}
        is_released = root.get("targetNamespace") == OURS and not root.get("exporter")
        self._language = RELEASED if is_released else root.get("expressionLanguage", "")
        sequence = [self._flow(element) for element, _ in contents if tag(element) == "sequenceFlow"]
        declared = {
            str(attribute(element, "name")): parse_domain(attribute(element, "type"))
            for element in root.iter(f"{{{OURS}}}input")
        }
        flows, assumed = with_conditions(sequence, self._conditions, declared, Foreign(self._languages, self._unread))
        ends = {*self._nodes, *(pool.id for pool in pools)}
        messages = [self._link(element, ends) for talk in talks for element in children(talk, "messageFlow")]
        has_data = any(re.match(r"data(Object|Store)", tag(element)) for element, _ in contents)
        self.process = Process(
            name=next((_name(process) for process in processes if len(processes) == 1), ""),
            file=file,
            nodes=tuple(self._nodes.values()),
            flows=flows,
            messages=tuple(messages),
            pools=tuple(pools),
            lanes=tuple(lanes),
            waivers=tuple(parse_waiver(attribute(element, "text")) for element in root.iter(f"{{{OURS}}}allow")),
            drawing=read_drawing(root, self._ids),
            assumed=(*assumed, *["data objects and stores hold no token back"] * has_data),
            unread=tuple(self._unread),
        )

    def _name_all(self, elements: list[Element]) -> None:
        """A name is the id. The second of one name is `name #2`."""
        seen: Counter[str] = Counter()
        for element in elements:
            name = key = _name(element)
            while name and key in self._taken:
                seen[name] += 1
                key = f"{name} #{seen[name] + 1}"
            if not (own := str(attribute(element, "id"))) or own in self._ids:
                raise MbtError(f"This {tag(element)} needs an id of its own.", line(element))
            self._ids[own] = key or own
            self._taken.add(key)

    def _id(self, element: Element) -> str:
        return self._ids[attribute(element, "id")]

    def _node(self, element: Element, process: Element) -> Node:
        kind, name, own = _KINDS[tag(element)], self._id(element), str(attribute(element, "id"))
        holder = element.getparent()
        parent = self._nodes[self._id(holder)] if holder is not None and holder is not process else None
        definitions = [child for child in element if tag(child).endswith("EventDefinition")]
        referred = ((ref.text or "").strip() for ref in children(element, "eventDefinitionRef"))
        definitions += [self._defined[ref] for ref in referred if ref in self._defined]
        triggers = [tag(definition).removesuffix("EventDefinition") for definition in definitions]
        trigger = "multiple" if triggers[1:] else "".join(triggers)
        loops = list(children(element, "standardLoopCharacteristics", "multiInstanceLoopCharacteristics"))
        marker = "".join(
            "loop" if tag(loop).startswith("standard") else "sequential" if _is(loop, "isSequential") else "parallel"
            for loop in loops[:1]
        )
        oddities = {
            _STRANGERS.get(tag(element), ("", ""))[1]: tag(element) in _STRANGERS,
            f"{trigger} event": trigger not in ("", *TRIGGERS),
            "event subprocess": _is(element, "triggeredByEvent"),
            "compensation activity": _is(element, "isForCompensation"),
            "repetition of": bool(marker),
            "parallel event gateway": attribute(element, "eventGatewayType") == "Parallel",
            "token quantity of": any(
                attribute(element, f"{end}Quantity") not in ("", "0", "1") for end in ("start", "completion")
            ),
        }
        self._unread += [Unread(f"the {what} `{name}`", line(element)) for what, applies in oddities.items() if applies]
        texts = [
            *("".join(map(str, d.itertext())) for d in children(element, "documentation")),
            *self._notes.get(own, ()),
        ]
        checks = (
            check
            for text in texts
            for check in re.findall(r"(?im)^\s*(?:check|확인|確認)\s*[:：]\s*(.*\S)", tidy(text))
        )
        is_cycle = any(True for definition in definitions for _ in children(definition, "timeCycle"))
        interrupts = attribute(element, "cancelActivity") not in ("false", "0") or trigger == "error"
        is_idle = oddities["event subprocess"] or oddities["compensation activity"]
        return Node(
            name,
            kind,
            _name(element),
            trigger or tag(element).removesuffix("Task") * tag(element).endswith("Task"),
            code=self._code(element, definitions[0]) if definitions else "",
            pool=self._pool[attribute(process, "id")],
            lane=self._lane.get(own, parent.lane if parent else ""),
            parent=parent.id if parent else "",
            host=self._ids.get(_reference(element, "attachedToRef"), ""),
            interrupts=interrupts,
            repeats=not interrupts and (is_cycle or trigger != "timer"),
            checks=tuple(checks) if kind in ACTIVITIES else (),
            marker=marker,
            idle=is_idle or (kind == "boundary" and trigger == "compensate") or bool(parent and parent.idle),
            alias=own,
            line=line(element),
        )

    def _code(self, event: Element, definition: Element) -> str:
        if tag(definition) == "linkEventDefinition":
            return _name(definition) or _name(event)
        error = self._defined.get(_reference(definition, "errorRef") or " ")
        if error is None:
            return ""
        if attribute(error, "errorCode"):
            return str(attribute(error, "errorCode"))
        if tag(event) == "boundaryEvent" and not self._has_rival_without_code(event):
            return ""  # it catches any error
        return str(_name(error) or attribute(error, "id"))

    def _has_rival_without_code(self, boundary: Element) -> bool:
        """Where two on one activity would both catch any error, each is for the error that it names."""
        for other in (*boundary.itersiblings(), *boundary.itersiblings(preceding=True)):
            if _reference(other, "attachedToRef") == _reference(boundary, "attachedToRef"):
                for definition in children(other, "errorEventDefinition"):
                    error = self._defined.get(_reference(definition, "errorRef") or " ")
                    if error is None or not attribute(error, "errorCode"):
                        return True
        return False

    def _flow(self, element: Element) -> Flow:
        flow = self._link(element, set(self._nodes))
        ends = [self._nodes[end] for end in (flow.source, flow.target) if end]
        is_crossing = len({(end.pool, end.parent) for end in ends}) > 1
        if is_crossing or (flow.target and ends[-1].kind in ("start", "boundary")):
            flow = replace(flow, target="")
        elif flow.source and ends[0].kind == "end":
            flow = replace(flow, source="")
        if attribute(element, "id") in self._defaults - {""}:
            return replace(flow, default=True)
        for condition in children(element, "conditionExpression"):
            self._conditions[flow.id] = Span.at(tidy(condition.text or "").strip(), line(condition))
            self._languages[flow.id] = condition.get("language") or self._language
        return flow

    def _link(self, element: Element, known: set[str]) -> Flow:
        source, target = (self._ids.get(_reference(element, end), "") for end in ("sourceRef", "targetRef"))
        own = key = str(attribute(element, "id")) or f"flow on line {line(element)}"
        while key in known:
            key += "'"
        self._ids.setdefault(own, key)
        return Flow(key, source * (source in known), target * (target in known), _name(element), line=line(element))


def _contents(process: Element) -> Iterator[tuple[Element, Element]]:
    """What a process holds at any depth, each after what holds it."""
    todo = list(process)[::-1]
    while todo:
        yield (element := todo.pop()), process
        todo += list(element)[::-1] if _KINDS.get(tag(element)) == "subprocess" else []


def _annotations(root: Element) -> dict[str, list[str]]:
    """The notes that are tied to each element."""
    notes = {attribute(e, "id"): "".join(map(str, e.itertext())) for e in root.iter() if tag(e) == "textAnnotation"}
    found: dict[str, list[str]] = {}
    for association in (element for element in root.iter() if tag(element) == "association"):
        ends = [_reference(association, end) for end in ("sourceRef", "targetRef")]
        for one, other in (ends, ends[::-1]):
            found.setdefault(one, []).extend(text for key, text in notes.items() if key == other)
    return found


def _name(element: Element) -> str:
    return " ".join(attribute(element, "name").split())


def _reference(element: Element, name: str) -> str:
    return attribute(element, name).rpartition(":")[2]


def _is(element: Element, flag: str) -> bool:
    return attribute(element, flag) in ("true", "1")
