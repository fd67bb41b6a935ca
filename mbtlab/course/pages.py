"""Whole HTML pages that need no network: feedback, the class report and slides."""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from mbtlab.core.files.yaml_text import as_text
from mbtlab.core.messages import language
from mbtlab.core.pictures.markup import badge, environment, markdown, table


def page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    made = environment(Path(__file__).with_name("templates"))
    made.globals |= {"badge": badge, "table": table, "language": language}
    made.filters |= {"markdown": markdown, "as_text": as_text}
    return made
