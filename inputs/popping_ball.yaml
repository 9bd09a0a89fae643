# A ball of a quarter of the water's density is let go under water, leaps out, and falls back. In open water it
# would start with the acceleration g (rho - rho_ball) / (rho_ball + rho / 2), which is g.
model: sph
liquid: {surface_tension: 0}
domain:
  size: [0.24 m, 0.24 m, 0.36 m]
  spacing: 8 mm
  walls: {slip: true}
  floor: {slip: true}
initial:
  - pool: {level: 0.2 m}
bodies:
  - {name: ball, shape: {sphere: {radius: 45 mm}}, density: 250, position: [0.12 m, 0.12 m, 0.08 m]}
time: {end: 0.5 s}
output: {every: 20 ms}
