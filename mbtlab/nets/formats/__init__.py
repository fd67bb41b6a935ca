"""The text form of function nets, contracts and place/transition nets. PNML has a module beside it."""

from mbtlab.core.files.keywords import EXPRESSIONS, SHARED_LINES, Keywords, opening, respelt_source
from mbtlab.core.files.source import Source
from mbtlab.nets.formats.reader import Reader
from mbtlab.nets.formats.writer import net_text
from mbtlab.nets.model import Net

_KOREAN = (
    opening({"넷": "net", "계약": "contracts", "페트리": "petri"}),
    Keywords(
        {"초기": "INIT", "목표": "GOAL", "단언": "ASSERT", "시퀀스": "SEQUENCE", "플레이스": "PLACE"},
        before="^",
        after=r"\s+[^\s:(]",
    ),
    SHARED_LINES,
    Keywords({"아님": "not", "읽기": "read", "비우기": "reset"}, before=r"[:,>→]\s*", after=r"\s+[\w\"]"),
    Keywords({"조건은": "when"}, before=r"\s", after=r"\s", in_line="->|→"),
    Keywords({"개수": "count"}, after=r"\(", in_line=r"^(GOAL|ASSERT)\s|\swhen\s"),
    *EXPRESSIONS,
)


def claims(source: Source) -> bool:
    """The first line names a sort of net, and is not a transition out of a state of that name."""
    return source.opens_with("net|contracts|petri|넷|계약|페트리")


def read(source: Source) -> Net:
    return Reader(respelt_source(source, _KOREAN)).net().with_source(source.text)


def write(net: Net) -> str:
    return net.source or net_text(net)
