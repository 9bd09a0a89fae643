# A jet of 2 m/s lands on a round plate, and leaves it as a sheet that falls to a drain. bodies.csv has the force on the
# plate: the jet's momentum, and the weight of the water that lies on it.
model: sph
liquid: {surface_tension: 0}
domain: {size: [0.24 m, 0.24 m, 0.201 m], spacing: 3 mm}
nozzles:
  - {center: [0.12 m, 0.12 m, 0.19 m], axis: [0, 0, -1], radius: 20 mm, discharge: 2.5 L/s}
bodies:
  - name: plate
    shape: {cylinder: {radius: 70 mm, length: 12 mm}}
    position: [0.12 m, 0.12 m, 0.08 m]
    lock: all
drains:
  - {min: [0, 0, 0], max: [0.24 m, 0.24 m, 0.01 m]}
probes:
  - {name: stagnation, pressure: [0.12 m, 0.12 m, 0.086 m]}
  - {name: jet, velocity: [0.12 m, 0.12 m, 0.14 m]}
time: {end: 0.2 s}
output: {every: 10 ms}
