# A ball that water does not wet rebounds from a bath 70 radii wide. The cells are fine only where it strikes, and the
# far sides swallow its waves.
domain:
  size: [30 mm, 30 mm, 14 mm]   # a quarter of the bath
  spacing: 2 mm
  refine: [{x: [0, 1.5 mm], y: [0, 1.5 mm], z: [8.5 mm, 10.5 mm], spacing: 0.2 mm}]
  sides:
    x_min: {kind: mirror}
    y_min: {kind: mirror}
    x_max: {kind: absorbing, width: 15 mm}
    y_max: {kind: absorbing, width: 15 mm}
initial:
  - pool: {level: 10 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 0.83 mm}}
    density: 1.2 g/cm3
    contact_angle: 180
    position: [0, 0, 10.85 mm]
    velocity: [0, 0, -0.34 m/s]
time: {end: 20 ms}
output: {every: 1 ms}
