import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mbtlab as mbt
from tests.conftest import ROOT
from tests.nets.blocks import blocks

BLOCKS = mbt.read(blocks(3))
FAULTY = (ROOT / "notebooks" / "arm" / "arm.py").read_text("utf-8")
HALF_FIXED = FAULTY.replace("pop(1)", "pop()")
FIXED = HALF_FIXED.replace("tower[0] != block", "tower != [block]")
MAPPING = (ROOT / "notebooks" / "arm" / "mapping.yaml").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "items", "tests"),
    [
        ((), 42, 21),
        (("--cover", "reachability-tree", "--negative"), 22 * 24, 21 + 22 * 24 - 42),
        (("--cover", "reachability-tree", "--depth", 2), 12, 9),
        (("--cover", "transitions"), 4, 1),
        (("--cover", "states"), 22, 6),
        (("--cover", "depth", "--depth", 2), 9, 9),
        (("--cover", "goals"), 1, 1),
        (("--cover", "assertions"), 0, 0),
        (("--cover", "deadlocks"), 0, 0),
    ],
)
def test_criteria_generate_and_measure_alike(cli, cases, tmp_path, words, items, tests):
    net, stored = cases / "nets" / "blocks-3.fnet", tmp_path / "suite.json"
    _, made, _ = cli("generate", net, *words, "-o", stored, "--format", "json")
    assert (made["items"], made["covered"], len(made["tests"])) == (items, items, tests)
    status, measured, _ = cli("coverage", net, stored, *words, "--format", "json")
    assert (status, measured["items"], measured["covered"], measured["departures"]) == (0, items, items, [])


def test_counterexamples_deadlocks_and_limits(cases):
    (test,) = mbt.generate(mbt.load(cases / "nets" / "blocks-draft.fnet"), "assertions")
    assert test.active == ("holding(B1)", "holding(B2)")
    fork = mbt.read("net\na: p -> q\nb: p -> r\nc: r -> s\nd: z -> z\nINIT p")
    assert [test.active for test in mbt.generate(fork, "deadlocks")] == [("q",), ("s",)]
    assert list(mbt.generate(fork, "deadlocks", depth=1).coverage.elements) == ["{q}"]
    assert list(mbt.generate(fork, "transitions").coverage.infeasible) == ["d"]
    near = mbt.generate(BLOCKS, "goals", depth=3).coverage
    assert (near.covered, len(near.undecided), near.infeasible) == (0, 1, {})
    assert mbt.generate(BLOCKS, max_length=2).coverage.undecided


def test_an_endless_net_gets_a_suite_that_says_so():
    net = mbt.read("petri\nmake: -> q\nuse: q ->")
    assert "grow for ever" in mbt.generate(net).coverage.undecided["any further items"]
    assert mbt.generate(net, depth=4).coverage.percent == 100
    assert mbt.generate(net, "transitions").coverage.percent == 100


def test_random_walks_are_seeded():
    walks = [mbt.generate(BLOCKS, "random", seed=seed, steps=40, depth=7, negative=True) for seed in (1, 1, 2)]
    assert walks[0].to_json() == walks[1].to_json() != walks[2].to_json()
    assert (walks[0].steps, max(len(test.steps) for test in walks[0])) == (40, 7)
    assert any(test.moments[-1].move.fault for test in walks[0])
    assert mbt.suite(BLOCKS, walks[0]).to_json()["tests"] == walks[0].to_json()["tests"]


def test_given_sequences():
    net = mbt.read(blocks(3) + "SEQUENCE pickup(B1), stack(B1, B2)\nSEQUENCE pickup(B1), pickup(B2)")
    suite = mbt.generate(net, "sequences")
    assert (len(suite), len(suite.coverage.infeasible)) == (1, 1)
    assert len(mbt.generate(net, "sequences", negative=True)) == 2
    assert "holding(B3)" in mbt.generate(BLOCKS, sequences=["pickup(x=B3)"])[0].active
    with pytest.raises(mbt.MbtError, match="No token holds `B9`"):
        mbt.generate(BLOCKS, sequences=["pickup(B9)"])


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_stored_tests_keep_their_start(tmp_path, suffix):
    net = mbt.read("net\ngo(x): here(x) -> there(x)\nINIT here(A)\nINIT here(B), here(1.5)")
    mbt.export(suite := mbt.generate(net), tmp_path / f"s{suffix}")
    assert mbt.suite(net, tmp_path / f"s{suffix}").to_json()["tests"] == suite.to_json()["tests"]


@pytest.mark.slow
@pytest.mark.parametrize(("code", "last"), [(FAULTY, "unstack"), (HALF_FIXED, "pickup"), (FIXED, None)], ids="abc")
def test_running_and_pytest_files(tmp_path, code, last):
    (tmp_path / "arm.py").write_text(code, "utf-8")
    suite, adapter = mbt.generate(BLOCKS, negative=True), f"{tmp_path / 'arm.py'}:Arm"
    result = mbt.run(suite, adapter, mapping=MAPPING)
    assert (result.failures[0].trace.steps[-1].event if result.failures else None) == last
    mbt.export(suite, tmp_path / "test_arm.py", adapter, mapping=MAPPING)
    assert "import mbtlab" not in (text := (tmp_path / "test_arm.py").read_text("utf-8")) and "from mbtlab" not in text
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "--assert=plain"]
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=env, check=False)
    assert (done.returncode, f"{result.passed} passed" in done.stdout) == (bool(last), True)


