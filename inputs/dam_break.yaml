# The dam of a mountain reservoir vanishes, and the flood runs down a winding valley. The ESRI grid gives the size and
# the origin, so places are in its map coordinates.
model: cellular
cellular: {rules: shallow_water, manning: 0.035}
domain:
  spacing: 5 m   # finer than the grid's 25 m
  floor: {heightmap: terrain/valley.asc}
  sides: {x_max: {kind: open}}
initial:
  - box: {min: [412000, 5136000], max: [412700, 5137500, 1858 m]}   # the reservoir, up to its level
time: {end: 5 min}
probes:
  - {name: village, height: [414100, 5136770]}
output: {every: 15 s}
