# Half a sphere of water on the floor spreads until it meets the floor at the contact angle.
# For a floor that repels it: --set domain.floor.contact_angle=130
model: membrane
domain:
  size: [6 mm, 6 mm, 3 mm]
  spacing: 0.1875 mm
  floor: {contact_angle: 60 deg}
initial:
  - drop: {center: [3 mm, 3 mm, 0], radius: 1.5 mm}
time: {settle: true, end: 0}
