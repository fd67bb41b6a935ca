title: Repair the car hire
lesson: 12-function-nets
order: 1
minutes: 15
intro: |
  A small firm hires out two cars, Van and Mini, to two customers, Ann and Bo. Both cars start clean, in the yard.

  1. `hire(p, c)`: a customer drives a **clean** car out of the yard. Nobody has two cars at once.
  2. `bring(p, c)`: the customer who has the car brings it back to the yard. It is then dirty.
  3. `wash(c)`: a dirty car in the yard is washed. It is then clean, and still in the yard.

  A colleague has made a first draft. In it, `read clean(c)` needs that token to be there, but does not take it.
model: |
  net Car hire
  hire(p, c):  read customer(p), yard(c), read clean(c) -> driving(p, c)
  bring(p, c): driving(p, c) -> yard(c), dirty(c)
  wash(c):     yard(c), dirty(c) -> clean(c)
  INIT customer(Ann), customer(Bo), yard(Van), yard(Mini), clean(Van), clean(Mini)
  ASSERT dirty(c) => not clean(c)
parts:
  repair:
    kind: net
    title: Repair the net
    points: 6
    aka:
      hire: [대여, 借りる]
      bring: [반납, 返す]
      wash: [세차, 洗車]
    prompt: |
      Edit the text until the net can do all that the rules allow, and nothing else. Keep the names of the events, the
      customers and the cars, and the order of the parameters. The places are up to you: the check compares what can fire,
      and shows the shortest run that is wrong.
    hints:
      - There are three faults, and the assertion shows one. A `read` arc leaves its token where it is.
      - Follow one car through `hire`, `bring` and `wash`. Where is it afterwards?
      - "`not driving(p, _)` means that `p` has no car."
