# A thread of water with a slight swelling every nine radii, the wavelength that grows fastest (Rayleigh 1878). It
# pinches into drops, with a small satellite between each two. The floor and the lid are planes of symmetry.
gravity: 0
domain:
  size: [2.8 mm, 2.8 mm, 9 mm]
  spacing: 0.1 mm
  walls: {slip: true}
  floor: {slip: true}
initial:
  - jet: {center: [1.4 mm, 1.4 mm], radius: 0.5 mm, wave: {amplitude: 0.03 mm, mode: 4}}
time: {end: 13.5 ms}
output: {every: 0.25 ms}
