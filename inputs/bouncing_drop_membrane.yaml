# The impact of bouncing_drop.yaml on the membrane model. The measured drop spreads to 1.56 diameters, and leaves the
# floor after 11.4 ms. Compare max_x - min_x and wetted_area in diagnostics.csv.
liquid: {density: 997.24, viscosity: 0.9439 mPa s, surface_tension: 72.46 mN/m}
domain:
  size: [7 mm, 7 mm, 7 mm]
  spacing: 0.125 mm                  # ten cells to the radius
  floor: {contact_angle: 160, slip: true}   # its boundary layer is thinner than the spacing
initial:
  - drop: {center: [3.5 mm, 3.5 mm, 1.35 mm], radius: 1.228 mm, velocity: [0, 0, -0.5242 m/s]}
time: {end: 16 ms}
output: {every: 0.5 ms}
