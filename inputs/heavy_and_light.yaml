# A heavy ball hangs in a dimple, and a light one that water wets stands in a mound. Each is on the wrong slope of the
# other's meniscus, so they drift apart.
model: membrane
domain:
  size: [24 mm, 16 mm, 8 mm]
  spacing: 0.5 mm
initial:
  - pool: {level: 5 mm}
bodies:
  - name: heavy
    shape: {sphere: {radius: 1.2 mm}}
    density: 4 g/cm3
    contact_angle: 120 deg
    position: [10 mm, 8 mm, 5 mm]
  - name: light
    shape: {sphere: {radius: 2 mm}}
    density: 0.2 g/cm3
    contact_angle: 40 deg
    position: [13.6 mm, 8 mm, 5 mm]
time: {settle: true, end: 0.15 s}
