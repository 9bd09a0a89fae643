# A block of water is let go on hilly ground. Under the local rules it runs into the hollows, and each pool levels out.
model: cellular
cellular: {rules: local}
domain:
  size: [120 m, 80 m]
  spacing: 1 m
  floor: {heightmap: terrain/hills.png, height: [0, 4 m]}   # the heights of black and of white
initial:
  - box: {min: [0, 0], max: [30 m, 80 m, 5 m]}
time: {end: 10000}   # a step of the local rules counts as a second
probes:
  - {name: east, height: [110.5 m, 40.5 m]}
