"""A process as BPMN 2.0 XML with its diagram, for a modelling tool to open."""

from lxml import etree

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import requirement_text, with_elements
from mbtlab.core.files.waivers import waiver_text
from mbtlab.core.files.xml import Element
from mbtlab.core.logic.feel import feel_text
from mbtlab.core.logic.names import OTHER
from mbtlab.core.messages import gettext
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
        raise MbtError(
            gettext("This process cannot be written, as {what} could not be interpreted.", what=process.unread[0].what)
        )
    try:
        return etree.tostring(_Writer(process).document(), encoding="UTF-8", xml_declaration=True, pretty_print=True)
    except ValueError:
        raise MbtError(gettext("A name holds a control character, which XML cannot carry.")) from None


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
        self._ids = {part.id: f"id{number}" for number, part in enumerate(parts, 1)}
        codes = dict.fromkeys(node.code for node in process.nodes if node.type == "error" and node.code)
        self._error_ids = {code: f"error{number}" for number, code in enumerate(codes, 1)}
        pools = dict.fromkeys(node.pool for node in process.nodes)
        self._process_ids = {pool: f"process{number}" for number, pool in enumerate(pools, 1)}

    def document(self) -> Element:
        root = etree.Element(f"{{{_SPACES['bpmn']}}}definitions", targetNamespace=OURS, nsmap=_SPACES)
        root.set("exporter", "mbtlab")
        root.set("expressionLanguage", "https://www.omg.org/spec/DMN/20191111/FEEL/")
        for code, error_id in self._error_ids.items():
            _add(root, "error", id=error_id, name=code, errorCode=code)
        drawn_pools = [pool for pool in self._process.pools if pool.drawn]
        if drawn_pools:
            self._collaboration(root, drawn_pools)
        for pool, process_id in self._process_ids.items():
            element = _add(root, "process", id=process_id, name=self._process.name)
            if process_id == "process1":
                self._declarations(element)
            outermost = [node for node in self._process.nodes if node.pool == pool and not node.parent]
            self._lanes(element, pool, outermost)
            self._scope(element, outermost)
        self._diagram(root, "collaboration" if drawn_pools else "process1")
        return root

    def _collaboration(self, root: Element, pools: list[Pool]) -> None:
        element = _add(root, "collaboration", id="collaboration")
        for pool in pools:
            process_id = self._process_ids.get(pool.id, "")
            _add(element, "participant", id=self._ids[pool.id], name=pool.name, processRef=process_id)
        for message in self._process.messages:
            self._flow(element, "messageFlow", message)

    def _lanes(self, holder: Element, pool: str, nodes: list[Node]) -> None:
        lanes = [lane for lane in self._process.lanes if lane.pool == pool]
        if not lanes:
            return
        lane_set = _add(holder, "laneSet", id=f"{self._process_ids[pool]}_lanes")
        for lane in lanes:
            element = _add(lane_set, "lane", id=self._ids[lane.id], name=lane.name)
            for node in nodes:
                if node.lane == lane.id:
                    _add(element, "flowNodeRef").text = self._ids[node.id]

    def _declarations(self, holder: Element) -> None:
        """The types of inputs, waivers and requirements, which BPMN cannot say, stand in a namespace of our own."""
        inputs = [var for var in self._process.inputs if OTHER not in var.domain.values]
        waivers = [waiver for waiver in self._process.waivers if waiver.line]
        if not inputs and not waivers and not self._process.requirements:
            return
        extensions = _add(holder, "extensionElements")
        for var in inputs:
            _add(extensions, "mbt:input", name=var.name, type=str(var.domain))
        for waiver in waivers:
            _add(extensions, "mbt:allow", text=waiver_text(waiver))
        ids = {name: [id] for name, id in self._ids.items()}
        for requirement in self._process.requirements:
            _add(extensions, "mbt:requirement", text=requirement_text(with_elements(requirement, ids)))

    def _scope(self, holder: Element, nodes: list[Node]) -> None:
        """Writes the nodes of one level, all that they hold, and the flows between them."""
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
                self._event_definition(element, node)
            self._scope(element, process.inside.get(node.id, []))
        here = {node.id for node in nodes}
        for flow in (flow for flow in process.flows if (flow.source or flow.target) in here):
            element = self._flow(holder, "sequenceFlow", flow)
            if flow.prose or flow.condition is not None:
                text = None if flow.condition is None else f"= {feel_text(flow.condition)}"
                _add(element, "conditionExpression").text = text

    def _event_definition(self, holder: Element, event: Node) -> None:
        link = event.code if event.type == "link" else ""
        error = self._error_ids.get(event.code, "") if event.type == "error" else ""
        definition = _add(holder, f"{event.type}EventDefinition", name=link, errorRef=error)
        if event.type == "conditional":
            _add(definition, "condition")
        elif event.type == "timer" and event.repeats:
            _add(definition, "timeCycle")

    def _flow(self, holder: Element, name: str, flow: Flow) -> Element:
        source, target = (self._ids.get(end, "") for end in (flow.source, flow.target))
        return _add(holder, name, id=self._ids[flow.id], name=flow.name, sourceRef=source, targetRef=target)

    def _diagram(self, root: Element, subject: str) -> None:
        drawing = drawing_of(self._process)
        plane = _add(_add(root, "bpmndi:BPMNDiagram", id="diagram"), "bpmndi:BPMNPlane", bpmnElement=subject)
        bands = {part.id for part in (*self._process.pools, *self._process.lanes)}
        for key, own in self._ids.items():
            if box := drawing.shapes.get(key):
                look = {
                    "isHorizontal": "true" if key in bands else "",
                    "isExpanded": "true" if key in self._process.inside else "",
                }
                shape = _add(plane, "bpmndi:BPMNShape", id=f"{own}_di", bpmnElement=own, **look)
                _add(shape, "dc:Bounds", **{name: f"{value:g}" for name, value in box._asdict().items()})
            elif key in drawing.routes:
                edge = _add(plane, "bpmndi:BPMNEdge", id=f"{own}_di", bpmnElement=own)
                for x, y in drawing.routes[key]:
                    _add(edge, "di:waypoint", x=f"{x:g}", y=f"{y:g}")


def _add(parent: Element, element: str, /, **attributes: str) -> Element:
    """Adds a child, such as `task` or `dc:Bounds`. Empty attributes are left out."""
    space, _, local = element.rpartition(":")
    stated = {name: value for name, value in attributes.items() if value}
    return etree.SubElement(parent, f"{{{_SPACES[space or 'bpmn']}}}{local}", stated)
