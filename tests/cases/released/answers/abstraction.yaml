format: 1
exercise: abstraction
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:06.382997 UTC
answers:
  prepared:
  - state: Choosing
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Uploading
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: ChunkBuffered
    observable: 'no'
    controllable: 'no'
    fate: Uploading
  - state: Paused
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: ChecksumRunning
    observable: 'no'
    controllable: 'no'
    fate: Processing
  - state: Processing
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: QueueRebalancing
    observable: 'no'
    controllable: 'no'
    fate: drop
  - state: Throttled
    observable: 'yes'
    controllable: 'no'
    fate: Uploading
  - state: Failed
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Draft
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: CacheWarming
    observable: 'no'
    controllable: 'yes'
    fate: Public
  - state: Public
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  own:
  - state: Signed out
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Asking for the address
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Looking up the account
    observable: 'no'
    controllable: 'no'
    fate: Mail sent
  - state: Making the token
    observable: 'no'
    controllable: 'no'
    fate: Mail sent
  - state: Mail in the queue
    observable: 'no'
    controllable: 'no'
    fate: Mail sent
  - state: Mail sent
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Link expired
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Choosing a password
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  - state: Hashing the password
    observable: 'no'
    controllable: 'no'
    fate: drop
  - state: Password changed
    observable: 'yes'
    controllable: 'yes'
    fate: keep
  reflection: In a password reset, Link expired is hardest. It is controllable only if the test can move the clock.
    It is worth asking the developers for that, because what the user can do changes there.
