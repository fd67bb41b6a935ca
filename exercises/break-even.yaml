title: Will it pay?
lesson: 15-in-a-team
order: 1
minutes: 20
intro: |
  A team must choose how to test its billing. These made-up estimates are in hours. The workbench below this form adds them
  up and draws them.

  | Way | Once | Each release |
  |---|---|---|
  | By hand | Write the cases: 30 | Update them: 4. Run them: 14 |
  | Scripts | Write the scripts: 90 | Update them: 9. Read the failures: 2 |
  | Model | Learn: 24. Draw: 40. Write the adapter: 76 | Update the model: 3. Update the adapter: 2. Read the failures: 2 |
parts:
  releases:
    kind: number
    title: The break-even
    points: 4
    prompt: Give the first release at which the model's total is no more than the other way's.
    items:
      manual: Against testing by hand
      scripts: Against the scripts
    hints:
      - Add up each cell of the table first. That leaves two figures for each way.
  redesigns:
    kind: number
    title: If the screens change
    points: 3
    prompt: |
      Suppose that the screens are redesigned at releases 4, 8 and 12. Each time, the adapter takes 20 more hours, and
      testing by hand takes none. After release 12, how many hours **more** has the model cost than testing by hand?
  advice:
    kind: choice
    title: Your advice
    points: 2
    prompt: There will be no redesign, but the billing will be replaced after release 11. Which way costs the fewest hours?
    options: [By hand, Scripts, Model]
  unpriced:
    kind: text
    title: What the sum leaves out
    prompt: Name something that could change your advice and is not in the table. How would you measure it?
