"""A result as a DataFrame. Its columns are keys, which programs use, and so are the same in every language."""

from collections.abc import Mapping, Sequence

import pandas

from mbtlab.core.messages import ENGLISH, language
from mbtlab.core.terms import term


class _Glossed(pandas.DataFrame):
    """It shows each column's key after the term for it. A frame that is made from it is a plain one."""

    def _repr_html_(self) -> str | None:
        headings = {key: f"{term(key)} ({key})" for key in self.columns if term(key) != key}
        return self.rename(columns=headings)._repr_html_()


def frame(rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> pandas.DataFrame:
    frame_class = pandas.DataFrame if language() == ENGLISH else _Glossed
    return frame_class(rows, columns=list(columns) or None)
