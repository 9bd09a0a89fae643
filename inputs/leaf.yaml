# A curved leaf, thinner than half a cell, falls on the water. It sends out rings of ripples, rocks, and floats with the
# contact line held by its rim.
model: membrane
domain:
  size: [56 mm, 44 mm, 16 mm]
  spacing: 1 mm
initial:
  - pool: {level: 7.2 mm}
bodies:
  - name: leaf
    shape: {mesh: {file: leaf.obj, unit: mm}}
    density: 0.4 g/cm3
    contact_angle: 100 deg
    position: [28 mm, 22 mm, 11 mm]
    rotation: {axis: [0.5, 1, 0], angle: 6 deg}
time: {end: 0.15 s}
output: {every: 5 ms}
