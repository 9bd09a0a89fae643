# Two waxy cherries are let go at the waterline. Both are denser than water. The surface holds the first; the second
# breaks through and sinks, stem and all.
model: membrane
domain:
  size: [44 mm, 24 mm, 34 mm]
  spacing: 1 mm
initial:
  - pool: {level: 20.3 mm}
bodies:
  - &cherry
    name: light
    shape:
      union:
        - {shape: {sphere: {radius: 4.5 mm}}, position: [0, -0.5 mm, 0]}
        - {shape: {sphere: {radius: 4.5 mm}}, position: [0, 0.5 mm, 0]}
        - shape: {wire: {radius: 0.35 mm, points: [[0, 0, 0], [0.2 mm, 0, 3 mm], [0.9 mm, 0, 5.5 mm], [2 mm, 0, 7.5 mm]]}}
          position: [0.6 mm, 0, 7.7 mm]
    density: 1.1 g/cm3
    contact_angle: 120 deg
    position: [12 mm, 12 mm, 20 mm]
  - {<<: *cherry, name: dense, density: 1.8 g/cm3, position: [32 mm, 12 mm, 20 mm]}
time: {end: 0.25 s}
output: {every: 5 ms}
