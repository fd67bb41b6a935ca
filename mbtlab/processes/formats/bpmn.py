"""BPMN 2.0 XML, as modelling tools export it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.processes.formats.bpmn_diagram import read_drawing
from mbtlab.processes.formats.bpmn_elements import (
    KINDS,
    checks_in,
    contents,
    has_child,
    id_of,
    is_set,
    marker_of,
    name_of,
    reference,
    task_type_of,
    text_of,
    trigger_of,
    uninterpreted,
)
from mbtlab.processes.formats.bpmn_writer import OURS, write
from mbtlab.processes.formats.conditions import OUR_FORMAT_1, Foreign, with_conditions
from mbtlab.processes.model import Flow, Lane, Node, Pool, Process
from mbtlab.processes.model.parts import ACTIVITIES

__all__ = ["read", "write"]
_CHOREOGRAPHY = ("choreography", "conversation", "subConversation", "callConversation", "implicitThrowEvent")


def read(source: Source) -> Process:
    root = parse(source)
    if tag(root) != "definitions" or not has_child(root, "process", "collaboration", "choreography"):
        raise MbtError(gettext("This file holds no BPMN process."), line(root))
    return _Reader(root).process(source.file)


class _Reader:
    """An element has two ids: its own in the XML, and its key in the model, which is its name if it has one."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._processes = list(children(root, "process"))
        self._collaborations = list(children(root, "collaboration", "choreography"))
        self._contents = [element for process in self._processes for element in contents(process)]
        self._definitions = {id_of(child): child for child in root}
        self._notes = _annotations(root)
        self._keys: dict[str, str] = {}
        self._pool_of: dict[str, str] = {}  # by the XML id of a process
        self._lane_of: dict[str, str] = {}  # by the XML id of a node
        self._nodes: dict[str, Node] = {}
        self._unread: list[Unread] = []

    def process(self, file: str | None) -> Process:
        self._note_choreographies()
        participants = self._in_collaborations("participant")
        self._give_keys([element for element in self._contents if tag(element) in KINDS] + participants)
        pools = self._pools(participants)
        lanes = self._lanes()
        for process in self._processes:
            for element in contents(process):
                if tag(element) in KINDS:
                    self._nodes[self._key(element)] = self._node(element, process)
        flows, assumed = self._sequence_flows()
        ends = {*self._nodes, *(pool.id for pool in pools)}
        messages = [self._flow(element, ends) for element in self._in_collaborations("messageFlow")]
        if any(tag(element).startswith(("dataObject", "dataStore")) for element in self._contents):
            assumed += (gettext("data objects and stores hold no token back"),)
        read = Process(
            name=name_of(self._processes[0]) if len(self._processes) == 1 else "",
            file=file,
            nodes=tuple(self._nodes.values()),
            flows=flows,
            messages=tuple(messages),
            pools=tuple(pools),
            lanes=tuple(lanes),
            waivers=tuple(parse_waiver(attribute(element, "text")) for element in self._ours("allow")),
            drawing=read_drawing(self._root, self._keys),
            assumed=assumed,
            unread=tuple(self._unread),
        )
        stated = [Span.at(attribute(element, "text"), line(element)) for element in self._ours("requirement")]
        # An element may go by its id in the file, too.
        elements = read.elements()
        by_id = {id: key for id, key in self._keys.items() if key in elements}
        return with_requirements(read, list(map(parse_requirement, stated)), by_id | read.arrows)

    def _in_collaborations(self, name: str) -> list[Element]:
        return [element for collaboration in self._collaborations for element in children(collaboration, name)]

    def _ours(self, name: str) -> Iterator[Element]:
        """The elements of this name in our own namespace."""
        return self._root.iter(f"{{{OURS}}}{name}")

    def _note_choreographies(self) -> None:
        for holder in (self._root, *self._collaborations, *self._processes):
            for element in children(holder, *_CHOREOGRAPHY):
                what = gettext("the {element} `{name}`", element=tag(element), name=name_of(element) or id_of(element))
                self._unread.append(Unread(what, line(element)))

    def _give_keys(self, elements: list[Element]) -> None:
        """The second element of one name is `name #2`. One without a name keeps its XML id."""
        taken = {id_of(element) for element in self._root.iter() if not name_of(element)}
        repeats: Counter[str] = Counter()
        for element in elements:
            name = key = name_of(element)
            while name and key in taken:
                repeats[name] += 1
                key = f"{name} #{repeats[name] + 1}"
            xml_id = id_of(element)
            if not xml_id or xml_id in self._keys:
                raise MbtError(gettext("This {element} needs an id of its own.", element=tag(element)), line(element))
            self._keys[xml_id] = key or xml_id
            taken.add(key)

    def _key(self, element: Element) -> str:
        return self._keys[id_of(element)]

    def _pools(self, participants: list[Element]) -> list[Pool]:
        """Each participant is a pool. A process that none refers to gets an undrawn one, if it is not alone."""
        pools = []
        for participant in participants:
            pools.append(Pool(self._key(participant), name_of(participant)))
            if process_id := reference(participant, "processRef"):
                self._pool_of.setdefault(process_id, self._key(participant))
        for process in self._processes:
            if id_of(process) not in self._pool_of and len(process):
                key = id_of(process) if len(self._processes) > 1 else ""
                self._pool_of[id_of(process)] = key
                if key:
                    pools.append(Pool(key, name_of(process), drawn=False))
        return pools

    def _lanes(self) -> list[Lane]:
        lanes = []
        for process in self._processes:
            for element in process.iter():
                if tag(element) == "lane":
                    lanes.append(Lane(id_of(element), name_of(element), self._pool_of.get(id_of(process), "")))
                    for member in children(element, "flowNodeRef"):
                        self._lane_of[(member.text or "").strip()] = id_of(element)
        return lanes

    def _node(self, element: Element, process: Element) -> Node:
        kind = KINDS[tag(element)]
        holder = element.getparent()
        parent = self._nodes[self._key(holder)] if holder is not None and holder is not process else None
        definitions = self._event_definitions(element)
        trigger = trigger_of(definitions)
        self._unread += uninterpreted(element, self._key(element), trigger)

        texts = [*map(text_of, children(element, "documentation")), *self._notes.get(id_of(element), ())]
        interrupts = attribute(element, "cancelActivity") not in ("false", "0") or trigger == "error"
        can_recur = trigger != "timer" or has_child(definitions[0], "timeCycle")
        is_compensation = is_set(element, "isForCompensation") or (kind == "boundary" and trigger == "compensate")
        return Node(
            id=self._key(element),
            kind=kind,
            name=name_of(element),
            type=trigger or task_type_of(element),
            code=self._code(element, definitions[0]) if definitions else "",
            pool=self._pool_of[id_of(process)],
            lane=self._lane_of.get(id_of(element), parent.lane if parent else ""),
            parent=parent.id if parent else "",
            host=self._keys.get(reference(element, "attachedToRef"), ""),
            interrupts=interrupts,
            repeats=not interrupts and can_recur,
            checks=checks_in(texts) if kind in ACTIVITIES else (),
            marker=marker_of(element),
            idle=is_compensation or is_set(element, "triggeredByEvent") or bool(parent and parent.idle),
            alias=id_of(element),
            line=line(element),
        )

    def _event_definitions(self, event: Element) -> list[Element]:
        """Those that it holds, and those that it refers to."""
        held = [child for child in event if tag(child).endswith("EventDefinition")]
        referred = [(child.text or "").strip() for child in children(event, "eventDefinitionRef")]
        return held + [self._definitions[xml_id] for xml_id in referred if xml_id in self._definitions]

    def _code(self, event: Element, definition: Element) -> str:
        """What pairs a throw with its catch: a link's name, or an error's code."""
        if tag(definition) == "linkEventDefinition":
            return name_of(definition) or name_of(event)
        error = self._error_of(definition)
        if error is None:
            return ""
        if attribute(error, "errorCode"):
            return str(attribute(error, "errorCode"))
        if tag(event) == "boundaryEvent" and not self._has_rival_without_code(event):
            return ""  # it catches any error
        return str(name_of(error) or attribute(error, "id"))

    def _has_rival_without_code(self, boundary: Element) -> bool:
        """Where two on one activity would both catch any error, each is for the error that it names."""
        for other in (*boundary.itersiblings(), *boundary.itersiblings(preceding=True)):
            if reference(other, "attachedToRef") == reference(boundary, "attachedToRef"):
                for definition in children(other, "errorEventDefinition"):
                    error = self._error_of(definition)
                    if error is None or not attribute(error, "errorCode"):
                        return True
        return False

    def _error_of(self, definition: Element) -> Element | None:
        xml_id = reference(definition, "errorRef")
        return self._definitions.get(xml_id) if xml_id else None

    def _sequence_flows(self) -> tuple[tuple[Flow, ...], tuple[str, ...]]:
        """The flows with their conditions, and what was assumed of the inputs."""
        is_released = self._root.get("targetNamespace") == OURS and not self._root.get("exporter")
        file_language = OUR_FORMAT_1 if is_released else self._root.get("expressionLanguage", "")
        defaults = {str(attribute(element, "default")) for element in self._contents} - {""}
        ends = set(self._nodes)
        flows = []
        texts: dict[str, str] = {}
        languages: dict[str, str] = {}
        for element in self._contents:
            if tag(element) != "sequenceFlow":
                continue
            flow = self._without_illegal_end(self._flow(element, ends))
            if id_of(element) in defaults:
                flow = replace(flow, default=True)
            else:
                for condition in children(element, "conditionExpression"):
                    texts[flow.id] = Span.at(tidy(condition.text or "").strip(), line(condition))
                    languages[flow.id] = condition.get("language") or file_language
            flows.append(flow)
        declared = {str(attribute(one, "name")): parse_domain(attribute(one, "type")) for one in self._ours("input")}
        return with_conditions(flows, texts, declared, Foreign(languages, self._unread))

    def _without_illegal_end(self, flow: Flow) -> Flow:
        """An end that BPMN forbids is cut loose, and the lint then reports that the flow dangles."""
        source = self._nodes.get(flow.source)
        target = self._nodes.get(flow.target)
        crosses_a_border = source and target and (source.pool, source.parent) != (target.pool, target.parent)
        if crosses_a_border or (target and target.kind in ("start", "boundary")):
            return replace(flow, target="")
        if source and source.kind == "end":
            return replace(flow, source="")
        return flow

    def _flow(self, element: Element, ends: set[str]) -> Flow:
        """A sequence flow or a message. `ends` has the keys of all that it may connect."""

        def end(name: str) -> str:
            key = self._keys.get(reference(element, name), "")
            return key if key in ends else ""

        xml_id = key = id_of(element) or f"flow on line {line(element)}"  # not a message
        while key in ends:
            key += "'"
        flow = Flow(key, end("sourceRef"), end("targetRef"), name_of(element), line=line(element))
        self._keys.setdefault(xml_id, key)
        return flow


def _annotations(root: Element) -> dict[str, list[str]]:
    """The notes that are tied to each element."""
    notes = {id_of(element): text_of(element) for element in root.iter() if tag(element) == "textAnnotation"}
    found: dict[str, list[str]] = {}
    for element in root.iter():
        if tag(element) == "association":
            source, target = reference(element, "sourceRef"), reference(element, "targetRef")
            for annotated, note in ((source, target), (target, source)):  # it may point either way
                if note in notes:
                    found.setdefault(annotated, []).append(notes[note])
    return found
