# A drop that is thrown up a tall tank, through layers of cells that are not stored at first.
model: membrane
domain: {size: [4 mm, 4 mm, 16 mm], spacing: 0.25 mm}
initial: [{drop: {center: [2 mm, 2 mm, 2 mm], radius: 1 mm, velocity: [0, 0, 1]}}]
time: {end: 6 ms, step: 0.2 ms}
output: {every: 3 ms}
