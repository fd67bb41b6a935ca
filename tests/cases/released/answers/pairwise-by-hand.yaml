format: 1
exercise: pairwise-by-hand
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.579465 UTC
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
