"""A suite from trap properties: the formulas first, since they are how it was made."""

from markupsafe import Markup

from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.pictures.markup import badge, table
from mbtlab.smv.criteria import TrapSuite
from mbtlab.suites.views import suite
from mbtlab.suites.views.suite import picture

__all__ = ["html", "picture"]
_OPEN = 20


def html(tests: TrapSuite) -> str:
    rows = []
    for item, formula in tests.traps.items():
        if item in tests.sprung_by:
            refuted_by = gettext("test {number}", number=tests.sprung_by[item])
        else:
            refuted_by = badge("note", gettext("no test"))
        rows.append(
            {
                gettext("item"): item,
                gettext("trap property"): Markup("<code>{}</code>").format(formula),
                gettext("refuted by"): refuted_by,
            }
        )
    opened = "open" if len(rows) <= _OPEN else ""
    title = ngettext("{count} trap property", "{count} trap properties", len(rows))
    return Markup("<details {}><summary>{}</summary>{}</details>").format(opened, title, table(rows)) + suite.html(
        tests
    )
