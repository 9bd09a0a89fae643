# Water stands 14 mm high in a glass tube of 1 mm radius. The floor is open to a wide pool that is 3 mm deep.
# Draw it with meniscus-render --see-through. With settle: false and an end of 0.3 s the water shoots up and swings.
domain:
  size: [4 mm, 4 mm, 22 mm]     # a quarter
  spacing: 0.25 mm
  walls: {slip: true}
  floor: {kind: reservoir, pressure: 29.43 Pa}
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 3.1 mm}
bodies:
  - name: tube
    shape: {tube: {inner_radius: 1 mm, outer_radius: 1.5 mm, length: 20 mm}}
    contact_angle: 10
    position: [0, 0, 11.5 mm]
    lock: all
time: {settle: true, end: 0}
probes:
  - {name: apex, height: [0, 0]}
