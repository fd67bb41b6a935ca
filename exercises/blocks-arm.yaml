title: Repair the robot arm
lesson: 12-function-nets
replaced_by: car-hire
order: 1
minutes: 15
intro: |
  A robot arm moves three blocks, B1, B2 and B3, which all start on the table.

  1. The arm holds **one** block at most.
  2. `pickup(x)` lifts a block from the table, and `unstack(x, y)` lifts `x` off `y`. Nothing may lie on the block that is lifted.
  3. `putdown(x)` sets the block in the arm on the table, and `stack(x, y)` sets it on `y`.
  4. Nothing can be set on a block that is covered, or that is in the arm.

  A colleague has made a first draft. In it, `read clear(y)` needs that token to be there, but does not take it.
model: |
  net Blocks
  pickup(x):     ontable(x), clear(x) -> holding(x)
  putdown(x):    holding(x) -> ontable(x), clear(x)
  stack(x, y):   holding(x), read clear(y) -> on(x, y), clear(x)
  unstack(x, y): on(x, y), not holding(_) -> holding(x)
  INIT ontable(B1), ontable(B2), ontable(B3), clear(B1), clear(B2), clear(B3)
  GOAL on(B1, B2), on(B2, B3)
  ASSERT count(holding) <= 1
parts:
  repair:
    kind: net
    title: Repair the net
    points: 6
    aka:
      pickup: [집기, 持ち上げる]
      putdown: [놓기, 下ろす]
      stack: [쌓기, 積む]
      unstack: [내리기, 外す]
    prompt: |
      Edit the text until the net can do all that the rules allow, and nothing else. Keep the names of the events and
      the blocks, and the order of the parameters. The places are up to you: the check compares what can fire, and
      shows the shortest run that is wrong.
    hints:
      - The assertion shows one fault. Write more, and the lint finds the others. Try `ASSERT on(x, y) => not clear(y)`.
      - A `read` arc leaves its token where it is. Is `y` still clear once `x` lies on it?
      - What `stack` takes, `unstack` must give back, and the other way round.
