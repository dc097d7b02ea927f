description: A paddle makes waves. Three floats ride them, and a stone sinks.
params: {stroke: 0.3, period: 1.6}
world: {duration: 5}

bodies:
  - name: tank
    fixtures: [{shape: chain, vertices: [[-0.6, 2.5], [-0.6, 0], [5, 0], [7, 0.8], [7, 2.5]]}]
  - name: paddle
    type: kinematic
    fixtures: [{shape: box, size: [0.15, 2], center: [0, 0.95]}]
  - repeat: {i: 3}
    name: "float{i}"
    type: dynamic
    position: [1.5 + 1.2 * i, 1.3]
    color: orange
    fixtures:
      - {if: i == 0, shape: box, size: [0.6, 0.25], density: 0.4}
      - {if: i == 1, shape: circle, radius: 0.2, density: 0.4}
      - {if: i == 2, shape: capsule, vertices: [[-0.25, 0], [0.25, 0]], radius: 0.12, density: 0.4}
  - name: stone
    type: dynamic
    position: [4.7, 1.6]
    color: gray
    fixtures: [{shape: box, size: [0.3, 0.3], density: 6}]

particles:
  radius: 0.04
  damping_strength: 0.3
  groups:
    - {name: water, shape: polygon, vertices: [[0.12, 0.05], [5, 0.05], [6.95, 0.85], [6.95, 1], [0.12, 1]]}

events:
  - do:
      - set_body:
          body: paddle
          linear_velocity: [stroke * 2 * pi / period * cos(2 * pi * t / period), 0]

expect:
  - {from: 0, each: "float*", that: each.y > 0.5}
  - {from: 0, that: water.min_x > paddle.x and water.min_y > 0}
  - {that: stone.y < 0.4}

log: {every: 30, precision: 0.002}
