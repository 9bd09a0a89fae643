# A waxed token is held in a tank of water, and the level is raised around it. This is a quarter of that tank.
domain:
  size: [12 mm, 12 mm, 9 mm]
  spacing: 0.5 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
  walls: {slip: true}
  floor: {slip: true}
initial:
  - pool: {level: 3.25 mm}   # up to the token's side, so that its top starts dry
  - region:                  # and a ring of further water around it
      shape: {tube: {inner_radius: 4 mm, outer_radius: 20 mm, length: 12 mm}}
      position: [0, 0, 0]
bodies:
  - name: token
    shape: {mesh: {file: token.stl, unit: mm}}
    density: 1.2 g/cm3
    contact_angle: 110
    position: [0, 0, 3 mm]
    lock: all
time: {settle: true, end: 0}
