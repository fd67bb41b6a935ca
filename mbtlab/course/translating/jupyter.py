"""JupyterLab's own menus in the user's language, from its language pack."""

from importlib.metadata import entry_points
from typing import Any

from mbtlab.core.messages import language


def lab_locale() -> str | None:
    """The installed pack's name, such as `ko_KR`. English needs none."""
    packs = entry_points(group="jupyterlab.languagepack").names
    return min((name for name in packs if name.partition("_")[0] == language()), default=None)


def lab_settings() -> dict[str, Any]:
    """The settings that choose that pack, as JupyterLab's `overrides.json` holds them."""
    locale = lab_locale()
    return {"@jupyterlab/translation-extension:plugin": {"locale": locale}} if locale else {}
