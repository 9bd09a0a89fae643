# A dish of thin oil is shaken up and down at 33 Hz. The one pattern whose own frequency is half of that grows.
# The flat surface is stable under an amplitude of about 10 m/s2.
liquid: {density: 950, viscosity: 20 cSt, surface_tension: 20.6 mN/m}
gravity: {mean: 9.81, amplitude: 16, frequency: 33 Hz}
domain:
  size: [7 mm, 7 mm, 7 mm]      # a quarter of the dish
  spacing: 0.25 mm
  walls: {slip: true}
  floor: {slip: true}
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 4.1 mm, wave: {amplitude: 0.1 mm, mode: [1, 1]}}
time: {end: 0.25 s}
probes:
  - {name: middle, height: [0, 0]}
