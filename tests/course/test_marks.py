"""No true answer costs a mark, and no wrong one gets full marks."""

import re
from dataclasses import replace
from itertools import combinations

import pytest

import mbtlab as mbt
from mbtlab.core.budget import DEFAULT
from mbtlab.core.notation import stepper_of
from mbtlab.course.checking import check_part
from mbtlab.course.kinds import interview
from mbtlab.course.library import Library

LIBRARY = Library()
EXERCISES = {name: LIBRARY.load(name) for name in LIBRARY.names()}


def parts(*kinds):
    found = [(name, part) for name, one in EXERCISES.items() for part in one.parts.values()]
    return [pytest.param(part, id=f"{name}.{part.name}") for name, part in found if part.spec["kind"] in kinds]


def marked(part, answer):
    return check_part(part, {part.name: answer})


def is_right(part, answer):
    verdict = marked(part, answer)
    return verdict.passed and verdict.score == verdict.max


SLIPS = [
    (r"(?m)^.*\n", ""),
    (r"(?<![\w.])\d+(?![\w.])", lambda found: str(int(found[0]) + 1)),
    (r"(?<![\w.])[1-9]\d*(?![\w.])", lambda found: str(int(found[0]) - 1)),
    (r"(?<=[ ,])[<>]=?(?= )", lambda found: found[0][0] if "=" in found[0] else found[0] + "="),
    (r"\bnot |\bread |; \w+ = 0| / [^\n\]]+(?=\n)|, \w+\([^)]*\)|when .*", ""),
    (r"(?<=,)[YN](?=[,\n])", lambda found: "N" if found[0] == "Y" else "Y"),
    (r"(?<=,)(?! )[^,\n]+(?=[,\n])", "-"),
    ("interrupts", "during"),
    (r"\band (?=[A-Z])", "xor "),
]


def mutants(text, names=()):
    """Each text with one slip that can still be read, and its model. Any of `names` may be an arrow's wrong target."""
    slips = [*SLIPS, *((r"(?<=-> )[A-Z][\w ]*?(?= :|\n)", name) for name in names)]
    for pattern, replacement in slips:
        for found in re.finditer(pattern, text):
            changed = text[: found.start()] + (replacement if isinstance(replacement, str) else replacement(found))
            changed += text[found.end() :]
            try:
                yield changed, mbt.read(changed)
            except mbt.MbtError:
                continue


def rig_tells_apart(first, second):
    """A search of both machines, by the state and the fee alone."""
    sides = stepper_of(first, DEFAULT), stepper_of(second, DEFAULT)
    codes = [{"correct": correct, "price": price} for correct in (True, False) for price in (0, 3, 8)]
    steps = [(event, inputs) for event in first.events for inputs in (codes if event == "enter_code" else [{}])]
    queue = [tuple(side.initial()[0][1] for side in sides)]
    for pair in queue:
        for event, inputs in steps:
            after = tuple(side.fire(here, event, inputs)[0][1] for side, here in zip(sides, pair, strict=True))
            views = [side.view(here) for side, here in zip(sides, after, strict=True)]
            if len({(view.active, view.values["fee"]) for view in views}) > 1:
                return True
            if after not in queue:
                queue.append(after)
    return False


@pytest.mark.slow
def test_each_mutant_of_the_locker_that_the_rig_can_see_loses_marks():
    part = EXERCISES["capstone"].parts["model"]
    right = mbt.machine(part.solution)
    for text, mutant in mutants(part.solution, right.state):
        if mbt.lint(mutant).errors or not {*right.events} <= {*mutant.events} or mutant.inputs != right.inputs:
            assert mutant.inputs != right.inputs or not is_right(part, text), text
        else:
            assert is_right(part, text) != rig_tells_apart(right, mutant), text


def test_a_locker_that_skips_the_payment_fails():
    part = EXERCISES["capstone"].parts["model"]
    lines = [line for line in part.solution.splitlines() if "cancel" not in line]
    assert not is_right(part, "\n".join(lines).replace("Payment --> Open", "Payment --> Empty"))


@pytest.mark.parametrize("name", ["counting", "variable"])
@pytest.mark.slow
def test_each_mutant_of_the_login_limit_that_shows_loses_marks(name):
    part = EXERCISES["notation-choice"].parts[name]

    def after_each(machine):
        stepper, steps = stepper_of(machine, DEFAULT), [("login", {"password_ok": ok}) for ok in (True, False)]
        level, seen = [stepper.initial()[0][1]], []
        for _ in range(8):
            fired = [stepper.fire(c, event, inputs) for c in level for event, inputs in (*steps, ("after 10min", {}))]
            level = [outcomes[0][1] for outcomes in fired]
            seen += [re.sub(r"Fail\d", "Open", stepper.view(c).active[0]) for c in level]
            level = [c for c in level if stepper.view(c).active != ("SignedIn",)]
        return seen

    right = mbt.machine(part.solution)
    expected = after_each(right)
    for text, mutant in mutants(part.solution, right.state):
        if mutant.events != right.events or mbt.lint(mutant).errors or after_each(mutant) != expected:
            assert not is_right(part, text), text


