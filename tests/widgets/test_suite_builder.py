import mbtlab as mbt

LAMP = mbt.machine("T1 Off --> On : press\nT2 On --> Off : dim [level < 3]\nT3 On --> On : dim [level >= 3]")


def test_clicks_build_tests_and_fill_the_bars():
    builder = mbt.build_tests(LAMP)
    builder.act("click", sort="transition", name="T1")
    builder.act("click", sort="transition", name="T3")
    builder.act("new")
    builder.act("click", sort="state", name="On")
    builder.act("input", name="level", value="2")
    builder.act("click", sort="transition", name="T2")
    assert [list(map(str, test.steps)) for test in builder.suite] == [
        ["press", "dim(level=3)"],
        ["press", "dim(level=2)"],
    ]
    assert builder.context()["measured"]["boundaries"].percent == 100
    builder.act("compare")
    assert "Yours takes 1 more" in builder.frame["html"]
    builder.act("remove", index=0)
    builder.act("click", sort="transition", name="T3")
    assert (builder.suite.steps, builder.problem) == (
        2,
        "T3 cannot be the next step. The test has come to Off, and goes on from there.",
    )


def test_an_exercise_saves_each_click_and_keeps_what_it_cannot_read():
    form = mbt.exercise("shortest-suite", save=False)
    form.answer("transitions", "start, flame\nstrat\n")
    builder = form.parts["transitions"].widget
    builder.act("fire", event="start")
    assert form.parts["transitions"].answer == "strat\nstart, flame\nstart\n"
    assert "Compare with the shortest" not in builder.frame["html"]


def test_a_click_keeps_the_typed_value_only_where_it_takes_that_arrow():
    builder = mbt.build_tests(mbt.machine("input n: 0..300\nT1 A --> A : read [n <= 90]\nT2 A --> B : read [else]"))
    for typed in ("40", "hot", "400", "95", "("):
        builder.act("input", name="n", value=typed)
        builder.act("click", sort="transition", name="T1")
        assert not builder.problem
    assert [step.inputs["n"] for step in builder.trace.steps] == [40, 0, 0, 0, 0]


def test_a_final_state_asks_for_no_click():
    builder = mbt.build_tests(mbt.machine("final: B\nA --> B : go"), "transitions")
    assert "Click an arrow" in builder.frame["html"]
    builder.act("fire", event="go")
    assert "Click an arrow" not in builder.frame["html"]
