# One drop swings under membranes of four thicknesses, as in the comparison of Ruan et al. (2021). A membrane h thick
# adds inertia and no weight, which divides Rayleigh's frequency by sqrt(1 + 2 h / R). With none the drop is water.
#
#   for h in 0 0.0625 0.125 1.25; do    # 0, 0.5, 1 and 10 cells
#     build/meniscus run inputs/film_thickness.yaml --set membrane.thickness=${h}mm --output runs/film/$h
#   done
model: membrane
gravity: 0
domain:
  size: [3 mm, 3 mm, 3 mm]
  spacing: 0.125 mm
initial:
  - drop: {center: [1.5 mm, 1.5 mm, 1.5 mm], radius: 1 mm, wave: {amplitude: 0.1 mm, mode: 2}}
membrane:
  thickness: 0.125 mm
probes:
  - {name: pole, height: [1.5 mm, 1.5 mm]}
time: {end: 20 ms}
