import mbtlab as mbt
from mbtlab.widgets import table_editor

THREE_DECISIONS = """\
## First

| | | R1 | R2 | R3 |
|---|---|---|---|---|
| condition | a | 1 | 2 | 3 |
| action | x | 1 | 2 | 3 |

## Second

| | | R1 | R2 |
|---|---|---|---|
| condition | b | Y | N |
| action | y | 1 | 2 |

## Third

| | | R1 | R2 |
|---|---|---|---|
| condition | c | Y | N |
| action | z | 1 | 2 |
"""


def rules_of(editor):
    return [finding.rule for finding in editor.report.findings]


def test_fixes_lead_to_a_clean_table(cases):
    editor = mbt.edit(mbt.load(cases / "tables" / "checksum.csv"))
    for _ in range(2):
        editor.act("open", index=0)
        editor.act("fix", index=0)
    assert rules_of(editor) == ["undecided-action"]
    for rule in editor.report.findings[0].elements:
        editor.act("write", edit="set_cell", row=4, rule=rule, value="")
        editor.act("write", edit="set_cell", row=5, rule=rule, value="X")
    assert (rules_of(editor), editor.problem) == ([], "")
    editor.act("minimise")
    assert "proved equivalent" in editor.notice
    assert editor.model.decide(registered=True, insured=False, urgent=True, referred=False).result["queue"]


def test_a_half_typed_cell_loses_nothing(cases):
    editor = mbt.edit(mbt.load(cases / "tables" / "tiers.csv"))
    editor.act("edit", edit="add_row", sort="condition")
    editor.act("write", edit="set_heading", row=2, value="")
    assert "has no name" in editor.text_problem
    editor.act("write", edit="set_heading", row=2, value="age")
    editor.act("write", edit="set_cell", row=2, rule="R1", value="<")
    assert "not a comparison" in editor.text_problem
    editor.act("write", edit="set_cell", row=2, rule="R1", value="< 18")
    assert editor.report.findings[0].witness["age"] == 18
    editor.act("undo")
    editor.act("undo")
    assert editor.model == mbt.load(cases / "tables" / "tiers.csv")


def test_one_of_several_decisions(corpus):
    editor = mbt.edit(mbt.load(corpus / "dmn" / "camunda-dinnerDecisions.dmn"))
    editor.act("decision", value="1")
    editor.act("edit", edit="delete_rule", rule="R1")
    assert ("rule-gap", "Dish") in [(f.rule, f.state) for f in editor.report.findings]
    editor.act("expand")
    assert (editor.problem, editor.model.name, editor.draft.name) == ("", "Beverages", "Dish")


def test_a_decision_too_large_for_the_grid_does_not_shift_the_others(monkeypatch):
    monkeypatch.setattr(table_editor, "MAX_RULES", 2)
    editor = mbt.edit(mbt.read(THREE_DECISIONS))
    shown = [editor.draft.name]
    for position in ("2", "1"):
        editor.act("decision", value=position)
        shown.append(editor.draft.name)
    assert shown == ["Second", "Third", "Second"]


def test_saving_a_workbook(cases, tmp_path):
    editor = mbt.edit(mbt.load(cases / "tables" / "shipping.csv"))
    for _ in range(2):
        editor.act("save", file=str(tmp_path / "t.xlsx"))
        assert editor.problem == ""
    assert mbt.diff(editor.model, mbt.load(tmp_path / "t.xlsx")).same
