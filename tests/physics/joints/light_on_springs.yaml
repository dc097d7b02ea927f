description: A speck held between a heavy body and the ground by stiff springs stays between them.
params: {m: "10**uniform(-7, -2)", hertz: "10**uniform(0, 2.5)", damping: "uniform(0, 1)", n: "randint(2, 12)"}
world: {frames: 240, gravity: [0, 0], allow_sleep: false}
defaults: {joint: {type: distance, spring: {hertz: hertz, damping_ratio: damping}}}
bodies:
  - {name: speck, type: dynamic, linear_velocity: [0.3, 0.4], mass_data: {mass: m, inertia: m/1000}}
  - {name: heavy, type: dynamic, position: [0, 1], mass_data: {mass: 10}}
joints:
  - {body_a: heavy, body_b: speck}
  - {repeat: {i: n}, body_b: speck, anchor_a: [cos(2*pi*i/n), sin(2*pi*i/n)]}
expect:
  - {from: 0, that: "speck.speed < 0.55 and hypot(speck.x, speck.y) < 0.1"}
