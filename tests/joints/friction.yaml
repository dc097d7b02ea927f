description: A friction joint brakes along the motion and against the spin, evenly, and then holds.
params:
  m: 10**uniform(-3, 3)
  a: uniform(-pi, pi)
  v: uniform(1, 5)
  spin: uniform(-8, 8)
world: {frames: 200, gravity: [0, 0]}
bodies:
  - {name: puck, type: dynamic, linear_velocity: [v*cos(a), v*sin(a)], angular_velocity: spin, mass_data: {mass: m, inertia: m/2}}
joints:
  - {name: felt, type: friction, body_b: puck, max_force: 2*m, max_torque: 1.5*m}
expect:
  - {from: 0, that: "abs(puck.speed - max(v - 2*t, 0)) < 0.002 and abs(puck.y*cos(a) - puck.x*sin(a)) < 0.001"}
  - {from: 0, that: "abs(abs(puck.omega) - max(abs(spin) - 3*t, 0)) < 0.002"}
  - {at: 10, that: abs(felt.force/m - 2) < 0.002}
  - {that: "abs(hypot(puck.x, puck.y) - v**2/4) < 0.05"}
