title: Repair the door
minutes: 10
intro: A door can be opened, closed and locked. Text here is **Markdown**.
model: |
  Closed --> Open : open
  Open --> Closed : close
  Closed --> Locked : lock
parts:
  fault:
    kind: choice
    title: What is wrong?
    points: 1
    options:
    - an unreachable state
    - a dead end
    - nondeterminism
    hints:
    - Look at the arrows that leave each state.
  blanks:
    kind: number
    title: Count the blank cells
    points: 1
    prompt: How many cells of this model's state table are blank?
  repair:
    kind: model
    title: Repair it
    points: 3
    gate: Its live lint shows the fault, so answer part 1 first.
    prompt: The event `unlock` must undo `lock`. A locked door must not open.
  why:
    kind: text
    title: Explain
    points: 1
    prompt: What would the fault have done to generated tests?
