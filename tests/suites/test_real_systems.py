"""Running tests on systems that compute, choose, take time, and hold several objects."""

import asyncio
import inspect
import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mbtlab as mbt
from mbtlab.cli import main

SHOP = Path(__file__).parents[2] / "docs" / "shop"
PAYMENT = """
var tries: 0..3 = 0
T1 Pending --> Paid : pay
T2 Pending --> Declined : pay / return tries
either T1, T2
T3 Declined --> Pending : retry [tries < 3] / tries += 1
T4 Paid --> Shipped : ship
"""
payment = mbt.machine(PAYMENT)
CRITERIA = ["all-transitions", "states", "transitions", "1-switch", "round-trips", "boundaries", "random", "faults"]


class Payment:
    refusal = ValueError
    declines = 0.5
    chance = random.Random(0)

    def __init__(self):
        self.state, self.tries = "Pending", 0

    def move(self, source, target):
        if self.state != source:
            raise ValueError
        self.state = target

    def pay(self):
        self.move("Pending", "Declined" if self.chance.random() < self.declines else "Paid")
        return self.tries

    def retry(self):
        self.move("Declined" if self.tries < 3 else None, "Pending")
        self.tries += 1

    def ship(self):
        self.move("Paid", "Shipped")


def like(base, **members):
    return type(base.__name__, (base,), members)


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8", check=False)


@pytest.mark.slow
@pytest.mark.parametrize("cover", CRITERIA)
def test_a_right_system_passes_whatever_it_picks(cover):
    for declines, instances in ((0, 1), (0.3, 3), (0.7, 1), (1, 1)):
        result = mbt.run(payment, like(Payment, declines=declines), cover=cover, instances=instances)
        assert result.failed == 0
        assert bool(result.never_seen) == (declines in (0, 1))


def test_what_the_system_never_picks_is_reported():
    result = mbt.run(payment, like(Payment, declines=0), cover="transitions")
    assert set(result.never_seen) == {"T2", "T3"}
    assert "never seen to take" in result.summary


def test_a_fault_behind_a_rare_choice_is_found():
    def retry(self):
        self.move("Declined", "Pending")

    result = mbt.run(payment, like(Payment, declines=0.1, retry=retry), cover="transitions")
    assert [(row["after"], row["expected"]) for row in result.rows()] == [("pay [T2], retry", "tries = 1")]


def test_a_choice_that_is_not_offered_fails():
    result = mbt.run(payment, like(Payment, pay=lambda self: self.move("Pending", "Shipped")), cover="transitions")
    assert result.failures[0].expected.count("state") == 2
    assert "; or " in result.failures[0].expected


HIDDEN = """
T1 Idle --> Heads : toss
T2 Idle --> Tails : toss
either T1, T2
hidden: Heads, Tails
Heads --> Heads : peek / heads
Tails --> Tails : peek / tails
Heads --> Idle : reset
Tails --> Idle : reset
"""
COIN = """
import random
class Coin:
    side = None
    def toss(self): self.side = self.side or random.choice(["heads", "tails"])
    def peek(self): return self.side
    def reset(self): self.side = None
class Loose(Coin):
    def peek(self): return random.choice(["heads", "tails"])
"""


@pytest.mark.slow
def test_a_choice_that_shows_only_later_is_kept_in_mind(tmp_path):
    (tmp_path / "coin.py").write_text(COIN)
    coin = mbt.machine(HIDDEN)
    result = mbt.run(coin, f"{tmp_path / 'coin.py'}:Coin", cover="1-switch")
    assert (result.failed, result.never_seen) == (0, ())
    looks = mbt.suite(coin, [["toss", *["peek"] * 30]])
    assert mbt.run(looks, f"{tmp_path / 'coin.py'}:Loose", shrink=False).failed == 1

    # An exported file has no model, and follows the system all the same.
    both = mbt.suite(coin, [mbt.generate(coin, "2-switch"), looks])
    mbt.export(both, tmp_path / "test_right.py", f"{tmp_path / 'coin.py'}:Coin")
    mbt.export(looks, tmp_path / "test_wrong.py", f"{tmp_path / 'coin.py'}:Loose")
    assert f"1 failed, {len(both)} passed" in pytest_in(tmp_path).stdout


def test_computed_outputs_are_compared_and_inputs_shrunk():
    till = mbt.machine("input price: 0..10000\nOpen --> Open : quote / print the bill; return price * 2")

    class Till:
        def quote(self, price):
            return price * 2

    assert mbt.run(till, Till).summary.endswith("0 failed. Compared: outputs.")
    assert mbt.run(till, like(Till, quote=lambda self, price: None)).failures[0].actual == "no output"
    capped = like(Till, quote=lambda self, price: min(price, 700) * 2)
    [row] = mbt.run(mbt.suite(till, "quote(price=9000)"), capped).rows()
    assert (row["after"], row["expected"], row["actual"]) == ("quote(price=701)", "output 1402", "output 1400")


