title: Predict the fixed points
lesson: 09-temporal-logic
order: 2
minutes: 15
intro: |
  Be the model checker. For each formula, write down the whole set of states after every iteration, such as `s1, s2`, until
  nothing changes. In the pictures, a `p` or `q` under a state's name means that it is true there. `EX Y` is the states with
  **some** successor in Y. `AX Y` is the states whose successors are **all** in Y.
shared:
  structure: |
    s0 --> s1 : a
    s0 --> s2 : b
    s1 --> s3 : a
    s2 --> s2 : a
    s2 --> s3 : b
    s3 --> s4 : a
    s4 --> s5 : a
    s5 --> s5 : a
parts:
  possible:
    kind: iterations
    title: EF, what is possible
    points: 2
    formula: EF p
    define: {p: s4}
    hints:
      - Y1 is where `p` holds. After that, go backwards along the arrows, one step in each iteration.
  inevitable:
    kind: iterations
    title: AF, what is inevitable
    points: 2
    formula: AF p
    define: {p: s4}
    hints:
      - A state joins only when every arrow out of it ends in the previous Y. A loop on the state itself is such an arrow.
  lasting:
    kind: iterations
    title: EG, what can last
    points: 3
    formula: EG p
    define: {p: s0 | s1 | s2 | s3 | s4}
    hints:
      - Start from every state. A state stays if `p` holds in it and some arrow out of it ends in the previous Y.
  until:
    kind: iterations
    title: Until
    points: 3
    formula: E [p U q]
    define: {p: s0 | s2 | s3, q: s4}
    hints:
      - It grows as EF does, but only through states in which `p` holds.
