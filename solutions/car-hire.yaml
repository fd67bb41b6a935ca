format: 1
exercise: car-hire
answers:
  repair: |
    net Car hire
    hire(p, c):  read customer(p), yard(c), clean(c), not driving(p, _) -> driving(p, c)
    bring(p, c): driving(p, c) -> yard(c), dirty(c)
    wash(c):     read yard(c), dirty(c) -> clean(c)
    INIT customer(Ann), customer(Bo), yard(Van), yard(Mini), clean(Van), clean(Mini)
    ASSERT dirty(c) => not clean(c)
parts:
  repair:
    explanation: |
      `hire` must take `clean(c)` rather than read it, and needs a customer who has no car. `wash` must only read
      `yard(c)`, or the washed car is gone for good.
