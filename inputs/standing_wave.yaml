# Three periods of a small capillary-gravity wave. With k = sqrt(2) pi / 10 mm and a depth H of 5 mm,
# omega^2 = (g k + sigma k^3 / rho) tanh(k H) gives 102.4 rad/s. The probe records it.
# A heavy film slows it by sqrt(1 + k h tanh(k H)): --set "membrane.thickness=3 mm"
model: membrane
domain:
  size: [10 mm, 10 mm, 10 mm]
  spacing: 0.3125 mm
  walls: {slip: true}   # as the formula assumes
  floor: {slip: true}
initial:
  - pool: {level: 5 mm, wave: {amplitude: 0.05 mm, mode: [1, 1]}}
probes:
  - {name: corner, height: [0.4 mm, 0.4 mm]}
time: {end: 0.184 s}
