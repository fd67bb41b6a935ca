format: 1
exercise: counting
answers:
  items: {transitions: 6, all-transitions: 21, 1-switch: 9, round-trips: 6}
  measured: {transitions: 5, 1-switch: 5, round-trips: 3}
  fewest: {steps: 9, tests: 15}
parts:
  items:
    explanation: |
      The table has 4 × 5 = 20 cells: 6 hold a transition and 14 are blank. N1 shares its cell with T2, which makes 21.
      Shelved has 2 × 1 pairs, Lent 2 × 3 and Overdue 1 × 2. Of those 10, T2 then T2 is infeasible. The three loops pass
      through 1, 2 and 3 states, which makes 6 round trips.
    feedback:
      transitions: {7: A refusal is not a valid transition., 5: Two arrows with the same event are two transitions.}
      all-transitions: {20: That is the number of cells. One cell holds two items., 16: "Lost is final, but its blank cells count too."}
      1-switch: {10: One of those pairs can never happen.}
      round-trips: {3: That is the number of loops. Each counts once for each state on it.}
  measured:
    explanation: |
      The test is T1, T2, T3, T1, T4, T5. Its round trips are T2; T3, T1; and T1, T4, T5. The stretch T1, T2, T3 visits
      Lent twice, so it is not one.
    feedback:
      transitions: {6: A transition that is taken twice counts once., 4: The two `give back` events take different arrows.}
      round-trips: {4: One of your loops visits a state twice.}
  fewest:
    explanation: |
      T5 and T6 each need a T4 before them, and those two and T3 each need a T1: 6 + 1 + 2 = 9 events. There are 14 blank
      cells and one refusal, and each ends a test.
    feedback:
      steps: {6: Some arrows must be taken again to get back to the others.}
      tests: {14: The refusal N1 is an invalid attempt too.}
