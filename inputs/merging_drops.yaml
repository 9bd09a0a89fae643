# Without gravity, a drop runs into a smaller one, off centre. They join, and wobble and spin as one. com_x in
# diagnostics.csv moves at one speed throughout, and pieces falls from 2 to 1.
liquid: {viscosity: 2 mPa s}
gravity: 0
domain:
  size: [8 mm, 4.8 mm, 4.8 mm]
  spacing: 0.1 mm
initial:
  - drop: {center: [2 mm, 2.4 mm, 2.2 mm], radius: 1 mm, velocity: [0.25 m/s, 0, 0]}
  - drop: {center: [4 mm, 2.4 mm, 2.9 mm], radius: 0.7 mm}
time: {end: 12 ms}
output: {every: 0.25 ms}
