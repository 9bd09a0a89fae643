# A stage lifts a clean plate out of water. Its pull, -fz in bodies.csv, is the tension times its perimeter, less its
# buoyancy: about 1.5 mN.
domain:
  size: [12 mm, 12 mm, 10 mm]   # a quarter of the dish
  spacing: 1 mm
  refine: [{x: [0, 5.5 mm], y: [0, 1 mm], z: [3 mm, 9 mm], spacing: 0.4 mm}]
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 4.6 mm}
bodies:
  - name: plate
    shape: {box: {size: [10 mm, 0.4 mm, 6 mm]}}
    contact_angle: 10
    position: [0, 0, 6 mm]
    lock: all
    velocity: {at: [0, 0.05 s], value: [[0, 0, 0], [0, 0, 2 mm/s]]}
time: {settle: true, end: 0.2 s}
probes:
  - {name: deep, pressure: [10 mm, 10 mm, 1 mm]}
