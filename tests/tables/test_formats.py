import re

import openpyxl
import pandas as pd
import pytest

import mbtlab as mbt
from mbtlab import MbtError
from mbtlab.tables.formats.layout import has_labels

CLEAN = "condition,vip,Y,N,N\ncondition,weight,-,< 1.5,>= 1.5\naction,free,O,O,X\naction,points,5%,2%,2%\n"
SAVED = {
    "semicolons.csv": "Shipping;;;;\n\ncondition;vip;Y;N;N\n;;;;\ncondition;weight;-;< 1,5;>= 1,5\naction;free;O;O;X\n"
    "action;points;5%;2%;2%\n",
    "turned.csv": ",condition,condition,action,action\n,vip,weight,free,points\nR1,Y,-,O,5%\nR2,N,< 1.5,O,2%\n"
    "R3,N,>= 1.5,X,2%\n",
    "turned bare.tsv": "condition\t\taction\t\nvip\tweight\tfree\tpoints\nT\t\tX\t5%\nF\t<1.5\tX\t2%\nF\t≥ 1.5\t\t2%\n",
    "sections.csv": "Conditions,1,2,3\nvip,yes,no,no\nweight,n/a,< 1.5,>= 1.5\n"
    "Actions,,,\nfree,X,X,\npoints,5%,2%,2%\n",
    "page.md": "# Notes\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n## Shipping\n\n| | | R1 | R2 | R3 |\n|-|-|:-:|:-:|:-:|\n"
    "| **condition** | vip | Y | N | N |\n| | weight | - | `< 1.5` | &gt;= 1.5 |\n| action | free | ○ | ○ | × |\n"
    "| action | points | 5% | 2% | 2% |\n",
    "blanks.table": "                R1   R2      R3\n条件1  vip      Y    N       N\n"
    "条件2  weight   -    < 1.5   >= 1.5\n"
    "-----\n動作   free     X    X\n動作   points   5%   2%      2%\n",
}


def same_as_clean(table):
    return mbt.diff(mbt.read(CLEAN), table).same and [rule.name for rule in table.rules] == ["R1", "R2", "R3"]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_text(SAVED[name], "utf-8-sig", newline="\r\n")
    assert same_as_clean(mbt.load(tmp_path / name))
    assert same_as_clean(mbt.read(SAVED[name]))


def test_a_workbook_with_a_title_merged_cells_and_percentages(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    rows = [["Shipping"], [], ["condition", "vip", True, False], [None, "weight", "-", "< 1.5", ">= 1.5"]]
    for row in [[], *rows, ["action", "free", "O", "O", "X"], [None, "points", 0.05, 0.02, 0.02]]:
        sheet.append([None, *row])
    for area in ("B2:F2", "B4:B5", "B6:B7", "E4:F4"):
        sheet.merge_cells(area)
    for cell in sheet[7]:
        cell.number_format = "0%"
    book.create_sheet("Notes")["A1"] = "Ask finance"
    book.save(tmp_path / "배송 표.xlsx")
    table = mbt.load(tmp_path / "배송 표.xlsx")
    assert same_as_clean(table)
    assert table.name == "Shipping"


@pytest.mark.parametrize(
    ("text", "inputs", "result"),
    [
        ("Condition,Rule 1,Rule 2\nCondition 1,T,F\nAction 1,X,", {"Condition 1": False}, False),
        ("condition,age,0-17,18-64,65+\naction,fare,1,2,3", {"age": 64}, 2),
        ("조건,나이,19 미만,19 이상\n액션,판매,X,O", {"나이": 19}, True),
        ('condition,amount,"< 50,000",">= 50,000"\naction,fee,"3,000",0', {"amount": 49999}, 3000),
        ("condition,Age > 18?,Y,N\naction,adult,Y,N", {"Age": 18}, False),
        ("condition,User - admin,Y,N\naction,let in,1,2", {"User - admin": "no"}, 2),
        ("condition,grade = gold,Y,N,N\ncondition,grade = silver,N,Y,N\naction,off,9,5,0", {"grade": "tin"}, 0),
        ("条件,金額≧５０００,Y,N\n動作,送料,0,500", {"金額": 5000}, 0),
        ("条件,金額＞１００,Y,N\n動作,送料,0,500", {"金額": 100}, 500),
        ("条件,会員,Y,N\n条件,券,ー,ー\n動作,割引,○,ー", {"会員": False}, False),
        ("condition,vip,✓,✗\naction,free,✓,✗", {"vip": False}, False),
        ("condition,vip,Y,N\naction,free,Y,×", {"vip": False}, False),
        ("condition,vip,Y,N\naction,code,007,1", {"vip": True}, "007"),
        ("condition,size,S,N\naction,price,1,2", {"size": "N"}, 2),
    ],
)
def test_cells_as_people_write_them(text, inputs, result):
    assert mbt.read(text, ".csv").decide(inputs).result == result


def test_data_frames(tmp_path):
    assert same_as_clean(mbt.load(mbt.read(CLEAN).to_frame()))
    assert same_as_clean(mbt.load(mbt.read(CLEAN).to_frame().T))
    (tmp_path / "t.csv").write_text(SAVED["turned.csv"])
    assert same_as_clean(mbt.load(pd.read_csv(tmp_path / "t.csv")))
    plain = mbt.load(pd.DataFrame({"age": ["< 18", ">= 18", ">= 18"], "vip": [None, True, False], "fee": [0, 5, 7.5]}))
    assert plain.decide(age=20, vip=False).result == 7.5
    assert "`fee`, is the action" in plain.assumed[0]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".md"])
