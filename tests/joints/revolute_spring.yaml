description: A torsion spring rings at its frequency about a target, even one that is turns away.
params:
  m: 10**uniform(-5, 3)
  hertz: uniform(0.3, 0.65)
  target: uniform(-9, 9)
  r: uniform(0, 0.1)
world: {duration: 8/hertz, gravity: [0, 0]}
defaults: {body: {type: dynamic, mass_data: {mass: m, center: [r, 0], inertia: m/4}}}
bodies: [{name: ringing}, {name: damped}]
joints:
  - {type: revolute, body_b: ringing, spring: {hertz: hertz, target: target}}
  - {type: revolute, body_b: damped, spring: {hertz: hertz, damping_ratio: 1, target: target}}
expect:
  - {until: round(30/hertz), that: abs(ringing.angle/target - 1 + cos(2*pi*hertz*t)) < 0.15}
  - {from: 0, that: abs(damped.angle/target - 1 + (1 + 2*pi*hertz*t)*exp(-2*pi*hertz*t)) < 0.04}
  - {that: abs(damped.angle - target) < 0.03}
