import json
from collections import Counter
from pathlib import Path

import pytest

import mbtlab as mbt
from mbtlab.inputs import measure

RECORDED = json.loads((Path(__file__).parents[1] / "cases/pict-semantics.json").read_text("utf-8"))
REFUSED = {
    "mixed_type_is_string": "double quotes",
    "alias_second_name": "first name",
    "negative_prefix_in_constraint": "without `~`",
    "unknown_param": "no parameter `Z`",
    "unknown_value": "no value",
    "unsat": "No row can meet",
    "fullwidth_colon": "full-width",
    "numeric_equal": "double quotes",
}
OURS = {
    "leading_NOT_first_constraint": {"0\t0", "0\t1", "1\t1"},
    "trailing_comma": {"a\tx", "b\tx"},
    "utf8_bom": {"a\tx", "b\tx", "b\ty"},
    "param_order_and_isnegative": {"a\tx", "a\ty", "~b\tx"},
}


@pytest.mark.parametrize("name", [name for name in RECORDED if "@" not in name])
def test_a_model_means_what_it_means_to_pict(name):
    text, output = RECORDED[name]["model"], RECORDED[name]["output"]
    if name in REFUSED:
        with pytest.raises(mbt.MbtError, match=REFUSED[name]):
            mbt.combine(text)
        return
    design = mbt.combine(text, int(RECORDED[name]["args"][3:] or 2))
    rows = design.to_tsv().splitlines()[1:]
    if name in ("submodel_multiplies", "reuse_forward"):
        assert len(rows) <= len(output) - 1 and measure(text, "\n".join(output)).percent == 100
    else:
        assert Counter(rows) == Counter(OURS.get(name) or output[1:])


def test_every_negative_value_appears_alone_despite_submodels(cases):
    rows = mbt.combine(cases / "reports/negative-submodels.pict").written()
    negatives = [[cell for cell in row if cell.startswith("~")] for row in rows]
    assert sorted(negatives) == [[], ["~blank"], ["~mars"], ["~moon"], ["~nobody"], ["~roof"]]


@pytest.mark.slow
def test_not_applicable_takes_one_row(cases):
    design = mbt.combine(cases / "reports/not-applicable.pict")
    assert [row for row in design if "NA" in row] == [("n", *["NA"] * 10)]
    assert len(design) <= 46


def test_the_command_prints_tsv_json_and_measures(cli, cases, tmp_path):
    model = cases / "reports/korean.pict"
    status, out, err = cli("combine", model)
    assert (status, out.splitlines()[0], len(out.splitlines())) == (0, "운영체제\t브라우저", 4)
    assert "Ruled out: 운영체제 = 윈도우, 브라우저 = 사파리" in err
    data = cli("combine", model, "--strength", "max", "--format", "json")[1]
    assert (data["parameters"], len(data["rows"]), data["minimal"]) == (["운영체제", "브라우저"], 3, True)
    (rows := tmp_path / "rows.tsv").write_text("\n".join(out.splitlines()[:-1]), "utf-16")
    status, out, _ = cli("combine", model, "--measure", rows)
    assert status == 1 and "2 of 3 pairs" in out
    assert cli("describe", model, "--format", "json")[1]["counts"]["constraints"] == 1


def test_a_base_needs_its_value(cli, cases):
    status, _, message = cli("combine", cases / "reports/korean.pict", "--strategy", "base-choice", "--base", "os")
    assert status == 2 and "NAME=VALUE" in message


def test_other_separators_and_case(cli, tmp_path):
    (model := tmp_path / "model.txt").write_text('A: a,b; !c; C\na: x/y\nIF [A] = "C" THEN [a] = "x";')
    _, out, _ = cli("combine", model, "--separator", ";", "--negative", "!", "--alias", "/", "--case-sensitive")
    assert [line.split("\t")[0] for line in sorted(out.splitlines())] == ["!c", "A", "C", "a,b"] and "\ty" in out


def test_weights_decide_spare_cells():
    column = [row[2] for row in mbt.combine("a: 1,2,3,4,5,6\nb: 1,2,3,4,5,6\nc: rare, usual (500)")]
    assert column.count("rare") <= 12


def test_a_seed_file_leads_and_what_is_stale_is_noted(tmp_path):
    (seeds := tmp_path / "seeds.tsv").write_text("B\tA\tOld\ny\t2\tq\n\t1\nz\t3\nx\t2\n")
    design = mbt.combine('A: 1, 2, 3\nB: x, y\nIF [A] = 2 THEN [B] = "y";', require=seeds)
    assert design[0] == (2, "y") and [row[0] for row in design[1:3]] == [1, 3]
    assert (len(design), len(design.notes)) == (5, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: 1, 2\na: 3, 4", "line 2.*Two parameters"),
        ("A: 1, 2\n言語: 日本語、英語", "line 2.*not a full-width comma"),
        ("A: 1, 2\n[A] == 1;", "line 2, column 5: PICT has no `==`. Write `=`"),
        ("A: 1, 2\n[A] != 1;", "Write `<>`"),
        ("A: 1, 2\n[A] = 1 || [A] = 2;", "Write `OR`"),
        ("A: x, y\n[A] = 'x';", 'Write `"`'),
        ("A: 1, 2\n[A] = 1\n[A] = 2;", "line 2, column 7: A `;` is missing"),
        ('A: "x", "y"\n[A] = "x";', "Quotes in a parameter's line are part of the value"),
        ("A: 1, 2\nB:", "line 2.*no values"),
        ("A: 1, 2\n{A, C} @ 2", "line 2, column 5.*no parameter `C`"),
        ("A: 1, 2\n[A] = 1", "line 2.*`;`"),
        ("A: 1, 2\n[A] = 1;\nB: 1, 2", "line 3.*Parameters come before"),
        ("A: 1, 2\nB: 1, 2\n[A] = 1;\n{A, B} @ 2", "line 4.*Sub-models come before"),
        ("A: 1, 2\nB: 1, 2\n[A] = 1;\n[B] = 1;\n[A] = 2;", r"`\[A\] = 1` \(line 3\) together with `\[A\] = 2`"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(mbt.MbtError, match=message):
        mbt.combine(text)


@pytest.mark.slow
def test_the_corpus(corpus):
    for name, expected in json.loads((corpus / "pict/expected.json").read_text("utf-8")).items():
        model = corpus / "pict" / name
        if expected.get("pict_error") or name == "ms_real021.pict":
            with pytest.raises(mbt.MbtError, match=rf"{name}:\d+"):
                mbt.combine(model)
            if expected.get("pict_error"):
                continue
            model = model.read_text("utf-8").replace('"COE", ', "")  # no such value; PICT passes over it
        seeds = [corpus / "pict" / word[3:] for word in expected.get("pict_args", ())]
        design = mbt.combine(model, require=seeds[0] if seeds else (), effort=0.3)
        assert len(design) <= min(expected["pict_rows"], expected.get("best_published_rows", 999) + 2), name
        assert design.goals.needed == expected.get("valid_pairs", design.goals.needed)
        if (theirs := corpus / "pict/pict-output" / f"{name}.tsv").exists():
            measured = measure(model, theirs)
            assert not measured.problems and (measured.percent == 100 or design.model.submodels), name
