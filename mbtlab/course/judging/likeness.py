"""The requirement `behaves_like`: after any events, the state and the variables are those of the author's machine."""

from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.logic.expr import Expr, Var, variables
from mbtlab.core.messages import and_list, gettext, or_list
from mbtlab.core.statespace.pairs import PairSearch, searches_of_both
from mbtlab.core.statespace.sides import Sides
from mbtlab.core.testing.sight import OUTPUTS, REFUSING, Sight
from mbtlab.core.trace import Step
from mbtlab.course.judging.candidate import BUDGET, Breach, Candidate
from mbtlab.course.judging.reading import authored
from mbtlab.course.verdict import Remark
from mbtlab.machines.model import Action, Assign, Machine, State, Transition, Variable

UNLIKE = 0.5
"""The share of the points that any difference costs."""


def behaves_like(candidate: Candidate) -> Iterator[Remark]:
    """`behaves_like` lists machines that read different inputs. The one that fits the learner's inputs is used.

    Only the state and the variables under `shows` are compared, as a test rig would see them.
    """
    spec = candidate.part.spec
    references = [authored(candidate.part, text) for text in spec.get("behaves_like") or ()]
    if not references:
        return
    shown = [str(name) for name in spec.get("shows") or ()]
    own_variables = {candidate.key(variable.name): variable.name for variable in candidate.machine.variables}
    for name in shown:
        if candidate.key(name) not in own_variables:
            text = gettext("The model needs the variable `{name}`.", name=name)
            yield Remark(text, UNLIKE, gettext("lacks a variable"))
            return
    for reference in references:
        inputs = _matched_inputs(candidate, reference)
        if inputs is not None:
            names = {own_variables[candidate.key(name)]: name for name in shown}
            yield from _differences(candidate, reference, inputs, names)
            return
    choices = or_list(and_list(f"`{one.name}`" for one in reference.inputs) for reference in references)
    yield Remark(
        gettext("The check can follow a model whose inputs are {inputs}.", inputs=choices), 1, gettext("other inputs")
    )


def _matched_inputs(candidate: Candidate, reference: Machine) -> dict[str, Variable] | None:
    """The author's input for each one that the learner's machine reads. None if they do not go together.

    One number may have a name of the learner's own, unless the exercise fixes its name under `inputs`.
    """
    machine = candidate.machine
    guards = [transition.guard for transition in machine.transitions]
    assigned = [action.value for action in machine.actions() if isinstance(action, Assign)]
    read = variables(*guards, *assigned)
    used = [one for one in machine.inputs if one.var in read]

    # Match by name first, and then the one that is left on each side.
    wanted = {candidate.key(one.name): one for one in reference.inputs}
    matched = {}
    others = []
    for one in used:
        if candidate.key(one.name) in wanted:
            matched[one.name] = wanted.pop(candidate.key(one.name))
        else:
            others.append(one)
    free = [one for one in wanted.values() if one.name not in (candidate.part.spec.get("inputs") or ())]
    if len(others) == len(free) == 1:
        matched[others.pop().name] = free[0]
    same_sort = all(one.domain.numeric == matched[one.name].domain.numeric for one in used if one.name in matched)
    return matched if same_sort and not others else None


def _differences(
    candidate: Candidate, reference: Machine, inputs: dict[str, Variable], shown: dict[str, str]
) -> Iterator[Remark]:
    """A remark on the shortest run after which the two machines differ.

    `inputs` and `shown` give the author's input and variable for each of the learner's names.
    """
    own = _in_authors_terms(candidate, reference, inputs, shown)
    for limits in searches_of_both(reference, own, BUDGET):
        search = PairSearch(Sides(reference, own, limits, sight=Sight(unseen=frozenset({OUTPUTS, REFUSING}))), limits)
        found = next(search.differences(), None)
        if found is None and search.is_complete:
            return
        if found and found.is_proved:
            break
    if found is None or not found.is_proved:
        yield Remark(
            gettext("The model is too large to check. Give each variable a small range."), 1, gettext("too large")
        )
        return
    own_inputs = {theirs.name: name for name, theirs in inputs.items()}
    steps = []
    for step in found.difference.steps:
        values = {own_inputs.get(name, name): value for name, value in step.inputs.items()}
        steps.append(Step(candidate.own_event(step.event), values))
    rule = gettext("The model does not yet do what the author means.")
    outcome = gettext("it {does}", does=found.difference.new)
    last_event = steps[-1].event if steps else "the start"
    yield candidate.remark(rule, Breach(tuple(steps), outcome), UNLIKE, gettext("wrong at {event}", event=last_event))


def _in_authors_terms(
    candidate: Candidate, reference: Machine, inputs: dict[str, Variable], shown: dict[str, str]
) -> Machine:
    """The learner's machine with the author's names. A variable that is not shown gets a name that nobody has."""
    machine = candidate.machine
    spelling = {candidate.key(name): name for name in (*reference.state, *reference.events)}
    variable_names = {one.name: shown.get(one.name, f"{one.name}'") for one in machine.variables}

    def spelt(name: str) -> str:
        return spelling.get(candidate.key(name), name)

    def renamed_action(action: Action) -> Action:
        return Assign(variable_names[action.name], action.value) if isinstance(action, Assign) else action

    def renamed_transition(transition: Transition) -> Transition:
        return replace(
            transition,
            source=spelt(transition.source),
            targets=tuple(map(spelt, transition.targets)),
            event=transition.event and spelt(transition.event),
            actions=tuple(map(renamed_action, transition.actions)),
        )

    def renamed_state(state: State) -> State:
        return replace(
            state,
            name=spelt(state.name),
            parent=spelt(state.parent),
            initial=tuple(map(spelt, state.initial)),
            entry=tuple(map(renamed_action, state.entry)),
            exit=tuple(map(renamed_action, state.exit)),
            start=tuple(map(renamed_action, state.start)),
        )

    # First the names that expressions read, and then all others.
    read: dict[str, Expr] = {one.name: Var(variable_names[one.name], one.domain) for one in machine.variables}
    read |= {name: theirs.var for name, theirs in inputs.items()}
    machine = machine.substituted(read)
    return replace(
        machine,
        root=renamed_state(machine.root),
        states=tuple(map(renamed_state, machine.states)),
        transitions=tuple(map(renamed_transition, machine.transitions)),
        variables=tuple(replace(one, name=variable_names[one.name]) for one in machine.variables),
        inputs=tuple(inputs.values()),
        assumptions=(),
    )
