# A steel paperclip is let go at the waterline. It is eight times as dense as water, and floats: the contact line
# carries it. It bobs for a while about its resting place, 0.65 mm below the waterline.
model: membrane
liquid:
  density: 1 g/cm3
  viscosity: 1 cP
  surface_tension: 72.8 dyn/cm
domain:
  size: [44 mm, 20 mm, 10 mm]
  spacing: 0.5 mm               # the wire is 0.9 mm thick; the surface mesh is finer around it
initial:
  - pool: {level: 6.1 mm}
bodies:
  - name: clip
    shape: {mesh: {file: paperclip.stl, unit: mm}}
    density: 7.9 g/cm3
    contact_angle: 100 deg      # slightly greasy steel
    position: [22 mm, 10 mm, 6.1 mm]
time:
  end: 0.5 s
output:
  every: 10 ms
