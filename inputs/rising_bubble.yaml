# A bubble rises through oil, flattens, lifts a dome and bursts. Draw it with meniscus-render --elevation 8.
liquid: {density: 0.95 g/cm3, viscosity: 20 cP, surface_tension: 21 mN/m}
domain:
  size: [8 mm, 8 mm, 26 mm]     # a quarter
  spacing: 0.5 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 20.1 mm}
  - bubble: {center: [0, 0, 4.5 mm], radius: 3 mm}
time: {end: 0.2 s}
