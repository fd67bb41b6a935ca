format: 1
exercise: shortest-suite
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.998065 UTC
answers:
  transitions: |
    start, flame, reading(degrees=60), no flame, no flame, no flame, no flame, reset, start, flame, reading(degrees=95)
  boundaries: |
    start, flame, reading(degrees=90), reading(degrees=91), start, no flame, no flame, no flame
  pairs: |
    start, no flame, no flame, no flame, reset, start, flame, reading(degrees=60), reading(degrees=60), reading(degrees=95), start, flame, reading(degrees=60), no flame, no flame, flame, no flame, flame, reading(degrees=95)
