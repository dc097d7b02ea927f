description: Two welded bodies move as the one body that they add up to, and a bracket carries its load's moment.
params:
  m: 10**uniform(-2, 2)
  ratio: 10**uniform(-1, 1)
  v: uniform(0.2, 1)
  centre: ratio/(1 + ratio)
  inertia: m*(0.2 + 0.2*ratio + centre)
world: {frames: 60, allow_sleep: false}
defaults: {body: {type: dynamic, gravity_scale: 0, mass_data: {mass: m, inertia: m/5}}}
bodies:
  - {name: a, angle: "uniform(-9, 9)", linear_velocity: [0, v]}
  - {name: b, position: [1, 0], mass_data: {mass: ratio*m, inertia: ratio*m/5}}
  - {name: shelf, position: [1 + v, 5], gravity_scale: 1}
joints:
  - {name: seam, type: weld, body_a: a, body_b: b, anchor: ["uniform(0, 1)", "uniform(-0.5, 0.5)"]}
  - {name: bracket, type: weld, body_b: shelf, anchor: [1, 5]}
expect:
  - {from: 10, that: abs(a.omega*inertia/(m*v*centre) + 1) < 0.01 and abs(a.omega - b.omega) < 0.002}
  - {from: 0, that: "abs(seam.position) < 0.003 and abs(hypot(a.x - b.x, a.y - b.y) - 1) < 0.003"}
  - {that: abs(bracket.force/m - 10) < 0.02 and abs(bracket.torque/(m*v) - 10) < 0.02}
  - {that: abs(shelf.y - 5) < 0.002}
