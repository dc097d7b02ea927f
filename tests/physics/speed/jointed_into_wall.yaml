description: A chain thrown hard at a thin wall stays on its side, and in one piece.
params: {v: "uniform(10, 80)", n: "randint(3, 12)", a: "uniform(0, pi)"}
world: {frames: 120, gravity: [0, 0]}
bodies:
  - {name: wall, fixtures: [{shape: segment, vertices: [[0, -200], [0, 200]]}]}
  - repeat: {i: n}
    name: "link{i}"
    type: dynamic
    position: [0.4*i*cos(a) - 6, 0.4*i*sin(a)]
    angle: a
    linear_velocity: [v, 0]
    fixtures: [{shape: capsule, vertices: [[-0.2, 0], [0.2, 0]], radius: 0.05, group: -1}]
joints:
  - {repeat: {i: n - 1}, type: revolute, body_a: "link{i}", body_b: "link{i + 1}", local_anchor_a: [0.2, 0], local_anchor_b: [-0.2, 0]}
probes: [{name: start, value: world.kinetic if frame == 0 else start}]
expect:
  - {each: "link*", from: 0, that: each.x < 0}
  - {from: 0, that: world.kinetic < 1.02*start}
  - {repeat: {i: n - 1}, that: "hypot(link{i}.x - link{i + 1}.x, link{i}.y - link{i + 1}.y) < 0.41"}
