"""Text as Java source takes it."""

import json
import re


def text(value: object) -> str:
    """A string literal. JSON's escapes are Java's too."""
    return json.dumps(str(value), ensure_ascii=False)


def in_ascii(source: str) -> str:
    """With Java's own escapes, which compile whatever the platform's encoding."""
    return re.sub(r"[^\x00-\x7f]+", lambda match: json.dumps(match[0])[1:-1], source)
