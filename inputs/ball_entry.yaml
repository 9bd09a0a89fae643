# A steel ball that repels water plunges in, and drags a cavity of air after it. The cavity pinches off near its top.
# The ball takes the rest down with it, as a bubble.
domain:
  size: [8 mm, 8 mm, 18 mm]
  spacing: 0.25 mm
initial:
  - pool: {level: 13 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    density: 7.9 g/cm3
    contact_angle: 140
    position: [4 mm, 4 mm, 14.2 mm]
    velocity: [0, 0, -1.2 m/s]
time: {end: 14 ms}
output: {every: 0.5 ms}
