# An upturned glass is pushed under, and its air goes with it. The ambient pressure is low, as under a bell jar, so that
# these few centimetres squeeze the air as metres would. Draw it with meniscus-render --see-through --elevation 8.
liquid: {viscosity: 10 cP}
air: {pressure: 2 kPa, exponent: 1}
domain:
  size: [24 mm, 24 mm, 96 mm]   # a quarter
  spacing: 1.5 mm
  sides: {x_min: {kind: mirror}, y_min: {kind: mirror}}
initial:
  - pool: {level: 65 mm}
bodies:
  - name: bell
    shape: {lathe: {profile: [[0, 20 mm], [8 mm, 19 mm], [12 mm, 13 mm], [12 mm, 0], [14 mm, 0], [14 mm, 14 mm],
                              [9.5 mm, 21 mm], [0, 22 mm]]}}
    position: [0, 0, 78 mm]
    lock: all
    velocity: {at: [0, 0.1 s, 0.5 s, 0.6 s], value: [[0, 0, 0], [0, 0, -0.1], [0, 0, -0.1], [0, 0, 0]]}
time: {end: 0.7 s}