def test_an_adapter_needs_no_mapping_if_its_names_are_the_nets():
    class Shop:
        spare = 0

        def __init__(self):
            self.stock, self.sold, self.open = {"Tea", "Jam"}, {}, True

        def sell(self, item, to):
            self.stock.remove(item)
            self.sold[item] = to
            self.stock |= {"Dust"} if self.spare else set()

    net = mbt.read(
        "net\nsell(i, c): read open, read who(c), stock(i) -> sold(i, c)\nINIT open, who(A), stock(Tea), stock(Jam)"
    )
    result = mbt.run(net, Shop)
    assert (result.failed, result.compared) == (0, ("open", "sold", "stock"))
    Shop.spare = 1
    assert mbt.run(net, Shop).failures[0][2:4] == ("no stock(Dust)", "stock(Dust)")


def test_plain_tokens_are_counted_and_set_up():
    mapping = "create: '{0: 0}'\nevents:\n  use: sut[0] -= %d\nplaces:\n  p: sut[0]\nmutators:\n  p: sut[0] += 1"
    net = mbt.read("petri\nuse: 2*p ->\nINIT 4*p\nINIT 3*p")
    assert [mbt.run(net, mapping=mapping % n).failed for n in (2, 1)] == [0, 2]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("  putdown: release\n", "", "misses the event `putdown`"),
        ("holding:", "holdin:", "line 1[0-9].*`holdin`.*Did you mean `holding`"),
        ("ontable: deliver", "table: deliver", "`mutators` names `table`"),
        ("on(x, y):", "on(x):", "`on` has 2 values"),
        ("B3: 3", "B4: 3", "`B4`"),
    ],
)
def test_a_wrong_mapping_is_refused(old, new, words):
    with pytest.raises(mbt.MbtError, match=words):
        mbt.run(BLOCKS, dict, mapping=MAPPING.replace(old, new))


def test_tests_that_the_code_cannot_follow_are_not_run():
    with pytest.raises(mbt.MbtError, match="flaky"):
        mbt.run(mbt.read("net\nt: p(x) -> q(x)\nINIT p(1), p(2)"), dict)


JAVA = """
package shop;
import java.util.*;
public class Arm {
    final Map<String, String> below = new HashMap<>();
    String held;
    void deliver(String x) { below.put(x, ""); }
    boolean isTop(String x) { return below.containsKey(x) && !below.containsValue(x); }
    void lift(String x, String from) {
        if (held != null || !isTop(x) || !below.get(x).equals(from)) throw new IllegalStateException();
        below.remove(x);
        held = x;
    }
    void release(String x, String onto) {
        if (!x.equals(held) || !(onto.isEmpty() || isTop(onto))) throw new IllegalStateException();
        below.put(x, onto);
        held = null;
    }
}
"""
JAVA_MAPPING = """
package: shop
imports: import java.util.Objects;
create: new Arm()
refusal: IllegalStateException
setup: 'boolean lies(String x, String y) { return Objects.equals(sut.below.get(x), y); }'
objects: {B1: '"x"'}
events:
  pickup: sut.lift(x, "")
  putdown(b): sut.release(b, "")
  stack: release
  unstack: lift
places:
  holding(x): x.equals(sut.held)
  clear: isTop
  ontable(x): lies(x, "")
  on(x, y): lies(x, y)
mutators: {ontable: deliver}
"""
JARS = "junit-jupiter-api junit-jupiter-engine junit-platform-* opentest4j* apiguardian-api picocli univocity-parsers"


@pytest.mark.slow
def test_junit_files_compile_and_catch_a_fault(tmp_path, missing):
    jars = [str(jar) for name in JARS.split() for jar in Path("/usr/share/java").glob(f"{name}.jar")]
    if not shutil.which("javac") or not any("junit-platform-console" in jar for jar in jars):
        missing("this needs a JDK and Debian's junit5")
    net = mbt.read(blocks(3).replace("B3", '"블록 \\\\u000a \\"3"'))
    mbt.export(mbt.generate(net, negative=True), tmp_path / "ArmTest.java", mapping=JAVA_MAPPING)
    path = os.pathsep.join([str(tmp_path), *jars])

    def junit(code):
        (tmp_path / "Arm.java").write_text(code, "utf-8")
        subprocess.run(["javac", "-cp", path, "-d", ".", "Arm.java", "ArmTest.java"], cwd=tmp_path, check=True)
        command = ["java", "-cp", path, "org.junit.platform.console.ConsoleLauncher", "-c", "shop.ArmTest"]
        return subprocess.run([*command, "--details=summary"], capture_output=True, errors="replace", check=False)

    right, wrong = junit(JAVA), junit(JAVA.replace(" || !isTop(x) ||", " || !below.containsKey(x) ||"))
    assert (right.returncode, "507 tests successful" in right.stdout) == (0, True)
    assert (wrong.returncode, "is refused ==> expected" in wrong.stdout) == (1, True)
