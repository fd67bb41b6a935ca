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
    counts: {transitions: transitions, all-transitions: all-transitions, 1-switch: 1-switch, round-trips: round-trips}
  measured:
    explanation: |
      The test is T1, T2, T3, T1, T4, T5. Its round trips are T2; T3, T1; and T1, T4, T5. The stretch T1, T2, T3 visits
      Lent twice, so it is not one.
    test: borrow, renew, give back, borrow, lapse, give back
    counts: {transitions: covered-transitions, 1-switch: covered-1-switch, round-trips: covered-round-trips}
  fewest:
    explanation: |
      T5 and T6 each need a T4 before them, and those two and T3 each need a T1: 6 + 1 + 2 = 9 events. There are 14 blank
      cells and one refusal, and each ends a test.
    counts: {steps: fewest-steps, tests: tests-for-all-transitions}
