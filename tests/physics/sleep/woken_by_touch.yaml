description: A sleeping row gives way to a blow, however gentle, and a sleeping load follows its hook.
params: {v: "10**uniform(-1.3, 1.3)", n: "randint(1, 5)", a: "uniform(0, pi)"}
world: {frames: 240, gravity: [0, 0]}
defaults: {body: {type: dynamic}, fixture: {shape: box, size: [1, 1], friction: 0}}
bodies:
  - {repeat: {i: n}, name: "block{i}", position: [i, 0], fixtures: [{}]}
  - {name: ram, position: [-1 - 1.5*v, 0], linear_velocity: [v, 0], fixtures: [{}]}
  - {name: link0, type: kinematic, position: [0, 10]}
  - {repeat: {i: n}, name: "link{i + 1}", position: [-(i + 1)*cos(a), 10 - (i + 1)*sin(a)]}
joints:
  - {repeat: {i: n}, type: rope, body_a: "link{i}", body_b: "link{i + 1}", max_length: 1}
events:
  - {at: 60, do: [{set_body: {body: link0, linear_velocity: [v/10*cos(a), v/10*sin(a)]}}]}
expect:
  - {at: 60, that: not block0.awake and not link1.awake}
  - {from: 0, that: block0.x - ram.x > 0.97 - v/60}
  - {at: 110, that: "block{n - 1}.vx*(n + 1) > 0.98*v and block{n - 1}.vx < v"}
  - {from: 0, that: "hypot(link{n}.x - link0.x, link{n}.y - link0.y) < n + 0.03"}
