"""A process as BPMN 2.0 XML with its diagram, for a modelling tool to open."""

from lxml import etree

from mbtlab.core.errors import MbtError
from mbtlab.core.files.waivers import waiver_text
from mbtlab.core.files.xml import Element
from mbtlab.core.logic.feel import feel_text
from mbtlab.core.logic.names import OTHER
from mbtlab.processes.model import Flow, Lane, Node, Pool, Process
from mbtlab.processes.model.layout import drawing_of
from mbtlab.processes.model.parts import Kind

ELEMENTS: dict[Kind, str] = {
    "task": "task",
    "subprocess": "subProcess",
    "start": "startEvent",
    "end": "endEvent",
    "catch": "intermediateCatchEvent",
    "throw": "intermediateThrowEvent",
    "boundary": "boundaryEvent",
    "xor": "exclusiveGateway",
    "and": "parallelGateway",
    "or": "inclusiveGateway",
    "race": "eventBasedGateway",
}
TRIGGERS = ("timer", "message", "conditional", "link", "error", "terminate")
OURS = "urn:mbtlab"
_SPACES = {
    "mbt": OURS,
    "bpmn": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "dc": "http://www.omg.org/spec/DD/20100524/DC",
    "di": "http://www.omg.org/spec/DD/20100524/DI",
}


def write(process: Process) -> bytes:
    if process.unread:
        raise MbtError(f"This process cannot be written, as {process.unread[0].what} could not be interpreted.")
    try:
        return etree.tostring(_Writer(process).root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    except ValueError:
        raise MbtError("A name holds a control character, which XML cannot carry.") from None


class _Writer:
    def __init__(self, process: Process) -> None:
        self._process = process
        parts: list[Pool | Lane | Node | Flow] = [
            *process.pools,
            *process.lanes,
            *process.nodes,
            *process.flows,
            *process.messages,
        ]
        self._ids = ids = {part.id: f"id{number}" for number, part in enumerate(parts, 1)}
        self.root = etree.Element(f"{{{_SPACES['bpmn']}}}definitions", targetNamespace=OURS, nsmap=_SPACES)
        self.root.set("exporter", "mbtlab")
        self.root.set("expressionLanguage", "https://www.omg.org/spec/DMN/20191111/FEEL/")
        codes = dict.fromkeys(node.code for node in process.nodes if node.type == "error" and node.code)
        self._errors = {code: f"error{number}" for number, code in enumerate(codes, 1)}
        for code, key in self._errors.items():
            _add(self.root, "error", id=key, name=code, errorCode=code)
        pools = {pool: f"process{n}" for n, pool in enumerate(dict.fromkeys(node.pool for node in process.nodes), 1)}
        drawn = [pool for pool in process.pools if pool.drawn]
        if drawn:
            talk = _add(self.root, "collaboration", id="collaboration")
            for pool in drawn:
                _add(talk, "participant", id=ids[pool.id], name=pool.name, processRef=pools.get(pool.id, ""))
            for message in process.messages:
                self._flow(talk, "messageFlow", message)
        for key, name in pools.items():
            element = _add(self.root, "process", id=name, name=process.name)
            if name == "process1":
                self._declarations(element)
            if lanes := [lane for lane in process.lanes if lane.pool == key]:
                holder = _add(element, "laneSet", id=f"{name}_lanes")
                for lane in lanes:
                    own = _add(holder, "lane", id=ids[lane.id], name=lane.name)
                    for node in (node for node in process.nodes if node.lane == lane.id and not node.parent):
                        _add(own, "flowNodeRef").text = ids[node.id]
            self._scope(element, [node for node in process.nodes if node.pool == key and not node.parent])
        self._diagram("collaboration" if drawn else "process1")

    def _declarations(self, holder: Element) -> None:
        """The types of inputs and the waivers, which BPMN cannot say, stand in a namespace of our own."""
        inputs = [var for var in self._process.inputs if OTHER not in var.domain.values]
        waivers = [waiver for waiver in self._process.waivers if waiver.line]
        if not inputs and not waivers:
            return
        extensions = _add(holder, "extensionElements")
        for var in inputs:
            _add(extensions, "mbt:input", name=var.name, type=str(var.domain))
        for waiver in waivers:
            _add(extensions, "mbt:allow", text=waiver_text(waiver))

    def _scope(self, holder: Element, nodes: list[Node]) -> None:
        process, ids = self._process, self._ids
        for node in nodes:
            element = _add(
                holder,
                f"{node.type}Task" if node.kind == "task" and node.type else ELEMENTS[node.kind],
                id=ids[node.id],
                name=node.name,
                default=next((ids[flow.id] for flow in process.leaving[node.id] if flow.default), ""),
                attachedToRef=ids.get(node.host, ""),
                cancelActivity="" if node.interrupts else "false",
            )
            if node.checks:
                _add(element, "documentation").text = "\n".join(f"check: {check}" for check in node.checks)
            for side, flows in (("incoming", process.entering), ("outgoing", process.leaving)):
                for flow in flows[node.id]:
                    _add(element, side).text = ids[flow.id]
            if node.type in TRIGGERS:
                link, error = (
                    node.code * (node.type == "link"),
                    self._errors.get(node.code, "") * (node.type == "error"),
                )
                definition = _add(element, f"{node.type}EventDefinition", name=link, errorRef=error)
                if node.type == "conditional" or (node.type == "timer" and node.repeats):
                    _add(definition, "timeCycle" if node.type == "timer" else "condition")
            self._scope(element, process.inside.get(node.id, []))
        here = {node.id for node in nodes}
        for flow in (flow for flow in process.flows if (flow.source or flow.target) in here):
            element = self._flow(holder, "sequenceFlow", flow)
            if flow.prose or flow.condition is not None:
                text = None if flow.condition is None else f"= {feel_text(flow.condition)}"
                _add(element, "conditionExpression").text = text

    def _flow(self, holder: Element, name: str, flow: Flow) -> Element:
        source, target = (self._ids.get(end, "") for end in (flow.source, flow.target))
        return _add(holder, name, id=self._ids[flow.id], name=flow.name, sourceRef=source, targetRef=target)

    def _diagram(self, subject: str) -> None:
        drawing = drawing_of(self._process)
        plane = _add(_add(self.root, "bpmndi:BPMNDiagram", id="diagram"), "bpmndi:BPMNPlane", bpmnElement=subject)
        bands = {part.id for part in (*self._process.pools, *self._process.lanes)}
        for key, own in self._ids.items():
            if box := drawing.shapes.get(key):
                look = {"isHorizontal": "true" * (key in bands), "isExpanded": "true" * (key in self._process.inside)}
                shape = _add(plane, "bpmndi:BPMNShape", id=f"{own}_di", bpmnElement=own, **look)
                _add(shape, "dc:Bounds", **{name: f"{value:g}" for name, value in box._asdict().items()})
            elif key in drawing.routes:
                edge = _add(plane, "bpmndi:BPMNEdge", id=f"{own}_di", bpmnElement=own)
                for x, y in drawing.routes[key]:
                    _add(edge, "di:waypoint", x=f"{x:g}", y=f"{y:g}")


def _add(parent: Element, element: str, /, **attributes: str) -> Element:
    space, _, local = element.rpartition(":")
    stated = {name: value for name, value in attributes.items() if value}
    return etree.SubElement(parent, f"{{{_SPACES[space or 'bpmn']}}}{local}", stated)
