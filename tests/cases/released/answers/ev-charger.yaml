format: 1
exercise: ev-charger
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:07.785073 UTC
answers:
  defects:
  - type: dead-end
    element: Error
    why: Nothing leaves it, yet a real charger serves the next driver.
    fix: Add a reset to Idle.
  - type: trap
    element: Settled
    why: Its only arrow is a loop, so the charger works once.
    fix: Return to Idle when the driver leaves.
  - type: nondeterminism
    element: T7, T8
    why: With charged > 0 both are enabled, so tests would be flaky.
    fix: Guard T8 with charged = 0.
  forbidden:
    state: Idle
    event: auth_ok
  repair: |
    machine EV charger
    states: Idle, Authenticating, Charging, Paused, Ended, Settled, Error
    input charged: 0..
    input remaining: 0..

    T1  Idle           --[ tag_card ]----------------> Authenticating
    T2  Authenticating --[ auth_ok ]-----------------> Charging
    T3  Authenticating --[ auth_fail ]---------------> Error
    T4  Charging       --[ pause ]-------------------> Paused
    T5  Paused         --[ resume / remaining > 0 ]--> Charging
    T6  Charging       --[ stop ]--------------------> Ended
    T7  Charging       --[ unplug / charged > 0 ]----> Ended
    T8  Charging       --[ unplug / else ]-----------> Error
    T9  Ended          --[ settle_ok ]---------------> Settled
    T10 Settled        --[ issue_receipt ]-----------> Settled
    T11 Paused         --[ resume / else ]-----------> Ended
    T12 Error          --[ reset ]-------------------> Idle
    T13 Settled        --[ leave ]-------------------> Idle
    N1  reject Idle : auth_ok
