"""Questions on state transition testing."""

from random import Random

from mbtlab.core.messages import gettext
from mbtlab.course.practice.counting import random_machine
from mbtlab.course.practice.exam.question import Proposal, Share, coverage_question, listed, number
from mbtlab.machines.formats.typed import machine
from mbtlab.suites import coverage


def invalid(random: Random) -> Proposal:
    text = random_machine(random)
    model = machine(text)
    cells = coverage(model, [], "all-transitions").items
    valid = coverage(model, [], "transitions").items
    states, events = len(model.states), len(model.events)
    working = gettext(
        "The table has {states} states × {events} events = {cells} cells. {valid} hold a transition, and the rest are "
        "invalid.",
        states=states,
        events=events,
        cells=cells,
        valid=valid,
    )
    slips = [
        number(cells, gettext("This counts every cell of the table, those of the valid transitions too.")),
        number(valid, gettext("This counts the arrows, which are the valid transitions.")),
        number(cells - valid - events, gettext("This leaves out the final state's row, which is all blank.")),
        number(states * states - valid, gettext("This takes states for the columns. The columns are the events.")),
    ]
    question = gettext(
        "The state table of this machine has a row for every state. How many invalid transitions does it show?"
    )
    return Proposal(question, number(cells - valid, working), slips, text)


def switches(random: Random) -> Proposal:
    text = random_machine(random)
    model = machine(text)
    pairs = coverage(model, [], "1-switch").items
    arrows = model.transitions
    entering = {state: sum(arrow.target == state for arrow in arrows) for state in model.state}
    leaving = {state: sum(arrow.source == state for arrow in arrows) for state in model.state}
    working = gettext(
        "For each state, multiply the arrows in by the arrows out, and add up: {products}.",
        products=listed(f"{state} {entering[state]} × {leaving[state]}" for state in model.state),
    )
    first = arrows[0].source
    loops = sum(arrow.source == arrow.target for arrow in arrows)
    triples = coverage(model, [], "2-switch").items
    slips = [
        number(len(arrows), gettext("This counts single transitions, which are the 0-switches.")),
        number(2 * len(arrows), gettext("This adds each state's arrows in and out, where they must be multiplied.")),
        number(triples, gettext("This counts three transitions in a row, which are the 2-switches.")),
        number(pairs - loops, gettext("This forgets that an arrow from a state to itself can follow itself.")),
        number(pairs + leaving[first], gettext("This counts the arrow from the starting dot as a transition.")),
    ]
    question = gettext("How many coverage items does 1-switch coverage have on this machine?")
    return Proposal(question, number(pairs, working), slips, text)


def covered(random: Random) -> Proposal:
    text = random_machine(random)
    model = machine(text)

    # A walk that stays out of the final state while it can, so that it takes some arrows twice.
    state = model.transitions[0].source
    walk = []
    for _ in range(random.randint(5, 7)):
        onward = [arrow for arrow in model.leaving[state] if not model.state[arrow.target].final]
        walk.append(random.choice(onward))
        state = walk[-1].target
    test = listed(arrow.event for arrow in walk)

    valid = coverage(model, test, "transitions")
    states = coverage(model, test, "states")
    cells = coverage(model, test, "all-transitions")
    events = {arrow.event for arrow in walk}
    working = gettext("The test takes {ids}. Each counts once.", ids=listed(arrow.id for arrow in walk))
    slips = [
        Share(len(walk), valid.items, gettext("This counts a transition again each time that it is taken.")),
        Share(states.covered, states.items, gettext("This is the coverage of the states.")),
        Share(cells.covered, cells.items, gettext("This is all-transitions coverage, with the invalid ones.")),
        Share(len(events), len(model.events), gettext("This counts events, but one event can name several arrows.")),
    ]
    question = gettext(
        "A test starts in the initial state and sends `{test}`. What valid transitions (0-switch) coverage does it "
        "reach?",
        test=test,
    )
    return coverage_question(question, Share(valid.covered, valid.items, working), slips, text)
