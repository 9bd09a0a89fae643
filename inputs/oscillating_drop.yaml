# A weightless drop swings between a cigar and a bun. Rayleigh's omega^2 = 8 sigma / (rho R^3) gives 763 rad/s, and
# Lamb's decay rate is 5 nu / R^2 = 5 per second. The column `volume` of diagnostics.csv keeps twelve digits.
model: membrane
gravity: 0
domain:
  size: [4 mm, 4 mm, 4 mm]
  spacing: 0.125 mm
initial:
  - drop: {center: [2 mm, 2 mm, 2 mm], radius: 1 mm, wave: {amplitude: 0.05 mm, mode: 2}}
probes:
  - {name: pole, height: [2 mm, 2 mm]}
  - {name: centre, pressure: [2 mm, 2 mm, 2 mm]}     # about Laplace's 2 sigma / R = 145.6 Pa
time: {end: 25 ms}