@pytest.mark.slow
def test_the_corpus_survives_writing(corpus, tmp_path, suffix):
    for path in sorted((corpus / "dmn").glob("*.dmn")):
        table = mbt.load(path)
        if table.others and suffix in (".csv", ".tsv"):
            with pytest.raises(MbtError, match="holds one table"):
                mbt.save(table, tmp_path / f"out{suffix}")
            continue
        (tmp_path / f"out{suffix}").unlink(missing_ok=True)
        mbt.save(table, tmp_path / f"out{suffix}")
        again = mbt.load(tmp_path / f"out{suffix}")
        assert mbt.diff(table, again).same, path.name
        assert {f.rule for f in mbt.lint(again).findings} == {f.rule for f in mbt.lint(table).findings}, path.name


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".md"])
def test_text_stays_text(tmp_path, suffix):
    texts = ["=1+1", "@home", "a|b", "<b>*x*</b>", "007", "X", "back\\slash", "한글, 日本語"]
    quoted = ['"""' + text.replace("\\", "\\\\") + '"""' for text in texts]
    table = mbt.read(f"condition,n,{','.join(map(str, range(8)))}\naction,say,{','.join(quoted)}")
    mbt.save(table, tmp_path / f"t{suffix}")
    again = mbt.load(tmp_path / f"t{suffix}")
    assert [again.decide(n=n).result for n in range(8)] == texts
    assert ">@home<" in mbt.draw(again).svg()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2", "no decision table"),
        ("condition,x,Y,N\nconditon,z,Y,N\naction,y,1,2", "line 2, column 1: `conditon` is neither"),
        ("condition,x,Y,N,Yse\naction,y,1,2,3", "column 5: `Yse` stands among yes and no"),
        ("condition,x > 5만원,Y,N\naction,y,1,2", "unit that is unknown"),
        ("condition,x,=> 5,-\naction,y,1,2", "not a comparison"),
        ("condition,x,< 5,many\naction,y,1,2", "column 4: `many` is not understood, in a row that compares"),
        ("condition,x,< 5,>= 5 and < y\naction,y,1,2", "has two limits"),
        ("condition,x,X,\ncondition,z,,X\naction,y,1,2", "could mean yes or no"),
        ('condition,"x: {gold, silver}",gold,sliver\naction,y,1,2', "Did you mean `silver`"),
        ("condition,x,Y,N\naction,y,1,2\nhit policy,FRIST", "Did you mean `FIRST`"),
        (",,R1,R1\ncondition,x,Y,N\naction,y,1,2", "Two rules are named `R1`"),
        ("condition,x,Y\naction,y,1\naction,z,2\nhit policy,C+", "takes one action"),
        ("condition,day,< 2024-13-01\naction,y,1", "not a date"),
    ],
)
def test_what_has_no_meaning_is_refused(text, message):
    with pytest.raises(MbtError, match=re.escape(message)):
        mbt.read(text, ".csv")


