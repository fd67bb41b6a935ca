"""A net is tied to code by its objects, events, places and mutators, as in MISTA."""

from mbtlab.core.messages import gettext
from mbtlab.core.testing.wiring import Section, Wiring
from mbtlab.nets import junit
from mbtlab.nets.criteria import oracle
from mbtlab.nets.driver import NetDriver
from mbtlab.nets.model import Net


def wiring(net: Net) -> Wiring:
    events = {event: len(names) for event, names in net.parameters.items()}
    sections = {
        "objects": Section("table", "eval", net.objects),
        "events": Section("table", "exec", events, arities=events, needs_all_names=True),
        "places": Section("table", "eval", net.places, arities=net.places),
        "mutators": Section("table", "exec", net.places, arities=net.places, needs_values_named=True),
        "ignore": Section("list", names=net.places),
    }
    nothing_shown = gettext(
        "The adapter shows nothing to compare, so no test could fail. "
        "Give it attributes named as the places, or name them under `places:` in a mapping."
    )
    return Wiring(sections, NetDriver, oracle.tables, nothing_shown, junit.context)
