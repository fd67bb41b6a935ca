"""Questions on tables, processes, inputs and nets, and on the choice between notations."""

from math import prod
from random import Random

from mbtlab.core.lint import lint
from mbtlab.core.loading import read
from mbtlab.core.messages import N_, gettext
from mbtlab.core.statespace import explore
from mbtlab.course.exercise import Files
from mbtlab.course.practice.ideas.asking import choice, question
from mbtlab.course.practice.naming import all_named, named

_FEATURES = {
    "state machine": (
        N_("A lift's door button opens the door, holds it open, or does nothing while the lift moves."),
        N_("A subscription is on trial, active, overdue or ended, and a payment means something else in each."),
        N_("A headset's button answers a call, or hangs up the one in progress."),
    ),
    "process": (
        N_("An article goes from its writer to an editor, who can send it back, and then to a lawyer."),
        N_("A new employee's desk, laptop and badge are prepared by three departments within a week."),
        N_("A complaint goes to an agent, and to a supervisor if two days pass without a reply."),
    ),
    "decision table": (
        N_("A premium follows from the driver's age, the car's power and the region."),
        N_("Whether a file opens depends on the user's role, the file's label and the network."),
        N_("A bag's fee follows from its weight, the class of the ticket and the route."),
    ),
}
_WHAT_IT_IS_FOR = {
    "state machine": N_("That is for one thing whose answer to an event depends on what happened before."),
    "process": N_("That is for work that passes from role to role."),
    "decision table": N_("That is for a result that follows from the present inputs alone."),
}


def rules(random: Random) -> Files:
    limit = random.randrange(10, 100, 5)
    below, above = random.choice([("<", ">="), ("<=", ">")])
    text = named(
        f",,R1,R2,R3,R4\ncondition,express,Y,Y,N,N\n"
        f"condition,kilos,{below} {limit},{above} {limit},{below} {limit},{above} {limit}\naction,fee,9,15,4,7\n"
    )
    is_express = random.choice([True, False])
    kilos = limit + random.choice([-1, 0, 0, 1])
    is_light = kilos < limit or (kilos == limit and below == "<=")
    columns = {"R1": (True, True), "R2": (True, False), "R3": (False, True), "R4": (False, False)}
    why_not = {}
    for rule, (for_express, _) in columns.items():
        if for_express == is_express:
            why_not[rule] = gettext("Look again at the weight. Only `<=` and `>=` include the limit itself.")
        else:
            why_not[rule] = gettext("Look again at the row `express`. Every cell of a rule must fit.")
    answer = next(rule for rule, cells in columns.items() if cells == (is_express, is_light))
    if is_express:
        prompt = gettext("Which rule does an express parcel of {kilos} kilos hit?", kilos=kilos)
    else:
        prompt = gettext("Which rule does an ordinary parcel of {kilos} kilos hit?", kilos=kilos)
    return choice(gettext("Read a table"), prompt, answer, why_not, text)


def tokens(random: Random) -> Files:
    split, join = random.choice(["xor", "and"]), random.choice(["xor", "and"])
    tasks = ", ".join(random.sample(["Call", "Write", "Visit", "Check"], random.randint(2, 3)))
    # `start` is a keyword here, and a name in other problems.
    text = "process\nstart " + named(
        f"Begin\n{split} Split\ntask {tasks}, Bill\n{join} Join\nend Done\n"
        f"Begin -> Split -> {tasks} -> Join -> Bill -> Done\n"
    )
    found = {finding.rule for finding in lint(read(text)).findings}
    never, once, several = all_named("Never", "Once", "More than once")  # not a message
    answer = once
    if "deadlock" in found:
        answer = never
    elif "unsafe" in found:
        answer = several
    why_not = {
        never: gettext("That takes a join that waits (+) for tokens that the split (×) did not send."),
        once: gettext("That takes two gateways of the same kind. Compare their signs."),
        several: gettext("That takes a split that sends several tokens (+), and a join that lets each through (×)."),
    }
    return choice(gettext("Follow the tokens"), gettext("How often is Bill done in one run?"), answer, why_not, text)


def notations(random: Random) -> Files:
    notation = random.choice(list(_FEATURES))
    feature = gettext(random.choice(_FEATURES[notation]))
    why_not = {named(name): gettext(purpose) for name, purpose in _WHAT_IT_IS_FOR.items()}
    return choice(gettext("Choose a notation"), feature, named(notation), why_not)


def boundaries(random: Random) -> Files:
    low = random.randint(1, 5)
    cut = low + random.randint(5, 30)
    high = cut + random.randint(5, 60)
    prompt = gettext(
        "A hall is let for {low} to {high} guests, and for no other number. More than {most} guests need a steward. "
        "Give at most six numbers that show if any limit is off by one.",
        low=low,
        high=high,
        most=cut - 1,
    )
    return question(
        gettext("Choose boundary values"),
        prompt,
        ", ".join(map(str, [low - 1, low, cut - 1, cut, high, high + 1])),
        kind="boundaries",
        range={"low": low, "high": high, "cuts": [cut]},
        partitions=[gettext("too few"), gettext("no steward"), gettext("a steward"), gettext("too many")],
        at_most=6,
    )


def pairs(random: Random) -> Files:
    sizes = random.sample(range(2, 8), 3)
    smallest, middle, largest = sorted(sizes)
    feedback = {
        sum(sizes): gettext("You added the numbers of values. Pairs of values multiply."),
        largest: gettext("That uses each value once, but leaves most pairs out."),
        prod(sizes): gettext("That is every combination of all three. Pairwise looks at two at a time."),
        smallest * largest: gettext("Those two parameters fit in that many rows, but two others have more pairs."),
    }
    prompt = gettext(
        "Three parameters have {first}, {second} and {third} values. How many rows has the smallest pairwise suite?",
        first=sizes[0],
        second=sizes[1],
        third=sizes[2],
    )
    method = gettext("Each pair of values of the two largest parameters needs a row.")
    return question(
        gettext("Count the rows"), prompt, middle * largest, kind="number", feedback=feedback, method=method
    )


def markings(random: Random) -> Files:
    cars = random.randint(3, 5)
    bays = random.randint(1, 2)
    text = named(
        f"net Garage\nenter(c): outside(c) -> inside(c) when count(inside) < {bays}\n"
        "leave(c): inside(c) -> outside(c)\n"
        "INIT " + ", ".join(f"outside(C{number})" for number in range(1, cars + 1)) + "\n"
    )
    reachable = len(explore(read(text)))
    feedback = {
        2**cars: gettext("That lets any number of cars in. Look at the guard of `enter`."),
        bays + 1: gettext("A marking says which cars are inside, and not only how many."),
        reachable - 1: gettext("The marking at the start, with no car inside, counts too."),
    }
    method = gettext("List the sets of cars that can be inside together.")
    prompt = gettext("How many markings can this net reach?")
    return question(
        gettext("Count the markings"), prompt, reachable, text, kind="number", feedback=feedback, method=method
    )
