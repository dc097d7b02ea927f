description: Limits hold against motors and blows, a fraction of a turn or many turns away.
params:
  low: -10**uniform(-1, 1.3)
  high: 10**uniform(-1, 1.3)
  start: uniform(-50, 50)
  r: uniform(0, 1)
world: {frames: 420, gravity: [0, 0]}
defaults:
  body: {type: dynamic, angle: start, mass_data: {mass: 1, center: [r, 0], inertia: 0.3}}
  joint: {type: revolute, limit: [low, high]}
bodies: [{name: driven}, {name: forced}, {name: struck}]
joints:
  - {name: gentle, body_b: driven, motor: {speed: 4, max_torque: 10}}
  - {name: strong, body_b: forced, motor: {speed: -8, max_torque: 1e6}}
  - {name: free, body_b: struck}
events:
  - {every: 60, do: [{apply_impulse: {body: struck, angular: 5*(-1)**count}}]}
expect:
  - {from: 0, that: "low - 0.02 < min(gentle.position, strong.position, free.position)"}
  - {from: 0, that: "max(gentle.position, strong.position, free.position) < high + 0.02"}
  - {that: abs(driven.angle - start - high) < 0.005 and abs(forced.angle - start - low) < 0.005}
