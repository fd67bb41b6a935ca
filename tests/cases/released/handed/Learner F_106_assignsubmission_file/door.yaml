format: 1
exercise: door
learner: Learner F
answers:
  why: Uploaded.
