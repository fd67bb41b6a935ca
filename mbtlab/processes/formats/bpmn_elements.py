"""What one element of a BPMN file says by itself."""

import re
from collections.abc import Iterable, Iterator

from mbtlab.core.files.source import tidy
from mbtlab.core.files.xml import Element, attribute, children, line, tag
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Unread
from mbtlab.processes.formats.bpmn_writer import ELEMENTS, TRIGGERS
from mbtlab.processes.model.parts import Harmless, Kind

_TASK_TYPES = ("user", "manual", "service", "script", "businessRule", "send", "receive")
KINDS: dict[str, Kind] = {
    **{name: kind for kind, name in ELEMENTS.items()},
    **{f"{task_type}Task": "task" for task_type in _TASK_TYPES},
    # These are not interpreted, and the nearest kind stands in.
    "callActivity": "call",
    "transaction": "subprocess",
    "adHocSubProcess": "subprocess",
    "complexGateway": "or",
}
_STAND_INS = {
    "transaction": N_("the transaction `{name}`"),
    "adHocSubProcess": N_("the ad hoc subprocess `{name}`"),
    "complexGateway": N_("the complex gateway `{name}`"),
}
# A line such as `check: the order is saved`, in English, Korean or Japanese.
_CHECK = re.compile(r"(?im)^\s*(?:check|확인|確認)\s*[:：]\s*(.*\S)")


def id_of(element: Element) -> str:
    return str(attribute(element, "id"))


def name_of(element: Element) -> str:
    return " ".join(attribute(element, "name").split())


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def reference(element: Element, name: str) -> str:
    """The id that an attribute refers to, without any namespace prefix."""
    return attribute(element, name).rpartition(":")[2]


def is_set(element: Element, flag: str) -> bool:
    return attribute(element, flag) in ("true", "1")


def has_child(element: Element, *tags: str) -> bool:
    return any(True for _ in children(element, *tags))


def contents(holder: Element) -> Iterator[Element]:
    """What a process holds at any depth, each after what holds it."""
    stack = list(reversed(holder))
    while stack:
        element = stack.pop()
        yield element
        if KINDS.get(tag(element)) == "subprocess":
            stack.extend(reversed(element))


def trigger_of(definitions: list[Element]) -> str:
    """What an event with these definitions waits for or throws, such as `timer`."""
    if len(definitions) > 1:
        return "multiple"
    return tag(definitions[0]).removesuffix("EventDefinition") if definitions else ""


def task_type_of(element: Element) -> str:
    """`user` for a `userTask`."""
    return tag(element).removesuffix("Task") if tag(element).endswith("Task") else ""


def marker_of(activity: Element) -> str:
    """How an activity repeats, if it does."""
    for loop in children(activity, "standardLoopCharacteristics", "multiInstanceLoopCharacteristics"):
        if tag(loop) == "standardLoopCharacteristics":
            return "loop"
        return "sequential" if is_set(loop, "isSequential") else "parallel"
    return ""


def checks_in(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(check for text in texts for check in _CHECK.findall(tidy(text)))


def uninterpreted(element: Element, name: str, trigger: str) -> Iterator[Unread]:
    """What a node says that its token game leaves out."""
    at = line(element)
    if tag(element) == "callActivity":
        yield Harmless(gettext("the call activity `{name}`", name=name), at)
    if tag(element) in _STAND_INS:
        yield Unread(gettext(_STAND_INS[tag(element)], name=name), at)
    if trigger and trigger not in TRIGGERS:
        yield Unread(gettext("the {trigger} event `{name}`", trigger=trigger, name=name), at)
    if is_set(element, "triggeredByEvent"):
        yield Unread(gettext("the event subprocess `{name}`", name=name), at)
    if is_set(element, "isForCompensation"):
        yield Unread(gettext("the compensation activity `{name}`", name=name), at)
    if marker_of(element):
        yield Harmless(gettext("the repetition of `{name}`", name=name), at)
    if attribute(element, "eventGatewayType") == "Parallel":
        yield Unread(gettext("the parallel event gateway `{name}`", name=name), at)
    if any(attribute(element, quantity) not in ("", "0", "1") for quantity in ("startQuantity", "completionQuantity")):
        yield Unread(gettext("the token quantity of `{name}`", name=name), at)
