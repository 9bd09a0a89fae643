# A water drop lands on a floor that it wets. It spreads, and rings about a cap that meets the floor at
# 60 degrees. The tension and the angle are all that the model needs to be told.
model: sph
domain:
  size: [8 mm, 8 mm, 3 mm]
  spacing: 0.1 mm                    # ten particles to the radius
  floor: {contact_angle: 60}
initial:
  - drop: {center: [4 mm, 4 mm, 1.2 mm], radius: 1 mm, velocity: [0, 0, -0.5 m/s]}
probes:
  - {name: apex, height: [4 mm, 4 mm]}
time: {end: 30 ms}
output: {every: 0.5 ms}
