# A ring of wire is drawn up through the surface of a liquid with the tension of water. Its pull passes a peak while
# the two menisci still hold: meniscus-plot runs/du_nouy_ring --x bodies.ring.z --y bodies.ring.fz
liquid: {viscosity: 5 mPa s}
domain:
  size: [12 mm, 12 mm, 9 mm]    # a quarter of the dish
  spacing: 1.2 mm
  refine: [{x: [0, 4.5 mm], y: [0, 4.5 mm], z: [3 mm, 7 mm], spacing: 0.4 mm}]
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 3.6 mm}
bodies:
  - name: ring
    shape: {torus: {radius: 4 mm, wire_radius: 0.5 mm}}
    contact_angle: 20
    position: [0, 0, 4 mm]
    lock: all
    velocity: {at: [0, 0.1 s, 0.3 s, 0.5 s], value: [[0, 0, 0], [0, 0, 6 mm/s], [0, 0, 6 mm/s], [0, 0, 2.5 mm/s]]}
time: {settle: true, end: 0.68 s}
