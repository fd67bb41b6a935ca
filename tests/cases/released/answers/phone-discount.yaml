format: 1
exercise: phone-discount
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.789764 UTC
answers:
  checksum:
    all: 18
    checksum: 18
  complete: |
    ,,R1,R2,R3,R4,R5,R6,R7,R8,R9,R10
    condition,"contract: {none, one year, two years}",none,none,none,one year,one year,one year,two years,two years,two years,two years
    condition,bundle,N,Y,Y,N,Y,Y,N,N,Y,Y
    condition,lines: 1..6,-,< 3,>= 3,-,< 3,>= 3,< 3,>= 3,>= 3,< 3
    action,discount,0%,5%,5%,10%,10%,15%,15%,15%,25%,15%
  minimise: |
    ,,R1,R2,R3,R4,R5,R6,R7,R8
    condition,"contract: {none, one year, two years}",none,none,one year,one year,one year,two years,two years,two years
    condition,bundle,N,Y,N,Y,Y,N,Y,Y
    condition,lines: 1..6,-,-,-,< 3,>= 3,-,< 3,>= 3
    action,discount,0%,5%,10%,10%,15%,15%,15%,25%
