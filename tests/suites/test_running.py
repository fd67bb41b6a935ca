import sys
from decimal import Decimal

import pytest

import mbtlab as mbt
from mbtlab import suites

DOOR = mbt.machine("""
    var opened: 0..3 = 0
    input force: real 0..
    Shut --> Ajar : push in [force > 0.5 and opened < 3] / opened += 1; creak
    Ajar --> Shut : close
""")


class Door:
    refusal = ValueError

    def __init__(self):
        self.state, self.opened = "Shut", 0

    def push_in(self, force):
        if self.state != "Shut" or force <= 0.5 or self.opened == 3:
            raise ValueError
        self.state, self.opened = "Ajar", self.opened + 1
        return "creak"

    def close(self):
        self.state = "Shut"


def door(**methods):
    return type("Faulty", (Door,), methods)


def shown(result):
    return [(row["after"], row["expected"], row["actual"]) for row in result.rows()]


def test_a_right_adapter_passes_by_raising_or_by_ignoring():
    result = mbt.run(DOOR, Door)
    assert (result.failed, result.compared) == (0, ("state", "opened", "outputs"))


def test_variables_outputs_and_refusals_are_compared():
    suite = mbt.generate(DOOR, "transitions")

    def forgets(self):
        self.state, self.opened = "Shut", 0

    def silent(self, force):
        Door.push_in(self, force)

    def refuses(self):
        raise ValueError("jammed")

    assert shown(mbt.run(suite, door(close=forgets)))[0][1:] == ("opened = 1", "opened = 0")
    assert shown(mbt.run(suite, door(push_in=silent)))[0][1:] == ("output creak", "no output")
    assert shown(mbt.run(suite, door(close=refuses)))[0][2] == "it is refused: ValueError('jammed')"


@pytest.mark.parametrize("trouble", [lambda: 1 / 0, sys.exit, lambda: any(False for _ in iter(int, 1))])
def test_raising_or_hanging_fails_that_test_alone(trouble):
    suite = suites.suite(DOOR, ["push in(force=1), close", "push in(force=1)"])
    result = mbt.run(suite, door(close=lambda self: trouble()), timeout=0.2)
    assert (result.passed, [failure.test for failure in result.failures]) == (1, [1])


def test_each_test_has_a_new_instance_which_is_closed():
    log = []
    adapter = door(__enter__=lambda self: log.append(self), __exit__=lambda self, *_: log.append("closed"))
    mbt.run(suites.suite(DOOR, ["close", "close"]), adapter, timeout=None)
    assert log[0] is not log[2]
    assert log[1::2] == ["closed", "closed"]


def test_coroutines_and_decimals():
    class Till:
        total = Decimal(0)

        async def add(self):
            self.total += Decimal("0.1")

    model = mbt.machine("var total: real = 0\nS --> S : add / total += 0.1")
    result = mbt.run(suites.suite(model, "add, add, add"), Till)
    assert (result.passed, result.compared) == (1, ("total",))


def test_parallel_and_hidden_states(cases):
    suite = suites.suite(mbt.load(cases / "machines/shop.fsm"), "log in")

    def shop(*after):
        return type("Shop", (), {"state": "LoggedOut", "log_in": lambda self: setattr(self, "state", set(after))})

    assert mbt.run(suite, shop("Browsing", "Subscribed")).passed
    assert mbt.run(suite, shop("LoggedIn", "Browsing", "Subscribed")).passed
    assert mbt.run(suite, shop("Browsing")).failed
    hidden = suites.suite(mbt.machine("hidden: B\nLoggedOut --> B : log in"), "log in")
    assert mbt.run(hidden, shop("anything")).passed


@pytest.mark.parametrize(
    ("fault", "caught_by", "shortest"),
    [
        ("ignores-heat", "transitions all-transitions 1-switch boundaries", 3),
        ("four-is-enough", "boundaries", 2),
        ("stays-broken", "transitions all-transitions 1-switch", 5),
        ("live-unplug", "all-transitions", 3),
        ("silent-reader", "1-switch", 3),
    ],
)
def test_each_charger_fault_needs_its_criterion_and_is_shrunk(fast_charger, station, fault, caught_by, shortest):
    for criterion in ("transitions", "all-transitions", "1-switch", "boundaries"):
        result = mbt.run(mbt.generate(fast_charger, criterion), mapping=station(fault))
        assert bool(result.failed) == (criterion in caught_by.split())
        assert all((len(failure.trace.steps), failure.shortest) == (shortest, True) for failure in result.failures)


