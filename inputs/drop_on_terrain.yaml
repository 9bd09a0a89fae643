# A water drop falls onto bumpy ground, and runs into the hollows. The ground is a 16-bit greyscale picture.
model: sph
domain:
  size: [12 mm, 12 mm, 5 mm]
  spacing: 0.125 mm
  floor:
    heightmap: bumps.png
    height: [0.1 mm, 1.1 mm]         # of black and of white
    contact_angle: 70
initial:
  - drop: {center: [6 mm, 6 mm, 3 mm], radius: 1.7 mm, velocity: [0, 0, -0.7 m/s]}
time: {end: 12 ms}
output: {every: 0.5 ms}
