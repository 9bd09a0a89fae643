# A column of water twice as high as it is wide collapses, as in the experiment of Martin and Moyce (1952). max_x in
# diagnostics.csv is the front. The surge climbs the far wall, sprays along the lid, and falls back on itself.
domain:
  size: [240 mm, 30 mm, 210 mm]
  spacing: 3.75 mm
  walls: {slip: true}   # the boundary layers are far thinner than a cell
  floor: {slip: true}
initial:
  - box: {min: [0, 0, 0], max: [60 mm, 30 mm, 120 mm]}
probes:
  - {name: wall, pressure: [238 mm, 15 mm, 5 mm]}
time: {end: 0.6 s}
output: {every: 10 ms}
