"""Keys that are also shown: a table's headings, a severity, a sort of fault, what a model counts.

Programs, JSON and files get the key in every language. Only where a person reads it does it go through `term`.
"""

from collections.abc import Callable

from mbtlab.core.messages import ENGLISH, N_, gettext, language, ngettext

# fmt: off
_HEADINGS = (
    N_("a test that would kill it"), N_("actual"), N_("after"), N_("caught"), N_("change"), N_("complete?"),
    N_("controllable"), N_("course"), N_("element"), N_("event"), N_("exclusive?"), N_("exercise"), N_("expect"),
    N_("expected"), N_("fate"), N_("fault"), N_("feedback"), N_("file"), N_("fix"),
    N_("formula"), N_("guards"), N_("id"), N_("inputs"), N_("instance"), N_("item"), N_("iteration"), N_("learner"),
    N_("line"), N_("logic"), N_("mark"), N_("max"), N_("mean"), N_("minutes"), N_("new"), N_("note"), N_("notes"),
    N_("observable"), N_("old"), N_("outcome"), N_("outputs"), N_("part"), N_("partition"), N_("path"), N_("problem"),
    N_("raised"), N_("reason"), N_("representative"), N_("result"), N_("row"), N_("run"), N_("severity"), N_("state"),
    N_("states"), N_("status"), N_("step"), N_("steps"), N_("suite"), N_("test"), N_("tests"), N_("total"),
    N_("transitions"), N_("type"), N_("valid"), N_("value"), N_("values"), N_("verdict"), N_("why"),
)
_SEVERITIES = (N_("error"), N_("warning"), N_("note"), N_("waived"))
_FAULTS = (
    N_("ignored condition"), N_("missing rule"), N_("missing transition"), N_("shifted boundary"), N_("sneak path"),
    N_("wrong action"), N_("wrong guard"), N_("wrong start"), N_("wrong target"),
)
_KINDS = (N_("layered"), N_("machine"), N_("net"), N_("parameters"), N_("process"), N_("table"))
_KEYWORDS = (
    N_("action"), N_("condition"), N_("const"), N_("either"), N_("entry"), N_("exit"), N_("input"), N_("invariant"),
    N_("priority"), N_("raise"), N_("reject"), N_("return"), N_("var"),
)
_STRATEGIES = (N_("all"), N_("base-choice"), N_("each-choice"), N_("orthogonal"), N_("pairwise"))
_ANSWERS = (N_("drop"), N_("keep"), N_("no"), N_("yes"))
# fmt: on
_TERMS = {*_HEADINGS, *_SEVERITIES, *_FAULTS, *_KINDS, *_KEYWORDS, *_STRATEGIES, *_ANSWERS}

_COUNTED: dict[str, Callable[[int], str]] = {
    "actions": lambda count: ngettext("{count} action", "{count} actions", count),
    "arcs": lambda count: ngettext("{count} arc", "{count} arcs", count),
    "assertions": lambda count: ngettext("{count} assertion", "{count} assertions", count),
    "call_activities": lambda count: ngettext("{count} call activity", "{count} call activities", count),
    "conditions": lambda count: ngettext("{count} condition", "{count} conditions", count),
    "constraints": lambda count: ngettext("{count} constraint", "{count} constraints", count),
    "decisions": lambda count: ngettext("{count} decision", "{count} decisions", count),
    "events": lambda count: ngettext("{count} event", "{count} events", count),
    "gateways": lambda count: ngettext("{count} gateway", "{count} gateways", count),
    "goals": lambda count: ngettext("{count} goal", "{count} goals", count),
    "inputs": lambda count: ngettext("{count} input", "{count} inputs", count),
    "lanes": lambda count: ngettext("{count} lane", "{count} lanes", count),
    "message_flows": lambda count: ngettext("{count} message flow", "{count} message flows", count),
    "module_instances": lambda count: ngettext("{count} module instance", "{count} module instances", count),
    "negative_values": lambda count: ngettext("{count} negative value", "{count} negative values", count),
    "parameters": lambda count: ngettext("{count} parameter", "{count} parameters", count),
    "places": lambda count: ngettext("{count} place", "{count} places", count),
    "pools": lambda count: ngettext("{count} pool", "{count} pools", count),
    "rules": lambda count: ngettext("{count} rule", "{count} rules", count),
    "sequence_flows": lambda count: ngettext("{count} sequence flow", "{count} sequence flows", count),
    "specifications": lambda count: ngettext("{count} specification", "{count} specifications", count),
    "states": lambda count: ngettext("{count} state", "{count} states", count),
    "submodels": lambda count: ngettext("{count} submodel", "{count} submodels", count),
    "subprocesses": lambda count: ngettext("{count} subprocess", "{count} subprocesses", count),
    "tasks": lambda count: ngettext("{count} task", "{count} tasks", count),
    "transitions": lambda count: ngettext("{count} transition", "{count} transitions", count),
    "values": lambda count: ngettext("{count} value", "{count} values", count),
    "variables": lambda count: ngettext("{count} variable", "{count} variables", count),
}


def term(key: str) -> str:
    """The key in the user's language. Any other word, such as a name from a model, stays as it is."""
    return gettext(key) if key in _TERMS else key


def counted(key: str, count: int) -> str:
    """`2 sequence flows`, for a key of `Model.counts`. A notation from another package keeps its own words."""
    if key in _COUNTED:
        return _COUNTED[key](count)
    things = key.replace("_", " ")
    return f"{count:,} {things.removesuffix('s') if count == 1 else things}"


def id_or_title(id: str, title: str) -> str:
    """What to call a part of an exercise. Its id is shorter, but is an English word."""
    return id if language() == ENGLISH else title
