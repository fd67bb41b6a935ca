"""Every kind of part. Each is imported only when a part needs it, since it brings its engines along."""

from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind


def kind_of(part: Part) -> Kind:
    match part.spec["kind"]:
        case "abstraction":
            from mbtlab.course.kinds.abstraction import KIND
        case "boundaries":
            from mbtlab.course.kinds.boundaries import KIND
        case "cell":
            from mbtlab.course.kinds.cell import KIND
        case "choice":
            from mbtlab.course.kinds.choice import KIND
        case "findings":
            from mbtlab.course.kinds.findings import KIND
        case "formula":
            from mbtlab.course.kinds.formula import KIND
        case "interview":
            from mbtlab.course.kinds.interview import KIND
        case "iterations":
            from mbtlab.course.kinds.iterations import KIND
        case "model":
            from mbtlab.course.kinds.model import KIND
        case "net":
            from mbtlab.course.kinds.net import KIND
        case "number":
            from mbtlab.course.kinds.number import KIND
        case "pairwise":
            from mbtlab.course.kinds.pairwise import KIND
        case "process":
            from mbtlab.course.kinds.process import KIND
        case "suite":
            from mbtlab.course.kinds.suite import KIND
        case "table":
            from mbtlab.course.kinds.table import KIND
        case "text":
            from mbtlab.course.kinds.text import KIND
        case "trial":
            from mbtlab.course.kinds.trial import KIND
        case unknown:  # `keys.check_definition` refuses it before a part is made
            raise ValueError(f"There is no kind of part called {unknown!r}.")
    return KIND
