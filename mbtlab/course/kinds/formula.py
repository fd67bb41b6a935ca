"""A requirement as a temporal formula. Any formula that means the same on every model passes.

`logic` is LTL (the default) or CTL. `names` describes each variable, which is TRUE or FALSE unless `types` gives it an
SMV type. The solution may add `feedback`: for wrong formulas that are common, what to say of any equivalent one.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.loading import read
from mbtlab.core.model import Shown
from mbtlab.course.exercise import ExerciseError, Part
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
_SHAPES = {"LTL": "G, F, X and U, with no A or E", "CTL": "an A or E before each operator, as in AG or EF"}


def form(part: Part, answer: Any) -> dict[str, Any]:
    """Starts the checker's process as the form is shown, so that the first Check need not wait for it."""
    if part.solved and "formula" not in part.cache:
        words, right, _ = _prepared(part)
        run(difference, _BUDGET, words, right, right)
    return {}


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    words, right, known = _prepared(part)
    given = _formula(part, words, answer)
    found: Difference | None = run(difference, _BUDGET, words, given, right)
    if found is None:
        return
    slip = next((text for text, wrong in known.items() if not run(difference, _BUDGET, words, given, wrong)), "")
    example, shown = _example(words, found, {p.value for f in (given, right) for p in walk(f) if p.op == "name"})
    if found.first_holds:
        text, mistake = "too weak. It allows what the requirement forbids", "allows too much"
    else:
        text, mistake = "too strong. It forbids what the requirement allows", "forbids too much"
    yield Remark(f"Your formula is {text}: {example}.", 1, slip or mistake, shown)
    if slip:
        yield Remark(part.spec["feedback"][slip])


def _prepared(part: Part) -> tuple[Smv, Node, dict[str, Node]]:
    if "formula" not in part.cache:
        types = part.spec.get("types") or {}
        declared = " ".join(f"{name} : {types.get(name, 'boolean')};" for name in part.needs("names"))
        try:
            words = read(unicodedata.normalize("NFKC", f"MODULE main VAR {declared}"), ".smv")
            assert isinstance(words, Smv)
            known = {text: _formula(part, words, text) for text in part.spec.get("feedback") or ()}
            part.cache["formula"] = words, _formula(part, words, part.solution), known
        except MbtError as error:
            raise ExerciseError(f"The part `{part.name}` of this exercise is at fault. {error.message}") from None
    prepared: tuple[Smv, Node, dict[str, Node]] = part.cache["formula"]
    return prepared


def _formula(part: Part, words: Smv, text: Any) -> Node:
    logic = part.spec.get("logic", "LTL")
    text = spell_constant(text) if isinstance(text, bool) else text  # YAML reads TRUE as a truth value
    prop = smv_formulas(words).property(unicodedata.normalize("NFKC", text) if isinstance(text, str) else text)
    if prop.logic != logic and (is_temporal(prop.formula) or prop.logic in ("INVAR", "COMPUTE")):
        raise MbtError(f"Write this one in {logic}: use {_SHAPES[logic]}.")
    if sum(1 + (node.value or (0, 0))[1] for node in walk(prop.formula) if node.op in TEMPORAL) > MAX_OPERATORS:
        raise MbtError(f"This has more than {MAX_OPERATORS} temporal operators. A few will do.")
    return prop.formula


def _example(words: Smv, found: Difference, used: set[str]) -> tuple[str, Shown | None]:
    if found.run:
        rows = found.run._replace(states=tuple({n: v for n, v in row.items() if n in used} for row in found.run.states))
        told = [f"`{{{_told(row)}}}`" for row in rows.states]
        stem, loop = " → ".join(told[: rows.loop_start]), " → ".join(told[rows.loop_start :])
        ending = f"{'repeats' if '→' in loop else 'stays in'} {loop} for ever"
        return f"the run that {f'starts with {stem} and then ' * bool(stem)}{ending}", smv_run(words, rows)
    if not found.states:
        return "some models whose runs branch (look again at each A and E)", None
    labels = {f"s{n}": _told(row) for n, row in enumerate(found.states)}
    arrows = [(f"s{source}", f"s{target}") for source, target in found.arrows]
    ways = (
        f"{state} `{{{label}}}` leads to {' or '.join(target for source, target in arrows if source == state)}"
        for state, label in labels.items()
    )
    return f"the model that starts in s0, where {', and '.join(ways)}", structure(labels, ["s0"], arrows, {})


def _told(row: Mapping[str, Any]) -> str:
    """What is true in a state."""
    return ", ".join(n if v is True else f"{n} = {v}" for n, v in row.items() if v is not False)


KIND = Kind(check, needs_solution=True, form=form)
