"""Questions on pairwise testing."""

from itertools import combinations, product
from math import prod
from random import Random

from mbtlab.core.messages import gettext
from mbtlab.course.practice.exam.question import Proposal, listed, markdown_table, number, paragraphs
from mbtlab.course.practice.naming import all_named, named
from mbtlab.inputs import combine, measure

Parameters = dict[str, list[str]]

_PARAMETERS = {
    "device": ["phone", "tablet", "laptop", "kiosk", "watch"],
    "payment": ["card", "transfer", "voucher", "cash", "points"],
    "language": ["en", "ko", "ja", "de", "fr"],
    "network": ["wifi", "cable", "mobile", "satellite", "offline"],
    "role": ["guest", "member", "clerk", "manager", "auditor"],
}


def _parameters(random: Random, count: int, most_values: int) -> Parameters:
    names = random.sample(list(_PARAMETERS), count)
    return {named(name): list(all_named(*_PARAMETERS[name]))[: random.randint(2, most_values)] for name in names}


def _shown(parameters: Parameters) -> str:
    rows = [[name, listed(values)] for name, values in parameters.items()]
    table = markdown_table([gettext("Parameter"), gettext("Values")], rows)
    return paragraphs(gettext("A system has these parameters, and any of their values can go together."), table)


def _sizes(parameters: Parameters) -> list[int]:
    return [len(values) for values in parameters.values()]


def pairs(random: Random) -> Proposal:
    parameters = _parameters(random, random.randint(3, 4), most_values=4)
    sizes = _sizes(parameters)
    total = measure(parameters, []).items
    working = gettext(
        "For every two parameters, multiply their numbers of values, and add up: {sum}.",
        sum=" + ".join(f"{one} × {other}" for one, other in combinations(sizes, 2)),
    )
    any_two = sum(sizes) * (sum(sizes) - 1) // 2
    slips = [
        number(prod(sizes), gettext("This counts the combinations of all the parameters, not of two.")),
        number(sum(sizes), gettext("This counts the single values.")),
        number(prod(sorted(sizes)[-2:]), gettext("This counts the pairs of the two largest parameters only.")),
        number(2 * total, gettext("This counts each pair twice, once in each order.")),
        number(any_two, gettext("This also pairs two values of one parameter, which no test can have.")),
    ]
    question = gettext("How many pairs of values must pairwise testing cover?")
    return Proposal(paragraphs(_shown(parameters), question), number(total, working), slips)


def covered(random: Random) -> Proposal:
    parameters = _parameters(random, 3, most_values=3)
    tests = random.sample(list(product(*parameters.values())), random.randint(4, 5))
    measured = measure(parameters, tests)
    missing = measured.items - measured.covered

    # The different pairs that the tests have, for every two parameters.
    columns = {name: [test[position] for test in tests] for position, name in enumerate(parameters)}
    seen = {
        f"{one} × {other}": len(set(zip(columns[one], columns[other], strict=True)))
        for one, other in combinations(parameters, 2)
    }
    working = gettext(
        "There are {total} pairs. The tests have {covered} different ones ({counts}).",
        total=measured.items,
        covered=measured.covered,
        counts=listed(f"{names}: {count}" for names, count in seen.items()),
    )
    sizes = _sizes(parameters)
    _, first_and_last, _ = seen.values()
    neighbours_only = missing - (sizes[0] * sizes[2] - first_and_last)
    slips = [
        number(measured.covered, gettext("This counts the pairs that are covered.")),
        number(prod(sizes) - len(tests), gettext("This counts the missing combinations of all three parameters.")),
        number(neighbours_only, gettext("This pairs only neighbouring columns, and forgets the first with the last.")),
    ]
    without_repeats = measured.items - 3 * len(tests)
    if without_repeats >= 0:
        slips.append(number(without_repeats, gettext("This credits each test with three new pairs, but some repeat.")))
    rows = [[f"TC{position}", *test] for position, test in enumerate(tests, 1)]
    text = paragraphs(
        _shown(parameters),
        gettext("These tests are run."),
        markdown_table(["", *parameters], rows),
        gettext("How many pairs of values are still not covered?"),
    )
    return Proposal(text, number(missing, working), slips)


def fewest(random: Random) -> Proposal:
    parameters = _parameters(random, 3, most_values=5)
    smallest, middle, largest = sorted(_sizes(parameters))
    design = combine(parameters)
    assert design.minimal  # with three parameters, a Latin square always meets the lower bound
    working = gettext(
        "The two largest parameters have {largest} × {middle} pairs, and each needs a test of its own. The values of "
        "the third can be spread over those tests so that they meet all the others.",
        largest=largest,
        middle=middle,
    )
    slips = [
        number(smallest * middle * largest, gettext("This tests every combination of all three parameters.")),
        number(largest, gettext("This is enough to use each value once, but not each pair.")),
        number(smallest + middle + largest, gettext("This gives each value a test of its own.")),
        number(smallest * middle, gettext("This multiplies the two smallest parameters, not the two largest.")),
        number(measure(parameters, []).items, gettext("This gives each pair a test, but a test covers three pairs.")),
    ]
    question = gettext("How few tests can reach 100% pairwise coverage?")
    return Proposal(paragraphs(_shown(parameters), question), number(len(design), working), slips)
