"""The kinds of part. Each module has `NEEDS_SOLUTION` and `check(part, answer, answers)`.

`check` yields `Remark`s, and an answer passes if none of them costs anything. It raises `MbtError` for an answer
that it cannot read. If `NEEDS_SOLUTION` is false it also runs in a learners' copy, where `part.solved` is false
and `part.spec` has only the public keys. A module may also have `stored(value)`, which turns what a caller
passes to `exercise.answer` into plain data, `form(part, answer)`, which gives its form's template more values,
and `flaws(part)`, which tells `validate` of checks that can never fail. `course/keys.py` lists each kind's keys.
"""
