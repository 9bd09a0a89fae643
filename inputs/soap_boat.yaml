# A light disc carries a grain of soap at its stern. The clean water ahead pulls harder than the soapy water behind, so
# it sails. The soap dissolves, or it would soon cover the trough and the boat would stop.
liquid: {viscosity: 5 cP}
surfactant: {law: linear, elasticity: 25 mN/m, decay: 20 1/s}
domain:
  size: [40 mm, 8 mm, 6 mm]     # a half
  spacing: 0.5 mm
  sides: {y_min: {kind: mirror}}
initial:
  - pool: {level: 4.1 mm}
bodies:
  - name: boat
    shape: {cylinder: {radius: 2 mm, length: 0.8 mm}}
    density: 0.6 g/cm3
    position: [14 mm, 0, 4.1 mm]
    releases: {center: [11.7 mm, 0, 4.1 mm], radius: 1 mm, coverage: 0.6}
time: {settle: true, end: 0.2 s}
