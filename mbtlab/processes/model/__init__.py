"""BPMN processes."""

from mbtlab.processes.model.parts import Artifact, Drawing, Flow, Lane, Node, Pool, Rect
from mbtlab.processes.model.structure import Process

__all__ = ["Artifact", "Drawing", "Flow", "Lane", "Node", "Pool", "Process", "Rect"]
