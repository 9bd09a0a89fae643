# A wave at 30 times the step that explicit tension allows, sqrt(rho dx^3 / (2 pi sigma)) = 0.1406 ms. It is stable,
# and the column `iterations` of diagnostics.csv stays near 10. The timers of summary.json give the cost of a step.
model: membrane
domain:
  size: [10 mm, 10 mm, 10 mm]
  spacing: 0.20833333333 mm     # 48 cells to a side
  walls: {slip: true}
  floor: {slip: true}
initial:
  - pool: {level: 5 mm, wave: {amplitude: 0.05 mm, mode: [1, 1]}}
probes:
  - {name: corner, height: [0.4 mm, 0.4 mm]}
time: {end: 168.8 ms, step: 4.22 ms}
output: {every: never}
