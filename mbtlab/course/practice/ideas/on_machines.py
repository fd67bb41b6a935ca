"""Questions on the ideas that are taught with state machines. The engines work out the answers."""

from collections.abc import Sequence
from random import Random

from mbtlab.core.messages import gettext
from mbtlab.core.statespace import replay
from mbtlab.course.exercise import Files
from mbtlab.course.practice.counting import random_machine
from mbtlab.course.practice.ideas.asking import choice, question
from mbtlab.course.practice.naming import all_named, named
from mbtlab.machines.formats.typed import machine
from mbtlab.machines.model.cells import row
from mbtlab.machines.model.flatten import flatten
from mbtlab.temporal.verifying import verify

_PLAYER = """\
[*] --> Off
Off --> {entry} : power
On --> Off : power
state On {{
  [*] --> Radio
  Radio --> Disc : source
  Disc --> Phone : source
  Phone --> Radio : source
  {busy} --> {busy} : power
}}
"""
_SEEN = (
    "The page asks for a password",  # not a message
    "The basket shows one item",  # not a message
    "The display says that the door is locked",  # not a message
    "The order is listed as shipped",  # not a message
    "The account page says that it is blocked",  # not a message
)
_UNSEEN = (
    "The cache is being refreshed",  # not a message
    "A row of the database is locked for a moment",  # not a message
    "The password's hash is being computed",  # not a message
    "A message lies in an internal queue",  # not a message
)


def runs(random: Random) -> Files:
    text = random_machine(random)
    model = machine(text)
    events: list[str] = []
    for _ in range(4):
        # Mostly an event that the state accepts, and now and then any.
        accepted = [arrow.event for arrow in model.transitions if arrow.source in replay(model, events).active]
        events.append(str(random.choice([*accepted, *accepted, random.choice(model.events)])))
    return _where_it_ends(text, events, list(model.state))


def nesting(random: Random) -> Files:
    text = _PLAYER.format(entry=random.choice(["On", "On[H]"]), busy=random.choice(["Disc", "Phone"]))
    events = ["power", *["source"] * random.randint(1, 2), "power", "power", *["source"] * random.randint(0, 1)]
    return _where_it_ends(named(text), all_named(*events), all_named("Off", "Radio", "Disc", "Phone"))


def _where_it_ends(text: str, events: Sequence[str], states: Sequence[str]) -> Files:
    trace = replay(machine(text), events)
    why_not = {
        state: gettext("This run never gets to {state}. Follow one event at a time.", state=state) for state in states
    }
    for number, moment in enumerate(trace.moments[:-1]):
        state = moment.view.active[0]
        why_not[state] = gettext(
            "The run is in {state} before step {number}, but it goes on.", state=state, number=number + 1
        )
    prompt = gettext(
        "Where is the machine after `{events}`? A refused event changes nothing.", events=", ".join(events)
    )
    return choice(gettext("Follow a run"), prompt, trace.active[0], why_not, text)


def counters(random: Random) -> Files:
    limit = random.randint(2, 9)
    comparison = random.choice(["<", "<="])
    text = named(
        f"var rings: 0..{limit + 2} = 0\nfinal: Mailbox\n"
        f"Ringing --> Ringing : ring [rings {comparison} {limit}] / rings += 1\nRinging --> Mailbox : ring [else]\n"
    )
    model = machine(text)
    ring, mailbox = all_named("ring", "Mailbox")
    rings = next(count for count in range(1, limit + 3) if mailbox in replay(model, [ring] * count).active)
    feedback = {rings - 1: gettext("At that ring the guard is still true, since it is read before the action adds 1.")}
    return question(
        gettext("Read a guard"),
        gettext("At which `ring` does the call go to the Mailbox?"),
        rings,
        text,
        kind="number",
        feedback=feedback,
        method=gettext("Write down `rings` before each event, starting from 0, until the guard is false."),
    )


