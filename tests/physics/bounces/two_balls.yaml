description: Two balls that meet off centre part as momentum and restitution say.
params:
  e: uniform(0.2, 1)
  ratio: 10**uniform(-1.5, 1.5)
  v: uniform(2, 12)
  a: uniform(-0.9, 0.9)
  r: uniform(0.2, 0.6)
  given: (1 + e)*v*cos(a)/(1 + ratio)
world: {frames: 60, gravity: [0, 0]}
defaults: {body: {type: dynamic}, fixture: {shape: circle, radius: r, friction: 0, restitution: e}}
bodies:
  - {name: cue, position: ["-v*uniform(0.1, 0.5)", 0], linear_velocity: [v, 0], mass_data: {mass: 1}, fixtures: [{}]}
  - {name: ball, position: [2*r*cos(a), 2*r*sin(a)], mass_data: {mass: ratio}, fixtures: [{}]}
expect:
  - {that: "hypot(ball.vx - given*cos(a), ball.vy - given*sin(a)) < 0.06*given"}
  - {from: 0, that: "hypot(world.px - v, world.py) < 0.001*v"}
  - {that: abs(2*world.kinetic - v**2 + (1 - e**2)*ratio/(1 + ratio)*(v*cos(a))**2) < 0.04*v**2}
