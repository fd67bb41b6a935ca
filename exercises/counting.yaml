title: Count the coverage items
lesson: 07-coverage
order: 1
minutes: 15
intro: |
  A library lends a book, and lets the reader renew the loan once. N1 says that a second `renew` is refused, so it is an
  invalid attempt, like a blank cell. Answer with pencil and paper, as in an exam. Items that the guards make impossible do not count.
model: |
  final: Lost
  var renewed: bool = false
  T1 Shelved --> Lent : borrow / renewed = false
  T2 Lent --> Lent : renew [not renewed] / renewed = true
  T3 Lent --> Shelved : give back
  T4 Lent --> Overdue : lapse
  T5 Overdue --> Shelved : give back
  T6 Overdue --> Lost : write off
  N1 reject Lent : renew [renewed]
parts:
  items:
    kind: number
    title: The size of each criterion
    points: 4
    prompt: How many items does each criterion have?
    items:
      transitions: Valid transitions
      all-transitions: Valid transitions and invalid attempts
      1-switch: Pairs of valid transitions in a row
      round-trips: Loops, once for each state on them
    hints:
      - Draw the state table. One cell holds both a valid transition and a refusal.
      - For 1-switches, multiply the arrows into each state by the arrows out. Then look at the guard.
  measured:
    kind: number
    title: What one test covers
    points: 3
    prompt: |
      How many items does this test cover?

      `borrow, renew, give back, borrow, lapse, give back`
    items:
      transitions: Different valid transitions
      1-switch: Different pairs
      round-trips: Different round trips
    hints:
      - Write the test as transition ids first. The two `give back` events are different transitions.
      - A round trip repeats no state but the one that it starts in.
  fewest:
    kind: number
    title: The cheapest suite
    points: 3
    prompt: A suite may have any number of tests, and each starts in Shelved. How small can it be?
    items:
      steps: The fewest events, in all tests together, that cover every valid transition
      tests: The fewest tests for all-transitions, if a test may hold only one invalid attempt
    hints:
      - Lent has two arrows out to other states, and Overdue two. How often must each be entered?
      - Each invalid attempt needs a test of its own. You counted them in part 1.
