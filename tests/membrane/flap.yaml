# A floating ball beats a flap that is thinner than a cell, in a tank whose sides hold the liquid.
model: membrane
liquid: {viscosity: 0.01}
domain:
  size: [8 mm, 6 mm, 7 mm]
  spacing: 0.5 mm
  walls: {contact_angle: pinned}
initial:
  - pool: {level: 5.07 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    density: 500
    contact_angle: {advancing: 110, receding: 70}
    position: [4 mm, 3.1 mm, 5.07 mm]
  - name: flap
    shape: {box: {size: [0.25 mm, 3 mm, 2.5 mm]}}
    density: 1200
    position: [4 mm, 3.1 mm, 2.5 mm]
    attach: {to: ball, anchor: [4 mm, 3 mm, 4 mm], axis: [0, 1, 0], angle: {at: [0, 4 ms, 8 ms], value: [0, 8, 0]}}
time: {end: 6 ms, step: 1 ms}
output: {every: never}
