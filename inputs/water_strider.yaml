# A robot 16 mm long stands in four dimples on wire legs, and rows with two more. Each oar has two hinges: its hip lifts
# and presses it, and it sweeps about the hip. Only the angles are given; the robot moves by what the oars do to the
# water. They press down and sweep back fast, then ease up and come forward slowly.
model: membrane
domain:
  size: [56 mm, 32 mm, 8.8 mm]
  spacing: 0.8 mm
initial:
  - pool: {level: 4.3 mm}
bodies:
  - name: torso
    shape:
      union:
        - {shape: {capsule: {radius: 0.8 mm, length: 7 mm}}, position: [0, 0, 2.2 mm], rotation: {axis: [0, 1, 0], angle: 90}}
        - shape:
            wire:
              radius: 0.25 mm
              points: [[8 mm, 3.5 mm, 0], [4.5 mm, 3.5 mm, 0], [3 mm, 0, 2.2 mm], [4.5 mm, -3.5 mm, 0], [8 mm, -3.5 mm, 0]]
          position: [4.86 mm, 0, 0.61 mm]
        - shape:
            wire:
              radius: 0.25 mm
              points: [[-8 mm, 3.5 mm, 0], [-4.5 mm, 3.5 mm, 0], [-3 mm, 0, 2.2 mm], [-4.5 mm, -3.5 mm, 0], [-8 mm, -3.5 mm, 0]]
          position: [-4.86 mm, 0, 0.61 mm]
    mass: 70 mg
    contact_angle: 150 deg
    position: [14 mm, 16 mm, 6 mm]
  - name: left_hip
    shape: &hip {sphere: {radius: 0.5 mm}}
    mass: 1 mg
    position: [14 mm, 16.8 mm, 6.5 mm]
    attach:
      to: torso
      anchor: [14 mm, 16.8 mm, 6.5 mm]
      axis: [-1, 0, 0]
      angle: &press {at: [0, 12 ms, 32 ms, 47 ms, 90 ms], value: [0, 9, 9, 0, 0], repeat: true}
  - name: right_hip
    shape: *hip
    mass: 1 mg
    position: [14 mm, 15.2 mm, 6.5 mm]
    attach: {to: torso, anchor: [14 mm, 15.2 mm, 6.5 mm], axis: [1, 0, 0], angle: *press}
  - name: left_oar
    shape: &oar {wire: {radius: 0.25 mm, points: [[0, 0, 0], [0, 6 mm, -1.9 mm], [0, 10.5 mm, -1.7 mm]]}}
    mass: 3 mg
    contact_angle: 150 deg
    position: [16.2 mm, 21.5 mm, 5.2 mm]
    rotation: {axis: [0, 0, 1], angle: -25}
    attach:
      to: left_hip
      anchor: [14 mm, 16.8 mm, 6.5 mm]
      axis: [0, 0, 1]
      angle: &sweep {at: [0, 12 ms, 32 ms, 42 ms, 90 ms], value: [0, 0, 50, 50, 0], repeat: true}
  - name: right_oar
    shape: *oar
    mass: 3 mg
    contact_angle: 150 deg
    position: [16.2 mm, 10.5 mm, 5.2 mm]
    rotation: {axis: [0, 0, 1], angle: 205}
    attach: {to: right_hip, anchor: [14 mm, 15.2 mm, 6.5 mm], axis: [0, 0, -1], angle: *sweep}
time: {settle: true, end: 0.27 s}
output: {every: 4 ms}
