# A shaken tank of graded cells, with a driven needle that feeds it, a body on a spring, and a reservoir.
liquid: {viscosity: 0.01}
gravity: {mean: [0, 0, -9.81], amplitude: [1, 0, 2], frequency: 40 Hz}
domain:
  size: [9 mm, 3 mm, 5 mm]
  spacing: 0.8 mm
  growth: 1.3
  refine: [{x: [0, 1.5 mm], y: [0, 1 mm], z: [2 mm, 3 mm], spacing: 0.4 mm}]
  sides: {y_min: {kind: mirror}, x_max: {kind: reservoir, pressure: 30}}
initial: [{pool: {level: 3.07 mm}}]
bodies:
  - name: needle
    shape: {cylinder: {radius: 1 mm, length: 4 mm}}
    position: [0, 0, 4.3 mm]
    lock: all
    velocity: {amplitude: [0, 0, 0.02], frequency: 60 Hz}
  - name: ball
    shape: {sphere: {radius: 0.9 mm}}
    density: 600
    position: [4.5 mm, 0, 3 mm]
    spring: {anchor: [4 mm, 0, 3.5 mm], stiffness: 0.05, damping: 0.1 mN s/m}
nozzles: [{center: [0, 0, 2.3 mm], radius: 0.8 mm, discharge: {mean: 5 uL/s, amplitude: 9 uL/s, frequency: 90 Hz}}]
probes: [{name: u, velocity: [2 mm, 1 mm, 1 mm]}]
time: {end: 6 ms, step: 0.5 ms}
output: {every: 3 ms}
