"""How the checker orders its variables and which way it searches, neither of which may change a result."""

import pytest

import mbtlab as mbt
from mbtlab.smv.placing import placed
from mbtlab.temporal.symbolic import searches, sifting, space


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


def results(model):
    verdicts = [(one.holds, one.value, one.notes, one.run and one.run.states) for one in mbt.verify(model)]
    return verdicts, mbt.explore(model).states


@pytest.mark.parametrize("name", ["semaphore", "mutex", "p-queue", "syncarb5", "thedhruvrawat_ferryman"])
@pytest.mark.slow
def test_no_result_depends_on_the_order_or_on_the_direction_of_search(corpus, monkeypatch, name):
    model = mbt.load(corpus / "smv" / f"{name}.smv")
    wanted = results(model)
    moved = []
    place = sifting.Sifter._place
    monkeypatch.setattr(sifting.Sifter, "_place", lambda *args: moved.append(place(*args)) or moved[-1])
    monkeypatch.setattr(sifting, "_FEW_NODES", 10)
    monkeypatch.setattr(space, "_FIRST_SLACK", 10)
    monkeypatch.setattr(searches, "_HEAD_START", -1000)
    monkeypatch.setattr("mbtlab.smv.encoding.placed", lambda model: placed(model)[::-1])
    assert results(model) == wanted
    assert moved


def test_an_index_stands_above_its_array_and_partners_stand_together():
    pairs = "".join(f"next(b{n}) := a{n};" for n in range(4))
    declared = "".join(f"{letter}{n} : boolean;" for letter in "ab" for n in range(4))
    model = mbt.read(
        f"MODULE main VAR {declared} row : array 0..1 of boolean; x : boolean; i : 0..1; "
        f"ASSIGN {pairs} next(x) := row[i];"
    )
    names = [variable.name for variable in placed(model)]
    assert names[0] == "i"
    assert all(abs(names.index(f"a{n}") - names.index(f"b{n}")) == 1 for n in range(4))


ENDLESS = "MODULE main VAR x : 0..2000000000; odd : boolean; ASSIGN init(x) := 0; init(odd) := FALSE;\n"
ENDLESS += "next(x) := x < 2000000000 ? x + 1 : 0; next(odd) := x < 2000000000 & !odd;"


@pytest.mark.parametrize("formula", ["INVARSPEC x < 5", "AG x < 5", "G x < 5", "!EF x = 5", "!F x = 5"])
def test_an_early_failure_is_found_in_a_model_too_deep_to_search(formula):
    (verdict,) = mbt.verify(mbt.read(ENDLESS), formula)
    assert [row["x"] for row in verdict.run.states] == [0, 1, 2, 3, 4, 5]


@pytest.mark.slow
def test_an_invariant_of_a_model_too_deep_to_search_is_proved_backwards():
    assert mbt.verify(mbt.read(ENDLESS), "AG (odd = (x mod 2 = 1))").holds


def test_elements_that_are_spelt_alike_are_told_apart():
    model = mbt.read(
        "MODULE main VAR i : 0..1; DEFINE m := [[0, 1], [2, 3]];\n"
        "INVARSPEC m[0][i] < 2 INVARSPEC m[i][0] < 2 INVARSPEC m[0][i] = i"
    )
    assert [verdict.holds for verdict in mbt.verify(model)] == [True, False, True]
