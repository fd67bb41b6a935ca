format: 1
exercise: boundary-values
answers:
  age: -1, 0, 5, 6, 18, 19, 64, 65, 120, 121
  weight: 0.00, 0.01, 7.00, 7.01, 22.99, 23.00, 32.00, 32.01
  dates: 2028-02-13, 2028-02-14, 2028-02-15, 2028-02-16, 2028-02-29, 2028-03-01, 2028-03-02, 2028-03-31, 2028-04-01, 2028-04-02
parts:
  age:
    range: {low: 0, high: 120, cuts: [6, 19, 65]}
    partitions: [too low, free, half fare, full fare, senior fare, too high]
    explanation: Six partitions have five boundaries, and each boundary needs the value on either side.
  weight:
    range: {low: "0.01", high: "32.00", cuts: ["7.01", "23.00"]}
    partitions: [too light, free, single fee, double fee, too heavy]
    explanation: The step is 0.01 kg. "Up to 7" keeps 7.00 in the lower partition, and "from 23" puts 23.00 in the upper.
  dates:
    range: {low: "2028-02-15", high: "2028-03-31", cuts: ["2028-03-01"]}
    partitions: [not yet valid, off-peak only, all trains, expired]
    values: 3
    explanation: 2028 is a leap year. Six dates pin the boundaries, and one more inside each of the four partitions exposes `==`.
