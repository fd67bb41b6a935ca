"""Input design: choosing values, combining them into rows, and judging the rows."""

from typing import TYPE_CHECKING

__all__ = ["Design", "Invalid", "code_coverage", "combine", "measure", "parameters", "partition", "partitions_of"]

if TYPE_CHECKING:
    from mbtlab.inputs.public import (
        Design,
        Invalid,
        code_coverage,
        combine,
        measure,
        parameters,
        partition,
        partitions_of,
    )
else:

    def __getattr__(name: str) -> object:
        """They need NumPy, which takes longer to import than reading a file of parameters does."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from mbtlab.inputs import public

        return getattr(public, name)
