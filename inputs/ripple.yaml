# Two small heaps of water send out ripples, which cross and come back from the walls. Under the local rules a ripple
# travels sqrt(2 k1 k2 k3) = 0.22 cells a step.
model: cellular
cellular: {rules: local, k1: 0.05, k2: 0.5, k3: 1, decay: 0}
domain: {size: [360 m, 240 m], spacing: 1 m}
initial:
  - pool: {level: 1 m}
  - box: {min: [115 m, 95 m], max: [125 m, 105 m, 1.3 m]}
  - box: {min: [235 m, 145 m], max: [245 m, 155 m, 1.3 m]}
time: {end: 500}
probes:
  - {name: between, height: [180.5 m, 125.5 m]}
