# A steel paperclip rests on clean water, and a dab of strong soap falls by one end. That end goes under first, and
# takes the rest down with it.
surfactant:
  elasticity: 70 mN/m
  least_tension: 22 mN/m
  patches:
    - {center: [9 mm, 10 mm, 6 mm], radius: 11 mm, coverage: 1, at: 10 ms}
domain:
  size: [44 mm, 20 mm, 10 mm]
  spacing: 0.5 mm
initial:
  - pool: {level: 6.1 mm}
bodies:
  - name: clip
    shape: {mesh: {file: paperclip.stl, unit: mm}}
    density: 7.9 g/cm3
    contact_angle: 70 deg
    position: [22 mm, 10 mm, 6.1 mm]
time: {settle: true, end: 0.1 s}
output: {every: 5 ms}
