"""What shows without running the process: loose ends, and tasks with nothing to verify."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Rule
from mbtlab.processes.lint.survey import Survey

DANGLING = Rule("dangling-flow", None, "error")
UNCHECKED = Rule("no-check-point", 5, "note")
RULES = [DANGLING, UNCHECKED]


def check(survey: Survey) -> Iterator[Finding]:
    process = survey.process
    for flow in (*process.flows, *process.messages):
        if not (flow.source and flow.target):
            end = flow.source or flow.target
            what = f"from `{end}` leads nowhere" if flow.source else f"to `{end}` comes from nowhere"
            claim = f"The flow {what}." if end else f"The flow `{flow.id}` is tied to nothing."
            fix = "Attach both ends to elements that it may connect, or delete it."
            yield DANGLING.finding([flow.id, *filter(None, [end])], claim, fix, line=flow.line)
    for node in process.nodes:
        if (node.kind, node.type) == ("throw", "link") and not process.catcher(node):
            claim = f"`{node.id}` jumps to the link `{node.code}`, and nothing catches that."
            yield DANGLING.finding([node.id], claim, "Add a catching link event of that name.", line=node.line)
        elif node.kind == "boundary" and node.host not in process.node:
            claim = f"The boundary event `{node.id}` sits on no activity."
            yield DANGLING.finding([node.id], claim, "Attach it to one, or delete it.", line=node.line)
    if bare := [task for task in process.tasks if not task.checks]:
        names = ", ".join(f"`{task.id}`" for task in bare[:6]) + f" and {len(bare) - 6} more" * bool(bare[6:])
        yield UNCHECKED.finding(
            [task.id for task in bare],
            f"Nothing says what to verify after {names}.",
            "Write `task Name : what a tester should see`; in a BPMN tool, document the task with `check: …`.",
            line=bare[0].line,
        )
