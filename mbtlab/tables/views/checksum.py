"""The checksum, and what each rule adds to it."""

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.tables.model.combinations import Checksum

_MAX_ACROSS = 16


def html(checksum: Checksum) -> str:
    """A few rules stand side by side. Many get a row each, as they do if a name clashes with the heading."""
    rule, combinations = gettext("rule"), gettext("combinations")
    rows: list[dict[str, object]]
    if len(checksum.by_rule) > _MAX_ACROSS or rule in checksum.by_rule:
        rows = [{rule: name, combinations: count} for name, count in checksum.by_rule.items()]
    else:
        rows = [{rule: combinations, **checksum.by_rule}]
    return table(rows) + paragraph(repr(checksum))
