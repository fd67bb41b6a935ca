"""A table part is answered in the table editor, without the button that would do the work."""

from mbtlab.widgets.table_editor import TableEditor


class TableByHand(TableEditor):
    can_minimise = False
