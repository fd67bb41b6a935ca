title: Which suite catches it?
lesson: 08-running-tests
order: 1
minutes: 10
intro: |
  This is the charger of lessons 7 and 8. Its tests compare the state and the output after every step.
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
  criterion:
    kind: choice
    title: The criterion to rely on
    points: 6
    prompt: |
      Each line is one fault in the charger's code. Pick the criterion that is **sure** to catch it: every suite with 100%
      coverage by that criterion must fail. If several criteria are sure, pick the first of them in the list.
    options: [transitions, all-transitions, 1-switch, boundaries, none of these]
    items:
      a: "`full` leads to Broken instead of Done."
      b: "`tap` is accepted in Broken, and starts the current."
      c: At exactly 70 degrees, the charger goes to Cooling.
      d: "`stop` is ignored when it comes straight after `cooled`."
      e: The fifth time that the cable overheats in one session, the controller crashes.
      f: The requirement asks for a credit of 10. Both the model and the code accept 5.
    hints:
      - For each fault, write the shortest test that shows it. Then ask which criterion forces you to have such a test.
  stale:
    kind: text
    title: A failing test
    prompt: A generated test fails. Name three different things that could be wrong, and how you would tell them apart.
