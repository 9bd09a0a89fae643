# A dozen light rings that water wets. Each lifts a meniscus, and rises up its neighbours', so they gather into a raft.
model: membrane
domain:
  size: [40 mm, 40 mm, 8 mm]
  spacing: 1 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - &ring
    name: ring1
    shape:
      wire:
        radius: 0.8 mm
        points: [[1.700 mm, 0, 0], [1.571 mm, 0.651 mm, 0], [1.202 mm, 1.202 mm, 0], [0.651 mm, 1.571 mm, 0],
                 [0, 1.700 mm, 0], [-0.651 mm, 1.571 mm, 0], [-1.202 mm, 1.202 mm, 0],
                 [-1.571 mm, 0.651 mm, 0], [-1.700 mm, 0, 0], [-1.571 mm, -0.651 mm, 0],
                 [-1.202 mm, -1.202 mm, 0], [-0.651 mm, -1.571 mm, 0], [0, -1.700 mm, 0],
                 [0.651 mm, -1.571 mm, 0], [1.202 mm, -1.202 mm, 0], [1.571 mm, -0.651 mm, 0],
                 [1.700 mm, 0, 0]]
    density: 0.3 g/cm3
    contact_angle: 50 deg
    position: [24.0 mm, 19.9 mm, 5 mm]
  - {<<: *ring, name: ring2, position: [18.1 mm, 23.3 mm, 5 mm]}
  - {<<: *ring, name: ring3, position: [18.0 mm, 16.6 mm, 5 mm]}
  - {<<: *ring, name: ring4, position: [30.1 mm, 23.5 mm, 5 mm]}
  - {<<: *ring, name: ring5, position: [25.3 mm, 29.5 mm, 5 mm]}
  - {<<: *ring, name: ring6, position: [18.1 mm, 30.5 mm, 5 mm]}
  - {<<: *ring, name: ring7, position: [11.6 mm, 27.1 mm, 5 mm]}
  - {<<: *ring, name: ring8, position: [9.1 mm, 20.1 mm, 5 mm]}
  - {<<: *ring, name: ring9, position: [11.9 mm, 13.1 mm, 5 mm]}
  - {<<: *ring, name: ring10, position: [18.0 mm, 9.1 mm, 5 mm]}
  - {<<: *ring, name: ring11, position: [25.4 mm, 10.6 mm, 5 mm]}
  - {<<: *ring, name: ring12, position: [30.5 mm, 16.4 mm, 5 mm]}
time: {settle: true, end: 1 s}
output: {every: 20 ms}
