description: Powder runs through an hourglass. Its grains push each other apart and never cling.
params: {neck: 0.14}
world: {duration: 5}

bodies:
  - name: glass
    fixtures:
      - repeat: {side: 2}
        shape: chain
        vertices: [[0, 2], [1, 2], [1, 1], [neck, 0.1], [neck, -0.1], [1, -1], [1, -2], [0, -2]]
        transform: [{scale: [1 - 2 * side, 1]}]

particles:
  radius: 0.03
  groups:
    - name: sand
      shape: polygon
      vertices: [[0, 0.1], [0.93, 1.03], [0.93, 1.3], [-0.93, 1.3], [-0.93, 1.03]]
      flags: [powder, viscous]
      color: "#d9b36b"

probes:
  - {name: fallen, group: sand, overlap: {shape: box, size: [2, 2], center: [0, -1]}}

expect:
  - {at: 1s, that: 0.05 < fallen / sand.count < 0.5}
  - {that: fallen > 0.95 * sand.count and sand.min_y > -2}

log: {every: 20, precision: 0.002}
