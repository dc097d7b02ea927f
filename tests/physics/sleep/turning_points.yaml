description: Slow things turn round instead of sleeping, on a slope, on a hinge, on a spring and in weak gravity.
params: {a: "uniform(0.3deg, 1.5deg)", r: "uniform(0.1, 1)", slowing: 20/3*sin(a), v: 3*slowing, length: "uniform(10, 40)", g: "uniform(0.01, 0.05)"}
world: {frames: 420}
defaults: {body: {type: dynamic}, fixture: {friction: 0.8}}
bodies:
  - {name: ramp, type: static, angle: a, fixtures: [{shape: box, size: [20, 1], center: [0, -0.5]}]}
  - {name: disc, position: [-r*sin(a), r*cos(a)], linear_velocity: [v*cos(a), v*sin(a)], angular_velocity: -v/r, fixtures: [{shape: circle, radius: r}]}
  - {name: bob, position: [0.15, -sqrt(length**2 - 0.15**2)]}
  - {name: mote, linear_velocity: [0, 2*g], gravity_scale: g/10}
  - {name: weight, position: [2.1, 0], gravity_scale: 0}
joints:
  - {type: distance, body_b: bob}
  - {type: distance, body_b: weight, length: 2, spring: {hertz: 0.1}}
expect:
  - {from: 0, that: abs(disc.vx - v + slowing*t) < 0.02}
  - {from: 0, that: abs(bob.x - 0.15*cos(sqrt(10/length)*t)) < 0.01}
  - {from: 0, that: abs(mote.vy - g*(2 - t)) < 0.001}
  - {from: 0, that: abs(weight.x - 2 - 0.1*cos(0.2*pi*t)) < 0.005}
