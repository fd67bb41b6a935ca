# Each learner gets their own values for the names under `vary`, drawn from solutions/secret.txt and their id.
# The draft passes the lint, so the marks rest on reading the requirements.
title: Make the parcel locker meet its requirements
minutes: 30
vary:
  tries: 2..6
  days: 2..9
  limit: 11..40
intro: |
  The draft has no lint errors, but it does not do what the product owner has asked for:

  1. An empty locker takes a parcel of up to ${limit} kg, and refuses a heavier one.
  2. The right code opens a loaded locker. Closing its door leaves it empty.
  3. After ${tries} wrong codes the locker is blocked, and refuses even the right code.
  4. Staff can `reset` a blocked locker. It is then loaded again, with all ${tries} tries.
  5. A parcel that has waited for ${days} days or more is overdue at the next `nightly_check`, and can no longer
     be picked up. When the courier does `collect` it, the locker is empty.
  6. Each new parcel starts with all its tries.
parts:
  repair:
    kind: model
    title: Repair the model
    points: 10
    prompt: Keep the names of the states, events and inputs, and add nothing that is not asked for.
    inputs: {weight: 1.., waited: 0.., code_ok: bool}
    start: |
      input weight: 1..
      input waited: 0..
      input code_ok: bool

      Empty --> Loaded : deposit
      Loaded --> Open : enter_code [code_ok]
      Loaded --> Blocked : enter_code [else]
      Open --> Empty : close
      Blocked --> Empty : reset
      Loaded --> Overdue : nightly_check
      Overdue --> Empty : collect
