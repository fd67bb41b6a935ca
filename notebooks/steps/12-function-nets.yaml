title: Function nets
model: |
  net Blocks
  pickup(x):     ontable(x), clear(x), not holding(_) -> holding(x)
  putdown(x):    holding(x) -> ontable(x), clear(x)
  stack(x, y):   holding(x), clear(y) -> on(x, y), clear(x)  when x != y
  unstack(x, y): on(x, y), clear(x), not holding(_) -> holding(x), clear(y)
  INIT ontable(B1), ontable(B2), ontable(B3), clear(B1), clear(B2), clear(B3)
  GOAL on(B1, B2), on(B2, B3)
  ASSERT count(holding) <= 1
  ASSERT on(x, y) => not clear(y)
parts:
  two-steps:
    kind: choice
    title: What did you find?
    prompt: Which two steps does this net allow, although the requirement forbids them?
    model: |
      net Blocks, first draft
      pickup(x):  ontable(x) -> holding(x)
      putdown(x): holding(x) -> ontable(x)
      INIT ontable(B1), ontable(B2)
    drawn: false
    options:
      - "`pickup(B1)`, then `putdown(B1)`"
      - "`pickup(B1)`, then `pickup(B1)`"
      - "`pickup(B1)`, then `pickup(B2)`"
      - "`pickup(B1)`, then `putdown(B2)`"
    answer: "`pickup(B1)`, then `pickup(B2)`"
    feedback:
      "`pickup(B1)`, then `putdown(B1)`": The net allows that, and so does the requirement.
      "`pickup(B1)`, then `pickup(B1)`": The first step takes the token B1 out of `ontable`, so the net refuses the second.
      "`pickup(B1)`, then `putdown(B2)`": "`putdown(B2)` needs the token B2 in `holding`, and only B1 is there."
    explanation: |
      The arm holds both blocks, which breaks point 2. A place can hold any number of tokens, unless a rule prevents it.
    see: {replay: "pickup(B1), pickup(B2)"}
    practice: ideas+markings
  one-at-a-time:
    kind: net
    title: Repair until the finding goes
    prompt: |
      Click the finding to read it. Then give one rule an inhibitor arc. Put a comma between the things on its left side.
    start: |
      net Blocks, first draft
      pickup(x):  ontable(x) -> holding(x)
      putdown(x): holding(x) -> ontable(x)
      INIT ontable(B1), ontable(B2)
      ASSERT count(holding) <= 1
    answer: |
      net Blocks, first draft
      pickup(x):  ontable(x), not holding(_) -> holding(x)
      putdown(x): holding(x) -> ontable(x)
      INIT ontable(B1), ontable(B2)
      ASSERT count(holding) <= 1
    slip: |
      net Blocks, first draft
      pickup(x):  ontable(x) -> holding(x)
      putdown(x): holding(x), not holding(_) -> ontable(x)
      INIT ontable(B1), ontable(B2)
      ASSERT count(holding) <= 1
    hints:
      - Which event must wait until the arm is empty? `not holding(x)` would ask only about that same block.
    explanation: |
      The picture now has an arc that ends in a circle. Another repair is a place `free`, with one token that `pickup` takes
      and `putdown` gives back.
    practice: ideas+markings
  enabled:
    kind: choice
    title: Predict
    prompt: B1 lies on B2, and the arm holds B3. Which of these can fire?
    options:
      - "`stack(B3, B2)`"
      - "`stack(B3, B1)`"
      - "`unstack(B1, B2)`"
      - "`putdown(B1)`"
    answer: "`stack(B3, B1)`"
    feedback:
      "`stack(B3, B2)`": It needs `clear(B2)`, and that token was taken when B1 was set on B2.
      "`unstack(B1, B2)`": B1 is clear and on B2. But the rule also says `not holding(_)`.
      "`putdown(B1)`": It needs `holding(B1)`, and the arm holds B3.
    explanation: |
      An event is enabled only if everything on the left of its rule is true, for the same values of its variables.
    see: {replay: "pickup(B1), stack(B1, B2), pickup(B3), stack(B3, B1)"}
    practice: ideas+markings
  two-step-runs:
    kind: number
    title: Count the branches
    prompt: All three blocks lie on the table. How many different runs of exactly two steps are there?
    answer: 9
    feedback:
      3: Those are the first steps. Each can go on in several ways.
      6: You counted the ways to stack. The arm can also put its block down again.
      12: A block cannot be set on itself, so each has only two others to go on.
      15: The inhibitor arc keeps the arm from picking up a second block.
      2: Count the steps with their values. `pickup(B1)` and `pickup(B2)` are different.
    hints:
      - Multiply the number of first steps by the number of steps that are enabled after one of them.
    explanation: |
      The arm can pick up any of three blocks. It can then put that block down, or stack it on either of the other two.
    practice: ideas+markings
