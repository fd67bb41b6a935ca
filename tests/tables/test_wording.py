import csv
import io
import re
from dataclasses import replace

import pytest

import mbtlab as mbt
from mbtlab import MbtError


def row(cells, heading="v"):
    out, cells = io.StringIO(), cells.split("|")
    csv.writer(out).writerows([["condition", heading, *cells], ["action", "y", *range(len(cells))]])
    return mbt.read(out.getvalue(), ".csv")


@pytest.mark.parametrize(
    ("worded", "plain"),
    [
        ("１８歳未満|18歳以上65歳以下|65歳〜", "< 18|[18..65]|>= 65"),
        ("18歳から64歳まで|64歳超", "[18..64]|> 64"),
        ("만 18세 미만|18세 이상, 65세 미만|65세 초과", "< 18|[18..65)|> 65"),
        ("5만원 미만|5만원 이상 ~ 10만원 미만|100,000원 이상", "< 50000|[50000..100000)|>= 100000"),
        ("1만5천원 이하|> 1.5만원|2천5백만원|1억 2000만원 이상", "<= 15000|> 15000|25000000|>= 120000000"),
        ("5000~1만원|3만~5만원", "[5000..10000]|[30000..50000]"),
        ("under 18|18 to 64|65 and over|over 70 years old", "< 18|[18..64]|>= 65|> 70"),
        ("up to 1 item|2 items|3 or more items", "<= 1|2|>= 3"),
        ("between 3 and 8|at least 3 but less than 8|under 3 or over 9|not(under 4)", "[3..8]|[3..8)|< 3, > 9|>= 4"),
        ("< $50|$50 - $100|over $1,000|$50k+", "< 50|[50..100]|> 1000|>= 50000"),
        ("< 5kg|[5kg..10kg)|>= 10.5 kg", "< 5|[5..10)|>= 10.5"),
        ("-5도 미만|-5~0도|10~20", "< -5|[-5..0]|[10..20]"),
        ("7일 이내|> 8일", "<= 7|> 8"),
        ("30분 미만|1시간 이상", "< 30min|>= 1h"),
        ("1-3, 7|4-6|8,9", "[1..3], 7|[4..6]|8, 9"),
    ],
)
def test_limits_in_words_are_understood(worded, plain):
    assert list(row(worded).matching.values()) == list(row(plain).matching.values())


def test_overlaps_and_gaps_between_them_are_found():
    report = mbt.lint(row("18세 이하|18세 이상 65세 미만|65세 초과", "나이"))
    assert [(f.rule, f.witness) for f in report.findings] == [
        ("rule-conflict", {"나이": 18}),
        ("rule-gap", {"나이": 65}),
    ]
    assert report.model.assumed == ("`나이` is a whole number, in 세",)


def test_an_input_may_carry_the_unit_of_its_row_and_no_other():
    table = row("5만원 미만|5만원 이상")
    assert [table.decide(v=v).rules for v in (49999, "5만원", "49999")] == [("R1",), ("R2",), ("R1",)]
    with pytest.raises(MbtError, match="is in `h`"):
        row("within 24h|over 24h").decide(v="10kg")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("500g 미만|1kg 이상", "column 4: `1kg 이상` is in `kg`"),
        ("3~5만원|5만원 초과", "column 3: In `3~5만원` it is not clear"),
        ("under 18|adult", "`adult` is not understood"),
        ("under 18|18 upwards", "`18 upwards` is not understood"),
        *(
            (f"{cell}|other", f"`{cell}` looks like a limit")
            for cell in ("주 3회 이상", "age < 18", "오만원 이상", "十八歳未満", "20代以下", "under ten", "9:00-12:00")
        ),
    ],
)
def test_a_limit_is_never_taken_for_a_name(cells, message):
    with pytest.raises(MbtError, match=re.escape(message)):
        row(cells)


@pytest.mark.parametrize(
    "cells",
    [
        "정상|이상",
        "3G|4G",
        "1 year|2 years",
        "20代|30代",
        "03-1234|100-0001",
        "S21+|iPhone 15 Pro Max",
        "九州まで|四国まで",
    ],
)
def test_names_stay_names(cells):
    assert row(cells).inputs[0].domain.values == tuple(cells.split("|"))