def test_a_condition_that_is_worked_out_is_no_input(cli, cases):
    status, _, said = cli("decide", cases / "tables/shipping.csv", "amount >= 50000=Y")
    assert status == 2
    assert "Give a value for `amount`" in said


def test_a_broken_workbook(tmp_path):
    (tmp_path / "t.xlsx").write_text("not a workbook")
    with pytest.raises(MbtError, match="not an Excel workbook"):
        mbt.load(tmp_path / "t.xlsx")


def dmn(formula, test="-"):
    return mbt.read(
        f"""<definitions><inputData name="Order size"><variable name="Order size" typeRef="number"/></inputData>
        <decision name="d"><decisionTable><input><inputExpression><text>Order size</text></inputExpression></input>
        <output/><rule><inputEntry><text><![CDATA[{test}]]></text></inputEntry>
        <outputEntry><text><![CDATA[{formula}]]></text></outputEntry></rule></decisionTable></decision></definitions>""",
        ".dmn",
    )


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("Order size * 0.1 + 1", 1.7),
        ("min(Order size, 5, 9) + abs(-2)", 7),
        ('if Order size > 9 then "big" else if Order size in [5..7] then "middling" else "small"', "middling"),
        ("floor(Order size / 2) + ceiling(Order size / 2)", 7),
        ("Order size between 1 and 6 or not(Order size = 7)", False),
        ("null", None),
    ],
)
def test_simple_feel(formula, result):
    table = dmn(formula)
    assert not table.unread
    assert table.decide({"Order size": 7}).result == result


@pytest.mark.parametrize(("test", "passing"), [("]1..3[", [2]), ("(1..3], 0", [0, 2, 3]), ("? * 2 > 5", [3, 4])])
def test_unary_tests(test, passing):
    assert [n for n in range(5) if dmn("1", test).decide(Order_size=n).rules] == passing


@pytest.mark.parametrize("table", [dmn("1", 'starts with(?, "a")'), dmn("for i in 1..3 return i")])
def test_feel_beyond_that_is_named_and_the_file_still_lints_and_draws(table):
    report = mbt.lint(table)
    assert not report.complete
    assert not report.errors
    assert "<svg" in mbt.draw(report).svg()
    with pytest.raises(MbtError, match="could not be interpreted"):
        table.decide(Order_size=1)


def test_decisions_feed_each_other_by_id_but_never_feed_input_data():
    table = mbt.read(
        """<definitions><inputData name="n"><variable name="n" typeRef="number"/></inputData>
        <inputData name="spare"><variable name="spare"/></inputData>
        <decision id="twice" name="Double it"><decisionTable><input label="The number"><inputExpression><text>n</text>
        </inputExpression></input><output name="n"/><rule><inputEntry><text>-</text></inputEntry>
        <outputEntry><text>n * 2</text></outputEntry></rule></decisionTable></decision>
        <decision name="Sum"><literalExpression><text>twice + n</text></literalExpression></decision></definitions>""",
        ".dmn",
    )
    assert table.decide({"The number": 2, "spare": "x"}).result == 6
    assert table.decision("twice").decide(n=2).result == 4


def test_text_that_is_compared_only_with_other_text():
    data = "".join(f'<inputData name="{n}"><variable name="{n}" typeRef="string"/></inputData>' for n in "ab")
    rules = "".join(
        f"<rule><inputEntry><text>{test}</text></inputEntry><outputEntry><text>{same}</text></outputEntry></rule>"
        for test, same in (("b", "true"), ("not(b)", "false"))
    )
    table = mbt.read(
        f"""<definitions>{data}<decision name="d"><decisionTable><input><inputExpression><text>a</text>
        </inputExpression></input><output/>{rules}</decisionTable></decision></definitions>""",
        ".dmn",
    )
    assert [table.decide(a="hi", b=b).result for b in ("hi", "ho")] == [True, False]
    assert mbt.lint(table).findings == ()


def test_other_notations_are_not_taken_for_tables():
    assert not has_labels("Input Type: a, b\nOutput Format: c, d")
    assert has_labels("condition  age: 0..9  < 5\naction  fare  1")
