description: A stirrer blends blue and yellow paint into green.
world: {duration: 6}

bodies:
  - name: pot
    fixtures:
      - shape: chain
        loop: true
        vertices: [{repeat: {i: 48}, x: 1.3 * cos(i * 7.5deg), y: 1.3 * sin(i * 7.5deg)}]
  - name: stirrer
    type: kinematic
    position: [0, -0.55]
    angular_velocity: 4
    fixtures: [{shape: capsule, vertices: [[-0.4, 0], [0.4, 0]], radius: 0.05}]

defs:
  - &paint {shape: box, size: [0.85, 1.4], flags: [color_mixing]}
particles:
  radius: 0.03
  color_mixing_strength: 0.05
  groups:
    - {<<: *paint, name: blue, position: [-0.45, -0.2], color: "#1070e0"}
    - {<<: *paint, name: yellow, position: [0.45, -0.2], color: "#f0e020"}

expect:
  - {at: 0, that: yellow.x - blue.x > 0.8}
  - {that: "hypot(yellow.x - blue.x, yellow.y - blue.y) < 0.3"}
  - {from: 0, that: "min(blue.min_y, yellow.min_y) > -1.3"}

log: {every: 40, precision: 0.002}
