"""The coordinates in a BPMN file, and what is only drawn there."""

import math
from collections.abc import Mapping

from mbtlab.core.files.source import tidy
from mbtlab.core.files.xml import Element, attribute, children, tag
from mbtlab.core.pictures.geometry import Point
from mbtlab.processes.model import Artifact, Drawing, Rect

_GAP = 60


def read_drawing(root: Element, ids: Mapping[str, str]) -> Drawing | None:
    """Several diagrams are stacked. An element that is in more than one stands where it first does."""
    shapes: dict[str, Rect] = {}
    routes: dict[str, tuple[Point, ...]] = {}
    labels: dict[str, Rect] = {}
    bottom = 0.0
    for plane in (plane for diagram in children(root, "BPMNDiagram") for plane in children(diagram, "BPMNPlane")):
        boxes = [box for shape in children(plane, "BPMNShape") if (box := _bounds(shape))]
        if not boxes:
            continue
        # Shift the diagram to the left edge, and under the last one.
        dx = -min(box.x for box in boxes)
        dy = bottom - min(box.y for box in boxes)
        bottom = max(box.bottom for box in boxes) + dy + _GAP
        for element in plane:
            own = attribute(element, "bpmnElement").rpartition(":")[2]
            key = ids.get(own, own)
            if key in shapes or key in routes:
                continue
            if box := _bounds(element):
                shapes[key] = box._replace(x=box.x + dx, y=box.y + dy)
            elif len(points := list(children(element, "waypoint"))) > 1:
                routes[key] = tuple((_number(point, "x") + dx, _number(point, "y") + dy) for point in points)
            for box in filter(None, map(_bounds, children(element, "BPMNLabel"))):
                labels[key] = box._replace(x=box.x + dx, y=box.y + dy)
    return Drawing(shapes, routes, labels, _artifacts(root)) if shapes else None


def _artifacts(root: Element) -> dict[str, Artifact]:
    found = {}
    values = {attribute(e, "id"): attribute(e, "value") for e in root.iter() if tag(e) == "categoryValue"}
    for element in root.iter():
        key, name = str(attribute(element, "id")), str(attribute(element, "name"))
        match tag(element):
            case "textAnnotation":
                found[key] = Artifact("note", tidy("".join(text.text or "" for text in children(element, "text"))))
            case "dataObjectReference" | "dataObject" | "dataInput" | "dataOutput":
                found[key] = Artifact("data", name)
            case "dataStoreReference":
                found[key] = Artifact("store", name)
            case "group":
                found[key] = Artifact("group", str(values.get(attribute(element, "categoryValueRef"), "")))
            case "association" | "dataInputAssociation" | "dataOutputAssociation":
                found[key] = Artifact("association")
    return found


def _bounds(element: Element) -> Rect | None:
    boxes = (Rect(*(_number(bounds, name) for name in Rect._fields)) for bounds in children(element, "Bounds"))
    return next((box for box in boxes if box.width > 0 and box.height > 0), None)


def _number(element: Element, name: str) -> float:
    """A coordinate. One that is missing or absurd counts as 0."""
    try:
        number = float(attribute(element, name))
    except ValueError:
        return 0
    return number if math.isfinite(number) and abs(number) < 1e6 else 0
