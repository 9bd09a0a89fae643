# A drop falls into a pool and digs a crater, which closes and throws up a jet.
domain:
  size: [12 mm, 12 mm, 12 mm]
  spacing: 0.25 mm
initial:
  - pool: {level: 5 mm}
  - drop: {center: [6 mm, 6 mm, 6.6 mm], radius: 1.2 mm, velocity: [0, 0, -1.3 m/s]}
probes:
  - {name: middle, height: [6 mm, 6 mm]}
time: {end: 25 ms}
output: {every: 0.5 ms}
