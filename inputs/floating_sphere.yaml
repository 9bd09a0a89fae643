# A steel ball of 1 mm radius rests on water. The Young-Laplace equation puts its centre 0.69 mm below the level that
# the water would have without it, which is the volume over the tank's area.
# Try other balls: --set bodies.0.density=400 --set bodies.0.contact_angle=90
model: membrane
domain:
  size: [10 mm, 10 mm, 8 mm]
  spacing: 0.25 mm              # four cells to the radius
initial:
  - pool: {level: 5 mm}
bodies:
  - name: ball
    shape: {sphere: {radius: 1 mm}}
    density: 7.9 g/cm3
    contact_angle: 120 deg
    position: [5 mm, 5 mm, 5.5 mm]
time:
  settle: true                  # find the equilibrium first
  end: 30 ms                    # and see that it stays; with 0 the equilibrium is the whole run
