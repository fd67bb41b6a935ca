"""Code as projects really have it: in packages, with its own spellings, and edited between runs."""

import sys

import pytest

import mbtlab as mbt
from tests.suites.test_exporting import run_pytest

ORDER = mbt.machine("Draft --> PendingPayment : submitOrder\nPendingPayment --> Paid : Pay now")
CODE = """
class Order:
    state = "draft"

    def go(self, source, target):
        if self.state != source:
            raise Refused
        self.state = target

    def submit_order(self):
        self.go("draft", "pending_payment")

    def pay_now(self):
        self.go("pending_payment", "paid")
"""
IMPORTS = "setup: |\n  from shop.order import Order, Refused\nrefusal: Refused\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    files = {
        "shop/__init__.py": "from .order import Order",
        "shop/errors.py": "class Refused(Exception): pass",
        "shop/order.py": "from .errors import Refused" + CODE,
        "single.py": "class Refused(Exception): pass" + CODE,
        "tests/order.yaml": IMPORTS + "create: Order()",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("adapter", "mapping"),
    [
        (None, "tests/order.yaml"),
        ("shop/order.py:Order", IMPORTS),
        ("single.py:Order", "setup: from single import Refused\nrefusal: Refused"),
    ],
)
def test_packages_and_spellings_work_in_a_run_and_in_pytest(project, adapter, mapping):
    path = list(sys.path)
    assert mbt.run(ORDER, adapter, mapping=mapping).summary == "2 passed, 0 failed. Compared: state."
    assert sys.path == path
    mbt.export(mbt.generate(ORDER), "tests/test_order.py", adapter, mapping=mapping)
    assert "4 passed" in run_pytest(project / "tests/test_order.py").stdout


def test_a_second_run_sees_an_edit(project):
    assert not mbt.run(ORDER, mapping="tests/order.yaml").failed
    code = project / "shop/order.py"
    code.write_text(code.read_text().replace('"paid")', '{}["lost"])'))
    assert (
        mbt.run(ORDER, mapping="tests/order.yaml").rows()[0]["actual"] == "KeyError: 'lost' (in pay_now, order.py:14)"
    )


def test_two_projects_may_name_their_modules_alike(tmp_path):
    for name, state in (("a", "A"), ("b", "B")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "thing.py").write_text(f"class Thing:\n state = '{state}'\n def poke(self): pass")
        (tmp_path / name / "map.yaml").write_text("setup: from thing import Thing\ncreate: Thing()")
        assert not mbt.run(mbt.machine(f"{state} --> {state} : poke"), mapping=tmp_path / name / "map.yaml").failed


@pytest.mark.parametrize(("first", "second"), [("q", "Q"), ("A", "A-"), ("Grade A", "Grade A+")])
def test_states_that_are_spelt_alike_are_still_told_apart(first, second):
    stuck = type("Stuck", (), {"state": first, "go": lambda self: None})
    suite = mbt.suite(mbt.machine(f'"{first}" --> "{second}" : go'), "go")
    assert mbt.run(suite, stuck).rows()[0]["after"] == "go"


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("Draft --> PendingPayment : submitOrder", "If `Refused` is how the code says no"),
        ("New --> Open : submitOrder", "`names:`"),
        ("Draft --> PendingPayment : submitOrder / sendMail", "`ignore: outputs`"),
    ],
)
def test_a_failure_that_may_be_the_mapping_says_what_to_add(project, model, advice):
    assert advice in repr(mbt.run(mbt.machine(model), "single.py:Order"))


def test_every_missing_method_is_named_at_once():
    with pytest.raises(mbt.MbtError, match="no method `submitOrder`, `Pay_now`"):
        mbt.run(ORDER, type("Bare", (), {"state": "Draft"}))


def test_code_that_must_stay_on_its_thread(cli, project):
    (project / "lamp.fsm").write_text("On --> On : poke")
    (project / "lamp.py").write_text(
        "import sqlite3\nDB = sqlite3.connect(':memory:')\n"
        "class Lamp:\n state = 'On'\n def poke(self): DB.execute('select 1')"
    )
    command = "run", "lamp.fsm", "--adapter", "lamp.py:Lamp"
    status, said, _ = cli(*command)
    assert (status, "`--timeout 0`" in said) == (1, True)
    assert cli(*command, "--timeout", "0")[0] == 0
    assert cli("generate", *command[1:], "-o", "test_lamp.py", "--timeout", "-1")[0] == 2
