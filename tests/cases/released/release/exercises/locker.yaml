title: Make the parcel locker meet its requirements
minutes: 30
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
    inputs:
      weight: 1..
      waited: 0..
      code_ok: bool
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
variants:
  7a3e6b16cb75f48f:
    tries: 2
    days: 8
    limit: 14
  88c0413bfef1d057:
    tries: 2
    days: 4
    limit: 11
  9c1850fcaa632f21:
    tries: 3
    days: 5
    limit: 37
  fbac39b97daa29ee:
    tries: 6
    days: 9
    limit: 23
