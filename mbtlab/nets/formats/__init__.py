"""The text form of function nets, contracts and place/transition nets. PNML has a module beside it."""

from mbtlab.core.files.source import Source
from mbtlab.nets.formats.reader import Reader
from mbtlab.nets.formats.writer import net_text
from mbtlab.nets.model import Net


def claims(source: Source) -> bool:
    """The first line names a sort of net, and is not a transition out of a state of that name."""
    return source.opens_with("net|contracts|petri")


def read(source: Source) -> Net:
    return Reader(source).net()


def write(net: Net) -> str:
    return net.source or net_text(net)
