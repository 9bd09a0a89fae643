# An open hull of a plastic twice as dense as water floats on the air that it holds; its wall is thinner than half a
# cell. A steady force pushes it down the tank. It raises a wake, and its bow wave moves two leaves aside.
model: membrane
domain:
  size: [120 mm, 55 mm, 17.5 mm]
  spacing: 1.25 mm
initial:
  # The liquid fills the hull too unless it starts clear of it, so the boat starts just above the water.
  - pool: {level: 8 mm}
bodies:
  - name: boat
    shape: {mesh: {file: boat.obj, unit: mm}}
    density: 2 g/cm3
    contact_angle: 100 deg
    position: [18 mm, 27.5 mm, 11 mm]
    lock: [y, rz]               # as a keel would
    force: [1.2 mN, 0, 0]
  - &leaf
    name: left_leaf
    shape: {mesh: {file: leaf.obj, unit: mm}}
    density: 0.4 g/cm3
    contact_angle: 100 deg
    position: [65 mm, 39 mm, 8.6 mm]
  - {<<: *leaf, name: right_leaf, position: [78 mm, 16 mm, 8.6 mm]}
time: {settle: true, end: 0.38 s}
output: {every: 10 ms}
