# The heaviest ball of 1 mm radius that water can carry at 120 degrees, in this tank, has a density of 9.93 g/cm3.
# This one is 5% heavier: the surface closes over it, and it ends on the floor.
# At 5% under the limit it floats: --set "bodies.0.density=9.43 g/cm3"
model: membrane
domain:
  size: [10 mm, 10 mm, 8 mm]
  spacing: 0.25 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    density: 10.42 g/cm3
    contact_angle: 120 deg
    position: [5 mm, 5 mm, 5.5 mm]
time: {settle: true, end: 0}
