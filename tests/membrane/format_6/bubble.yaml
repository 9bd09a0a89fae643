# A soapy bubble under a disc that is pushed down, and a droplet above them.
liquid: {viscosity: 5 cP}
domain: {size: [4 mm, 4 mm, 6 mm], spacing: 0.5 mm, sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}}
surfactant: {elasticity: 20 mN/m, coverage: 0.2, diffusivity: 1 mm2/s, patches: [{center: [3 mm, 3 mm, 4 mm], radius: 1 mm, coverage: 0.6, at: 3 ms}]}
air: {pressure: 2 kPa}
initial:
  - pool: {level: 4.1 mm}
  - bubble: {center: [0, 0, 2.5 mm], radius: 1.4 mm}
  - drop: {center: [3.1 mm, 3.1 mm, 5.6 mm], radius: 0.1 mm}
bodies:
  - {name: disc, shape: {cylinder: {radius: 2.5 mm, length: 1.5 mm}}, position: [0, 0, 3.75 mm], lock: all, velocity: [0, 0, -0.02]}
time: {end: 4 ms, step: 0.2 ms}
output: {every: never, checkpoint_every: 2 ms}
