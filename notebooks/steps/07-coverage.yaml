title: Coverage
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
  tour:
    kind: suite
    title: Click a tour
    prompt: |
      Click arrows in the picture until the bar is full. You have 22 steps. *New test* goes back to Free, and costs no step.
    cover: transitions
    at_most: 22
    answer: |
      plug_in, unplug, plug_in, tap(credit=1), tap(credit=20), measure(degrees=40), stop, unplug
      plug_in, tap(credit=20), full
      plug_in, tap(credit=20), measure(degrees=90), cooled, measure(degrees=90), smoke, repair
    slip: |
      plug_in, unplug, plug_in, tap(credit=1), tap(credit=20), measure(degrees=40), stop, unplug
      plug_in, tap(credit=20), measure(degrees=90), cooled, measure(degrees=90), smoke, repair
    hints:
      - Take each loop as you pass it. Charging must be left three times for good, by T7, by T8, and by way of T10.
    explanation: Twelve arrows need at least 18 steps, because some must be taken again to get back to the others.
    practice: counting+shortest
  all-transitions:
    kind: number
    title: Count the items
    prompt: Use the table above. How many items does all-transitions coverage have for the charger?
    counts: all-transitions
    answer: 56
    slip: 54
    see: {generate: all-transitions}
    explanation: |
      There are 12 valid transitions and 44 blank cells. Each blank cell ends a test, so it takes 44 tests. The valid
      transitions are covered on the way.
    practice: counting+all-transitions
  pairs:
    kind: number
    title: Count the pairs
    prompt: Do the same for the other five states, and add up all six. How many 1-switches has the charger?
    drawn: true
    counts: 1-switch
    answer: 26
    slip: 24
    explanation: |
      Free has 3 × 1, Plugged 2 × 3, Charging 3 × 4, Cooling 1 × 2, Done 2 × 1 and Broken 1 × 1. Each further N about doubles
      the count, as the next cell shows.
    practice: counting+1-switch
  and-for-or:
    kind: choice
    title: Predict
    prompt: A programmer types `member and night` for `member or night`. Which criterion is **sure** to notice?
    model: |
      input kwh: 0..100
      input member: bool
      input night: bool
      Billing --> Billing : bill [kwh >= 20 and (member or night)] / discount
      Billing --> Billing : bill [else] / full
    drawn: false
    options:
      - transitions
      - conditions
      - mcdc
      - boundaries
    answer: mcdc
    feedback:
      transitions: One step with everything true and one with everything false take both arrows. In both, `and` and `or` agree.
      conditions: It is content with all true and all false. To tell `and` from `or`, one must be true and the other false.
      boundaries: It is sure to try 19 and 20, so it notices a wrong limit. It promises nothing about `member` and `night`.
    explanation: For `member` alone to decide, `night` must be false. In that step `or` is true, and `and` is not.
    see: {generate: mcdc}
    practice: ideas+faults
  sneak-path:
    kind: choice
    title: Predict
    prompt: |
      A suite takes all 12 arrows, and checks the state and the output after each. Which sort of mutant does it miss
      **entirely**?
    options:
      - A missing transition
      - A wrong target
      - A wrong action
      - A sneak path
    answer: A sneak path
    feedback:
      A missing transition: The suite takes every arrow, so it notices when one is refused.
      A wrong target: The suite checks the state after every arrow, so it sees where each one leads.
      A wrong action: The suite takes the arrow that has the action, and checks its output.
    explanation: |
      A sneak path lies in a blank cell. Valid transitions never try one, however many you put in a row, so `2-switch` does
      no better.
    practice: ideas+faults
