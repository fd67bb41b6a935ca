"""XML, read with entities and the network off."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.messages import gettext

Element: TypeAlias = etree._Element


def parse(source: Source) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    # The text is decoded already, and in a cell its `<?xml …?>` would not come first, so that goes.
    text = re.sub(r"\A(\s*)<\?xml\s[^<>\n]*\?>", r"\1", source.text)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise MbtError(gettext("This is not well-formed XML: {cause}.", cause=error.msg), error.lineno) from None
    if "<!ENTITY" in source.text:
        raise MbtError(gettext("This file defines XML entities, which are not read. Write their text in place."))
    return root


def tag(element: Element) -> str:
    """The element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def children(element: Element, *tags: str) -> Iterator[Element]:
    return (child for child in element if tag(child) in tags)


def line(element: Element) -> int | None:
    return element.sourceline  # type: ignore[return-value]


def attribute(element: Element, name: str) -> Span:
    """Empty when it is missing."""
    return Span.at(tidy(element.get(name, "")).strip(), line(element))
