format: 1
exercise: blocks-arm
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:06.836275 UTC
answers:
  repair: |
    net Blocks
    pickup(x):     ontable(x), clear(x), not holding(_) -> holding(x)
    putdown(x):    holding(x) -> ontable(x), clear(x)
    stack(x, y):   holding(x), clear(y) -> on(x, y), clear(x)
    unstack(x, y): on(x, y), clear(x), not holding(_) -> holding(x), clear(y)
    INIT ontable(B1), ontable(B2), ontable(B3), clear(B1), clear(B2), clear(B3)
    GOAL on(B1, B2), on(B2, B3)
    ASSERT count(holding) <= 1
    ASSERT on(x, y) => not clear(y)
    ASSERT holding(x) => not clear(x)
