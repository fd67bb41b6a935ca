"""BPMN processes."""

from mbtlab.core.pictures.geometry import Rect
from mbtlab.processes.model.parts import Artifact, Drawing, Flow, Lane, Node, Pool
from mbtlab.processes.model.structure import Process

__all__ = ["Artifact", "Drawing", "Flow", "Lane", "Node", "Pool", "Process", "Rect"]