def test_one_fault_masks_another(fast_charger, station):
    both = mbt.run(fast_charger, mapping=station("ignores-heat", "stays-broken"))
    assert shown(both) == shown(mbt.run(fast_charger, mapping=station("ignores-heat")))


@pytest.mark.slow
def test_a_long_walk_shrinks_to_what_a_hidden_counter_needs(fast_charger, station):
    create = "type('Worn', (Firmware,), {'n': 0, 'fan_finished': worn})()"
    setup = "from firmware import *\ndef worn(self):\n  Firmware.fan_finished(self)\n  self.n += 1\n  assert self.n < 9"
    file = station()
    rest = file.read_text("utf-8").split("\n", 2)[2]
    file.write_text(f"setup: |\n  {setup.replace(chr(10), chr(10) + '  ')}\ncreate: |\n  {create}\n{rest}", "utf-8")
    [failure] = mbt.run(mbt.generate(fast_charger, "random", steps=900), mapping=file).failures
    assert [step.event for step in failure.trace.steps] == ["plug_in", "tap", *["measure", "cooled"] * 9]


def test_a_mapping_renames_everything():
    class Tür:
        auf, zahl = False, 0

        def drücken(self, kraft):
            if not self.auf and kraft > 0.5 and self.zahl < 3:
                self.auf, self.zahl = True, self.zahl + 1
                return "knarz"

    mapping = """
        events:
          push in: drücken
          close: sut.auf = False
        inputs: {force: kraft}
        states: {Ajar: auf, Shut: not sut.auf}
        variables: {opened: zahl}
        names: {creak: knarz}
    """
    result = mbt.run(DOOR, Tür, mapping=mapping)
    assert (result.failed, result.compared) == (0, ("state", "opened", "outputs"))
    assert mbt.run(DOOR, Tür, mapping=mapping + "    before: sut.zahl = 1").passed == 0


@pytest.mark.parametrize(
    ("adapter", "mapping", "message"),
    [
        (door(close=None, refusal=Exception), None, "no method `close`"),
        (Door(), None, r"give the class: `Door`"),
        (None, None, "Say what to test"),
        ("door.py", None, "FILE.py:CLASS"),
        ("nowhere.py:Door", None, "no Python file"),
        (Door, "events:\n  clos: shut\n", "line 2.*`clos`.*Did you mean `close`"),
        (Door, "event:\n  close: shut\n", "Did you mean `events`"),
        (Door, "state: x\nevents:\n  close: sut.(\n", "line 3.*not valid Python"),
        (Door, {"setup": "import not_there"}, "ModuleNotFoundError"),
        (Door, {"ignore": ["state", "opened", "outputs"]}, "nothing to compare"),
    ],
)
def test_what_cannot_run_is_an_error(adapter, mapping, message):
    with pytest.raises(mbt.MbtError, match=message):
        mbt.run(DOOR, adapter, mapping=mapping)


def test_an_empty_suite_is_no_pass():
    with pytest.raises(mbt.MbtError, match="no tests"):
        mbt.run(mbt.suite(mbt.machine("A --> B : go"), []), object)


def test_inputs_that_choose_the_start_reach_the_code_and_the_stored_suite(tmp_path):
    model = mbt.machine(
        "state c <<choice>>\n[*] --> c\nc --> Child : [age < 18]\nc --> Adult : [else]\nChild --> Adult : grow"
    )

    class Person:
        def __init__(self, age):
            self.state = "Child" if age < 18 else "Adult"

        def grow(self):
            self.state = "Adult"

    suite = mbt.generate(model)
    assert mbt.run(suite, Person).failed == 0
    assert mbt.run(suite, Person, mapping="create: Adapter(age + 100)").failed
    for name in ("suite.txt", "suite.json"):
        mbt.export(suite, tmp_path / name)
        assert mbt.suite(model, tmp_path / name).rows() == suite.rows()
    assert mbt.suite(model, "start(age=40)")[0].active == ("Adult",)
    assert [test.script[0].inputs["age"] for test in mbt.generate(model, "boundaries")] in ([17, 18], [18, 17])
    survivors = mbt.mutate(model, suite).survivors
    assert [str(mutant.killer[0]) for mutant in survivors] == ["start(age=17)"]
    moved = mbt.machine(mbt.to_text(model).replace("18", "19"))
    assert mbt.diff(model, moved).rows()[0]["after"] == "start(age=18)"
