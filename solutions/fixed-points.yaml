format: 1
exercise: fixed-points
answers:
  possible:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s1, s2, s3, s4}
    - Y4 = {s0, s1, s2, s3, s4}
  inevitable:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s1, s3, s4}
  lasting:
    - Y1 = {s0, s1, s2, s3, s4}
    - Y2 = {s0, s1, s2, s3}
    - Y3 = {s0, s1, s2}
    - Y4 = {s0, s2}
  until:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s2, s3, s4}
    - Y4 = {s0, s2, s3, s4}
parts:
  possible:
    explanation: Each iteration adds the states that are one step further from `p`. From s5 there is no way back.
  inevitable:
    explanation: s2 can loop for ever, so it never joins. Then neither does s0, which can go to s2.
  lasting:
    explanation: s5 goes first. Then s4, s3 and s1 each lose their only successor. s2 stays because of its loop, and s0 because it leads to s2.
  until:
    explanation: s1 leads to `q` too, but `p` does not hold there.
