# A dam break: a column of water collapses and strikes a block. bodies.csv has the force on the block, and probes.csv
# the pressure on its face and the depth where the column stood.
model: sph
liquid: {surface_tension: 0}         # it is negligible at this size, and a step is quicker without it
domain:
  size: [1.6 m, 0.5 m, 0.7 m]
  spacing: 12.5 mm
  walls: {slip: true}   # the boundary layers are far thinner than the spacing
  floor: {slip: true}
initial:
  - box: {min: [0, 0, 0], max: [0.45 m, 0.5 m, 0.45 m]}
bodies:
  - name: block
    shape: {box: {size: [0.1 m, 0.2 m, 0.1 m]}}
    density: 2400
    position: [1.1 m, 0.25 m, 0.05 m]
    lock: all
probes:
  - {name: face, pressure: [1.04 m, 0.25 m, 0.03 m]}
  - {name: depth, height: [0.2 m, 0.25 m]}
time: {end: 0.6 s}
output: {every: 20 ms}
