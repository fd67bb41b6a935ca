"""A suite from trap properties: the formulas first, since they are how it was made."""

from markupsafe import Markup

from mbtlab.core.pictures.markup import badge, table
from mbtlab.smv.criteria import TrapSuite
from mbtlab.suites.views import suite
from mbtlab.suites.views.suite import picture

__all__ = ["html", "picture"]
_OPEN = 20


def html(tests: TrapSuite) -> str:
    rows = (
        {
            "item": item,
            "trap property": Markup("<code>{}</code>").format(formula),
            "refuted by": f"test {tests.sprung_by[item]}" if item in tests.sprung_by else badge("note", "no test"),
        }
        for item, formula in tests.traps.items()
    )
    shown = Markup("<details {}><summary>{} trap properties</summary>{}</details>")
    return shown.format("open" * (len(tests.traps) <= _OPEN), len(tests.traps), table(rows)) + suite.html(tests)
