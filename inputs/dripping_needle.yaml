# A pump feeds a drop on a needle. It hangs from the rim until it holds 53 uL, the most that can, and then falls.
liquid: {viscosity: 20 mPa s}
domain:
  size: [3.5 mm, 3.5 mm, 22 mm] # a quarter of the space around the needle
  spacing: 0.25 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - drop: {center: [0, 0, 18 mm], volume: 1.5 uL}     # a quarter of it, as are the discharge and the tables' volumes
bodies:
  - {name: needle, shape: {cylinder: {radius: 1.5 mm, length: 4 mm}}, contact_angle: 100, position: [0, 0, 20 mm], lock: all}
nozzles:
  - {center: [0, 0, 18 mm], axis: [0, 0, -1], radius: 1.4 mm, discharge: 8 uL/s}
time: {settle: true, end: 1.52 s}
output: {every: 10 ms}
