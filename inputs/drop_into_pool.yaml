# A drop falls into a pool and digs a crater, which closes and throws up a jet. The probe follows both.
domain:
  size: [21 mm, 21 mm, 18 mm]
  spacing: 0.3 mm
initial:
  - pool: {level: 9 mm}
  - drop: {center: [10.5 mm, 10.5 mm, 10.9 mm], radius: 1.5 mm, velocity: [0, 0, -2 m/s]}
probes:
  - {name: middle, height: [10.5 mm, 10.5 mm]}
time: {end: 45 ms}
output: {every: 1 ms}
