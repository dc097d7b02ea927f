description: Joints that have no direction, nothing to turn or nothing to move stay finite and hold.
params: {m: "10**uniform(-3, 3)"}
world: {frames: 120, allow_sleep: false}
defaults: {body: {type: dynamic, mass_data: {mass: m, inertia: m}}}
bodies:
  - {repeat: {i: 3}, name: "point{i}"}
  - {repeat: {i: 6}, name: "stiff{i}", fixed_rotation: true}
  - {name: post, type: static}
  - {name: lift, type: kinematic, linear_velocity: [0, 1]}
joints:
  - {type: distance, body_b: point0}
  - {type: rope, body_b: point1, max_length: 0}
  - {repeat: {i: 3}, type: weld, body_b: point2, anchor: [i, 0]}
  - {type: revolute, body_b: stiff0, anchor: [1, 0], motor: {speed: 1, max_torque: inf}, limit: [0.5, 1]}
  - {type: weld, body_a: stiff0, body_b: stiff1, spring: {hertz: 1e6}}
  - {type: prismatic, body_a: stiff1, body_b: stiff2, axis: [0, 1], limit: [0, 0]}
  - {type: wheel, body_b: stiff3, axis: [0, 1], spring: {hertz: 1e6}, motor: {speed: 1, max_torque: inf}}
  - {type: motor, body_b: stiff4, angular_offset: 1, max_force: inf, max_torque: inf}
  - {type: friction, body_b: stiff5, max_force: inf, max_torque: inf}
  - {type: ratchet, body_b: stiff5, step: 1}
  - {type: weld, body_a: post, body_b: lift}
expect:
  - {each: "point*", from: 0, that: "hypot(each.x, each.y) < 0.005"}
  - {each: "stiff*", from: 0, that: "hypot(each.x, each.y) < 0.005 and each.angle == 0"}
  - {that: abs(lift.y - 2) < 0.001}
