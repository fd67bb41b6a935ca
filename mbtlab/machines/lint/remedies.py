"""The fixes that several criteria offer."""

from mbtlab.core.findings import Remedy
from mbtlab.core.messages import gettext


def change_transition(name: str) -> Remedy:
    return Remedy(gettext("Change {id}…", id=name), "put_transition", {"id": name}, complete=False)


def delete_transition(name: str) -> Remedy:
    return Remedy(gettext("Delete {id}", id=name), "delete_transition", {"id": name})
