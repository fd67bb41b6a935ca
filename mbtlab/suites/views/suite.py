"""A suite: one row for each test. `suite[0]` shows a test step by step."""

from markupsafe import Markup

from mbtlab.core.logic.domain import spell_values
from mbtlab.core.messages import N_, gettext
from mbtlab.core.pictures.markup import paragraph
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.core.views import model as models
from mbtlab.suites.views import coverage


def picture(suite: Suite, extra: Marks) -> Picture:
    taken = {name: Mark("passed") for test in suite for moment in test.moments for name in moment.move.fired}
    return models.picture(suite.model, {**taken, **extra})


def html(suite: Suite) -> str:
    rows = [{"test": number, **_row(test)} for number, test in enumerate(suite, 1)]
    gaps = coverage.gaps(suite.coverage) if suite.coverage else Markup()
    return paragraph(suite.summary) + coverage.folded(rows, N_("{count:,} more tests")) + gaps


def _row(test: Trace) -> dict[str, str]:
    _, move, view = test.moments[-1]
    state = ", ".join(view.active)
    if move.fault and state:
        state = gettext("refused, still {state}", state=state)
    end = "; ".join(filter(None, [state, spell_values(view.values), *move.outputs]))
    return {"steps": spell_steps(test.script) or gettext("(just start)"), gettext("expected at the end"): end}
