format: 1
exercise: judging-tests
answers:
  criterion: {a: transitions, b: all-transitions, c: boundaries, d: 1-switch, e: none of these, f: none of these}
  stale: >-
    The code, the model or the adapter. Do the shrunk steps by hand on the real system. If it behaves as the model says,
    the adapter is wrong. If not, the requirement decides between the code and the model, and if it is silent, ask.
parts:
  criterion:
    explanation: |
      A wrong target shows on one transition, and a sneak path only on an invalid attempt. A wrong limit needs the value
      beside it, and leftovers from the previous step need a pair. A hidden counter needs a long test, such as a random
      walk. A mistake that the model shares with the code is found only by review.
    method:
      a: The fault shows whenever T8 is taken, so some criterion in the list is sure to catch it.
      b: Find the cell for `tap` in Broken in the state table. Which criterion tries such cells?
      c: The fault shows at one value only, which is the limit of a guard.
      d: The fault needs T9 and then T7, with nothing in between, whatever the values.
      e: The shortest test that shows it takes T6 five times. Does any of these criteria ask for that?
      f: The model has the same mistake as the code, and every test expects what the model says.
    feedback:
      a:
        all-transitions: That is sure to catch it, but so is an earlier one in the list.
        1-switch: That is sure to catch it, but so is an earlier one in the list.
        boundaries: T8 has no guard, so a suite for boundaries need not take it.
      b: {transitions: No valid transition tries that event in Broken., 1-switch: A 1-switch holds only valid transitions.}
      c: {transitions: A suite may cover T5 at 40 degrees., all-transitions: A suite may cover T5 at 40 degrees.}
      d: {transitions: A suite may take T9 and T7 far apart., all-transitions: A suite may take T9 and T7 far apart.}
      e: {1-switch: A 1-switch is only two steps long. The tests may hold one overheating each., boundaries: The model has no guard that counts to five.}
      f: {boundaries: "The tests take the limit from the model, so they try 4 and 5, and the code agrees."}
