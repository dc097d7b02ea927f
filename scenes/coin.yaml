description: Two coins denser than water. Surface tension holds one up; in plain water the other sinks.
params: {density: 4}
world: {duration: 4}

bodies:
  - repeat: {i: 2}
    name: "glass{i}"
    position: [2.6 * i, 0]
    fixtures: [{shape: chain, vertices: [[-1.1, 1.2], [-1.1, 0], [1.1, 0], [1.1, 1.2]]}]
  - repeat: {i: 2}
    name: "coin{i}"
    type: dynamic
    position: [2.6 * i, 0.9]
    color: "#d4a017"
    fixtures: [{shape: box, size: [0.5, 0.1], density: density}]

defs:
  - &water {shape: box, size: [2.1, 0.75]}
particles:
  radius: 0.035
  iterations: 8  # Tension, like every force, stiffens with this.
  pressure_strength: 0.02  # Softer water flows around a coin more readily.
  surface_tension_pressure_strength: 0.3
  surface_tension_normal_strength: 0.3
  groups:
    - {<<: *water, name: tense, position: [0, 0.43], flags: [tensile]}
    - {<<: *water, name: plain, position: [2.6, 0.43]}

expect:
  - {from: 0, that: coin0.y > 0.55}
  - {that: coin1.y < 0.25}

log: {every: 24, precision: 0.002}
