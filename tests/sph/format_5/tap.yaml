# step_10.h5 is this case's checkpoint at 1 ms, in format 5, from two ranks. Every later release must resume it.
model: sph
domain: {size: [4 mm, 3 mm, 3 mm], spacing: 0.25 mm, walls: {slip: true}, floor: {slip: true}}
initial:
  - drop: {center: [1.5 mm, 1.5 mm, 0], radius: 1.2 mm, velocity: [0.1, 0, 0]}
bodies:
  - {name: chip, shape: {sphere: {radius: 0.6 mm}}, density: 500, position: [1.7 mm, 1.5 mm, 1.3 mm]}
nozzles:
  - {center: [3.2 mm, 1.5 mm, 3 mm], radius: 0.5 mm, discharge: 400 uL/s}
time: {end: 2 ms, step: 0.1 ms}
output: {every: never, checkpoint_every: 1 ms}
