title: Turn requirements into formulas
lesson: 09-temporal-logic
minutes: 25
intro: |
  These are requirements of a lift. There is no model to check them on: a formula is right if it **means the same** as the
  requirement on every model. So any equivalent formula passes. For a wrong one, you get a run on which your formula and the
  requirement disagree. Each state of that run is written as the names that are true in it: in `{open}` only `open` is true,
  and in `{}` nothing is.

  - Logic: `!` not, `&` and, `|` or, `->` if … then.
  - LTL: `G` always, `F` at some time, `X` next, `U` until.
  - LTL about the past: `O` once, `H` always so far, `Y` one step ago, `S` since.
  - CTL: `A` (all runs) or `E` (some run) before each operator: `AG`, `EF`, `A [p U q]`, and so on.
parts:
  doors:
    kind: formula
    title: Never moving with the door open
    points: 1
    prompt: The lift is never moving while its door is open.
    names: {moving: the lift moves, open: the door is open}
    hints:
      - Describe one bad moment, and say that it holds at no time.
  served:
    kind: formula
    title: Every call is served
    points: 1
    prompt: Whenever the lift is called, it is here at that moment or at some later one.
    names: {called: the button is pressed, here: the lift is at this floor}
    hints:
      - '"Whenever" is `G (… -> …)`. You need the brackets: without them, `G` applies only to what is left of the `->`.'
  brake:
    kind: formula
    title: The emergency stop
    points: 1
    prompt: If the alarm sounds while the lift is moving, then in the next step the lift is not moving.
    names: {alarm: the alarm sounds, moving: the lift moves}
    hints:
      - The "if" has two parts, and is about now. The "then" is about the next step. And the rule holds at all times.
  lamp:
    kind: formula
    title: The lamp
    points: 2
    prompt: |
      From any moment at which the lift is called, the lamp is lit until the lift is here. It need not be lit at the moment
      of arrival. This requirement does **not** promise that the lift comes: if it never does, the lamp stays lit.
    names: {called: the button is pressed, lit: the lamp is lit, here: the lift is at this floor}
    hints:
      - '`lit U here` promises that the lift comes.'
      - There are two good futures. Join them with `|`.
  inspected:
    kind: formula
    title: Not before the inspection
    points: 2
    prompt: Whenever the lift moves, the inspector has signed, at that moment or earlier. A lift that is never inspected and never moves is fine.
    names: {moving: the lift moves, inspected: the inspector signs at this moment}
    hints:
      - This is easiest with a past operator. Which one says "now or at some earlier time"?
  parking:
    kind: formula
    title: Parking
    points: 1
    prompt: If there is a time after which nobody calls the lift, then there is a time after which it stays at floor 1.
    names: {called: a button is pressed, floor: where the lift is}
    types: {floor: 1..3}
    hints:
      - '"There is a time after which …" takes two operators. `G F` is the wrong order: it means "again and again".'
  way-out:
    kind: formula
    logic: CTL
    title: Nobody is ever trapped
    points: 2
    prompt: Whatever has happened, it is still possible for the door to be open, now or later. It need not actually open.
    names: {open: the door is open}
    hints:
      - '"Whatever has happened" is every state of every run. "Possible" is some run from there.'
