title: Testing a real service
parts:
  unseen:
    kind: choice
    title: Predict
    prompt: The adapter reads neither `holder` nor `seats`. Which of these faults can **no** test catch through it?
    options:
      - The service forgets to store the name
      - The service forgets to count an added seat
      - The service allows a fifth seat
    answer: The service forgets to store the name
    feedback:
      The service forgets to count an added seat: The adapter cannot read `seats`. But what would `quote` answer after that `add`?
      The service allows a fifth seat: That shows without `seats`. A test can add once too often, and then ask for a quote.
    explanation: |
      A hidden value can still show in what happens later, and `faults` goes on until it does. `seats` shows in the quote.
      Nothing in this model ever depends on `holder`.
    practice: ideas+faults
  total:
    kind: number
    title: Be the oracle
    prompt: A test takes the steps `hold(name=Kim), add, add, add, add, quote(price=30)`. Which answer does the model expect?
    answer: 120
    feedback:
      150: That is five seats. Read the guard of T2 before the last `add`.
      90: That is three seats. `hold` has already taken one.
      30: That is the price of one seat. T3 multiplies it by `seats`.
    method: Follow `seats` from step to step, and then work out the output of T3.
    explanation: |
      `hold` takes one seat, and three more are added. The last `add` is refused, and changes nothing. The model does this
      sum for every price that the run picks.
    practice: ideas+counters
  declines:
    kind: choice
    title: Predict
    prompt: A wrong setting makes the bank decline **every** payment. What does the run report?
    options:
      - A failure at `pay`
      - No failure, and nothing else
      - No failure, but that T5 was never seen
    answer: No failure, but that T5 was never seen
    feedback:
      A failure at `pay`: "`either` allows Declined each time. Which single step would be wrong?"
      No failure, and nothing else: No step fails. But the run keeps trying for Paid, and it knows that it never got there.
    explanation: |
      No single refusal by the bank is wrong, so you must judge what was never seen. To see the report, switch on
      `always-declines` in the cell above.
    practice: ideas+faults
  waiting:
    kind: choice
    title: A slow day
    prompt: The mail may take up to three seconds, though it mostly takes far less. What should you do?
    options:
      - Keep `wait=1`, and run a failed test again
      - Set `wait=5`
      - Make the adapter sleep five seconds after each step
    answer: Set `wait=5`
    feedback:
      Keep `wait=1`, and run a failed test again: Then right code fails now and then, and people learn to ignore failures.
      Make the adapter sleep five seconds after each step: That passes, but every step now takes five seconds, even on a fast day.
    explanation: A wait ends as soon as the state is right, so a generous one costs little while the service works.
    practice: ideas+faults
  leak:
    kind: choice
    title: Predict
    prompt: You keep `instances=2` and the fault `no-where`, but go back to the first `Adapter`. Is the fault caught?
    options:
      - Yes, because two bookings take turns
      - No, because the adapter does not show the name
      - No, because it takes three bookings
    answer: No, because the adapter does not show the name
    feedback:
      Yes, because two bookings take turns: The other booking does get the wrong name. What does that adapter read from it?
      No, because it takes three bookings: Two are enough, since one writes and the other is harmed. Look at `shows`.
    explanation: A test must both cause a fault and see it. The instances cause this one, and `holder` shows it.
    practice: ideas+faults
