import pytest

import mbtlab as mbt
from mbtlab.smv.verifying import _check, _count
from mbtlab.temporal.running import Room
from mbtlab.temporal.symbolic import space


@pytest.mark.slow
def test_a_model_in_a_bad_order_is_checked_in_a_better_one():
    pairs = range(24)
    model = mbt.read(
        "MODULE main IVAR i : 0..23; VAR a : array 0..23 of boolean; b : array 0..23 of boolean; ASSIGN\n"
        + "".join(f"init(b[{n}]) := a[{n}]; next(b[{n}]) := a[{n}]; next(a[{n}]) := a[{n}] xor i = {n};" for n in pairs)
    )
    either, one = mbt.verify(model, "G (a[0] = b[0] | a[9] = b[9])", "G a[9] = b[9]", budget=mbt.Budget(memory=16))
    assert (either.holds, one.holds) == (True, False)
    assert (len(one.run), one.run[0]["i"]) == (2, 9)


@pytest.mark.parametrize("name", ["vending", "semaphore", "mutex", "p-queue", "syncarb5", "bmc_tutorial"])
@pytest.mark.slow
def test_sifting_changes_no_verdict_and_no_count(corpus, monkeypatch, name):
    model = mbt.load(corpus / "smv" / f"{name}.smv")
    wanted = [verdict.holds for verdict in mbt.verify(model)], mbt.explore(model).states
    sifted = []
    monkeypatch.setattr(space, "_FIRST_SIFT", 10)
    monkeypatch.setattr(space, "sift", lambda *args, sift=space.sift: sifted.append(sift(*args)) or sifted[-1])
    found = [outcome.holds for outcome in _check(model, model.properties, Room(64))], _count(model, Room(64)).states
    assert sifted and found == wanted