NOTE = """
var kept: text = ""
input word: text
Empty --> Full : put / kept = word
Full --> Full : get / return kept
Full --> Empty : take [word == kept]
"""


class Note:
    state, text = "Empty", ""

    def stored(self, word):
        return word

    def same(self, word):
        return word == self.text

    def put(self, word):
        if self.state == "Empty":
            self.state, self.text = "Full", self.stored(word)

    def get(self):
        return self.text

    def take(self, word):
        if self.same(word):
            self.state = "Empty"


@pytest.mark.slow
@pytest.mark.parametrize("cover", ["all-transitions", "faults"])
@pytest.mark.parametrize(
    ("fault", "length"),
    [
        ({"stored": lambda self, word: word.lower()}, 1),
        ({"stored": lambda self, word: word[:255]}, 256),
        ({"stored": lambda self, word: word or "none"}, 0),
        ({"stored": lambda self, word: word.encode("ascii", "replace").decode()}, 1),
        ({"same": lambda self, word: word.lower() == self.text.lower()}, None),
    ],
)
def test_texts_vary_and_shrink(cover, fault, length):
    note = mbt.machine(NOTE)
    assert mbt.run(note, Note, cover=cover).failed == 0
    result = mbt.run(note, like(Note, **fault), cover=cover)
    assert result.failed
    assert length in (None, *(len(failure.trace.steps[0].inputs["word"]) for failure in result.failures))
    assert result.rows() == mbt.run(note, like(Note, **fault), cover=cover).rows()


@pytest.mark.slow
def test_the_adapter_supplies_values():
    given = set()

    def stored(self, word):
        given.add(word)
        return word

    mails = ["a@example.org", "b@example.org"]
    assert mbt.run(mbt.machine(NOTE), like(Note, examples={"word": mails}, stored=stored)).failed == 0
    assert given and given <= set(mails)
    assert mbt.run(mbt.machine(NOTE), like(Note, examples={"word": mails}, stored=stored), cover="1-switch").failed == 0
    assert given == set(mails)
    for examples, message in (({"wrod": mails}, "word"), ({"word": [3]}, "not such a value"), ({"word": "a"}, "list")):
        with pytest.raises(mbt.MbtError, match=message):
            mbt.run(mbt.machine(NOTE), like(Note, examples=examples))


def test_the_adapters_own_check_follows_each_step():
    def check(self):
        assert self.state != "Shipped", "no parcel"

    [row] = mbt.run(payment, like(Payment, check=check), cover="transitions").rows()
    assert (row["after"], row["expected"]) == ("pay [T1], ship", "`check()` passes")
    assert "no parcel" in row["actual"]

    class Form:
        state = "New"

        def check(self):
            self.state = "Checked" if self.state == "New" else "Broken"

    assert mbt.run(mbt.machine("New --> Checked : check"), Form, cover="transitions").failed == 0


JOB = """
internal: finish, crash
T1 Idle --> Running : start
T2 Running --> Done : finish
T3 Running --> Failed : crash
T4 Running --> Idle : cancel
T5 Done --> Idle : clear
"""


class Job:
    """Its state lags behind a call, and it finishes by itself."""

    lag, takes = 0.0, 0.01
    started = None

    @property
    def state(self):
        age = time.monotonic() - self.started if self.started else -1
        if age < self.lag:
            return "Idle"
        return "Running" if age < self.lag + self.takes else "Done"

    def start(self):
        self.started = self.started or time.monotonic()

    def cancel(self):
        self.started = None if self.state == "Running" else self.started

    def clear(self):
        self.started = None if self.state == "Done" else self.started


@pytest.mark.slow
@pytest.mark.parametrize("cover", ["all-transitions", "1-switch", "faults"])
@pytest.mark.parametrize(("lag", "takes"), [(0, 0), (0.003, 0.004), (0, 0.0001)])
def test_the_run_waits_for_states_and_for_the_systems_events(cover, lag, takes):
    result = mbt.run(mbt.machine(JOB), like(Job, lag=lag, takes=takes), cover=cover, wait=2)
    assert result.failed == 0
    assert "T3" in result.never_seen
    assert not {"T1", "T2", "T5"} & set(result.never_seen)


def test_async_code_works_on_while_the_run_waits():
    class Lamp:
        state = "Off"

        async def press(self):
            asyncio.get_running_loop().call_later(0.01, setattr, self, "state", "On")

    assert mbt.run(mbt.machine("Off --> On : press"), Lamp, cover="transitions", wait=2).failed == 0


def test_a_leak_that_shows_only_in_an_output_is_shrunk():
    till = mbt.machine("var n: 0..999\ninput p: 1..99\nO --> O : add / n += p\nO --> O : total / return n")

    class Till:
        def __init__(self):
            Till.sum = 0

        def add(self, p):
            Till.sum += p

        def total(self):
            return Till.sum

    [failure] = mbt.run(mbt.suite(till, ["add(p=50), total, add(p=7), total"]), Till, instances=2).failures
    assert sorted(step[3:] for step in failure.turns) == ["add(p=1)", "start", "start", "total"]


