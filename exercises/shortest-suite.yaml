title: Cover the boiler in few steps
lesson: 07-coverage
order: 2
minutes: 20
intro: |
  A gas boiler tries three times to light, and then locks itself out. On the test rig each event costs minutes of
  waiting, so every step counts. Build tests by clicking the arrows, or the buttons for the events. *New test* goes back
  to Off and costs no step.
model: |
  var tries: 0..2 = 0
  input degrees: 0..300
  T1 Off --> Lighting : start
  T2 Lighting --> Lighting : no flame [tries < 2] / tries += 1
  T3 Lighting --> Lockout : no flame [tries >= 2]
  T4 Lighting --> Burning : flame / tries = 0
  T5 Burning --> Burning : reading [degrees <= 90]
  T6 Burning --> Off : reading [degrees > 90]
  T7 Burning --> Lighting : no flame
  T8 Lockout --> Off : reset / tries = 0
parts:
  transitions:
    kind: suite
    title: Every transition
    points: 3
    cover: transitions
    at_most: 11
    prompt: Cover every valid transition in at most **11** steps.
    hints:
      - The loop T2 must be taken twice before T3 can fire.
      - After T7 the boiler is in Lighting already. Go on from there instead of starting again.
  boundaries:
    kind: suite
    title: Every boundary
    points: 3
    cover: boundaries
    at_most: 8
    prompt: |
      Try the nearest value on each side of every limit, in at most **8** steps. To choose a temperature, type it into
      `degrees`, and then press `reading`.
    hints:
      - One reading tries the guards of both T5 and T6.
      - The guards on `tries` have a limit too. The list of what is still missed names the values.
  pairs:
    kind: suite
    title: Every pair
    points: 4
    cover: 1-switch
    at_most: 21
    prompt: Cover every 1-switch in at most **21** steps. The shortest suite has 19.
    hints:
      - Open the list of what is still missed, and pick a next step that makes a new pair.
      - A new test starts with no pair, so one long test is cheaper than several.
