# A tank is shaken sideways close to its lowest frequency, and the wave grows until it climbs the end walls.
# probes.csv has three pressure gauges on one of them, and the height of the water there.
model: sph
liquid: {surface_tension: 0}
gravity: {mean: [0, 0, -9.81], amplitude: [0.6, 0, 0], frequency: 0.9 Hz, ramp: 0.5 s}
domain:
  size: [0.6 m, 0.15 m, 0.4 m]
  spacing: 10 mm
  walls: {slip: true}   # the boundary layers are far thinner than the spacing
  floor: {slip: true}
initial:
  - pool: {level: 0.15 m}
probes:
  - {name: foot, pressure: [0.6 m, 0.075 m, 0.02 m]}
  - {name: waterline, pressure: [0.6 m, 0.075 m, 0.15 m]}
  - {name: above, pressure: [0.6 m, 0.075 m, 0.22 m]}
  - {name: run_up, height: [0.6 m, 0.075 m]}
time: {end: 3.6 s}
output: {every: 50 ms}
