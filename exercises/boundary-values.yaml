title: Boundaries of a rail fare
lesson: 11-input-design
order: 1
minutes: 15
intro: |
  A railway has ordered a new ticket shop, and you have its specification. Choose the values to test each field with.
  Your values are run against several faulty versions of the shop. Each fault must be *exposed*: at least one of your values must
  get a wrong result from it. Invalid values count as tests too.
parts:
  age:
    kind: boundaries
    title: The passenger's age
    points: 3
    at_most: 10
    prompt: |
      Age is a whole number from 0 to 120, and anything else is refused. Children under 6 ride free. From 6 up to and
      including 18 the fare is half. Passengers of 65 or more pay the senior fare, and the rest pay in full.

      In each faulty shop, one boundary is too low or too high by 1. Give at most **10** values.
    hints:
      - Write down the partitions first. There are six, and two of them are invalid.
      - A boundary lies between two values, and can slip either way. You need both.
  weight:
    kind: boundaries
    title: The luggage
    points: 3
    at_most: 8
    prompt: |
      The scales show kilograms to two decimal places. A bag must weigh more than 0 kg and no more than 32 kg. Bags of
      up to 7 kg go free. Heavier ones cost a fee, which doubles from 23 kg on.

      In each faulty shop, one boundary is too low or too high by the smallest step of the scales. Give at most **8** values.
    hints:
      - The value next to 7 is not 8.
      - Is 23.00 the last value of one partition, or the first of the next?
  dates:
    kind: boundaries
    title: The spring pass
    points: 4
    at_most: 10
    prompt: |
      The pass is valid from 15 February to 31 March 2028, both days included. Before March it covers only off-peak trains.

      There are two kinds of fault here. A boundary may be a day too early or too late. Or a programmer may have written `==`
      in place of `<=` or `>=`, so that a partition works on its first and last day, but not on the days further inside. Give at most **10** dates, written like `2028-01-31`.
    hints:
      - How many days has February 2028?
      - Two-value boundaries take six dates. You have four more, and there are four partitions, two of them invalid.
