# Grains float on clean water, as pepper does. A dab of soap in their midst spreads, and sweeps them into a ring.
liquid: {viscosity: 5 cP}
surfactant:
  elasticity: 15 mN/m
  patches: [{center: [0, 0, 2.6 mm], radius: 2.4 mm, coverage: 0.95, at: 5 ms}]
domain:
  size: [14 mm, 14 mm, 4 mm]    # a quarter
  spacing: 0.5 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 2.6 mm}
bodies:
  - {name: grain_1, shape: {sphere: {radius: 0.5 mm}}, density: 500, position: [3.2 mm, 1.2 mm, 2.6 mm]}
  - {name: grain_2, shape: {sphere: {radius: 0.5 mm}}, density: 500, position: [1.3 mm, 3.2 mm, 2.6 mm]}
  - {name: grain_3, shape: {sphere: {radius: 0.5 mm}}, density: 500, position: [3.6 mm, 3.5 mm, 2.6 mm]}
  - {name: grain_4, shape: {sphere: {radius: 0.5 mm}}, density: 500, position: [5.6 mm, 1.4 mm, 2.6 mm]}
  - {name: grain_5, shape: {sphere: {radius: 0.5 mm}}, density: 500, position: [1.4 mm, 5.7 mm, 2.6 mm]}
time: {settle: true, end: 80 ms}