@pytest.mark.slow
def test_each_mutant_of_the_charger_that_changes_a_given_transition_loses_marks():
    part = EXERCISES["ev-charger"].parts["repair"]
    right = mbt.machine(part.solution)
    repairs = part.solution[part.solution.index("T10 ") :]  # these may be made in many ways
    for text, mutant in mutants(part.solution, right.state):
        if text.endswith(repairs) and mutant.inputs == right.inputs and mbt.diff(right, mutant).differences:
            assert not is_right(part, text), text


@pytest.mark.parametrize("part", parts("table"))
@pytest.mark.slow
def test_each_mutant_of_a_table_that_decides_otherwise_loses_marks(part):
    right = mbt.read(part.solution)
    for text, mutant in mutants(part.solution):
        if mutant.inputs == right.inputs and mbt.diff(right, mutant).differences:
            assert not is_right(part, text), text


@pytest.mark.parametrize("part", parts("net"))
@pytest.mark.slow
def test_a_mutant_of_a_net_that_fires_otherwise_loses_marks(part):
    def runs(net):
        stepper = stepper_of(net, DEFAULT)
        level = {(): stepper.initial()[0][1]}
        for _ in range(4):
            moves = ((run, move, after) for run, c in level.items() for move, after in stepper.moves(c))
            level = {(*run, (move.event, move.args)): after for run, move, after in moves if not move.fault}
            yield set(level)

    right = mbt.read(part.solution)
    expected = list(runs(right))
    for text, mutant in mutants(part.solution):
        if list(runs(mutant)) != expected:
            assert not is_right(part, text), text


@pytest.mark.parametrize("part", parts("process"))
@pytest.mark.slow
def test_each_mutant_of_a_process_loses_marks(part):
    right = mbt.read(part.solution)
    for text, mutant in mutants(part.solution, [task.id for task in right.tasks]):
        if mutant.kind == "process" and "Closed" in text.splitlines()[-1] and mbt.diff(right, mutant).differences:
            assert not is_right(part, text), text


LEAVE = EXERCISES["leave-request"].parts["repair"]
DECISION = "Decision? -> Approved : approve\nDecision? -> Notify : reject\n"


@pytest.mark.parametrize("pair", list(combinations(["approve", "reject", "send back"], 2)))
def test_swapped_labels_lose_marks(pair):
    other = dict([pair, pair[::-1]])
    assert not is_right(LEAVE, re.sub(f"(?<=: )({'|'.join(pair)})", lambda label: other[label[0]], LEAVE.solution))


def test_the_reported_swap(cases, cli):
    assert cli("check", cases / "answers/swapped-labels.yaml")[0] == 1


@pytest.mark.parametrize(("yes", "no", "right"), [("Approved", "Notify", True), ("Notify", "Approved", False)])
def test_a_decision_may_be_two_questions(yes, no, right):
    text = LEAVE.solution.replace("  and Approved", "  xor Accepted?\n  and Approved")
    flows = f"Decision? -> Accepted? : final\nAccepted? -> {yes} : yes\nAccepted? -> {no} : no\n"
    assert is_right(LEAVE, text.replace(DECISION, flows)) == right


def test_labels_of_ones_own_are_free():
    assert is_right(LEAVE, LEAVE.solution.replace(": approve", ": fine").replace(": reject", ": not this time"))


@pytest.mark.parametrize("name", ["blocks-arm", "leave-request"])
@pytest.mark.slow
def test_a_right_repair_never_lowers_the_score(name):
    part = EXERCISES[name].parts["repair"]
    draft = part.spec["model"].splitlines()
    repaired = part.solution.splitlines()[: len(draft)]
    faulty = [n for n, line in enumerate(draft) if line != repaired[n]]
    scores = {}
    for size in range(len(faulty) + 1):
        for mended in combinations(faulty, size):
            text = "\n".join(repaired[n] if n in mended else line for n, line in enumerate(draft))
            scores[frozenset(mended)] = marked(part, text).score
    assert scores[frozenset(faulty)] == part.points
    assert all(scores[mended - {n}] <= score for mended, score in scores.items() for n in mended)


@pytest.mark.parametrize("seed", range(1, 21))
@pytest.mark.slow
def test_a_transition_that_never_fires_may_be_listed(seed):
    exercise = LIBRARY.load(f"practice-defects-{seed}")
    part = exercise.parts["defects"]
    machine = mbt.machine(exercise.spec["model"])
    fired = {name for move in mbt.explore(machine).moves for name in move.fired}
    dead = [{"type": "dead-transition", "element": t.id} for t in machine.transitions if t.id not in fired]
    assert is_right(part, [*part.solution, *dead])
    assert not is_right(part, [*part.solution, {"type": "dead-transition", "element": min(fired)}])


def items(part):
    return list(part.spec.get("items") or [None])


def with_item(part, item, value):
    return value if item is None else {**part.solution, item: value}


