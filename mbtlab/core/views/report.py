"""A lint report: the findings on the model's picture, and as the course's review table."""

from markupsafe import Markup

from mbtlab.core.findings import Report
from mbtlab.core.messages import gettext
from mbtlab.core.notation import notation_of
from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.markup import badge, prose, render, table
from mbtlab.core.pictures.picture import Mark, Marks, Picture
from mbtlab.core.terms import term
from mbtlab.core.views import model as models


def marks(report: Report) -> dict[str, Mark]:
    """Each element at fault, with the numbers of its findings and the tone of the worst."""
    found: dict[str, Mark] = {}
    for number, finding in enumerate(report.findings, 1):
        if not finding.waived and finding.rule != "unspecified-events":
            for name in notation_of(report.model).marked(finding):
                tone, text = found.get(name, Mark(finding.severity))
                found[name] = Mark(tone, f"{text},{number}".lstrip(","))
    return found


def picture(report: Report, extra: Marks) -> Picture:
    return models.picture(report.model, {**marks(report), **extra})


def html(report: Report) -> str:
    """In the table, a finding's badge goes with its rule, and its path with its reason."""
    rows = []
    for number, row in enumerate(report.rows(), 1):
        severity, path = row.pop("severity"), row.pop("path")
        reach = Markup("<br><small>{}</small>").format(gettext("Reach it with: {steps}", steps=path)) if path else ""
        sign = badge("passed" if severity == "waived" else severity, f"#{number} {term(severity)}")
        rule = Markup('{}<br><span style="white-space:nowrap">{}</span>').format(sign, row["type"])
        rows.append({**row, "type": rule, "why": prose(row["why"]) + reach})
    drawn = pictures.html(picture(report, {})) if notation_of(report.model).has_picture else ""
    return render(
        "core/views/templates/report.html",
        report=report,
        picture=drawn,
        findings=table(rows),
        sheet=table(report.sheet).strip(),
    )