def test_names_that_are_listed_or_fed_may_look_like_limits():
    listed = row("under 18|adult", "v: {under 18, adult}")
    assert mbt.read(mbt.to_text(listed.minimise().table)).decide(v="under 18").result == 0
    fed = mbt.read(
        "## Fare\n| condition | group | under 18 | adult |\n|-|-|-|-|\n| action | fare | 1 | 2 |\n\n"
        "## Group\n| condition | age | under 18 | 18+ |\n|-|-|-|-|\n| action | group | under 18 | adult |\n"
    )
    assert fed.decide(age=17).result == 1


def test_questions_about_one_number_are_said_to_be_unrelated():
    table = mbt.read("조건,5만원 이상인가,Y,N\n조건,10만원 이상인가,Y,N\n액션,할인,1,0")
    assert "have nothing to do with each other" in table.assumed[0]


@pytest.mark.parametrize(
    ("worded", "plain"),
    [
        ("any|gold|don't care|무관", "-|gold|-|-"),
        ("Y|N|不問", "Y|N|-"),
        ("金|金以外|金、銀|골드 제외", "金|not(金)|金, 銀|not(골드)"),
        ("gold or silver|gold/bronze|gold|A/B|rain or shine", 'gold, silver|gold, bronze|gold|"A/B"|"rain or shine"'),
        ("< 2024/1/5|[2024.01.05..2024년 2월 1일)", "< 2024-01-05|[2024-01-05..2024-02-01)"),
    ],
)
def test_other_everyday_spellings(worded, plain):
    assert list(row(worded).matching.values()) == list(row(plain).matching.values())


def test_a_listed_value_is_never_respelt():
    assert row("any|a or b|a", "v: {any, a or b, a}").decide(v="a").rules == ("R3",)


def test_other_takes_the_values_that_the_row_does_not_name():
    assert [row("KR|그 외").decide(v=v).rules for v in ("KR", "US")] == [("R1",), ("R2",)]


def test_a_date_is_never_taken_for_arithmetic():
    with pytest.raises(MbtError, match='date\\("2024-01-31"\\)'):
        row("Y|N", "day < 2024/01/31")
    assert row("< 2024-02-01|>= 2024-02-01").decide(v="2024/1/31").rules == ("R1",)


def test_the_handout_keeps_a_limit_with_its_word():
    table = mbt.read("조건1  나이   18세 미만 18세 이상\n액션  요금  0 5")
    assert table.decide(나이=18).result == 5


@pytest.mark.parametrize(
    ("cells", "policy", "result"),
    [
        ("5%,10%", "C>", "10%"),
        ("5%,10%", "C<", "5%"),
        ("$5,$10.5", "C+", "$15.5"),
        ('"3,000원",1만원', "C+", "13000원"),
    ],
)
def test_amounts_are_collected_as_numbers(cells, policy, result):
    assert mbt.read(f"condition,a,Y,-\naction,y,{cells}\nhit policy,{policy}").decide(a=True).result == result


def test_different_units_are_never_compared():
    with pytest.raises(MbtError, match="in `kg` in one table"):
        mbt.diff(row("under 1kg"), row("under 1000g"))
    with pytest.raises(MbtError, match="one unit"):
        mbt.read("condition,a,Y,-\naction,y,5%,$10\nhit policy,C>").decide(a=True)


def test_a_priority_without_a_list_is_said_to_follow_the_order():
    assert "rank in their order" in mbt.read("condition,a,Y,-\naction,y,low,high\nhit policy,P").assumed[0]


@pytest.mark.parametrize("cells", ["30분 미만|1시간 이상", "7일 이내|> 7일", "under 18|18 or 20"])
def test_a_rule_means_the_same_once_the_others_are_gone(cells):
    table = row(cells)
    for rule in table.expand().rules:
        alone = replace(table, rules=(rule,))
        assert mbt.diff(alone, mbt.read(mbt.to_text(alone))).same


@pytest.mark.parametrize("value", ["관계 없음", "問わない", "무엇이든"])
def test_other_words_for_any_are_values_in_our_own_layout(value):
    assert row(f"family|{value}").inputs[0].domain.values == ("family", value)
