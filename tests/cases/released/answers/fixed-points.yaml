format: 1
exercise: fixed-points
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:07.958891 UTC
answers:
  possible:
  - Y1 = {s4}
  - Y2 = {s3, s4}
  - Y3 = {s1, s2, s3, s4}
  - Y4 = {s0, s1, s2, s3, s4}
  inevitable:
  - Y1 = {s4}
  - Y2 = {s3, s4}
  - Y3 = {s1, s3, s4}
  lasting:
  - Y1 = {s0, s1, s2, s3, s4}
  - Y2 = {s0, s1, s2, s3}
  - Y3 = {s0, s1, s2}
  - Y4 = {s0, s2}
  until:
  - Y1 = {s4}
  - Y2 = {s3, s4}
  - Y3 = {s2, s3, s4}
  - Y4 = {s0, s2, s3, s4}
