title: Running tests, and judging them
model: |
  machine Fast charger
  states: Free, Plugged, Charging, Cooling, Done, Broken
  input credit: 0..100    # the money on the card
  input degrees: 0..120   # the temperature of the cable

  T1 Free --> Plugged : plug_in
  T2 Plugged --> Free : unplug
  T3 Plugged --> Charging : tap [credit >= 5]
  T4 Plugged --> Plugged : tap [credit < 5] / declined
  T5 Charging --> Charging : measure [degrees <= 70]
  T6 Charging --> Cooling : measure [degrees > 70]
  T7 Charging --> Done : stop
  T8 Charging --> Done : full
  T9 Cooling --> Charging : cooled
  T10 Cooling --> Broken : smoke
  T11 Done --> Free : unplug
  T12 Broken --> Free : repair
parts:
  wrong-adapter:
    kind: choice
    title: Predict
    prompt: |
      By a slip, the adapter's `unplug` calls `cable(connected=True)`. The firmware and the model are both right. What does
      the run report?
    options:
      - Every test passes
      - A failure at `unplug`, just as if the firmware were wrong
      - A message that the adapter is wrong
    answer: A failure at `unplug`, just as if the firmware were wrong
    feedback:
      Every test passes: The tests reach the firmware only through the adapter. After `unplug` the model expects Free. Has the cable been pulled?
      A message that the adapter is wrong: The run sees only what the adapter tells it. It cannot know which side of the adapter a difference comes from.
    explanation: |
      A failure says only that two things disagree. The fault may be in the code, the model or the adapter. To see it, make
      the slip in the cell above, and then undo it.
    practice: ideas+faults
  which-suite:
    kind: choice
    title: Predict
    prompt: |
      Read the faults above. For each, pick the criterion that is **sure** to catch it. If several are, pick the first of
      them.
    options: [transitions, all-transitions, 1-switch, boundaries]
    items:
      four-is-enough: A credit of 4 is accepted.
      live-unplug: The cable can be pulled while the current flows.
      silent-reader: A second declined card in a row gets no message.
    answer: {four-is-enough: boundaries, live-unplug: all-transitions, silent-reader: 1-switch}
    feedback:
      four-is-enough:
        transitions: A suite may cover T4 with a credit of 0, and never try 4.
        all-transitions: That adds the blank cells, but no values. The fault shows at one value only.
        1-switch: The order of events does not matter here. The value does.
      live-unplug:
        transitions: No arrow has `unplug` in Charging, so this suite never tries it.
        1-switch: A 1-switch is two valid transitions, and `unplug` in Charging is not valid.
        boundaries: No guard is involved. Find the cell for `unplug` in Charging in the state table.
      silent-reader:
        transitions: One declined card covers T4, and the first one does get its message.
        all-transitions: That too needs T4 only once. The fault needs it twice in a row.
        boundaries: A credit of 4 is declined once, and that is enough for this criterion.
    explanation: |
      Write down the shortest test that shows a fault, and ask which criterion forces you to have it. The next cell runs them
      all.
    practice: ideas+faults
  masking:
    kind: choice
    title: A new failure
    prompt: |
      The developers fix `ignores-heat`. You run the tests again, and now `repair` fails, which did not fail before. What is
      the likeliest reason?
    options:
      - The fix has broken `repair`
      - The fault was there all along, and no test got that far
      - The tests are flaky
    answer: The fault was there all along, and no test got that far
    feedback:
      The fix has broken `repair`: That can happen. But did any test get as far as `repair` before? Look at the way to Broken.
      The tests are flaky: Neither the model nor the suite leaves anything to chance, so the same code gives the same result.
    explanation: |
      Every way to Broken leads through Cooling, and the first fault kept the tests from getting there. Delete
      `"ignores-heat", ` in the cell above to see the second.
    practice: ideas+faults
  survivors:
    kind: boundaries
    title: Kill the survivors
    prompt: |
      The tester tried 40 and 90 degrees, so the limit can move without any test noticing. The sensor reads 0 to 120, and the
      charger rests **above** 70. Give at most six values that notice if any of these three limits is off by one. Values
      outside the range must be refused.
    range: {low: 0, high: 120, cuts: [71]}
    partitions: [too low, charging, cooling, too high]
    at_most: 6
    answer: -1, 0, 70, 71, 120, 121
    slip: -1, 0, 69, 70, 120, 121
    hints:
      - Each limit lies between two values. Take the one on each side.
    explanation: |
      Comfortable values sit far from the limits. Only the last value on one side, and the first on the other, pin a limit
      down.
    practice: ideas+boundaries
  false-alarm:
    kind: choice
    title: Predict
    prompt: |
      The developers mend the firmware, so that it needs a credit of 5, as the requirement says. You run the tests of the
      copied model again. What happens?
    options:
      - They all still pass
      - One fails, and the firmware is to blame
      - One fails, and the model is to blame
    answer: One fails, and the model is to blame
    feedback:
      They all still pass: One of them taps with a credit of 4, and expects the current to flow. What does the mended firmware do?
      One fails, and the firmware is to blame: One does fail. But the firmware now does what the requirement says.
    explanation: |
      That is a **false alarm**, a failure on code that is right. Only the requirement can tell you so. Draw the model from
      the requirement, never from the code.
    practice: ideas+faults
