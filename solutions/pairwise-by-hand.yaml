format: 1
exercise: pairwise-by-hand
answers:
  switches: |
    on, on, on
    on, off, off
    off, on, off
    off, off, on
  printer: |
    A4, draft, mono, one
    A4, normal, grey, two
    A4, best, full, one
    A5, draft, grey, one
    A5, normal, full, one
    A5, best, mono, two
    letter, draft, full, two
    letter, normal, mono, one
    letter, best, grey, one
  checkout: |
    courier, card, member, app
    courier, cash, guest, web
    courier, points, member, web
    locker, card, guest, web
    locker, points, member, app
    pickup, card, guest, app
    pickup, cash, member, app
    pickup, points, member, web
parts:
  switches:
    explanation: The third switch is on when the first two agree. Any two columns then decide the third, so no pair repeats.
  printer:
    explanation: Each colour meets each paper once and each quality once, a pattern that is called a Latin square. Nine rows is minimal, since those two have nine pairs.
  checkout:
    explanation: Eight rows are enough, and delivery and payment alone need eight.
