# A spring on dry hills fills one hollow after another, until it finds its way to a drain along the east edge. In the
# end volume_removed rises as fast as volume_added.
model: cellular
cellular: {rules: shallow_water, manning: 0.04}
domain:
  size: [120 m, 80 m]
  spacing: 0.5 m
  floor: {heightmap: terrain/hills.png, height: [0, 4 m]}
sources:
  - {min: [6 m, 40 m], max: [8 m, 42 m], discharge: 1.5 m3/s}
drains:
  - {min: [119 m, 0], max: [120 m, 80 m]}
time: {end: 20 min}
