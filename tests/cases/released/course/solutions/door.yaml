# Never given to learners by `mbtlab release`. `answers` is the stored solution, and `parts` adds hidden checks.
format: 1
exercise: "door"
answers:
  fault: a dead end
  blanks: 6
  repair: |
    Closed --> Open : open
    Open --> Closed : close
    Closed --> Locked : lock
    Locked --> Closed : unlock
  why: Every random walk would have ended at the first lock.
parts:
  fault:
    feedback:
      nondeterminism: No state has two arrows for one event.
  repair:
    scenarios:
      - {says: The door opens and closes., steps: "open, close", ends: Closed}
      - {says: An unlocked door opens again., steps: "lock, unlock, open", ends: Open}
      - {says: A locked door must not open., steps: "lock, open", refused: true}
