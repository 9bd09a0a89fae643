# A liquid rises between plates 10 mm apart, overshoots, and swings about its height. This is the benchmark of
# Gruending et al. (2020), as a plane problem.
liquid: {density: 133, viscosity: 0.01, surface_tension: 0.1}
gravity: 6.51
domain:
  size: [5 mm, 1.25 mm, 40 mm]  # half the gap, and a few cells along the plates
  spacing: 0.3125 mm
  walls: {slip: true}
  floor: {kind: reservoir}
  sides:
    x_min: {kind: mirror}
    x_max: {contact_angle: 30, slip: false, slip_length: 1 mm}
initial:
  - pool: {level: 10 mm}
time: {end: 0.5 s}
