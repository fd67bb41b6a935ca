"""What shows without running the process: loose ends, and tasks with nothing to verify."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.messages import gettext
from mbtlab.processes.lint.survey import Survey
from mbtlab.processes.model import Process

DANGLING = Rule("dangling-flow", None, "error")
UNCHECKED = Rule("no-check-point", 5, "note")
RULES = [DANGLING, UNCHECKED]
_TASKS_LISTED = 6


def check(survey: Survey) -> Iterator[Finding]:
    yield from _dangling_flows(survey.process)
    yield from _dangling_events(survey.process)
    yield from _unchecked_tasks(survey.process)


def _dangling_flows(process: Process) -> Iterator[Finding]:
    for flow in (*process.flows, *process.messages):
        if flow.source and flow.target:
            continue
        if flow.source:
            claim = gettext("The flow from `{source}` leads nowhere.", source=flow.source)
        elif flow.target:
            claim = gettext("The flow to `{target}` comes from nowhere.", target=flow.target)
        else:
            claim = gettext("The flow `{flow}` is tied to nothing.", flow=flow.id)
        fix = gettext("Attach both ends to elements that it may connect, or delete it.")
        elements = [name for name in (flow.id, flow.source, flow.target) if name]
        yield DANGLING.finding(elements, claim, fix, line=flow.line)


def _dangling_events(process: Process) -> Iterator[Finding]:
    for node in process.nodes:
        if node.kind == "throw" and node.type == "link" and not process.catcher(node):
            claim = gettext(
                "`{node}` jumps to the link `{link}`, and nothing catches that.", node=node.id, link=node.code
            )
            yield DANGLING.finding([node.id], claim, gettext("Add a catching link event of that name."), line=node.line)
        elif node.kind == "boundary" and node.host not in process.node:
            claim = gettext("The boundary event `{node}` sits on no activity.", node=node.id)
            yield DANGLING.finding([node.id], claim, gettext("Attach it to one, or delete it."), line=node.line)


def _unchecked_tasks(process: Process) -> Iterator[Finding]:
    """One finding for all the tasks that have no check point."""
    tasks = [task for task in process.tasks if not task.checks]
    if not tasks:
        return
    names = ", ".join(f"`{task.id}`" for task in tasks[:_TASKS_LISTED])
    if len(tasks) > _TASKS_LISTED:
        claim = gettext(
            "Nothing says what to verify after {names} and {count} more.", names=names, count=len(tasks) - _TASKS_LISTED
        )
    else:
        claim = gettext("Nothing says what to verify after {names}.", names=names)
    fix = gettext("Write `task Name : what a tester should see`; in a BPMN tool, document the task with `check: …`.")
    yield UNCHECKED.finding([task.id for task in tasks], claim, fix, line=tasks[0].line)