@pytest.mark.parametrize("part", parts("number"))
def test_numbers(part):
    for item in items(part):
        right = float(str(part.solution if item is None else part.solution[item]).rstrip("%"))
        for spelling in (f"{right:.2f}", f" {right:g} ", f"{right:.1f}".replace(".", ","), f"{right * 20:.0f}/20"):
            if abs(right * 10 - round(right * 10)) < 1e-9:
                assert is_right(part, with_item(part, item, spelling)), spelling
        assert not any(is_right(part, with_item(part, item, right + slip)) for slip in (-1, 1))


@pytest.mark.parametrize("part", parts("choice"))
def test_choices(part):
    for item in items(part):
        right = part.solution if item is None else part.solution[item]
        also = part.spec.get("also") or {}
        allowed = [right, *(also if item is None else also.get(item, ()))]
        for option in part.spec["options"]:
            assert is_right(part, with_item(part, item, str(option).upper())) == (option in allowed)


@pytest.mark.parametrize("part", parts("boundaries"))
def test_boundaries(part):
    values = part.solution.split(", ")
    with_commas = [value.replace(".", ",") for value in values]
    for text in ("; ".join(with_commas), " ".join(with_commas), ", ".join(with_commas), ",".join(values[::-1])):
        assert is_right(part, text), text
    assert not any(is_right(part, ", ".join(values[:n] + values[n + 1 :])) for n in range(len(values)))


@pytest.mark.parametrize("part", parts("table"))
def test_a_percentage_in_any_spelling(part):
    for spelling in (r"\1.0%", r"\1 %", r"\1"):
        assert is_right(part, re.sub(r"(\d+)%", spelling, part.solution))
    assert is_right(part, re.sub(r"(\d+)%", lambda found: str(int(found[1]) / 100), part.solution))
    assert not is_right(part, part.solution.replace("10%", "10.5%"))


@pytest.mark.parametrize("part", parts("pairwise", "suite", "trial"))
def test_lines_may_come_in_any_order_and_none_can_be_spared(part):
    lines = part.solution.strip().splitlines()
    assert is_right(part, "\n".join(line.replace(", ", " ,  ") for line in reversed(lines)))
    assert not any(is_right(part, "\n".join(lines[:n] + lines[n + 1 :])) for n in range(len(lines)))


@pytest.mark.slow
@pytest.mark.parametrize("part", parts("formula"))
def test_formulas(part):
    assert is_right(part, f"!(!({part.solution}))") and is_right(part, f"({part.solution}) & TRUE")
    assert not is_right(part, f"!({part.solution})")
    for name in part.spec["names"]:
        if name not in part.spec.get("types", {}) and re.search(rf"\b{name}\b", part.solution):
            assert not is_right(part, re.sub(rf"\b{name}\b", f"(!{name})", part.solution, count=1))


@pytest.mark.parametrize("part", parts("iterations"))
def test_iterations(part):
    rows = [row if isinstance(row, list) else re.findall(r"s\d", row) for row in part.solution]
    assert is_right(part, ["{" + " ".join(reversed(row)) + "}" for row in (*rows, rows[-1])])
    for n, row in enumerate(rows):
        for state in mbt.machine(part.spec["structure"]).state:
            assert not is_right(part, [*rows[:n], ", ".join({*row} ^ {state}) or "{}", *rows[n + 1 :]])


@pytest.mark.parametrize("part", parts("findings", "abstraction"))
def test_rows_may_come_in_any_order(part):
    assert is_right(part, part.solution[::-1])
    if part.spec["kind"] == "findings" or "key" in part.spec:
        rows = part.solution
        assert not is_right(
            part,
            [
                row
                for row in rows
                if row.get("element", row.get("state")) != rows[0].get("element", rows[0].get("state"))
            ],
        )


@pytest.mark.parametrize("part", parts("cell"))
def test_cells(part):
    for state, row in part.spec["cells"].items():
        for event, (verdict, _) in row.items():
            assert is_right(part, {"state": state.upper(), "event": event}) == (verdict == "must-refuse")


@pytest.mark.parametrize("part", parts("model", "process", "net"))
def test_a_model_written_out_again_passes(part):
    assert is_right(part, mbt.to_text(replace(mbt.read(part.solution))))


def test_the_locker_under_other_names_passes():
    part = EXERCISES["capstone"].parts["model"]
    text = part.solution.replace("price", "요금").replace("wrong", "tries").replace("enter_code", "Enter code")
    assert is_right(part, text + "Blocked --> Blocked : Enter code / beep")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Does the locker remember the fee after cancel?", "works the fee out afresh"),
        ("Do members get an SMS?", None),
        ("What colour is the door?", None),
        ("How many digits has the code, and can it be wrong twice?", None),
        ("Is the locker serviced every week?", None),
        ("Can the fee be paid by card?", None),
        ("Does the code expire?", None),
        ("회원은 문자를 받나요?", None),
        ("会員はメールを受け取りますか", None),
    ],
)
def test_the_author_replies_to_what_was_asked_or_not_at_all(question, words):
    assert (words or "not sure what you mean") in interview.reply(EXERCISES["capstone"].parts["questions"], question)[
        "text"
    ]


def test_each_question_that_the_author_offers_gets_its_reply():
    part = EXERCISES["capstone"].parts["questions"]
    assert all(interview.reply(part, stored["question"]) is stored for stored in part.spec["replies"])