def test_the_decorator_needs_a_model():
    with pytest.raises(mbt.MbtError, match="which model"):
        mbt.tests(lambda case: None)


def test_what_does_not_arrive_in_time_fails():
    stuck = mbt.run(mbt.machine(JOB), like(Job, takes=60), cover="transitions", wait=0.02, shrink=False)
    assert stuck.failures[0].actual == "state Running, after waiting 0.02 s"
    assert mbt.run(mbt.machine(JOB), like(Job, lag=60), cover="transitions").failed


@pytest.mark.slow
def test_the_commands_wait_and_interleave(tmp_path, capsys):
    (tmp_path / "job.fsm").write_text(JOB)
    (tmp_path / "job.py").write_text(f"import time\n{inspect.getsource(Job)}")
    given = [
        str(tmp_path / "job.fsm"),
        "--adapter",
        f"{tmp_path / 'job.py'}:Job",
        "--wait",
        "2",
        "--cover",
        "transitions",
    ]
    assert main(["run", *given, "--instances", "2", "--format", "json"]) == 0
    assert "T3" in json.loads(capsys.readouterr().out)["never_seen"]
    assert main(["generate", *given, "-o", str(tmp_path / "test_job.py")]) == 0
    assert "awaited=True" in (tmp_path / "test_job.py").read_text(encoding="utf-8")
    assert pytest_in(tmp_path).returncode == 0


def test_one_instance_leaks_into_another():
    cart = mbt.machine("var n: 0..2 = 0\nOpen --> Open : add [n < 2] / n += 1\nOpen --> Shut : shut")

    class Cart:
        def __init__(self):
            self.state, self.items = "Open", []

        n = property(lambda self: len(self.items))

        def add(self):
            if self.state == "Open" and self.n < 2:
                self.items.append(1)

        def shut(self):
            self.state = "Shut"

    class Shared(Cart):
        def __init__(self):
            self.state, Shared.items = "Open", []

    assert mbt.run(cart, Cart, instances=4).failed == mbt.run(cart, Shared).failed == 0
    result = mbt.run(cart, Shared, instances=2)
    assert sorted(step[3:] for step in result.failures[0].turns) == ["add", "start", "start"]
    assert "data that they share" in repr(result)


@pytest.mark.parametrize("options", [{"wait": -1}, {"wait": "2"}, {"instances": 0}, {"instances": 1.5}, {"covr": "x"}])
def test_bad_options_are_named(options):
    with pytest.raises(mbt.MbtError, match=next(iter(options))):
        mbt.run(payment, Payment, **options)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".json", ".xlsx", ".csv", ".feature"])
def test_check_says_whether_an_export_is_current(tmp_path, suffix, capsys):
    model, export = tmp_path / "결제 model.fsm", tmp_path / f"tests{suffix}"
    model.write_text(PAYMENT)
    command = ["generate", str(model), "-o", str(export)]
    assert main([*command, "--check"]) == 1
    assert not export.exists()
    assert main(command) == main([*command, "--check"]) == 0
    if suffix == ".feature":
        export.write_bytes(export.read_bytes().replace(b"\n", b"\r\n"))
        assert main([*command, "--check"]) == 0
    before = export.read_bytes()
    model.write_text(PAYMENT.replace("Shipped", "Sent"))
    capsys.readouterr()
    assert main([*command, "--check", "--format", "json"]) == 1
    assert json.loads(capsys.readouterr().out)["current"] is False
    assert export.read_bytes() == before


@pytest.mark.slow
def test_the_manuals_project_passes_and_finds_a_fault(tmp_path):
    project = shutil.copytree(SHOP, tmp_path / "주문 shop")
    right = pytest_in(tmp_path, project.name, "-n", "2", "--junitxml", "report.xml")
    assert right.returncode == 0, right.stdout
    names = [case.get("name") for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase")]
    assert len(set(names)) == len(names) > 1
    assert any(name.startswith("test_order[01-") for name in names)

    code = (project / "shop.py").read_text()
    (project / "shop.py").write_text(code.replace("price * self.count", "price + self.count"))
    wrong = pytest_in(project, "-x")
    assert "After open(name=a), quote(price=1):" in wrong.stdout


def test_the_manual_shows_its_project_as_it_is():
    shown = (SHOP.parent / "running-tests.md").read_text(encoding="utf-8").split("```py\n")[1].split("```")[0]
    assert (SHOP / "test_order.py").read_text().endswith(shown)
    assert not mbt.lint(mbt.load(SHOP / "order.fsm")).errors


@mbt.tests(payment, cover="states")
@pytest.mark.filterwarnings("ignore::mbtlab.suites.cases.NeverSeenWarning")
def test_a_case_takes_an_adapter_that_is_made_already(case):
    assert case.run(Payment()).passed == 1
    with pytest.raises(AssertionError, match="After the start:\n  expected: tries = 0"):
        case.run(like(Payment, tries=property(lambda self: 7, lambda self, value: None))())
