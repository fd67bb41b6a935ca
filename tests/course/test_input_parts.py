import pytest

import mbtlab as mbt
from mbtlab.course.checking import check_part


@pytest.mark.parametrize(
    ("name", "part", "answer", "said"),
    [
        ("boundary-values", "age", "-1 0 5 6 18 19 64 65 120 121", "Right"),
        ("boundary-values", "age", "-1, 0, 5, 6, 18, 19, 65, 66, 120, 121", "last value of “full fare” is treated"),
        ("boundary-values", "age", "[-1, 0, 5, 6, 18, 19, 64, 65, 120, 121]", "Right"),
        ("boundary-values", "dates", "2028/2/14 2028年2月15日, 2028년 2월 29일, 2028. 3. 1., 2028.03.31", "5 of 10"),
        ("boundary-values", "dates", "2028-02-30", "The calendar has no day 2028-02-30."),
        ("boundary-values", "age", list(range(-1, 122)), "10 are allowed"),
        ("boundary-values", "age", "six", "`six` is not a plain value"),
        ("boundary-values", "weight", "0.005", "no 0.005 between 0.00 and 0.01"),
        ("boundary-values", "dates", "2028-02-14, 2028-02-15, 2028-02-29, 2028-03-01, 2028-03-31, 2028-04-01", "`==`"),
        ("pairwise-by-hand", "switches", "on,on,on\non,off,off\noff,on,off\noff,off,on", "Right"),
        ("pairwise-by-hand", "switches", "on,on,on\non,off,off\noff,on,off", "9 of 12 pairs"),
        ("pairwise-by-hand", "switches", "1. on on on\n2. on off off\n3. off on off\n4. off off on", "Right"),
        ("pairwise-by-hand", "switches", "|wifi|bluetooth|location|\n|---|:-:|---|\n| on | on | on |", "3 of 12"),
        ("pairwise-by-hand", "switches", "on,on", "Row 1 has 2 values"),
        ("pairwise-by-hand", "checkout", "locker, cash, guest, web", "breaks the constraint"),
    ],
)
def test_answers_are_judged_by_what_they_catch(name, part, answer, said):
    exercise = mbt.exercise(name, save=False)
    exercise.answer(part, answer)
    verdict = check_part(exercise.exercise.part(part), {part: exercise.file.answers.parts[part]})
    assert said in verdict.to_json()["feedback"] and verdict.passed == (said == "Right")
