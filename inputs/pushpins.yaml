# Three steel pushpins float head down. Each hangs by the sharp upper edge of its head, in a dimple, and slides down
# the others' dimples until the heads meet. No force law draws them together: it is the one surface that they share.
model: membrane
domain:
  size: [33 mm, 33 mm, 12 mm]
  spacing: 0.75 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - &pin
    name: first
    shape:
      union:
        - shape: {cylinder: {radius: 3 mm, length: 0.4 mm}}
        - {shape: {capsule: {radius: 0.3 mm, length: 5 mm}}, position: [0, 0, 2.65 mm]}
    density: 6 g/cm3
    contact_angle: 110 deg
    position: [11.5 mm, 13.8 mm, 5.3 mm]
  - {<<: *pin, name: second, position: [21.5 mm, 13.5 mm, 5.3 mm]}
  - {<<: *pin, name: third, position: [16.7 mm, 22.4 mm, 5.3 mm]}
time: {settle: true, end: 0.3 s}
output: {every: 10 ms}
