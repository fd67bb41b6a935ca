format: 1
exercise: counting
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:07.662445 UTC
answers:
  items:
    transitions: 6
    all-transitions: 21
    1-switch: 9
    round-trips: 6
  measured:
    transitions: 5
    1-switch: 5
    round-trips: 3
  fewest:
    steps: 9
    tests: 15
