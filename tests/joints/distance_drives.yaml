description: A winch reels a load in to its limit, a slack range lets one fall, and two free bodies ring on a spring.
params:
  m: 10**uniform(-3, 3)
  ratio: 10**uniform(-1, 1)
  hertz: uniform(0.3, 0.65)
  pace: uniform(0.7, 2)
world: {frames: 240, allow_sleep: false}
defaults: {body: {type: dynamic, mass_data: {mass: m, inertia: m}}, joint: {type: distance}}
bodies:
  - {name: hoisted, position: [0, -3]}
  - {name: dropped, position: [0, -1]}
  - {name: left, gravity_scale: 0}
  - {name: right, position: [2.5, 0], gravity_scale: 0, mass_data: {mass: ratio*m}}
joints:
  - {name: winch, body_b: hoisted, motor: {speed: -pace, max_force: 100*m}, limit: [1, 4]}
  - {name: range, body_b: dropped, limit: [0.5, 2.5]}
  - {name: coil, body_a: left, body_b: right, length: 2, spring: {hertz: hertz}}
expect:
  - {from: 5, until: 50, that: abs(hoisted.vy - pace) < 0.005 and abs(winch.force/m - 10) < 0.05}
  - {until: 30, that: abs(dropped.vy + 10*t) < 0.001 and range.force == 0}
  - {that: abs(winch.position - 1) < 0.003 and abs(range.position - 2.5) < 0.003}
  - {until: round(30/hertz), that: abs(coil.position - 2 - 0.5*cos(2*pi*hertz*t)) < 0.075}
  - {from: 0, that: abs(left.vx + ratio*right.vx) < 0.001}
