description: Bodies that start deep in each other and in the ground come out without being thrown.
params: {n: "randint(5, 25)", size: "uniform(0.4, 1.5)"}
world: {frames: 600}
defaults: {fixture: {friction: 0.6, rolling_resistance: 0.1}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [200, 4], center: [0, -2]}]}
  - repeat: {i: n}
    name: "piece{i}"
    type: dynamic
    position: ["size*uniform(-1, 1)", "size*uniform(-0.3, 1.5)"]
    angle: uniform(0, 3)
    fixtures: [{if: i % 3, shape: box, size: [size, size]}, {if: i % 3 == 0, shape: circle, radius: size/2}]
expect:
  - {each: "piece*", from: 0, that: each.speed < 10 and each.y < 7*size + 1}
  - {each: "piece*", that: each.y > size/2 - 0.02 and each.speed < 0.05}
  - {repeat: {i: n, j: i}, that: "hypot(piece{i}.x - piece{j}.x, piece{i}.y - piece{j}.y) > size - 0.03"}
