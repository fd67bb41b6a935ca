"""The checksum, and what each rule adds to it."""

from mbtlab.core.pictures.markup import paragraph, table
from mbtlab.tables.model.combinations import Checksum


def html(checksum: Checksum) -> str:
    rows = [{"rule": rule, "combinations": count} for rule, count in checksum.by_rule.items()]
    across = [{"rule": "combinations", **checksum.by_rule}]
    return table(rows if len(rows) > 16 or "rule" in checksum.by_rule else across) + paragraph(repr(checksum))
