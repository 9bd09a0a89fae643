# A steel ball floats on clean water. Soap lowers the tension, the ball goes through at about 0.13 s, and the surface
# closes over it.
model: membrane
liquid:
  surface_tension: {at: [0.03 s, 0.13 s], value: [72.8 dyn/cm, 46 dyn/cm]}
domain:
  size: [10 mm, 10 mm, 8 mm]
  spacing: 0.25 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    density: 7.9 g/cm3
    contact_angle: 120 deg
    position: [5 mm, 5 mm, 5.5 mm]
time: {settle: true, end: 0.2 s}
output: {every: 4 ms}
