description: Two small discs that a weld, a stop, a brake or a spring holds far apart keep their energy and angular momentum as they spin.
params:
  r: uniform(0.05, 0.12)
  gap: uniform(2.5, 4)
  spin: uniform(20, 30)
  place: randint(0, 4)/4
  m: pi*r*r
  inertia: m*(gap*gap/2 + r*r)
world: {frames: 300, gravity: [0, 0]}
defaults: {body: {type: dynamic, angular_velocity: spin}, fixture: {shape: circle, radius: r, group: -1}}
bodies:
  - {repeat: {k: 4}, name: "a{k}", position: [-gap/2, 0], linear_velocity: [0, -spin*gap/2], fixtures: {}}
  - {repeat: {k: 4}, name: "b{k}", position: [gap/2, 0], linear_velocity: [0, spin*gap/2], fixtures: {}}
joints:
  - {type: weld, body_a: a0, body_b: b0, anchor: [gap*(place - 0.5), 0]}
  - {type: revolute, body_a: a1, body_b: b1, limit: [0, 0.2]}
  - {type: revolute, body_a: a2, body_b: b2, motor: {speed: 0, max_torque: 1000}}
  - {type: weld, body_a: a3, body_b: b3, spring: {hertz: 8, damping_ratio: 0.5}}
expect:
  - {from: 0, that: abs(world.kinetic/(4*inertia*spin*spin/2) - 1) < 0.01}
  - {from: 0, that: abs(world.angular_momentum/(4*inertia*spin) - 1) < 0.001}
  - {repeat: {k: 4}, from: 0, that: "abs(hypot(a{k}.x - b{k}.x, a{k}.y - b{k}.y) - gap) < 0.02"}
