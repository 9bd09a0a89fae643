# step_10.h5 is this case's checkpoint at 1 s, in format 2, from two ranks. Every later release must resume it.
model: cellular
cellular: {rules: shallow_water, manning: 0.03}
domain: {size: [12, 9], spacing: 1}
initial:
  - box: {min: [0, 0, 0], max: [5, 4, 1]}
sources: [{min: [0, 7], max: [2, 9], discharge: 0.7}]
drains: [{min: [6, 0], max: [7, 9]}]
time: {end: 2, step: 0.1}
output: {every: never, checkpoint_every: 1}
