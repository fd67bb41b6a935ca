"""A requirement as a temporal formula. Any formula that means the same on every model passes.

`logic` is LTL (the default) or CTL. `names` describes each variable, which is TRUE or FALSE unless `types` gives it an
SMV type. The solution may add `feedback`: for wrong formulas that are common, what to say of any equivalent one.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.loading import read
from mbtlab.core.messages import N_, gettext, or_list
from mbtlab.core.model import Shown
from mbtlab.course.exercise import Part
from mbtlab.course.kinds import Kind
from mbtlab.course.verdict import Remark
from mbtlab.smv.equivalence import Difference, difference
from mbtlab.smv.model import Smv
from mbtlab.smv.verifying import smv_formulas, smv_run
from mbtlab.temporal.running import run
from mbtlab.temporal.syntax.tree import TEMPORAL, Node, is_temporal, spell_constant, walk
from mbtlab.temporal.views.fixed_point import structure

MAX_OPERATORS = 16
_BUDGET = Budget(memory=200)
_WRONG_LOGIC = {
    "LTL": N_("Write this one in LTL: use G, F, X and U, with no A or E."),
    "CTL": N_("Write this one in CTL: use an A or E before each operator, as in AG or EF."),
}


class _Key(NamedTuple):
    """The solution of a part, read."""

    vocabulary: Smv
    """A model that declares the part's variables and lets them take any values."""
    right: Node
    slips: dict[str, Node]
    """The wrong formulas that have `feedback`, by their text."""


def form(part: Part, answer: Any) -> dict[str, Any]:
    """Starts the checker's process as the form is shown, so that the first Check need not wait for it."""
    if part.solved and "formula" not in part.cache:
        key = _key(part)
        _difference(key, key.right, key.right)
    return {}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    key = _key(part)
    given = _read_formula(part, key.vocabulary, answer)
    found = _difference(key, given, key.right)
    if found is None:
        return
    slip = next((text for text, wrong in key.slips.items() if not _difference(key, given, wrong)), "")
    used = {node.value for node in (*walk(given), *walk(key.right)) if node.op == "name"}
    example, shown = _example(key.vocabulary, found, used)
    if found.first_holds:
        text = gettext("Your formula is too weak. It allows what the requirement forbids: {example}.", example=example)
        yield Remark(text, 1, slip or gettext("allows too much"), shown)
    else:
        text = gettext(
            "Your formula is too strong. It forbids what the requirement allows: {example}.", example=example
        )
        yield Remark(text, 1, slip or gettext("forbids too much"), shown)
    if slip:
        yield Remark(part.spec["feedback"][slip])


def _difference(key: _Key, first: Node, second: Node) -> Difference | None:
    """A run or a model on which just one of two formulas holds. None if they mean the same."""
    found: Difference | None = run(difference, _BUDGET, key.vocabulary, first, second)
    return found


def _key(part: Part) -> _Key:
    return part.once("formula", lambda: _read_key(part))


def _read_key(part: Part) -> _Key:
    types = part.spec.get("types") or {}
    declared = " ".join(f"{name} : {types.get(name, 'boolean')};" for name in part.needs("names"))
    try:
        vocabulary = read(unicodedata.normalize("NFKC", f"MODULE main VAR {declared}"), ".smv")
        assert isinstance(vocabulary, Smv)
        slips = {text: _read_formula(part, vocabulary, text) for text in part.spec.get("feedback") or ()}
        return _Key(vocabulary, _read_formula(part, vocabulary, part.solution), slips)
    except MbtError as error:
        raise part.at_fault(error) from None


def _read_formula(part: Part, vocabulary: Smv, text: Any) -> Node:
    """Refuses one that is in another logic than the part's, or too long to compare."""
    if isinstance(text, bool):  # YAML reads TRUE as a truth value
        text = spell_constant(text)
    if isinstance(text, str):
        text = unicodedata.normalize("NFKC", text)
    parsed = smv_formulas(vocabulary).property(text)
    logic = part.spec.get("logic", "LTL")
    if parsed.logic != logic and (is_temporal(parsed.formula) or parsed.logic in ("INVAR", "COMPUTE")):
        raise MbtError(gettext(_WRONG_LOGIC[logic]))
    if _count_operators(parsed.formula) > MAX_OPERATORS:
        raise MbtError(gettext("This has more than {most} temporal operators. A few will do.", most=MAX_OPERATORS))
    return parsed.formula


def _count_operators(formula: Node) -> int:
    """The temporal operators. One with bounds, as in `F [2, 5] p`, counts once more for each step that it spans."""
    count = 0
    for node in walk(formula):
        if node.op in TEMPORAL:
            _, upper_bound = node.value or (0, 0)
            count += 1 + upper_bound
    return count


def _example(vocabulary: Smv, found: Difference, used: set[str]) -> tuple[str, Shown | None]:
    """What tells the two formulas apart, in words and as a picture. A run shows only the `used` variables."""
    if found.run:
        states = tuple({name: value for name, value in state.items() if name in used} for state in found.run.states)
        spelt = [f"`{{{_true_in(state)}}}`" for state in states]
        text = _describe_lasso(spelt[: found.run.loop_start], spelt[found.run.loop_start :])
        return text, smv_run(vocabulary, found.run._replace(states=states))
    if not found.states:
        return gettext("some models whose runs branch (look again at each A and E)"), None

    labels = {f"s{number}": _true_in(state) for number, state in enumerate(found.states)}
    arrows = [(f"s{source}", f"s{target}") for source, target in found.arrows]
    clauses = []
    for state, label in labels.items():
        targets = or_list(target for source, target in arrows if source == state)
        clauses.append(
            gettext("{state} `{label}` leads to {targets}", state=state, label=f"{{{label}}}", targets=targets)
        )
    text = gettext("the model that starts in s0, where {clauses}", clauses=gettext(", and ").join(clauses))
    return text, structure(labels, ["s0"], arrows, {})


def _describe_lasso(stem: list[str], loop: list[str]) -> str:
    """A run that goes through the states of `stem` once, and then round those of `loop`."""
    places = {"stem": " → ".join(stem), "loop": " → ".join(loop)}
    if stem and len(loop) > 1:
        return gettext("the run that starts with {stem} and then repeats {loop} for ever", **places)
    if stem:
        return gettext("the run that starts with {stem} and then stays in {loop} for ever", **places)
    if len(loop) > 1:
        return gettext("the run that repeats {loop} for ever", **places)
    return gettext("the run that stays in {loop} for ever", **places)


def _true_in(state: Mapping[str, Any]) -> str:
    """What is true in a state, as in `busy, floor = 2`."""
    facts = []
    for name, value in state.items():
        if value is True:
            facts.append(name)
        elif value is not False:
            facts.append(f"{name} = {value}")
    return ", ".join(facts)


KIND = Kind(check, needs_solution=True, form=form)
