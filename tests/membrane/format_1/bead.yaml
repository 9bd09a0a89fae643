# step_10.h5 is this case's checkpoint at 1 ms, from release 0.1.0 on two ranks, and ../format_2/ has the same in
# the next format. Every later release must resume them.
model: membrane
domain: {size: [12 mm, 5 mm, 3.5 mm], spacing: 0.5 mm, walls: {slip: true}, floor: {slip: true}}
initial:
  - drop: {center: [2.5 mm, 2.5 mm, 0], radius: 2 mm}
bodies:
  - name: bead
    shape: {sphere: {radius: 0.7 mm}}
    density: 600
    contact_angle: 100
    position: [2.6 mm, 2.55 mm, 2 mm]
probes:
  - {name: inside, pressure: [2.5 mm, 2.5 mm, 0.5 mm]}
time: {end: 2 ms, step: 0.1 ms}
output: {every: never, checkpoint_every: 1 ms}
