# The tsunami of 1993 runs up the Monai valley on Okushiri, in a 1:400 model of that shore. The level at the seaward
# side is the one that was measured. monai/README.md has the credit for the data.
model: cellular
cellular: {manning: 0.01, wet_depth: 1 mm}
domain:
  floor: {heightmap: monai/bed.asc}
  sides:
    x_min: {kind: level, level: {file: monai/wave.txt}}
initial:
  - pool: {level: 0}
time: {end: 22.5 s}
probes:   # monai/gauges.txt has the measurements
  - {name: ch5, height: [4.521, 1.196]}
  - {name: ch7, height: [4.521, 1.696]}
  - {name: ch9, height: [4.521, 2.196]}
output: {every: 0.5 s}
