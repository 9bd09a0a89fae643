# A water drop bounces off a water-repellent floor. Moze et al. (Data in Brief 61, 111697, 2025) filmed this impact:
# the drop spreads to 1.56 diameters, and leaves the floor after 11.4 ms.
# Compare max_x - min_x and min_z in diagnostics.csv.
model: sph
liquid: {density: 997.24, viscosity: 0.9439 mPa s, surface_tension: 72.46 mN/m}
domain:
  size: [7 mm, 7 mm, 7 mm]
  spacing: 0.0875 mm                 # fourteen particles to the radius
  floor: {contact_angle: 160, slip: true}   # its boundary layer is thinner than the spacing
initial:
  - drop: {center: [3.5 mm, 3.5 mm, 1.35 mm], radius: 1.228 mm, velocity: [0, 0, -0.5242 m/s]}
time: {end: 16 ms}
output: {every: 0.5 ms}
