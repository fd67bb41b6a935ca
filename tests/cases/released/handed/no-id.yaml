format: 1
exercise: door
learner: Learner E
answers:
  why: No id.
