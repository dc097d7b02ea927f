description: A soft jelly, a firm one and a rigid block are dropped, and a ball lands on each.
world: {duration: 3}

bodies:
  - name: tray
    fixtures: [{shape: chain, vertices: [[-3, 1], [-3, 0], [3, 0], [3, 1]]}]
  - repeat: {i: 3}
    name: "ball{i}"
    type: dynamic
    position: [2 * i - 2, 2.5]
    fixtures: [{shape: circle, radius: 0.2, density: 1}]

defs:
  - &block {shape: box, size: [1.2, 0.8], solid: true}
particles:
  radius: 0.035
  groups:
    - {<<: *block, name: soft, position: [-2, 0.8], flags: [elastic], strength: 0.4, color: "#e0507a"}
    - {<<: *block, name: firm, position: [0, 0.8], flags: [elastic], color: "#58b85c"}
    - {<<: *block, name: hard, position: [2, 0.8], rigid: true, color: "#9fd3e6"}

expect:
  - {from: 0, each: "ball*", that: each.y > 0.15}
  - {at: 0.35s, that: soft.y < firm.y < hard.y}
  - {that: 1.1 < firm.max_x - firm.min_x < soft.max_x - soft.min_x < 1.5}

log: {every: 12, precision: 0.002}
