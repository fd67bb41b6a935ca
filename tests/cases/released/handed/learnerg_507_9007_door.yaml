format: 1
exercise: door
answers:
  why: Unsigned.
