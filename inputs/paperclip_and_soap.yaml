# A steel paperclip rests on clean water until soap is added. The soap lowers the tension and lets the water wet the
# steel, so the contact line climbs over the wire, and the clip sinks to the floor. The lower tension alone would still
# carry it.
model: membrane
liquid:
  surface_tension: {at: [0.02 s, 0.12 s], value: [72.8 dyn/cm, 46 dyn/cm]}
domain:
  size: [44 mm, 20 mm, 10 mm]
  spacing: 0.5 mm
initial:
  - pool: {level: 6.1 mm}
bodies:
  - name: clip
    shape: {mesh: {file: paperclip.stl, unit: mm}}
    density: 7.9 g/cm3
    contact_angle: {at: [0.02 s, 0.12 s], value: [100 deg, 20 deg]}
    position: [22 mm, 10 mm, 6.1 mm]
time: {settle: true, end: 0.25 s}
output: {every: 5 ms}
