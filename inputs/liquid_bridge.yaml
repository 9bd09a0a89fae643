# A weightless bridge of 2.5 uL is pinned on two discs, which are drawn apart until it breaks.
liquid: {viscosity: 20 mPa s}
gravity: 0
domain:
  size: [1.5 mm, 1.5 mm, 4 mm]  # a quarter
  spacing: 0.125 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - drop: {center: [0, 0, 1.1 mm], volume: 0.625 uL}
bodies:
  - &disc {name: lower, shape: {cylinder: {radius: 1 mm, length: 0.6 mm}}, contact_angle: {advancing: 30, receding: 0},
           position: [0, 0, 0.3 mm], lock: all}
  - <<: *disc
    name: upper
    position: [0, 0, 1.9 mm]
    velocity: {at: [0, 0.02 s, 0.1 s, 0.15 s], value: [[0, 0, 0], [0, 0, 8 mm/s], [0, 0, 8 mm/s], [0, 0, 1 mm/s]]}
time: {settle: true, end: 0.3 s}
output: {every: 5 ms}
probes:
  - {name: waist, neck: {z: [0.7 mm, 1.55 mm]}}
