format: 1
exercise: formulas
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.079983 UTC
answers:
  doors: G !(moving & open)
  served: G (called -> F here)
  brake: G (alarm & moving -> X !moving)
  lamp: G (called -> (lit U here) | G lit)
  inspected: G (moving -> O inspected)
  parking: F G !called -> F G floor = 1
  way-out: AG EF open
