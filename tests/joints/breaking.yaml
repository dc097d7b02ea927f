description: Under a load that grows, each kind of joint breaks when the force or torque reaches its limit.
params: {m: "10**uniform(-2, 2)", when: "uniform(0.5, 1.5)", force: 10*m*when}
world: {frames: 120, gravity: [0, 0]}
defaults: {body: {type: dynamic, mass_data: {mass: m, inertia: m}}}
bodies:
  - {repeat: {i: 9}, name: "pulled{i}", position: [0, -1]}
  - {repeat: {i: 5}, name: "twisted{i}"}
joints:
  - {name: j0, type: revolute, body_b: pulled0, break_force: force}
  - {name: j1, type: prismatic, body_b: pulled1, axis: [1, 0], break_force: force}
  - {name: j2, type: wheel, body_b: pulled2, axis: [0, 1], limit: [0, 1], break_force: force}
  - {name: j3, type: distance, body_b: pulled3, break_force: force}
  - {name: j4, type: rope, body_b: pulled4, max_length: 1, break_force: force}
  - {name: j5, type: weld, body_b: pulled5, break_force: force}
  - {name: j6, type: mouse, body_b: pulled6, target: [0, -1], max_force: 99*m, spring: {hertz: 9, damping_ratio: 1}, break_force: force}
  - {name: j7, type: friction, body_b: pulled7, max_force: 99*m, max_torque: m, break_force: force}
  - {name: j8, type: motor, body_b: pulled8, max_force: 99*m, max_torque: m, break_force: force}
  - {name: j9, type: revolute, body_b: twisted0, limit: [0, 1], break_torque: force}
  - {name: j10, type: weld, body_b: twisted1, break_torque: force}
  - {name: j11, type: prismatic, body_b: twisted2, axis: [1, 0], break_torque: force}
  - {name: j12, type: angular, body_b: twisted3, break_torque: force}
  - {name: j13, type: ratchet, body_b: twisted4, step: 1, break_torque: force}
events:
  - do:
      - apply_force: {body: "pulled*", force: [0, -10*m*t]}
      - apply_force: {body: "twisted*", torque: -10*m*t}
expect:
  - {repeat: {i: 14}, from: 0, that: 'exists("j{i}") == (t < when) or abs(t - when) < 0.05'}
  - {each: "pulled*", that: each.vy < -5}
  - {each: "twisted*", that: each.omega < -5}
