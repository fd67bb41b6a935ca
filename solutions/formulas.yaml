format: 1
exercise: formulas
answers:
  doors: G !(moving & open)
  served: G (called -> F here)
  brake: G (alarm & moving -> X !moving)
  lamp: G (called -> (lit U here) | G lit)
  inspected: G (moving -> O inspected)
  parking: F G !called -> F G floor = 1
  way-out: AG EF open
parts:
  doors:
    explanation: This is an *invariant*, something that is true in every state. `G (moving -> !open)` and `!F (moving & open)` say the same.
    feedback:
      "!(moving & open)": With no temporal operator, a formula speaks of the first state only.
      "!G (moving & open)": '"Not always" is weaker than "never". Mind where the `!` stands.'
  served:
    explanation: This pattern is called *response*. It is very common in real requirements.
    feedback:
      called -> F here: This speaks only of a call in the very first state.
      G called -> F here: 'Without brackets, `G` applies to `called` alone. So this says "if it is always called".'
      G (called -> here): That leaves the lift no time to come.
      G (called -> X F here): '`F` includes the present, and so does the requirement.'
  brake:
    explanation: The premise is about now, and `X` moves the conclusion one step on.
    feedback:
      G (alarm & moving -> F !moving): '`F` allows any delay.'
      G (alarm & moving -> !moving): Both sides are about the same moment. The lift gets one step to stop.
      alarm & moving -> X !moving: This speaks only of an alarm in the very first state.
      G (alarm -> X !moving): The requirement says nothing of an alarm in a lift that stands still.
  lamp:
    explanation: This is the *weak* until. It does not promise that its right side comes.
    feedback:
      G (called -> lit U here): '`U` promises that the lift comes, and the requirement does not.'
  inspected:
    explanation: This pattern is called *precedence*. With no past operator it is `(!moving U inspected) | G !moving`.
    feedback:
      "!moving U inspected": '`U` promises that the inspection comes, and the requirement does not.'
      G (moving -> inspected): That asks for a signature at every moment at which the lift moves.
      G (inspected -> F moving): That says what follows an inspection, not what must come before a move.
  parking:
    explanation: '`F G p` is "from some time on, always `p`". The two times need not be the same.'
    feedback:
      G F !called -> G F floor = 1: '`G F` means "again and again". You need "from some time on".'
  way-out:
    explanation: LTL cannot say this, since it has no word for "possible".
    feedback:
      AG AF open: That says that the door will open, not that it can.
      EF open: That speaks of the start only.