def flattening(random: Random) -> Files:
    regions = []
    for letter in "ABC"[: random.randint(2, 3)]:
        states = [f"{letter}{number}" for number in range(1, random.randint(2, 4) + 1)]
        ring = zip(states, [*states[1:], states[0]], strict=True)
        arrows = "".join(f"{source} --> {target} : {letter.lower()}\n" for source, target in ring)
        regions.append(f"[*] --> {states[0]}\n{arrows}")
    text = named("[*] --> Off\nOff --> On : start\nOn --> Off : stop\nstate On {\n") + "--\n".join(regions) + "}\n"
    states_when_flat = len(flatten(machine(text)).states)
    prompt = gettext("How many states has this machine when it is flattened?")
    return question(gettext("Flatten"), prompt, states_when_flat, text, kind="number", counts="flat-states")


def abstraction(random: Random) -> Files:
    unseen = named(random.choice(_UNSEEN))
    options = [unseen, *map(named, random.sample(_SEEN, 3))]
    random.shuffle(options)
    why_not = dict.fromkeys(options, gettext("A test can see that, and it changes what the user can do."))
    prompt = gettext("A product is tested through its screens. Which of these should be no state of its model?")
    return choice(gettext("Find the level of abstraction"), prompt, unseen, why_not)


def faults(random: Random) -> Files:
    text = random_machine(random)
    model = machine(text)
    arrow = random.choice(model.transitions)
    blanks = [(state, event) for state in model.state for event in model.events if not row(model, state).get(event)]
    state, event = random.choice(blanks)
    # A pair can go untried only where its second arrow can also follow something else, or begin a test.
    pairs = [
        (first, second) for first in model.transitions for second in model.transitions if second.source in first.targets
    ]
    first, second = random.choice(
        [
            pair
            for pair in pairs
            if pair[1].source == model.states[0].name or sum(other[1] is pair[1] for other in pairs) > 1
        ]
    )
    described = {
        "transitions": gettext("In the code, {id} leads to the wrong state.", id=arrow.id),
        "all-transitions": gettext("The code accepts `{event}` in {state}.", event=event, state=state),
        "1-switch": gettext(
            "In the code, {second} fails only straight after {first}.", first=first.id, second=second.id
        ),
    }
    answer = random.choice(list(described))
    why_not = {
        "transitions": gettext("That takes each arrow once, in any order, and tries no blank cell."),
        "all-transitions": gettext("What that adds is the blank cells, and this fault is not in one."),
        "1-switch": gettext("What that adds is the order of valid transitions, and this fault does not depend on it."),
    }
    prompt = gettext("Which criterion is sure to catch that? If several are, pick the first.")
    return choice(gettext("Pick a criterion"), f"{described[answer]} {prompt}", answer, why_not, text)


def formulas(random: Random) -> Files:
    text = random_machine(random)
    model = machine(text)
    first, second = random.sample(list(model.state), 2)
    formula = random.choice([f"F {second}", f"G ({first} -> F {second})", f"G ({second} -> O {first})"])
    holds, fails = all_named("holds", "fails")
    why_not = {
        holds: gettext("One run breaks it. Try each arrow at each branch, and a run that stays in a loop for ever."),
        fails: gettext("No run breaks it. Try to draw one, and see which state it cannot get round."),
    }
    answer = holds if verify(model, formula) else fails
    prompt = gettext("Does `{formula}` hold on every run?", formula=formula)
    return choice(gettext("Judge a formula"), prompt, answer, why_not, text)


def traps(random: Random) -> Files:
    states = all_named("Idle", "Heating", "Brewing", "Rinsing")
    source, target = random.sample(states, 2)
    prompt = gettext("Write the trap property for a step from {source} to {target}.", source=source, target=target)
    feedback = {f"F (state = {source} & X state = {target})": gettext("A trap property claims the opposite of that.")}
    return question(
        gettext("Set a trap"),
        prompt,
        f"G (state = {source} -> !X state = {target})",
        kind="formula",
        names={"state": ""},
        types={"state": "{" + ", ".join(states) + "}"},
        feedback=feedback,
    )
